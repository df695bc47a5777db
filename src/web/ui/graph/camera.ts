export interface Point {
  x: number;
  y: number;
}

const LEAST_SCALE = 0.03;
const MOST_SCALE = 5;
const MOST_FITTED_SCALE = 1.4;
/** Room for the labels at the rim. */
const MARGIN_PX = { x: 60, y: 36 };

/** Which part of the graph's plane the canvas shows. */
export class Camera {
  centre: Point = { x: 0, y: 0 };
  scale = 1;
  width = 0;
  height = 0;

  toScreen({ x, y }: Point): Point {
    return {
      x: (x - this.centre.x) * this.scale + this.width / 2,
      y: (y - this.centre.y) * this.scale + this.height / 2,
    };
  }

  toPlane({ x, y }: Point): Point {
    return {
      x: (x - this.width / 2) / this.scale + this.centre.x,
      y: (y - this.height / 2) / this.scale + this.centre.y,
    };
  }

  pan(xPx: number, yPx: number): void {
    this.centre = { x: this.centre.x - xPx / this.scale, y: this.centre.y - yPx / this.scale };
  }

  /** What lies under `about` stays there. */
  zoom(factor: number, about: Point = { x: this.width / 2, y: this.height / 2 }): void {
    const fixed = this.toPlane(about);
    this.scale = Math.min(MOST_SCALE, Math.max(LEAST_SCALE, this.scale * factor));
    const moved = this.toScreen(fixed);
    this.pan(about.x - moved.x, about.y - moved.y);
  }

  fit(points: readonly Point[]): void {
    const along = (axis: "x" | "y", lengthPx: number): { middle: number; scale: number } => {
      const values = points.map((point) => point[axis]);
      const [least, most] = [Math.min(...values), Math.max(...values)];
      const roomPx = Math.max(0.8 * lengthPx, lengthPx - 2 * MARGIN_PX[axis]);
      return { middle: (least + most) / 2, scale: roomPx / Math.max(1, most - least) };
    };
    const [x, y] = [along("x", this.width), along("y", this.height)];
    this.centre = { x: x.middle, y: y.middle };
    this.scale = Math.max(LEAST_SCALE, Math.min(MOST_FITTED_SCALE, x.scale, y.scale));
  }
}
