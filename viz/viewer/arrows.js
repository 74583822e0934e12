// Velocity arrows: their scale, which bodies have one, and drawing them.
/** @import {Frame, Point, Reel} from "./types.js" */
/** @import {Camera} from "./camera.js" */
/** @import {Shot} from "./stage.js" */
import { cssColour, FEW_BODIES } from "./colours.js";
import { clamp } from "./numbers.js";
import { highSpeed } from "./survey.js";

/** @typedef {{length: number, speed: number}} Arrow One of this many pixels stands for this speed. */

/** More arrows than this would hide the bodies, so only some bodies get one. */
const MOST_ARROWS = 2500;

/** A few bodies have one scale for the whole run. That of a crowd follows it as it heats or cools. */
export class ArrowScale {
  #crowdSpeed = 0;

  /**
   * @param {Frame} frame
   * @param {Reel} reel
   * @param {Camera} camera
   * @returns {Arrow}
   */
  choose(frame, { survey, first, endTime }, camera) {
    const { count, smallest } = frame.setting;
    const isFew = count <= FEW_BODIES;
    const length = clamp(5 * smallest * camera.scale, isFew ? 60 : 18, 120);
    if (isFew) return { length, speed: survey.arrowSpeed };
    // What would not move its own size in the whole run is at rest, and its rounding errors get no arrows.
    const restSpeed = Math.min(smallest / (endTime - first.totals.time), survey.arrowSpeed);
    const speed = Math.max(highSpeed(frame), restSpeed);
    if (speed < this.#crowdSpeed / 2 || speed > 1.5 * this.#crowdSpeed) this.#crowdSpeed = speed;
    return { length, speed: this.#crowdSpeed };
  }
}

/**
 * From 0 to 1, with no pattern in the ids: those of a lattice run along its rows. This is MurmurHash3's finaliser.
 * @param {number} id
 */
function lotOf(id) {
  let bits = Math.imul(id ^ (id >>> 16), 0x85ebca6b);
  bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
  return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
}

/**
 * The ends of a body's arrow, in pixels.
 * @param {Frame} frame
 * @param {number} row
 * @param {Camera} camera
 * @param {Arrow} arrow
 * @returns {[Point, Point]}
 */
export function arrowEnds({ positions, velocities }, row, camera, { length, speed }) {
  const [x, y] = [camera.screenX(positions[2 * row]), camera.screenY(positions[2 * row + 1])];
  const scale = length / speed;
  return [
    { x, y },
    { x: x + velocities[2 * row] * scale, y: y - velocities[2 * row + 1] * scale },
  ];
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Point} tail
 * @param {Point} tip
 */
export function traceArrow(context, tail, tip) {
  const [dx, dy] = [tip.x - tail.x, tip.y - tail.y];
  const length = Math.hypot(dx, dy);
  if (length < 2) return;
  const head = Math.min(0.35, 8 / length);
  context.moveTo(tail.x, tail.y);
  context.lineTo(tip.x, tip.y);
  context.moveTo(tip.x - head * (dx + 0.55 * dy), tip.y - head * (dy - 0.55 * dx));
  context.lineTo(tip.x, tip.y);
  context.lineTo(tip.x - head * (dx - 0.55 * dy), tip.y - head * (dy + 0.55 * dx));
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Shot} shot
 * @param {Arrow} arrow
 */
export function paintArrows(context, { frame, camera, display }, arrow) {
  const { setting, positions } = frame;
  const visible = [];
  for (let row = 0; row < setting.count; row++) {
    if (camera.sees(camera.screenX(positions[2 * row]), camera.screenY(positions[2 * row + 1]), 0)) visible.push(row);
  }
  // By lot, so that the same bodies keep their arrows from frame to frame.
  const share = MOST_ARROWS / visible.length;
  context.beginPath();
  for (const row of visible) {
    if (lotOf(setting.ids[row]) < share) traceArrow(context, ...arrowEnds(frame, row, camera, arrow));
  }
  context.strokeStyle = cssColour(display.palette.ink, 0.85);
  context.lineWidth = arrow.length > 40 ? 1.75 : 1;
  context.stroke();
}
