/** Which view each address shows. */

import type { VNode } from "preact";

import { Health } from "../activity/health";
import { Injections } from "../activity/injections";
import { TryPrompt } from "../activity/try-prompt";
import { GraphView } from "../graph/graph";
import { EditMemory, NewMemory } from "../memories/editor";
import { MemoryHistory } from "../memories/history";
import { MemoryList } from "../memories/list";
import { MemoryView } from "../memories/memory";
import { MergeView } from "../memories/merge";
import { Review } from "../memories/review";
import { NotesCheck } from "../notes/check";
import { NoteList, NotesMap } from "../notes/list";
import { NoteView } from "../notes/note";
import { Page } from "../parts/page";
import { Empty } from "../parts/states";
import { HitView } from "../search/hit";
import { Search } from "../search/search";
import { SessionView } from "../sessions/session";
import { Timeline } from "../sessions/timeline";
import { href } from "./router";
import { shortProjectId, useScope } from "./scope";

type View = (props: { id: string }) => VNode;

/** The first that fits counts. */
const VIEWS: [pattern: string, view: View, needs?: "one project"][] = [
  ["/", Search],
  ["/hits/:id", HitView],
  ["/sessions", Timeline],
  ["/sessions/:id", SessionView],
  ["/memories", MemoryList],
  ["/memories/new", NewMemory],
  ["/memories/review", Review, "one project"],
  ["/memories/:id", MemoryView],
  ["/memories/:id/edit", EditMemory],
  ["/memories/:id/history", MemoryHistory],
  ["/memories/:id/merge", MergeView],
  ["/graph", GraphView, "one project"],
  ["/notes", NoteList, "one project"],
  ["/notes/map", NotesMap, "one project"],
  ["/notes/check", NotesCheck, "one project"],
  ["/notes/file", NoteView, "one project"],
  ["/activity", Injections, "one project"],
  ["/activity/try", TryPrompt, "one project"],
  ["/activity/health", Health],
];

export function CurrentView({ path }: { path: string }): VNode {
  const { all } = useScope();
  for (const [pattern, Shown, needs] of VIEWS) {
    const match = new RegExp(`^${pattern.replace(":id", "([^/]+)")}/?$`).exec(path);
    if (!match) continue;
    return all && needs ? <ChooseProject path={path} /> : <Shown id={decodeURIComponent(match[1] ?? "")} />;
  }
  return (
    <Page title="Not found">
      <Empty icon="search" title="There is nothing at this address">
        <a href={href("/")}>Search instead</a>
      </Empty>
    </Page>
  );
}

function ChooseProject({ path }: { path: string }): VNode {
  return (
    <Page title="Choose a project" lead="This view shows one project at a time.">
      <div class="rows">
        {useScope().choices.map(({ id, name, root }) => (
          <a class="row" href={href(path, { project: shortProjectId(id) })}>
            <span class="row-title">{name}</span>
            <span class="facts">{root}</span>
          </a>
        ))}
      </div>
    </Page>
  );
}
