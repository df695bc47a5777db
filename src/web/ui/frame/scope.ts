/** Which project the views show. */

import { createContext } from "preact";
import { useContext } from "preact/hooks";

import type { Reply } from "./api";

export const ALL = "all";

export interface Choice {
  id: string;
  name: string;
  root: string;
  state?: Reply<"GET /projects">["projects"][number]["state"];
}

export interface Scope {
  choices: Choice[];
  /** With `all`, the one that a new memory goes to. */
  project: Choice;
  all: boolean;
  mode: Reply<"GET /projects">["mode"];
}

export const ScopeContext = createContext<Scope>(undefined as never);

export function useScope(): Scope {
  return useContext(ScopeContext);
}

/** As it stands in an address. */
export function shortProjectId(id: string): string {
  return id.slice(0, 8);
}

/** Chosen once, because a page must not move to another project while someone is typing in it. */
let opening: Choice | undefined;

/** Started in a folder that has nothing, it opens on the project that was used last. */
export function scopeOf(
  { projects, current, currentHasNotes, mode }: Reply<"GET /projects">,
  asked?: string,
): Scope {
  opening ??=
    currentHasNotes || projects.some((project) => project.current) ? current : (projects[0] ?? current);
  const all = asked === ALL;
  const wanted = !asked || all ? opening.id : asked;
  const found = [...projects, opening, current].find(
    ({ id, name }) => id.startsWith(wanted) || name === wanted,
  );
  const project = found ?? { id: wanted, name: wanted, root: "" };
  const choices = [...Map.groupBy([...projects, opening, project], ({ id }) => id).values()].map(
    ([first]) => first!,
  );
  return { choices, project, all, mode };
}
