import type { ComponentChildren, VNode } from "preact";
import { useState } from "preact/hooks";

import type { OfferKind } from "../../../base/offer";
import { counted } from "../../../base/wording";
import type { Reply } from "../frame/api";
import { useLoad } from "../frame/loading";
import { sessionHref } from "../frame/router";
import { Figures } from "../parts/figures";
import { Icon } from "../parts/icon";
import { Page, Pager, paging, pathTabs } from "../parts/page";
import { Await, Command, Empty } from "../parts/states";
import { capitalised, formatNumber, When, WithCode } from "../parts/text";

const KIND_NAMES: Record<OfferKind, string> = {
  card: "Start card",
  brief: "Brief",
  restore: "After compaction",
  "saved-context": "Saved context",
  map: "Map of notes",
  pinned: "Pinned memories",
  prompt: "On a prompt",
  error: "On an error",
  file: "On reading a file",
};

export function ActivityPage({ children }: { children: ComponentChildren }): VNode {
  const tabs = pathTabs({
    Injections: "/activity",
    "Try a prompt": "/activity/try",
    Health: "/activity/health",
  });
  return (
    <Page
      title="Activity"
      lead="What keepsake put into your agent's context, why, and at what cost."
      tabs={tabs}
    >
      {children}
    </Page>
  );
}

export function Injections(): VNode {
  const cost = useLoad("GET /injections/cost", {}).data;
  const injections = useLoad("GET /injections", paging());
  return (
    <ActivityPage>
      {cost && cost.kinds.length > 0 && <Cost cost={cost} />}
      <Await loaded={injections}>
        {({ items, total }) =>
          total === 0 ? (
            <Empty icon="activity" title="Nothing has been injected lately">
              <p>Connect your agent, and start a session in this project.</p>
              <Command>keepsake install</Command>
            </Empty>
          ) : (
            <>
              <div class="rows">
                {items.map((injection) => (
                  <Injection key={`${injection.atMs} ${injection.kind}`} injection={injection} />
                ))}
              </div>
              <Pager total={total} isOpenEnded />
            </>
          )
        }
      </Await>
    </ActivityPage>
  );
}

function Cost({
  cost: { days, sessions, kinds, budgetTokens },
}: {
  cost: Reply<"GET /injections/cost">;
}): VNode {
  const sumOf = (field: "tokens" | "count"): number => kinds.reduce((sum, kind) => sum + kind[field], 0);
  const figures = {
    [`Injections in ${days} days`]: formatNumber(sumOf("count")),
    "Tokens, estimated": formatNumber(sumOf("tokens")),
    "Tokens a session": formatNumber(sumOf("tokens") / sessions),
    "Budget a context": formatNumber(budgetTokens),
  };
  return (
    <>
      <Figures figures={figures} />
      <section class="card padded shares" aria-label="Tokens by kind">
        {kinds.map(({ kind, count, tokens }) => (
          <>
            <span>{KIND_NAMES[kind]}</span>
            <span class="share">
              <span style={{ width: `${(100 * tokens) / kinds[0]!.tokens}%` }} />
            </span>
            <span class="count">
              {counted(count, "time")}, {counted(tokens, "token")}
            </span>
          </>
        ))}
      </section>
    </>
  );
}

function Injection({ injection }: { injection: Reply<"GET /injections">["items"][number] }): VNode {
  const { atMs, session, subagent, kind, tokens, summary, reason, prompt, text } = injection;
  const [isOpen, setOpen] = useState(false);
  return (
    <div class="injection">
      <button class="row" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
        <span class="row-title">
          <Icon name="forward" />
          {capitalised(summary || KIND_NAMES[kind])}
        </span>
        <span class="row-end">
          <When atMs={atMs} />
        </span>
        {prompt && (
          <span class="excerpt">
            <q>{prompt}</q>
          </span>
        )}
        <span class="facts">
          <span class="badge">{KIND_NAMES[kind]}</span>
          <span>{counted(tokens, "token")}</span>
          {subagent && <span>to a subagent</span>}
          {reason && (
            <span>
              Why: <WithCode text={reason} />
            </span>
          )}
        </span>
      </button>
      {isOpen && (
        <div class="stack padded">
          {text ? <pre class="verbatim">{text}</pre> : <p class="hint">The text is no longer kept.</p>}
          <a href={sessionHref(session)}>Open the session that got it</a>
        </div>
      )}
    </div>
  );
}
