// Draws what lies over the bodies: arrows, names, the centre of mass and the ring round the selected body.
/** @import {Shot} from "./stage.js" */
import { blockRectangle, centreOf, leastRadius } from "./bodies.js";
import { cssColour, FEW_BODIES } from "./colours.js";
import { clamp } from "./numbers.js";
import { nameOf, rowOf } from "./recording.js";
import { centreOfMass } from "./statistics.js";

/** More arrows than this would hide the bodies, so only some bodies get one. */
const MOST_ARROWS = 2500;

/**
 * @param {CanvasRenderingContext2D} context
 * @param {number} x
 * @param {number} y
 * @param {number} dx
 * @param {number} dy
 */
function traceArrow(context, x, y, dx, dy) {
  const length = Math.hypot(dx, dy);
  if (length < 2) return;
  const head = Math.min(0.35, 8 / length);
  context.moveTo(x, y);
  context.lineTo(x + dx, y + dy);
  context.moveTo(x + dx - head * (dx + 0.55 * dy), y + dy - head * (dy - 0.55 * dx));
  context.lineTo(x + dx, y + dy);
  context.lineTo(x + dx - head * (dx - 0.55 * dy), y + dy - head * (dy + 0.55 * dx));
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Shot} shot
 */
function paintArrows(context, { frame: { setting, positions, velocities }, camera, display, arrowSpeed }) {
  const visible = [];
  for (let row = 0; row < setting.count; row++) {
    if (camera.sees(camera.screenX(positions[2 * row]), camera.screenY(positions[2 * row + 1]), 0)) visible.push(row);
  }
  // A power of two, and by id, so that the same bodies keep their arrows from frame to frame.
  const stride = 2 ** Math.max(Math.ceil(Math.log2(visible.length / MOST_ARROWS)), 0);
  const isFew = setting.count <= FEW_BODIES;
  const topLength = clamp(5 * setting.smallest * camera.scale, isFew ? 60 : 18, 120);
  const scale = topLength / arrowSpeed;
  context.beginPath();
  for (const row of visible.filter((candidate) => setting.ids[candidate] % stride === 0)) {
    const [x, y] = [camera.screenX(positions[2 * row]), camera.screenY(positions[2 * row + 1])];
    traceArrow(context, x, y, velocities[2 * row] * scale, -velocities[2 * row + 1] * scale);
  }
  context.strokeStyle = cssColour(display.palette.ink, 0.85);
  context.lineWidth = topLength > 40 ? 1.75 : 1;
  context.stroke();
}

/**
 * The usual sign: a disc in four quarters.
 * @param {CanvasRenderingContext2D} context
 * @param {Shot} shot
 */
function paintCentreOfMass(context, { frame, camera, display: { palette } }) {
  const centre = centreOfMass(frame);
  const [x, y] = [camera.screenX(centre.x), camera.screenY(centre.y)];
  for (let quarter = 0; quarter < 4; quarter++) {
    context.beginPath();
    context.moveTo(x, y);
    context.arc(x, y, 8, (quarter * Math.PI) / 2, ((quarter + 1) * Math.PI) / 2);
    context.fillStyle = cssColour(quarter % 2 === 0 ? palette.ink : palette.floor);
    context.fill();
  }
  context.beginPath();
  context.arc(x, y, 8, 0, 2 * Math.PI);
  context.strokeStyle = cssColour(palette.ink);
  context.lineWidth = 1.5;
  context.stroke();
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Shot} shot
 * @param {number} row
 */
function paintSelection(context, { frame, camera, display: { palette } }, row) {
  const centre = centreOf(frame, row);
  const block = frame.setting.blocks.get(row);
  context.beginPath();
  if (block) {
    const [x, y, width, height] = blockRectangle(camera, centre, block);
    context.roundRect(x - 5, y - 5, width + 10, height + 10, 5);
  } else {
    const radius = Math.max(frame.setting.radii[row] * camera.scale, leastRadius(frame.setting, camera));
    context.arc(camera.screenX(centre.x), camera.screenY(centre.y), radius + 4, 0, 2 * Math.PI);
  }
  for (const [colour, width] of [
    [palette.floor, 5],
    [palette.ink, 2],
  ]) {
    context.strokeStyle = cssColour(colour);
    context.lineWidth = width;
    context.stroke();
  }
}

/**
 * Writes names above their bodies, leaving out any that would run into another.
 * @param {CanvasRenderingContext2D} context
 * @param {Shot} shot
 */
function paintNames(context, { frame, camera, display: { palette } }) {
  const { setting } = frame;
  context.font = `500 12px ${getComputedStyle(context.canvas).fontFamily}`;
  context.textAlign = "center";
  context.lineWidth = 3;
  context.strokeStyle = cssColour(palette.floor, 0.8);
  context.fillStyle = cssColour(palette.ink, 0.8);
  /** @type {{x: number, y: number, reach: number}[]} */
  const written = [];
  for (let row = 0; row < setting.count; row++) {
    const name = nameOf(setting, row);
    const centre = centreOf(frame, row);
    const top = centre.y + setting.radii[row] + (setting.blocks.get(row)?.height ?? 0) / 2;
    const [x, y, reach] = [camera.screenX(centre.x), camera.screenY(top) - 10, context.measureText(name).width / 2 + 3];
    if (!name || written.some((other) => Math.abs(other.x - x) < other.reach + reach && Math.abs(other.y - y) < 14))
      continue;
    written.push({ x, y, reach });
    context.strokeText(name, x, y);
    context.fillText(name, x, y);
  }
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Shot} shot
 */
export function paintMarks(context, shot) {
  const {
    frame: { setting },
    display,
  } = shot;
  context.lineCap = "round";
  context.lineJoin = "round";
  if (display.arrows) paintArrows(context, shot);
  if (setting.count <= FEW_BODIES) paintNames(context, shot);
  const selected = rowOf(setting, display.selected);
  if (selected >= 0) paintSelection(context, shot, selected);
  if (display.centre) paintCentreOfMass(context, shot);
}
