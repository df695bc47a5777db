import type { VNode } from "preact";

import { formatDay } from "../../../base/dates";
import { counted } from "../../../base/wording";
import type { Reply } from "../frame/api";
import { useLoad } from "../frame/loading";
import { href, param, sessionHref, setParams } from "../frame/router";
import { useScope } from "../frame/scope";
import { type Option, SelectFilter } from "../parts/filters";
import { Icon } from "../parts/icon";
import { Page, Pager, paging } from "../parts/page";
import { Await, Command, Empty } from "../parts/states";
import { formatDate, formatTime, When } from "../parts/text";
import { ActivityChart } from "./chart";

type Listed = Reply<"GET /sessions">["items"][number];

const WEEKDAY = new Intl.DateTimeFormat(undefined, { weekday: "long" });

export function Timeline(): VNode {
  const { all, project } = useScope();
  const [branch, since, until] = [param("branch"), param("since"), param("until")];
  const activity = useLoad("GET /session-activity", { all, branch }).data;
  const sessions = useLoad("GET /sessions", { all, branch, since, until, ...paging() });
  const branches = (activity?.branches ?? []).map(({ name, sessions }): Option => [
    name,
    `${name} (${sessions})`,
  ]);
  return (
    <Page
      title="Sessions"
      lead={`What you and your agents did in ${all ? "every project" : project.name}.`}
      actions={
        <>
          {(since ?? until) && (
            <button
              class="button"
              title="Show every day"
              onClick={() => setParams({ since: undefined, until: undefined })}
            >
              {[...new Set([since, until])].filter(Boolean).join(" to ")}
              <Icon name="close" />
            </button>
          )}
          {branches.length > 0 && (
            <SelectFilter name="branch" label="Branch" options={[["", "All branches"], ...branches]} />
          )}
        </>
      }
    >
      {activity && activity.days.length > 0 && <ActivityChart days={activity.days} />}
      <Await loaded={sessions}>
        {({ items, total }) => (
          <>
            {total === 0 &&
              ((branch ?? since ?? until) ? (
                <Empty icon="sessions" title="No session fits these filters">
                  <a class="button" href={href("/sessions")}>
                    Show all sessions
                  </a>
                </Empty>
              ) : (
                <NoSessions />
              ))}
            {[...Map.groupBy(items, (session) => formatDay(session.activeAtMs)).values()].map((ofDay) => (
              <section class="day">
                <h2>
                  {formatDate(ofDay[0]!.activeAtMs)}
                  <small>{WEEKDAY.format(ofDay[0]!.activeAtMs)}</small>
                </h2>
                <div class="rows">
                  {ofDay.map((session) => (
                    <SessionRow key={session.id} session={session} />
                  ))}
                </div>
              </section>
            ))}
            <Pager total={total} />
          </>
        )}
      </Await>
    </Page>
  );
}

export function SessionRow({ session, showsDay }: { session: Listed; showsDay?: boolean }): VNode {
  return (
    <a class="row" href={sessionHref(session.id)}>
      <span class="row-title">{session.title ?? "Untitled session"}</span>
      <span class="row-end">
        {showsDay ? <When atMs={session.activeAtMs} /> : formatTime(session.activeAtMs)}
      </span>
      <span class="facts">
        {useScope().all && <strong>{session.project}</strong>}
        <SessionFacts session={session} />
      </span>
    </a>
  );
}

export function SessionFacts({ session }: { session: Listed }): VNode {
  return (
    <>
      {session.branch && (
        <span>
          <Icon name="branch" />
          {session.branch}
        </span>
      )}
      <span>{session.agent}</span>
      <span>{counted(session.promptCount, "prompt")}</span>
      {session.editCount > 0 && <span>{counted(session.editCount, "edit")}</span>}
      {session.running && (
        <span class="badge" data-tone="ok">
          running
        </span>
      )}
      {session.scripted && <span class="badge">scripted</span>}
    </>
  );
}

export function NoSessions(): VNode {
  return (
    <Empty icon="sessions" title="No sessions yet">
      <p>Connect your agents, and read in the transcripts that they already have.</p>
      <Command>keepsake install && keepsake sync</Command>
    </Empty>
  );
}
