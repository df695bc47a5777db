/** The project's memories and notes, with the links among them. */

import type { LinkType } from "../base/memory";
import { stemOf } from "../markdown/note";
import { memoryEdges, memoryPoints } from "../store/overviews";
import type { App } from "./app";
import { visibleOwners } from "./memories/reach";
import { noteGraph } from "./notes/read";

/** Of each kind. Past this a picture shows nothing more, and moves slowly. */
const MOST_NODES = 3000;

export interface GraphNode {
  /** A memory's id, or a note's path. */
  id: string;
  kind: "memory" | "note";
  title: string;
  tags: string[];
  pinned: boolean;
  team: boolean;
}

export interface GraphEdge {
  /** Places in `nodes`. */
  from: number;
  to: number;
  type: LinkType | "refers_to";
}

export interface Graph {
  nodes: GraphNode[];
  edges: GraphEdge[];
  /** False when the oldest were left out. */
  complete: boolean;
}

export async function knowledgeGraph(app: App): Promise<Graph> {
  const owners = visibleOwners(app);
  const memories = memoryPoints(app.db, owners, MOST_NODES + 1);
  const { notes, links } = await noteGraph(app);
  const nodes = [
    ...memories.slice(0, MOST_NODES).map((memory): GraphNode => ({ ...memory, kind: "memory" })),
    ...notes
      .toSorted((a, b) => b.modifiedAtMs - a.modifiedAtMs)
      .slice(0, MOST_NODES)
      .map(({ path, name, title }): GraphNode => ({
        id: path,
        kind: "note",
        title: title ?? stemOf(name),
        tags: [],
        pinned: false,
        team: false,
      })),
  ];
  const places = new Map(nodes.map(({ id }, at) => [id, at]));
  const edges = [
    ...memoryEdges(app.db, owners),
    ...links.map((link) => ({ ...link, type: "refers_to" as const })),
  ]
    .filter(({ from, to }) => places.has(from) && places.has(to))
    .map(({ from, to, type }) => ({ from: places.get(from)!, to: places.get(to)!, type }));
  return { nodes, edges, complete: nodes.length === memories.length + notes.length };
}
