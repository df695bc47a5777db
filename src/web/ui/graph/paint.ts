/** Draws one frame. */

import { oneLine } from "../../../base/wording";
import type { Camera, Point } from "./camera";
import { colourOf, type Dot, FEW_DOTS, type Layout, type Line } from "./layout";

export interface Scene extends Layout {
  camera: Camera;
  /** Under the pointer, or chosen in the list. */
  pointed?: Dot;
  /** What the typed filter matches. */
  matches?: Set<Dot>;
}

export const COLOURS = [
  "memory",
  "team",
  "note",
  "related",
  "supersedes",
  "derived_from",
  "refers_to",
  "label",
  "ground",
] as const;
export type Palette = Record<(typeof COLOURS)[number], string> & { font: string };

/** A label's centre and width. */
type Box = Point & { width: number };

const FADED = 0.13;
const LABEL_CHARS = 30;
const LABEL_HEIGHT_PX = 14;
const ARROW_PX = 7;
/** Further out, arrows would hide the dots. */
const LEAST_ARROW_SCALE = 0.5;

export function paint(context: CanvasRenderingContext2D, scene: Scene, palette: Palette): void {
  const { camera, dots, lines, pointed, matches } = scene;
  const lit = pointed ? new Set([pointed, ...pointed.neighbours]) : matches;
  const isLit = ({ source, target }: Line): boolean =>
    pointed ? source === pointed || target === pointed : lit!.has(source) && lit!.has(target);
  context.clearRect(0, 0, camera.width, camera.height);
  context.globalAlpha = lit ? FADED : 1;
  paintLines(context, lines, camera, palette);
  paintDots(context, dots, camera, palette);
  context.globalAlpha = 1;
  if (lit) {
    paintLines(context, lines.filter(isLit), camera, palette);
    paintDots(context, [...lit], camera, palette);
  }
  paintLabels(context, lit ? [...lit] : dots, scene, palette);
}

/** Dots grow more slowly than the plane, so that they stay visible from afar and small from near. */
export function radiusPx(dot: Dot, camera: Camera): number {
  return Math.max(1.6, dot.radius * Math.min(1.5, camera.scale ** 0.6));
}

function paintLines(
  context: CanvasRenderingContext2D,
  lines: readonly Line[],
  camera: Camera,
  palette: Palette,
): void {
  // Hairlines are drawn many times faster than wider ones.
  context.lineWidth = lines.length > 300 ? 1 / devicePixelRatio : 1.3;
  for (const [type, those] of Map.groupBy(lines, (line) => line.type)) {
    context.strokeStyle = palette[type];
    context.beginPath();
    for (const { source, target } of those) {
      const [from, to] = [camera.toScreen(source), camera.toScreen(target)];
      context.moveTo(from.x, from.y);
      context.lineTo(to.x, to.y);
      if (type !== "related" && camera.scale >= LEAST_ARROW_SCALE)
        traceArrow(context, from, to, radiusPx(target, camera) + 2);
    }
    context.stroke();
  }
}

function traceArrow(context: CanvasRenderingContext2D, from: Point, to: Point, gapPx: number): void {
  const angle = Math.atan2(to.y - from.y, to.x - from.x);
  const tip = { x: to.x - gapPx * Math.cos(angle), y: to.y - gapPx * Math.sin(angle) };
  for (const barb of [angle - 0.45, angle + 0.45]) {
    context.moveTo(tip.x, tip.y);
    context.lineTo(tip.x - ARROW_PX * Math.cos(barb), tip.y - ARROW_PX * Math.sin(barb));
  }
}

/** Notes are squares, so that colour is not all that tells them from memories. */
function paintDots(
  context: CanvasRenderingContext2D,
  dots: readonly Dot[],
  camera: Camera,
  palette: Palette,
): void {
  for (const [colour, those] of Map.groupBy(dots, colourOf)) {
    context.fillStyle = palette[colour];
    for (const dot of those) {
      const { x, y } = camera.toScreen(dot);
      const radius = radiusPx(dot, camera);
      if (!isInSight(x, y, camera)) continue;
      context.beginPath();
      if (dot.kind === "note") context.roundRect(x - radius, y - radius, 2 * radius, 2 * radius, radius / 3);
      else context.arc(x, y, radius, 0, 2 * Math.PI);
      context.fill();
    }
  }
}

/** In the order given, each on a side of its dot where it covers no other label. */
function paintLabels(
  context: CanvasRenderingContext2D,
  dots: readonly Dot[],
  { camera, pointed }: Scene,
  palette: Palette,
): void {
  Object.assign(context, { font: palette.font, textAlign: "center", textBaseline: "middle" });
  const seen = dots
    .map((dot) => ({ dot, ...camera.toScreen(dot) }))
    .filter(({ x, y }) => isInSight(x, y, camera));
  const areFew = seen.length <= FEW_DOTS;
  // Among many, labels keep their distance, or they would hide the picture. Among few, they spare the dots too.
  const gapPx = areFew ? 0 : 14 / Math.sqrt(Math.min(1, camera.scale));
  const taken: Box[] = areFew ? seen.map(({ dot, x, y }) => ({ x, y, width: radiusPx(dot, camera) })) : [];
  for (const { dot, x, y } of seen.slice(0, FEW_DOTS)) {
    const text = oneLine(dot.title, dot === pointed ? 3 * LABEL_CHARS : LABEL_CHARS);
    const { width } = context.measureText(text);
    const offset = radiusPx(dot, camera) + 11;
    const inside = Math.max(width / 2 + 4, Math.min(camera.width - width / 2 - 4, x));
    const sides = [
      { x: inside, y: y + offset, width },
      { x: inside, y: y - offset, width },
      ...[x + offset + width / 2, x - offset - width / 2].map((beside) => ({ x: beside, y, width })),
    ].filter((box) => box.x > width / 2 && box.x < camera.width - width / 2);
    const box =
      sides.find((side) => taken.every((other) => areApart(side, other, gapPx))) ??
      (dot === pointed && sides[0]);
    if (!box) continue;
    taken.push(box);
    Object.assign(context, { fillStyle: palette.ground, globalAlpha: 0.85 });
    context.beginPath();
    context.roundRect(box.x - width / 2 - 4, box.y - 8, width + 8, 16, 4);
    context.fill();
    Object.assign(context, { fillStyle: palette.label, globalAlpha: 1 });
    context.fillText(text, box.x, box.y);
  }
}

function areApart(one: Box, other: Box, gapPx: number): boolean {
  return (
    Math.abs(one.y - other.y) > LABEL_HEIGHT_PX + gapPx ||
    Math.abs(one.x - other.x) > (one.width + other.width) / 2 + 4 + gapPx
  );
}

function isInSight(x: number, y: number, { width, height }: Camera): boolean {
  return x > -20 && y > -20 && x < width + 20 && y < height + 20;
}
