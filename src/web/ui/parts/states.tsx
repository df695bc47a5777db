/** What a view shows while it loads, when it fails, and when there is nothing. */

import type { ComponentChildren, VNode } from "preact";

import type { Refusal } from "../../protocol";
import { type Loaded, reload } from "../frame/loading";
import { Icon, type IconName } from "./icon";
import { Page } from "./page";
import { WithCode } from "./text";

export function Await<Data>({
  loaded,
  children,
}: {
  loaded: Loaded<Data>;
  children: (data: Data) => ComponentChildren;
}): VNode {
  if (loaded.error) return <Problem error={loaded.error} onRetry={reload} />;
  if (loaded.data === undefined) return <Skeleton />;
  return (
    <div class="loaded" aria-busy={loaded.isLoading}>
      {children(loaded.data)}
    </div>
  );
}

/** For a view that takes its title from what it loads. */
export function Waiting({ error, back }: { error?: Refusal; back?: { name: string; path: string } }): VNode {
  if (!error)
    return (
      <div class="page">
        <Skeleton />
      </div>
    );
  return (
    <Page title="This cannot be shown" back={back}>
      <Problem error={error} onRetry={reload} />
    </Page>
  );
}

export function Skeleton(): VNode {
  return (
    <div class="skeleton" role="status" aria-label="Loading">
      {Array.from({ length: 6 }, () => (
        <span />
      ))}
    </div>
  );
}

export function Problem({ error, onRetry }: { error?: Refusal; onRetry?: () => void }): VNode | null {
  if (!error) return null;
  return (
    <div class="notice" data-tone="fault" role="alert">
      <Icon name="warning" />
      <div>
        <strong>
          <WithCode text={error.message} />
        </strong>
        <p>
          <WithCode text={error.remedy} />
        </p>
      </div>
      {onRetry && (
        <button class="button" onClick={onRetry}>
          Try again
        </button>
      )}
    </div>
  );
}

export function Notice({ children }: { children: ComponentChildren }): VNode {
  return (
    <div class="notice" data-tone="warning">
      <Icon name="warning" />
      {children}
    </div>
  );
}

export function Empty({
  icon,
  title,
  children,
}: {
  icon: IconName;
  title: string;
  children?: ComponentChildren;
}): VNode {
  return (
    <div class="empty">
      <Icon name={icon} />
      <h2>{title}</h2>
      {children}
    </div>
  );
}

export function Command({ children }: { children: string }): VNode {
  return <code class="command">{children}</code>;
}
