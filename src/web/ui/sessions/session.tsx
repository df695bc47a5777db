import type { VNode } from "preact";
import { useState } from "preact/hooks";

import { counted } from "../../../base/wording";
import type { Line, Section } from "../../../brief/brief";
import { useLoad } from "../frame/loading";
import { hrefWith, param } from "../frame/router";
import { ForgetButton } from "../parts/forget";
import { Page, Tabs } from "../parts/page";
import { Await, Waiting } from "../parts/states";
import { formatMoment, WithCode } from "../parts/text";
import { Conversation } from "./conversation";
import { SessionFacts } from "./timeline";

const SESSIONS = { name: "Sessions", path: "/sessions" };
const REQUESTS_SHOWN = 200;

export function SessionView({ id }: { id: string }): VNode {
  const { data: session, error } = useLoad("GET /sessions/:id", { id });
  if (!session) return <Waiting error={error} back={SESSIONS} />;
  const showsRequests = param("side") === "requests";
  const tabs = [
    { name: "Brief", to: hrefWith({ side: undefined }), isCurrent: !showsRequests },
    { name: "Requests", to: hrefWith({ side: "requests" }), isCurrent: showsRequests },
  ];
  return (
    <Page
      title={session.title ?? "Untitled session"}
      width="wide"
      back={SESSIONS}
      lead={
        <span class="facts">
          <strong>{session.project}</strong>
          <span>{formatMoment(session.startedAtMs)}</span>
          <SessionFacts session={session} />
          <code title={session.id}>{session.id.slice(0, 8)}</code>
        </span>
      }
      actions={<ForgetButton id={session.id} verb="Forget" what="session" listPath="/sessions" />}
    >
      <div class="session">
        <aside class="card session-side">
          <Tabs tabs={tabs} />
          <div class="session-side-body">
            {showsRequests ? <Requests id={session.id} /> : <Brief sections={session.sections} />}
          </div>
        </aside>
        <section aria-label="Conversation">
          <h2 class="section-title">
            Conversation · {counted(session.turnCount, "turn")}
            <a href={hrefWith({ turn: session.lastTurnId })}>Go to the end</a>
          </h2>
          <Conversation id={session.id} lastTurnId={session.lastTurnId} />
        </section>
      </div>
    </Page>
  );
}

function Brief({ sections }: { sections: Section[] }): VNode {
  if (sections.length === 0) return <p class="remark">Too little was said for a brief.</p>;
  return (
    <>
      {sections.map(({ title, lines }) => (
        <section>
          <h3>{title}</h3>
          {lines.map((line) => (
            <TurnLink line={line} />
          ))}
        </section>
      ))}
    </>
  );
}

function Requests({ id }: { id: string }): VNode {
  const [offset, setOffset] = useState(0);
  const requests = useLoad("GET /sessions/:id/requests", { id, offset, limit: REQUESTS_SHOWN });
  return (
    <Await loaded={requests}>
      {({ items, total }) => (
        <section key={offset}>
          {offset > 0 && (
            <button class="text-button" onClick={() => setOffset(offset - REQUESTS_SHOWN)}>
              Earlier requests
            </button>
          )}
          {items.map(({ id, text }, at) => (
            <TurnLink line={{ turnId: id, text, step: offset + at + 1 }} />
          ))}
          {total === 0 && <p class="remark">Nothing was typed in this session.</p>}
          {offset + items.length < total && (
            <button class="text-button" onClick={() => setOffset(offset + REQUESTS_SHOWN)}>
              Later requests
            </button>
          )}
        </section>
      )}
    </Await>
  );
}

function TurnLink({ line }: { line: Line }): VNode {
  return (
    <a
      class="brief-line"
      href={hrefWith({ turn: line.turnId })}
      aria-current={String(line.turnId) === param("turn") ? "location" : undefined}
    >
      <span class="step" title={line.step ? `Request ${line.step}` : undefined}>
        {line.step ?? "•"}
      </span>
      <span>
        <WithCode text={line.text} />
      </span>
    </a>
  );
}
