/** The part of the graph that the filters leave, and the forces that place it. */

import {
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
const FEW_DOTS = 60;

export function filterGraph({ nodes, edges }: Graph, { kind, tag, linkType }: GraphFilter): Layout {
  const all = nodes.map((node) => {
    const fits =
      (!kind || node.kind === kind) &&
      (!tag || node.tags.some((each) => each.toLowerCase() === tag.toLowerCase()));
    // The simulation gives a first place to whatever has none.
    return fits
      ? { ...node, x: Number.NaN, y: Number.NaN, radius: 0, neighbours: new Set<Dot>() }
      : undefined;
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
  return forceSimulation<Dot, Line>(dots)
    .force("links", forceLink<Dot, Line>(lines).distance(isSmall ? 110 : 45))
    .force(
      "room",
      forceManyBody<Dot>()
        .strength(isSmall ? -520 : -90)
        .theta(isSmall ? 0.9 : 1.3),
    )
    .force("x", forceX<Dot>().strength(0.06))
    .force("y", forceY<Dot>().strength(0.09))
    .alphaDecay(0.03)
    .alphaMin(0.01)
    .stop();
}

export function colourOf(dot: Dot): Dot["kind"] | "team" {
  return dot.team ? "team" : dot.kind;
}
