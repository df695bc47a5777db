/** A canvas on which a layout settles. It draws only while something moves. */

import type { Simulation } from "d3-force";

import { Camera, type Point } from "./camera";
import { type Dot, type Layout, type Line, simulate } from "./layout";
import { COLOURS, paint, type Palette, radiusPx, type Scene } from "./paint";

/** Within this a small graph has settled before it is first seen. */
const WARM_UP_MS = 120;
const REACH_PX = 5;
const DRAG_HEAT = 0.15;

export class Stage {
  private readonly scene: Scene;
  private readonly simulation: Simulation<Dot, Line>;
  private readonly sizes = new ResizeObserver(() => this.resize());
  private palette: Palette;
  private frame?: number;
  /** Until the user moves the camera, it keeps the whole graph in sight. */
  private follows = true;

  constructor(
    readonly canvas: HTMLCanvasElement,
    layout: Layout,
  ) {
    this.scene = { ...layout, camera: new Camera() };
    this.simulation = simulate(layout);
    this.palette = readPalette(canvas);
    for (const endMs = performance.now() + WARM_UP_MS; this.isMoving() && performance.now() < endMs;)
      this.simulation.tick();
    this.sizes.observe(canvas);
  }

  stop(): void {
    this.sizes.disconnect();
    cancelAnimationFrame(this.frame ?? 0);
  }

  dotAt(point: Point): Dot | undefined {
    const { camera } = this.scene;
    const { x, y } = camera.toPlane(point);
    const dot = this.simulation.find(x, y);
    return dot && Math.hypot(dot.x - x, dot.y - y) * camera.scale <= radiusPx(dot, camera) + REACH_PX
      ? dot
      : undefined;
  }

  highlight(changes: Pick<Scene, "pointed" | "matches">): void {
    Object.assign(this.scene, changes);
    this.redraw();
  }

  move(change: (camera: Camera) => void): void {
    this.follows = false;
    change(this.scene.camera);
    this.redraw();
  }

  fit(): void {
    this.follows = true;
    this.redraw();
  }

  /** The dot stays where it is dropped. */
  drag(dot: Dot, to: Point): void {
    const { x, y } = this.scene.camera.toPlane(to);
    Object.assign(dot, { x, y, fx: x, fy: y });
    this.follows = false;
    this.simulation.alpha(Math.max(DRAG_HEAT, this.simulation.alpha()));
    this.redraw();
  }

  recolour(): void {
    this.palette = readPalette(this.canvas);
    this.redraw();
  }

  private isMoving(): boolean {
    return this.simulation.alpha() > this.simulation.alphaMin();
  }

  private resize(): void {
    const { clientWidth: width, clientHeight: height } = this.canvas;
    Object.assign(this.scene.camera, { width, height });
    Object.assign(this.canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
    this.redraw();
  }

  private redraw(): void {
    this.frame ??= requestAnimationFrame(() => {
      this.frame = undefined;
      if (this.isMoving()) {
        this.simulation.tick();
        this.redraw();
      }
      if (this.follows) this.scene.camera.fit(this.scene.dots);
      const context = this.canvas.getContext("2d")!;
      context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
      paint(context, this.scene, this.palette);
      this.canvas.ariaBusy = String(this.isMoving());
    });
  }
}

/** A canvas cannot use the style sheet's colours until an element has resolved them for the theme. */
function readPalette(canvas: HTMLCanvasElement): Palette {
  const colours = COLOURS.map((name) => {
    canvas.style.color = `var(--graph-${name})`;
    return [name, getComputedStyle(canvas).color];
  });
  return { ...Object.fromEntries(colours), font: `12px ${getComputedStyle(canvas).fontFamily}` };
}
