import type { VNode } from "preact";
import { useState } from "preact/hooks";

import { TEAM_LABEL } from "../../../base/memory";
import { counted } from "../../../base/wording";
import { act } from "../frame/actions";
import { call, type Reply } from "../frame/api";
import { useLoad } from "../frame/loading";
import { href, sessionHref } from "../frame/router";
import { Icon } from "../parts/icon";
import { Page, Pager, paging } from "../parts/page";
import { Await, Empty } from "../parts/states";
import { formatNumber, Labels, When } from "../parts/text";
import { memoryTabs, NewMemoryButton } from "./list";

/** The most repeated. Others move up as these are settled. */
const SUGGESTIONS_SHOWN = 5;

export function Review(): VNode {
  const { items: suggestions = [], total: suggested = 0 } =
    useLoad("GET /suggestions", { limit: SUGGESTIONS_SHOWN }).data ?? {};
  const duplicates = useLoad("GET /duplicates", paging(), { isPartial: ({ waiting }) => waiting > 0 });
  return (
    <Page
      title="Memories"
      lead="What may be worth remembering, and what seems to be stored twice."
      tabs={memoryTabs()}
      actions={<NewMemoryButton />}
    >
      {suggestions.length > 0 && <h2 class="section-title">Suggested memories · {suggested}</h2>}
      {suggestions.map((suggestion) => (
        <Suggested key={suggestion.id} suggestion={suggestion} />
      ))}
      <Await loaded={duplicates}>
        {({ items, total, waiting }) =>
          waiting > 0 ? (
            <p class="remark" role="status">
              Comparing memories: {formatNumber(waiting)} to go…
            </p>
          ) : (
            <>
              {total > 0 && <h2 class="section-title">Likely duplicates · {total}</h2>}
              {items.map((pair) => (
                <Duplicate key={pair.discard.id} pair={pair} />
              ))}
              <Pager total={total} />
              {total + suggestions.length === 0 && (
                <Empty icon="check" title="Nothing to review">
                  <p>
                    Come back after a few more sessions. What you keep telling your agent shows up here, and
                    so do memories that say the same.
                  </p>
                </Empty>
              )}
            </>
          )
        }
      </Await>
    </Page>
  );
}

function Suggested({
  suggestion: { id, text, quotes, sessions },
}: {
  suggestion: Reply<"GET /suggestions">["items"][number];
}): VNode {
  const [wording, setWording] = useState<string>();
  return (
    <section class="card" aria-label="Suggested memory">
      <header class="card-head">
        <strong>You asked for this in {counted(sessions, "session")}</strong>
        <span class="spacer" />
        <button
          class="button primary"
          onClick={() => act("Remembered and pinned.", call("POST /suggestions/:id", { id, wording }))}
        >
          Remember
        </button>
        <button
          class="button"
          onClick={() => act("It will not be suggested again.", call("DELETE /suggestions/:id", { id }))}
        >
          Dismiss
        </button>
      </header>
      <div class="padded stack">
        <input
          aria-label="Wording"
          value={wording ?? text}
          onInput={(event) => setWording(event.currentTarget.value)}
        />
        <ul class="quotes">
          {quotes.map((quote) => (
            <li>
              <q>{quote.text}</q>{" "}
              <a href={sessionHref(quote.session)}>
                <When atMs={quote.atMs} />
              </a>
            </li>
          ))}
        </ul>
      </div>
    </section>
  );
}

function Duplicate({
  pair: { keep, discard, cosine, differ },
}: {
  pair: Reply<"GET /duplicates">["items"][number];
}): VNode {
  const supersede = (): Promise<void> =>
    act(
      "The newer one now supersedes the older.",
      call("POST /links", { source: discard.id, target: keep.id, link_type: "supersedes" }),
    );
  return (
    <section class="card" aria-label="Likely duplicates">
      <header class="card-head">
        <strong>{Math.round(cosine * 100)}% alike</strong>
        {differ && (
          <span class="badge" data-tone="warning">
            a number or a “not” differs
          </span>
        )}
        <span class="spacer" />
        {keep.team === discard.team && (
          <a class="button" href={href(`/memories/${keep.id}/merge`, { with: discard.id, from: "review" })}>
            <Icon name="merge" />
            Merge…
          </a>
        )}
        <button class="button" onClick={supersede}>
          Newer supersedes
        </button>
        <button
          class="button"
          onClick={() =>
            act("Both are kept.", call("DELETE /duplicates", { keep: keep.id, discard: discard.id }))
          }
        >
          Keep both
        </button>
      </header>
      <div class="pair padded">
        {[keep, discard].map((memory) => (
          <div class="glimpse">
            <span class="facts">
              <span>{memory === keep ? "Older" : "Newer"}</span>
              <When atMs={memory.updatedAtMs} />
              <Labels labels={memory.team ? [TEAM_LABEL] : []} />
            </span>
            <a href={href(`/memories/${memory.id}`)}>{memory.title}</a>
            <p>{memory.excerpt}</p>
          </div>
        ))}
      </div>
    </section>
  );
}
