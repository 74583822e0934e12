// Grabbing and stirring while the scene runs. The hand only ever gives impulses, so it can force nothing through a wall.
/** @import {Frame, Point} from "../../viewer/types.js" */
/** @import {Act} from "../worker/types.js" */
import { rowOf } from "../../viewer/recording.js";

/** In seconds: how long a held body takes to close most of its gap to the pointer. */
const GRAB_LAG = 0.08;
/** In pixels a second: the hand sets nothing going faster. */
const TOP_HAND_SPEED = 2500;
/** The share of the way to the hand's velocity that a stirred body goes in one frame. */
const STIR_SHARE = 0.3;

/**
 * @typedef {object} Reckoning How the screen's lengths and the real time stand to the scene's.
 * @property {number} scale Pixels for each unit of length.
 * @property {number} pace The scene's time that passes in a second.
 */

/**
 * The velocity that covers a stretch of the scene in some seconds, or as much of it as the hand's top speed allows.
 * @param {Point} from
 * @param {Point} to
 * @param {number} seconds
 * @param {Reckoning} reckoning
 */
export function handVelocity(from, to, seconds, { scale, pace }) {
  const [dx, dy] = [to.x - from.x, to.y - from.y];
  const duration = pace * Math.max(seconds, (Math.hypot(dx, dy) * scale) / TOP_HAND_SPEED);
  return { x: dx / duration, y: dy / duration };
}

/**
 * Takes bodies a share of the way to a velocity. Driven blocks are not moved.
 * @param {Frame} frame
 * @param {number[]} rows
 * @param {Point} velocity
 * @param {number} share
 * @returns {Act | null}
 */
function carry({ setting, velocities, totals }, rows, velocity, share) {
  const free = rows.filter((row) => setting.masses[row] < Infinity);
  const impulses = free.flatMap((row) =>
    [velocity.x, velocity.y].map((part, axis) => share * setting.masses[row] * (part - velocities[2 * row + axis])),
  );
  return free.length > 0 ? { time: totals.time, ids: free.map((row) => setting.ids[row]), impulses } : null;
}

/**
 * @param {Frame} frame
 * @param {number} id
 * @param {Point} target
 * @param {Reckoning} reckoning
 */
export function pull(frame, id, target, reckoning) {
  const row = rowOf(frame.setting, id);
  if (row < 0) return null;
  const centre = { x: frame.positions[2 * row], y: frame.positions[2 * row + 1] };
  return carry(frame, [row], handVelocity(centre, target, GRAB_LAG, reckoning), 1);
}

/**
 * @param {Frame} frame
 * @param {Point} centre
 * @param {number} reach
 * @param {Point} velocity
 */
export function stir(frame, centre, reach, velocity) {
  const { setting, positions } = frame;
  const rows = [];
  for (let row = 0; row < setting.count; row++) {
    const [dx, dy] = [positions[2 * row] - centre.x, positions[2 * row + 1] - centre.y];
    if (dx * dx + dy * dy < (reach + setting.radii[row]) ** 2) rows.push(row);
  }
  return carry(frame, rows, velocity, STIR_SHARE);
}
