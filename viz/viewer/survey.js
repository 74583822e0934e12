// Looks at a few frames to fix the view and the scale of speeds for the whole run.
/** @import {Bounds, Frame, Setting} from "./types.js" */
import { spread } from "./numbers.js";

/**
 * @typedef {object} Survey
 * @property {Bounds} bounds
 * @property {number} topSpeed The end of the colour scale.
 * @property {number} arrowSpeed What an arrow of full length stands for. One fast moment does not dwarf the rest.
 * @property {Setting} fullest That with the most bodies. A scene that is fed may start with none.
 */

/**
 * @param {Bounds} bounds
 * @param {number} x
 * @param {number} y
 * @param {number} reachX
 */
function include(bounds, x, y, reachX, reachY = reachX) {
  bounds.left = Math.min(bounds.left, x - reachX);
  bounds.right = Math.max(bounds.right, x + reachX);
  bounds.bottom = Math.min(bounds.bottom, y - reachY);
  bounds.top = Math.max(bounds.top, y + reachY);
}

/**
 * Tells, by row, which bodies are still part of the scene. In open space one that falls from below all fixed things
 * never comes back, and to keep it in view would shrink the rest to a speck.
 * @param {Frame} frame
 * @returns {(row: number) => boolean}
 */
export function stayersOf({ setting: { size, gravity, walls, pegs, rings }, positions, velocities }) {
  if (size || walls.length + pegs.length + rings.length === 0) return () => true;
  /** @param {number} x @param {number} y */
  const down = (x, y) => gravity.x * x + gravity.y * y;
  const strength = Math.hypot(gravity.x, gravity.y);
  const lowest = [
    ...walls.map(([x0, y0, x1, y1]) => Math.max(down(x0, y0), down(x1, y1))),
    ...[...pegs, ...rings].map(([x, y, radius]) => down(x, y) + strength * radius),
  ].reduce((a, b) => Math.max(a, b));
  return (row) =>
    down(positions[2 * row], positions[2 * row + 1]) <= lowest ||
    down(velocities[2 * row], velocities[2 * row + 1]) <= 0;
}

/**
 * @param {Bounds} bounds
 * @param {Frame} frame
 * @param {(row: number) => boolean} counts
 */
function includeFrame(bounds, { setting, positions }, counts) {
  for (let row = 0; row < setting.count; row++) {
    if (counts(row)) include(bounds, positions[2 * row], positions[2 * row + 1], setting.radii[row]);
  }
  for (const [row, { width, height }] of setting.blocks) {
    include(bounds, positions[2 * row], positions[2 * row + 1], width / 2, height / 2);
  }
  for (const [x, y, radius] of [...setting.pegs, ...setting.rings]) include(bounds, x, y, radius);
  for (const [x0, y0, x1, y1, kind] of setting.zones ?? []) {
    if (kind === 0) include(bounds, (x0 + x1) / 2, (y0 + y1) / 2, (x1 - x0) / 2, (y1 - y0) / 2);
  }
  for (const [x0, y0, x1, y1, thickness] of setting.walls) {
    include(bounds, x0, y0, thickness / 2);
    include(bounds, x1, y1, thickness / 2);
  }
}

/**
 * The box, unless everything happens in a small part of it and would be specks.
 * @param {Pick<Setting, "size" | "largest">} setting
 * @param {Bounds} used
 * @returns {Bounds}
 */
function chooseBounds({ size, largest }, used) {
  const extent = Math.max(used.right - used.left, used.top - used.bottom);
  const side = size ? Math.max(size.x, size.y) : 0;
  const isLost = extent > 0 && side > 4 * extent && side > 500 * largest;
  if (size && !isLost) return { left: 0, bottom: 0, right: size.x, top: size.y };
  if (!(extent > 0)) return { left: -1, bottom: -1, right: 1, top: 1 };
  const margin = 0.06 * extent;
  return { left: used.left - margin, bottom: used.bottom - margin, right: used.right + margin, top: used.top + margin };
}

/**
 * The speed that one body in a hundred exceeds, so that a bullet does not take the whole colour scale.
 * @param {Frame} frame
 * @param {(row: number) => boolean} counts
 */
export function highSpeed({ speeds }, counts = () => true) {
  const sample = Float64Array.from(spread(speeds.length, 10000).filter(counts), (row) => speeds[row]).sort();
  return sample[Math.floor(0.99 * sample.length)] ?? 0;
}

export class Surveyor {
  #used = { left: Infinity, bottom: Infinity, right: -Infinity, top: -Infinity };
  /** @type {number[]} */
  #speeds = [];
  /** The box of another program's run may change, and this holds it at its largest. */
  #size;
  #fullest;

  /** @param {Frame} first */
  constructor(first) {
    this.#size = first.setting.size;
    this.#fullest = first.setting;
    this.include(first, () => true);
  }

  /**
   * @param {Frame} frame
   * @param {(row: number) => boolean} counts
   */
  include(frame, counts = stayersOf(frame)) {
    const { size } = frame.setting;
    includeFrame(this.#used, frame, counts);
    this.#speeds.push(highSpeed(frame, counts));
    if (frame.setting.count > this.#fullest.count) this.#fullest = frame.setting;
    this.#size &&= size && { x: Math.max(this.#size.x, size.x), y: Math.max(this.#size.y, size.y) };
  }

  /** @returns {Survey} */
  survey() {
    const speeds = this.#speeds.sort((a, b) => a - b);
    const topSpeed = speeds[speeds.length - 1] || 1;
    const arrowSpeed = Math.max(speeds[speeds.length >> 1], topSpeed / 8);
    const bounds = chooseBounds({ size: this.#size, largest: this.#fullest.largest }, this.#used);
    return { bounds, topSpeed, arrowSpeed, fullest: this.#fullest };
  }
}
