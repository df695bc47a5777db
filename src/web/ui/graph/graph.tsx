import type { VNode } from "preact";
import { useEffect, useLayoutEffect, useMemo, useRef } from "preact/hooks";

import { nameKey } from "../../../base/memory";
import { counted } from "../../../base/wording";
import { useLoad } from "../frame/loading";
import { go, href, param } from "../frame/router";
import { theme } from "../frame/theme";
import { type Option, SegmentFilter, SelectFilter, tagOptions, TextFilter } from "../parts/filters";
import { Icon } from "../parts/icon";
import { Page } from "../parts/page";
import { Await, Empty } from "../parts/states";
import { followGestures, ZOOM_STEP } from "./gestures";
import { colourOf, type Dot, filterGraph, type Layout, type Line } from "./layout";
import { Stage } from "./stage";

const KINDS: Option[] = [
  ["", "Everything"],
  ["memory", "Memories"],
  ["note", "Notes"],
];
const DOT_NAMES = { memory: "Memory", team: "The team's", note: "Note" };
const LINE_NAMES: Record<Line["type"], string> = {
  related: "Related",
  supersedes: "Supersedes",
  derived_from: "Derived from",
  refers_to: "Refers to",
};
const LISTED = 50;

export function GraphView(): VNode {
  const graph = useLoad("GET /graph", {});
  const tags = useLoad("GET /tags", {}).data;
  const filter = { kind: param("kind"), tag: param("tag"), linkType: param("link") };
  // A reload that brings the same graph must not shuffle the picture.
  const stamp = useMemo(() => JSON.stringify(graph.data), [graph.data]);
  const layout = useMemo(
    () => graph.data && filterGraph(graph.data, filter),
    [stamp, ...Object.values(filter)],
  );
  return (
    <Page title="Graph" lead="How memories and notes refer to one another." width="full">
      <Await loaded={graph}>
        {({ nodes, complete }) =>
          nodes.length === 0 ? (
            <Empty icon="graph" title="Nothing to draw yet">
              <p>Memories and notes show up here with their links.</p>
              <a class="button" href={href("/memories/new")}>
                Write a memory
              </a>
            </Empty>
          ) : (
            <>
              <div class="filters">
                <TextFilter name="find" label="Find by title" />
                <SegmentFilter name="kind" label="Kind" options={KINDS} />
                {Boolean(tags?.length) && <SelectFilter name="tag" label="Tag" options={tagOptions(tags)} />}
                <SelectFilter
                  name="link"
                  label="Type of link"
                  options={[["", "Any link"], ...Object.entries(LINE_NAMES)]}
                />
                <span class="count">
                  {counted(layout!.dots.length, "node")}, {counted(layout!.lines.length, "link")}
                  {!complete && "; the oldest are left out"}
                </span>
              </div>
              {layout!.dots.length > 0 ? (
                <Picture layout={layout!} />
              ) : (
                <Empty icon="graph" title="Nothing fits these filters">
                  <a class="button" href={href("/graph")}>
                    Show everything
                  </a>
                </Empty>
              )}
            </>
          )
        }
      </Await>
    </Page>
  );
}

function Picture({ layout }: { layout: Layout }): VNode {
  const canvas = useRef<HTMLCanvasElement>(null);
  const stage = useRef<Stage>(null);
  const wanted = nameKey(param("find") ?? "");
  const matches = useMemo(
    () => (wanted ? layout.dots.filter(({ title }) => nameKey(title).includes(wanted)) : undefined),
    [layout, wanted],
  );

  useLayoutEffect(() => {
    const shown = (stage.current = new Stage(canvas.current!, layout));
    const aborter = new AbortController();
    followGestures(shown, (dot) => go(addressOf(dot)), aborter.signal);
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => shown.recolour(), {
      signal: aborter.signal,
    });
    return () => {
      aborter.abort();
      shown.stop();
    };
  }, [layout]);
  useEffect(() => stage.current!.recolour(), [theme.use()]);
  useEffect(() => stage.current!.highlight({ matches: matches && new Set(matches) }), [layout, matches]);

  const zoom = (factor: number): void => stage.current!.move((camera) => camera.zoom(factor));
  const point = (dot?: Dot): void => stage.current!.highlight({ pointed: dot });
  function visit(dot: Dot): void {
    point(dot);
    stage.current!.move((camera) =>
      Object.assign(camera, { centre: { x: dot.x, y: dot.y }, scale: Math.max(1, camera.scale) }),
    );
  }
  return (
    <div class="graph">
      <div class="card stage">
        <canvas
          ref={canvas}
          tabIndex={0}
          role="img"
          aria-label="The graph. Arrow keys move it. The list beside it leads to its nodes."
        />
        <div class="segments zoom">
          <button data-key="+" aria-label="Zoom in" title="Zoom in (+)" onClick={() => zoom(ZOOM_STEP)}>
            <Icon name="plus" />
          </button>
          <button data-key="-" aria-label="Zoom out" title="Zoom out (-)" onClick={() => zoom(1 / ZOOM_STEP)}>
            <Icon name="minus" />
          </button>
          <button
            data-key="0"
            aria-label="Fit"
            title="Show all of it (0)"
            onClick={() => stage.current!.fit()}
          >
            <Icon name="fit" />
          </button>
        </div>
        <Legend layout={layout} />
      </div>
      <nav class="card nodes" aria-label="Nodes">
        <h2 class="section-title">{matches ? counted(matches.length, "match", "matches") : "Most linked"}</h2>
        {(matches ?? layout.dots).slice(0, LISTED).map((dot) => (
          <a
            key={dot.id}
            class="row"
            href={addressOf(dot)}
            title={dot.title}
            onFocus={() => visit(dot)}
            onBlur={() => point()}
            onPointerEnter={() => point(dot)}
            onPointerLeave={() => point()}
          >
            <span class="swatch" data-dot={colourOf(dot)} />
            <span>{dot.title}</span>
            <small>{dot.neighbours.size || ""}</small>
          </a>
        ))}
      </nav>
    </div>
  );
}

function Legend({ layout: { dots, lines } }: { layout: Layout }): VNode {
  return (
    <p class="legend facts">
      {[...new Set(dots.map(colourOf))].sort().map((colour) => (
        <span>
          <span class="swatch" data-dot={colour} />
          {DOT_NAMES[colour]}
        </span>
      ))}
      {[...new Set(lines.map(({ type }) => type))].sort().map((type) => (
        <span class="link-type" data-link={type}>
          {LINE_NAMES[type]}
        </span>
      ))}
    </p>
  );
}

function addressOf({ kind, id }: Dot): string {
  return kind === "memory" ? href(`/memories/${id}`) : href("/notes/file", { path: id });
}
