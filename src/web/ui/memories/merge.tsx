import type { VNode } from "preact";

import { announce, useTask } from "../frame/actions";
import { call } from "../frame/api";
import { reload, useLoad } from "../frame/loading";
import { go, href, hrefWith, param } from "../frame/router";
import { Icon } from "../parts/icon";
import { Page } from "../parts/page";
import { Await, Problem, Waiting } from "../parts/states";
import { TextDiff } from "./diff";
import { MEMORIES } from "./list";
import { Picker } from "./picker";

export function MergeView({ id }: { id: string }): VNode {
  const { data: memory, error } = useLoad("GET /memories/:mnemonic", { mnemonic: id });
  if (!memory || error) return <Waiting error={error} back={MEMORIES} />;
  const other = param("with");
  return (
    <Page
      title="Merge memories"
      lead={
        other
          ? "The kept memory takes over the other's text, names, tags, ratings and links."
          : "Choose the memory to merge into this one. You see the result first."
      }
      back={{ name: memory.title, path: `/memories/${memory.id}` }}
    >
      {other ? (
        <Preview keep={memory.id} discard={other} />
      ) : (
        <Picker near={memory} onPick={(picked) => go(hrefWith({ with: picked }))} />
      )}
    </Page>
  );
}

function Preview(pair: { keep: string; discard: string }): VNode {
  const preview = useLoad("GET /merge", pair);
  const task = useTask();
  const from = param("from");
  async function merge(): Promise<void> {
    announce("Merged.", await call("POST /merge", pair));
    go(href(from === "review" ? "/memories/review" : `/memories/${pair.keep}`), "replace");
    reload();
  }
  return (
    <Await loaded={preview}>
      {({ keep, discard, text }) => (
        <>
          <Problem error={task.error} />
          <div class="actions">
            <button class="button primary" disabled={task.isBusy} onClick={() => task.run(merge)}>
              <Icon name="merge" />
              Merge
            </button>
            <a class="button" href={href(`/memories/${discard.id}/merge`, { with: keep.id, from })}>
              <Icon name="swap" />
              Keep the other
            </a>
            <a class="button quiet" href={hrefWith({ with: undefined })}>
              Choose another
            </a>
          </div>
          <section class="card padded stack" aria-label="Result">
            <h2 class="section-title">Result</h2>
            <TextDiff from={keep} to={text} side="to" />
          </section>
          <div class="pair">
            <section class="card padded stack">
              <h2 class="section-title">Kept</h2>
              <TextDiff from={keep} to={keep} />
            </section>
            <section class="card padded stack">
              <h2 class="section-title">Merged into it</h2>
              <TextDiff from={discard} to={discard} />
            </section>
          </div>
        </>
      )}
    </Await>
  );
}
