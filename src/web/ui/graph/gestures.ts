/** Mouse, touch and keys on the stage. */

import type { Camera, Point } from "./camera";
import type { Dot } from "./layout";
import type { Stage } from "./stage";

export const ZOOM_STEP = 1.4;
const PAN_STEP_PX = 70;
/** A press that moves less than this is a click. */
const SLIP_PX = 4;

const MOVES_BY_KEY: Record<string, (camera: Camera) => void> = {
  ArrowLeft: (camera) => camera.pan(PAN_STEP_PX, 0),
  ArrowRight: (camera) => camera.pan(-PAN_STEP_PX, 0),
  ArrowUp: (camera) => camera.pan(0, PAN_STEP_PX),
  ArrowDown: (camera) => camera.pan(0, -PAN_STEP_PX),
};

export function followGestures(stage: Stage, open: (dot: Dot) => void, signal: AbortSignal): void {
  const { canvas } = stage;
  const on = <Name extends keyof HTMLElementEventMap>(
    name: Name,
    listener: (event: HTMLElementEventMap[Name]) => void,
  ): void => canvas.addEventListener(name, listener, { signal, passive: false });
  const pointOf = ({ offsetX: x, offsetY: y }: MouseEvent): Point => ({ x, y });
  const fingers = new Map<number, Point>();
  let press: { start: Point; dot?: Dot; hasMoved: boolean } | undefined;

  function hover(dot: Dot | undefined): void {
    canvas.style.cursor = dot ? "pointer" : "";
    stage.highlight({ pointed: dot });
  }

  on("pointerdown", (event) => {
    if (event.button !== 0) return;
    const start = pointOf(event);
    canvas.setPointerCapture(event.pointerId);
    fingers.set(event.pointerId, start);
    press =
      fingers.size === 1 ? { start, dot: stage.dotAt(start), hasMoved: false } : { start, hasMoved: true };
  });
  on("pointermove", (event) => {
    const [now, before] = [pointOf(event), fingers.get(event.pointerId)];
    if (!before || !press) return hover(stage.dotAt(now));
    press.hasMoved ||= distance(now, press.start) > SLIP_PX;
    if (!press.hasMoved) return;
    fingers.set(event.pointerId, now);
    const other = [...fingers.values()].find((finger) => finger !== now);
    if (other)
      stage.move((camera) => camera.zoom(distance(now, other) / Math.max(1, distance(before, other)), other));
    else if (press.dot) stage.drag(press.dot, now);
    else stage.move((camera) => camera.pan(now.x - before.x, now.y - before.y));
  });
  on("pointerup", (event) => {
    if (fingers.delete(event.pointerId) && press?.dot && !press.hasMoved) open(press.dot);
  });
  on("pointercancel", (event) => fingers.delete(event.pointerId));
  on("pointerleave", () => hover(undefined));
  on("wheel", (event) => {
    event.preventDefault();
    // A pinch on a trackpad comes as small turns of the wheel with Ctrl.
    stage.move((camera) =>
      camera.zoom(2 ** (-event.deltaY * (event.ctrlKey ? 0.015 : 0.003)), pointOf(event)),
    );
  });
  on("keydown", (event) => {
    const move = MOVES_BY_KEY[event.key];
    if (!move || event.altKey || event.metaKey) return;
    event.preventDefault();
    stage.move(move);
  });
}

function distance(one: Point, other: Point): number {
  return Math.hypot(one.x - other.x, one.y - other.y);
}
