// Looks at a few frames to fix the view and the scale of speeds for the whole run.
/** @import {Bounds, Frame, Setting} from "./types.js" */
/** @import {Recording} from "./recording.js" */
import { clamp, spread } from "./numbers.js";

/**
 * @typedef {object} Survey
 * @property {Bounds} bounds
 * @property {number} topSpeed The end of the colour scale.
 * @property {number} arrowSpeed What an arrow of full length stands for. One fast moment does not dwarf the rest.
 * @property {number} endTime
 * @property {number} timeStep
 */

const SURVEYED_BODIES = 1e6;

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
  for (const [x0, y0, x1, y1, thickness] of setting.walls) {
    include(bounds, x0, y0, thickness / 2);
    include(bounds, x1, y1, thickness / 2);
  }
}

/**
 * The box, unless everything happens in a small part of it and would be specks.
 * @param {Setting} setting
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
function highSpeed({ speeds }) {
  const sample = Float64Array.from(spread(speeds.length, 10000), (row) => speeds[row]).sort();
  return sample[Math.floor(0.99 * sample.length)] ?? 0;
}

/**
 * @param {Recording} recording
 * @param {Frame} first
 * @returns {Promise<Survey>}
 */
export async function surveyRun(recording, first) {
  const used = { left: Infinity, bottom: Infinity, right: -Infinity, top: -Infinity };
  const speeds = [];
  let endTime = 0;
  for (const index of spread(recording.frameCount, clamp(SURVEYED_BODIES / first.setting.count, 2, 48))) {
    const frame = index === 0 ? first : await recording.frame(index);
    includeFrame(used, frame);
    speeds.push(highSpeed(frame));
    endTime = frame.totals.time;
  }
  const timeStep = (await recording.totals(Math.min(1, recording.frameCount - 1))).time - first.totals.time;
  speeds.sort((a, b) => a - b);
  const topSpeed = speeds[speeds.length - 1] || 1;
  const arrowSpeed = Math.max(speeds[speeds.length >> 1], topSpeed / 8);
  return { bounds: chooseBounds(first.setting, used), topSpeed, arrowSpeed, endTime, timeStep };
}
