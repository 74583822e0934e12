// Maps the scene to CSS pixels. It works in doubles about its own centre, so that far-off and tiny worlds draw right.
/** @import {Bounds, Point} from "./types.js" */
import { clamp } from "./numbers.js";

export class Camera {
  centre = { x: 0, y: 0 };
  /** Pixels per unit of length. */
  scale = 1;
  width = 1;
  height = 1;
  /** Whether the user has left the view as `fit` made it. */
  isFitted = true;
  #scaleRange = [0, Infinity];

  /**
   * @param {Bounds} bounds
   * @param {number} smallest The size of the finest thing that is worth zooming in on.
   */
  fit({ left, bottom, right, top }, smallest) {
    const margin = clamp(0.035 * Math.min(this.width, this.height), 8, 28);
    const room = { x: Math.max(this.width - 2 * margin, 1), y: Math.max(this.height - 2 * margin, 1) };
    this.centre = { x: (left + right) / 2, y: (bottom + top) / 2 };
    this.scale = Math.min(room.x / (right - left), room.y / (top - bottom));
    this.#scaleRange = [this.scale / 1000, Math.max(2000 / smallest, this.scale)];
    this.isFitted = true;
  }

  /** @param {number} x */
  screenX(x) {
    return (x - this.centre.x) * this.scale + this.width / 2;
  }

  /** @param {number} y */
  screenY(y) {
    return (this.centre.y - y) * this.scale + this.height / 2;
  }

  /** @param {Point} pixel */
  toScene({ x, y }) {
    return {
      x: this.centre.x + (x - this.width / 2) / this.scale,
      y: this.centre.y - (y - this.height / 2) / this.scale,
    };
  }

  /**
   * @param {number} x
   * @param {number} y
   * @param {number} reach In pixels, as are x and y.
   */
  sees(x, y, reach) {
    return x > -reach && y > -reach && x < this.width + reach && y < this.height + reach;
  }

  /**
   * A box of the scene as x, y, width and height in pixels, cut off just outside the view: a canvas has only floats.
   * @param {Bounds} bounds
   * @returns {[number, number, number, number]}
   */
  rectangle({ left, bottom, right, top }) {
    const [x0, x1] = [left, right].map((x) => clamp(this.screenX(x), -64, this.width + 64));
    const [y0, y1] = [top, bottom].map((y) => clamp(this.screenY(y), -64, this.height + 64));
    return [x0, y0, x1 - x0, y1 - y0];
  }

  /** @param {Point} shift In pixels. */
  pan(shift) {
    this.centre = { x: this.centre.x - shift.x / this.scale, y: this.centre.y + shift.y / this.scale };
    this.isFitted = false;
  }

  /**
   * @param {number} factor
   * @param {Point} pixel What stays in place.
   */
  zoom(factor, pixel = { x: this.width / 2, y: this.height / 2 }) {
    const anchor = this.toScene(pixel);
    this.scale = clamp(this.scale * factor, this.#scaleRange[0], this.#scaleRange[1]);
    this.pan({ x: pixel.x - this.screenX(anchor.x), y: pixel.y - this.screenY(anchor.y) });
  }
}
