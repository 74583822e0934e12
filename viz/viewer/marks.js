// Draws what lies over the bodies: arrows, names, the centre of mass and the ring round the selected body.
/** @import {Point} from "./types.js" */
/** @import {Shot} from "./stage.js" */
import { paintArrows } from "./arrows.js";
import { blockRectangle, centreOf, leastRadius } from "./bodies.js";
import { paintChains } from "./chains.js";
import { areFew, cssColour } from "./colours.js";
import { nameOf, rowOf } from "./recording.js";

/**
 * The usual sign: a disc in four quarters.
 * @param {CanvasRenderingContext2D} context
 * @param {Shot} shot
 * @param {Point} centre
 */
function paintCentreOfMass(context, { camera, display: { palette } }, centre) {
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
    frame: { setting, chains },
    display,
  } = shot;
  context.lineCap = "round";
  context.lineJoin = "round";
  if (display.chains && chains) paintChains(context, shot, chains);
  if (shot.arrow) paintArrows(context, shot, shot.arrow);
  if (areFew(setting)) paintNames(context, shot);
  const selected = rowOf(setting, display.selected);
  if (selected >= 0) paintSelection(context, shot, selected);
  if (shot.centre) paintCentreOfMass(context, shot, shot.centre);
}
