/** The part of the graph that the filters leave, and the forces that place it. */

import {
  forceCollide,
  forceLink,
  forceManyBody,
  forceSimulation,
  forceX,
  forceY,
  type Simulation,
  type SimulationNodeDatum,
} from "d3-force";

import type { Graph, GraphEdge, GraphNode } from "../../../ops/graph";

export interface Dot extends GraphNode, SimulationNodeDatum {
  x: number;
  y: number;
  radius: number;
  neighbours: Set<Dot>;
}

export interface Line {
  source: Dot;
  target: Dot;
  type: GraphEdge["type"];
}

export interface Layout {
  /** The most linked first. */
  dots: Dot[];
  lines: Line[];
}

export interface GraphFilter {
  kind?: string;
  tag?: string;
  linkType?: string;
}

/** A small graph gets room for every label. */
export const FEW_DOTS = 60;
const DOT_SPACING = 30;
/** Steps of this never land on one another. */
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));

export function filterGraph({ nodes, edges }: Graph, { kind, tag, linkType }: GraphFilter): Layout {
  const all = nodes.map((node) => {
    const fits =
      (!kind || node.kind === kind) &&
      (!tag || node.tags.some((each) => each.toLowerCase() === tag.toLowerCase()));
    return fits ? { ...node, x: 0, y: 0, radius: 0, neighbours: new Set<Dot>() } : undefined;
  });
  const lines = edges.flatMap(({ from, to, type }): Line[] => {
    const [source, target] = [all[from], all[to]];
    return source && target && (!linkType || type === linkType) ? [{ source, target, type }] : [];
  });
  for (const { source, target } of lines) {
    source.neighbours.add(target);
    target.neighbours.add(source);
  }
  const dots = all.filter((dot): dot is Dot => dot !== undefined && (!linkType || dot.neighbours.size > 0));
  for (const dot of dots) dot.radius = Math.min(16, 4.5 + 1.3 * Math.sqrt(dot.neighbours.size));
  return { dots: dots.sort((a, b) => b.neighbours.size - a.neighbours.size), lines };
}

/** Stopped: whoever draws it makes it tick. */
export function simulate({ dots, lines }: Layout): Simulation<Dot, Line> {
  const isSmall = dots.length <= FEW_DOTS;
  // Unlinked dots are held closer, or their ring would take most of the picture.
  const pull = (dot: Dot): number => (dot.neighbours.size > 0 ? 0.045 : 0.055);
  placeByDescent(dots);
  return forceSimulation<Dot, Line>(dots)
    .force("links", forceLink<Dot, Line>(lines).distance(isSmall ? 110 : 35))
    .force(
      "room",
      forceManyBody<Dot>()
        .strength(isSmall ? -420 : -70)
        .theta(isSmall ? 0.9 : 1.3),
    )
    .force("labels", isSmall ? forceCollide(48) : null)
    .force("x", forceX<Dot>().strength(pull))
    .force(
      "y",
      forceY<Dot>().strength((dot) => 1.35 * pull(dot)),
    )
    .alphaDecay(0.03)
    .alphaMin(0.01)
    .stop();
}

/** Each dot starts in the same sector as the one that it was reached from. Forces cannot undo a tangled start. */
function placeByDescent(dots: readonly Dot[]): void {
  const children = new Map<Dot, Dot[]>();
  const roots = dots.filter((root) => {
    if (root.neighbours.size === 0 || children.has(root)) return false;
    children.set(root, []);
    const reached = [root];
    for (const dot of reached) {
      const found = [...dot.neighbours].filter((neighbour) => !children.has(neighbour));
      for (const child of found) children.set(child, []);
      children.set(dot, found);
      reached.push(...found);
    }
    return true;
  });
  const reach = DOT_SPACING * Math.sqrt(dots.length);
  const place = (dot: Dot, angle: number, radius: number): Dot =>
    Object.assign(dot, { x: radius * Math.cos(angle), y: radius * Math.sin(angle) });
  for (let placed = 0; roots.length > 0; placed++) {
    const dot = roots.pop()!;
    place(dot, (2 * Math.PI * placed) / children.size, reach * (0.5 + (placed % 7) / 14));
    roots.push(...children.get(dot)!);
  }
  for (const [at, dot] of dots.entries())
    if (dot.neighbours.size === 0) place(dot, at * GOLDEN_ANGLE, 1.1 * reach);
}

export function colourOf(dot: Dot): Dot["kind"] | "team" {
  return dot.team ? "team" : dot.kind;
}
