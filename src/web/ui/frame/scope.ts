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

/** Started in a folder that has nothing, it opens on the project that was used last. */
export function scopeOf(
  { projects, current, currentHasNotes, mode }: Reply<"GET /projects">,
  asked?: string,
): Scope {
  const listed = projects.find((project) => project.current);
  const showsCurrent = !listed && (currentHasNotes || projects.length === 0);
  const choices: Choice[] = showsCurrent ? [current, ...projects] : projects;
  if (!asked || asked === ALL) return { choices, project: listed ?? choices[0]!, all: asked === ALL, mode };
  const found = [...choices, current].find(({ id, name }) => id.startsWith(asked) || name === asked);
  const project = found ?? { id: asked, name: asked, root: "" };
  return { choices: choices.includes(project) ? choices : [...choices, project], project, all: false, mode };
}
