import type { VNode } from "preact";

import { act } from "../frame/actions";
import { call } from "../frame/api";
import { useLoad } from "../frame/loading";
import { Page, Pager, paging } from "../parts/page";
import { Waiting } from "../parts/states";
import { When } from "../parts/text";
import { TextDiff } from "./diff";
import { MEMORIES } from "./list";
import { AUTHORS } from "./memory";

export function MemoryHistory({ id }: { id: string }): VNode {
  const { data, error } = useLoad("GET /memories/:mnemonic/history", { mnemonic: id, ...paging() });
  if (!data || error) return <Waiting error={error} back={MEMORIES} />;
  const { memory, items, total } = data;
  const restore = (version: number): Promise<void> =>
    act(
      `Version ${version} is restored.`,
      call("POST /memories/:mnemonic/restore", { mnemonic: memory.id, version }),
    );
  return (
    <Page
      title="History"
      lead="Each version, with what it changed in the one before."
      back={{ name: memory.title, path: `/memories/${memory.id}` }}
    >
      {items.map(({ text, earlier }) => (
        <section key={text.version} class="card" aria-label={`Version ${text.version}`}>
          <header class="card-head">
            <strong>Version {text.version}</strong>
            <span class="facts">
              <span>{AUTHORS[text.author]}</span>
              <When atMs={text.atMs} />
            </span>
            <span class="spacer" />
            {text.version === memory.version ? (
              <span class="badge" data-tone="ok">
                current
              </span>
            ) : (
              memory.status === "active" && (
                <button class="button" onClick={() => restore(text.version)}>
                  Restore
                </button>
              )
            )}
          </header>
          <div class="padded">
            <TextDiff from={earlier ?? text} to={text} />
          </div>
        </section>
      ))}
      <Pager total={total} />
    </Page>
  );
}
