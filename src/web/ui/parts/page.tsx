import type { ComponentChildren, VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";

import { href, hrefWith, param, setParams } from "../frame/router";
import { Icon } from "./icon";
import { formatNumber } from "./text";

const PAGE_SIZE = 40;

export interface Tab {
  name: string;
  to: string;
  isCurrent: boolean;
}

interface PageProps {
  title: string;
  lead?: ComponentChildren;
  /** The view one level up. */
  back?: { name: string; path: string };
  actions?: ComponentChildren;
  tabs?: Tab[];
  width?: "wide" | "full";
  children?: ComponentChildren;
}

export function Page({ title, lead, back, actions, tabs, width, children }: PageProps): VNode {
  const heading = useRef<HTMLHeadingElement>(null);
  useEffect(() => {
    document.title = `${title} · keepsake`;
    // Keyboards and screen readers go on from the new view, unless it has given a field the focus.
    if (!document.activeElement?.matches("main *, select")) heading.current!.focus({ preventScroll: true });
  }, [title]);
  return (
    <div class="page" data-width={width}>
      <header class="page-head">
        {back && (
          <a class="back" href={href(back.path)}>
            <Icon name="back" />
            <span>{back.name}</span>
          </a>
        )}
        <div class="page-title">
          <h1 ref={heading} tabIndex={-1}>
            {title}
          </h1>
          {lead && <div class="lead">{lead}</div>}
        </div>
        {actions && <div class="actions">{actions}</div>}
      </header>
      {tabs && <Tabs tabs={tabs} />}
      {children}
    </div>
  );
}

export function Tabs({ tabs }: { tabs: Tab[] }): VNode {
  return (
    <nav class="tabs" aria-label="Parts of this view">
      {tabs.map(({ name, to, isCurrent }) => (
        <a href={to} aria-current={isCurrent ? "page" : undefined}>
          {name}
        </a>
      ))}
    </nav>
  );
}

/** Tabs that are told apart by their paths. */
export function pathTabs(pathsByName: Record<string, string>): Tab[] {
  return Object.entries(pathsByName).map(([name, path]) => ({
    name,
    to: href(path),
    isCurrent: path === location.pathname,
  }));
}

/** The page that the address asks for. */
export function paging(): { limit: number; offset: number } {
  return { limit: PAGE_SIZE, offset: (pageNumber() - 1) * PAGE_SIZE };
}

/** `isOpenEnded` is for a list whose length is not known. */
export function Pager({ total, isOpenEnded }: { total: number; isOpenEnded?: boolean }): VNode | null {
  const page = pageNumber();
  const last = Math.min(total, page * PAGE_SIZE);
  const lastPage = Math.ceil(total / PAGE_SIZE);
  // What was on this page may have been merged, archived or forgotten.
  useEffect(() => void (page > 1 && page > lastPage && setParams({ page: lastPage || undefined })), [total]);
  if (page === 1 && total <= PAGE_SIZE) return null;
  return (
    <nav class="pager" aria-label="Pages">
      <span>
        {formatNumber(paging().offset + 1)}–{formatNumber(last)}
        {!isOpenEnded && ` of ${formatNumber(total)}`}
      </span>
      {page > 1 && (
        <a class="button" href={hrefWith({ page: page - 1 })}>
          <Icon name="back" />
          Previous
        </a>
      )}
      {last < total && (
        <a class="button" href={hrefWith({ page: page + 1 })}>
          Next
          <Icon name="forward" />
        </a>
      )}
    </nav>
  );
}

function pageNumber(): number {
  return Math.max(1, Number.parseInt(param("page") ?? "") || 1);
}
