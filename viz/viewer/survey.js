// Looks at a few frames to fix the view and the scale of speeds for the whole run.
/** @import {Bounds, Frame, Setting} from "./types.js" */
import { spread } from "./numbers.js";

/**
 * @typedef {object} Survey
 * @property {Bounds} bounds
 * @property {number} topSpeed The end of the colour scale.
 * @property {number} arrowSpeed What an arrow of full length stands for. One fast moment does not dwarf the rest.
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
 * @param {Bounds} bounds
 * @param {Frame} frame
 */
function includeFrame(bounds, { setting, positions }) {
  for (let row = 0; row < setting.count; row++) {
    include(bounds, positions[2 * row], positions[2 * row + 1], setting.radii[row]);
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
 */
export function highSpeed({ speeds }) {
  const sample = Float64Array.from(spread(speeds.length, 10000), (row) => speeds[row]).sort();
  return sample[Math.floor(0.99 * sample.length)] ?? 0;
}

export class Surveyor {
  #used = { left: Infinity, bottom: Infinity, right: -Infinity, top: -Infinity };
  /** @type {number[]} */
  #speeds = [];
  /** The box of another program's run may change, and this holds it at its largest. */
  #size;
  #largest;

  /** @param {Frame} first */
  constructor(first) {
    this.#size = first.setting.size;
    this.#largest = first.setting.largest;
    this.include(first);
  }

  /** @param {Frame} frame */
  include(frame) {
    const { size } = frame.setting;
    includeFrame(this.#used, frame);
    this.#speeds.push(highSpeed(frame));
    this.#size &&= size && { x: Math.max(this.#size.x, size.x), y: Math.max(this.#size.y, size.y) };
  }

  /** @returns {Survey} */
  survey() {
    const speeds = this.#speeds.sort((a, b) => a - b);
    const topSpeed = speeds[speeds.length - 1] || 1;
    const arrowSpeed = Math.max(speeds[speeds.length >> 1], topSpeed / 8);
    return { bounds: chooseBounds({ size: this.#size, largest: this.#largest }, this.#used), topSpeed, arrowSpeed };
  }
}
