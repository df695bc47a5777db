import type { VNode } from "preact";
import { useEffect } from "preact/hooks";

import type { Reply } from "../frame/api";
import { useLoad } from "../frame/loading";
import { go, href, sessionHref } from "../frame/router";
import { shortProjectId } from "../frame/scope";
import { Icon } from "../parts/icon";
import { Page } from "../parts/page";
import { Waiting } from "../parts/states";
import { capitalised, Labels, Marked, When } from "../parts/text";

type Hit = Reply<"GET /search">["hits"][number];

/** About what a row has room for, and how much of that leads up to the first mark. */
const SHOWN_CHARS = 260;
const LEAD_IN_CHARS = 70;
const SEARCH = { name: "Search", path: "/" };

export function HitRow({ hit }: { hit: Hit }): VNode {
  const { kind, text, title, marks } = hit;
  const start = excerptStart(hit);
  const fileName = hit.path?.split(/[\\/]/).at(-1);
  return (
    <a
      class="row with-kind"
      data-kind={kind}
      href={href(kind === "memories" ? `/memories/${hit.id}` : `/hits/${hit.id}`)}
    >
      <span class="kind-mark">
        <Icon name={kind} />
      </span>
      <span class="row-title">
        {title ? <Marked text={title} marks={marks.title} /> : (fileName ?? "Untitled session")}
      </span>
      <span class="excerpt">
        {start > 0 && "… "}
        <Marked text={text} marks={marks.text} start={start} />
      </span>
      <span class="facts">
        <span class="kind-name">{kind === "sessions" ? `Session · ${hit.who}` : capitalised(hit.who)}</span>
        {hit.project && <span>{hit.project}</span>}
        {hit.branch && (
          <span>
            <Icon name="branch" />
            {hit.branch}
          </span>
        )}
        {fileName && <span>{fileName}</span>}
        <When atMs={hit.atMs} />
        <Labels labels={hit.labels} />
      </span>
    </a>
  );
}

/** Starts a little before the stretch with the most marks. */
function excerptStart({ text, marks }: Hit): number {
  const countFrom = (start: number): number =>
    marks.text.filter(([from, to]) => from >= start && to <= start + SHOWN_CHARS).length;
  const starts = marks.text.map(([from]) =>
    Math.min(from, text.indexOf(" ", Math.max(0, from - LEAD_IN_CHARS)) + 1 || from),
  );
  return starts.reduce((best, start) => (countFrom(start) > countFrom(best) ? start : best), 0);
}

/** Passes on to the place in a session or note that a hit came from. */
export function HitView({ id }: { id: string }): VNode {
  const { data: place, error } = useLoad("GET /hits/:id", { id });
  const destination = place && addressOf(place);
  useEffect(() => void (destination && go(destination, "replace")), [destination]);
  if (destination || place?.kind !== "note") return <Waiting error={error} back={SEARCH} />;
  return (
    <Page
      title={place.heading ?? "Note"}
      lead="This note's folder belongs to no project that has a stored session."
      back={SEARCH}
    >
      <pre class="verbatim">{place.text}</pre>
    </Page>
  );
}

function addressOf(place: Reply<"GET /hits/:id">): string | undefined {
  if (place.kind === "session") return sessionHref(place.id, { turn: place.turnId });
  if (place.kind === "memory") return href(`/memories/${place.id}`);
  const { path, heading, projectId } = place;
  return projectId && href("/notes/file", { project: shortProjectId(projectId), path, heading });
}
