// Draws what lies under the bodies: the floor with its grid, the sides of the box, and fixed geometry.
/** @import {Point} from "./types.js" */
/** @import {Camera} from "./camera.js" */
/** @import {Shot} from "./stage.js" */
import { cssColour } from "./colours.js";
import { roundUp } from "./numbers.js";

/** In pixels: the width of a wall that has no thickness. */
const THIN_WALL = 2;

/**
 * The distance between grid lines, which the scale bar shows.
 * @param {Camera} camera
 */
export function gridStep(camera) {
  return roundUp(44 / camera.scale);
}

/**
 * Draws the part of a segment that is near the view: a canvas cannot place far ends exactly.
 * @param {CanvasRenderingContext2D} context
 * @param {Camera} camera
 * @param {number[]} segment x0, y0, x1, y1 in the scene.
 */
function strokeSegment(context, camera, [x0, y0, x1, y1]) {
  const start = [camera.screenX(x0), camera.screenY(y0)];
  const span = [camera.screenX(x1) - start[0], camera.screenY(y1) - start[1]];
  const margin = context.lineWidth + 8;
  let [from, to] = [0, 1];
  [camera.width, camera.height].forEach((limit, axis) => {
    const crossings = [-margin, limit + margin].map((edge) => (edge - start[axis]) / span[axis]);
    from = Math.max(from, Math.min(...crossings));
    to = Math.min(to, Math.max(...crossings));
  });
  if (!(from <= to)) return;
  context.beginPath();
  context.moveTo(start[0] + from * span[0], start[1] + from * span[1]);
  context.lineTo(start[0] + to * span[0], start[1] + to * span[1]);
  context.stroke();
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Shot} shot
 */
export function paintFloor(context, { frame, camera, display: { palette } }) {
  const { size } = frame.setting;
  context.fillStyle = cssColour(palette.background);
  context.fillRect(0, 0, camera.width, camera.height);
  const [x, y, width, height] = size
    ? camera.rectangle({ left: 0, bottom: 0, right: size.x, top: size.y })
    : [0, 0, camera.width, camera.height];
  context.fillStyle = cssColour(palette.floor);
  context.fillRect(x, y, width, height);

  const step = gridStep(camera);
  const pitch = step * camera.scale;
  const corner = camera.toScene({ x, y });
  context.fillStyle = cssColour(palette.ink, 0.045);
  const firstX = Math.max(camera.screenX(Math.ceil(corner.x / step) * step), x);
  const firstY = Math.max(camera.screenY(Math.floor(corner.y / step) * step), y);
  for (let line = firstX; line < x + width; line += pitch) context.fillRect(Math.round(line), y, 1, height);
  for (let line = firstY; line < y + height; line += pitch) context.fillRect(x, Math.round(line), width, 1);
}

/**
 * The regions of sources, sensors and drains.
 * @param {CanvasRenderingContext2D} context
 * @param {Shot} shot
 */
export function paintZones(context, { frame, camera, display }) {
  const seriesByKind = [2, 0, 5];
  context.lineWidth = 1;
  for (const [left, bottom, right, top, kind] of frame.setting.zones ?? []) {
    const colour = display.palette.series[seriesByKind[kind] ?? 0];
    const rectangle = camera.rectangle({ left, bottom, right, top });
    context.fillStyle = cssColour(colour, 0.1);
    context.strokeStyle = cssColour(colour, 0.7);
    context.fillRect(...rectangle);
    context.strokeRect(...rectangle);
  }
}

/**
 * A walled side is solid and a periodic one dashed. Both lie just outside the box, so that balls touch them.
 * @param {CanvasRenderingContext2D} context
 * @param {Shot} shot
 */
export function paintSides(context, { frame, camera, display }) {
  const { size, periodic } = frame.setting;
  if (!size) return;
  const [x, y, width, height] = camera.rectangle({ left: 0, bottom: 0, right: size.x, top: size.y });
  const sides = [
    [x - 1, y, x - 1, y + height],
    [x + width + 1, y, x + width + 1, y + height],
    [x, y - 1, x + width, y - 1],
    [x, y + height + 1, x + width, y + height + 1],
  ];
  context.strokeStyle = cssColour(display.palette.wall);
  context.lineCap = "round";
  sides.forEach(([x0, y0, x1, y1], side) => {
    const isPeriodic = periodic[side >> 1];
    context.setLineDash(isPeriodic ? [4, 6] : []);
    context.lineWidth = isPeriodic ? 1 : THIN_WALL;
    context.beginPath();
    context.moveTo(x0, y0);
    context.lineTo(x1, y1);
    context.stroke();
  });
  context.setLineDash([]);
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Camera} camera
 * @param {number[][]} circles
 * @param {Point} shift
 */
function traceCircles(context, camera, circles, shift) {
  context.beginPath();
  for (const circle of circles) {
    const [x, y] = [camera.screenX(circle[0] + shift.x), camera.screenY(circle[1] + shift.y)];
    const radius = Math.max(circle[2] * camera.scale, THIN_WALL / 4);
    if (!camera.sees(x, y, radius + THIN_WALL)) continue;
    context.moveTo(x + radius, y);
    context.arc(x, y, radius, 0, 2 * Math.PI);
  }
}

/**
 * Walls, pegs and rings, with the images that reach in across periodic sides.
 * @param {CanvasRenderingContext2D} context
 * @param {Shot} shot
 */
export function paintFixtures(context, { frame: { setting }, camera, display }) {
  const [shiftsX, shiftsY] = [setting.size?.x, setting.size?.y].map((side, axis) =>
    side && setting.periodic[axis] ? [-side, 0, side] : [0],
  );
  context.fillStyle = context.strokeStyle = cssColour(display.palette.wall);
  context.lineCap = "round";
  for (const shift of shiftsX.flatMap((x) => shiftsY.map((y) => ({ x, y })))) {
    for (const [x0, y0, x1, y1, thickness] of setting.walls) {
      context.lineWidth = Math.max(thickness * camera.scale, THIN_WALL);
      strokeSegment(context, camera, [x0 + shift.x, y0 + shift.y, x1 + shift.x, y1 + shift.y]);
    }
    context.lineWidth = THIN_WALL;
    traceCircles(context, camera, setting.rings, shift);
    context.stroke();
    traceCircles(context, camera, setting.pegs, shift);
    context.fill();
  }
}
