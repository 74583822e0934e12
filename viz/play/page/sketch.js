// Draws what the tools add to the picture: handles on arrows, the drag under way, and arrows from before a collision.
/** @import {Frame, Point} from "../../viewer/types.js" */
/** @import {Shot} from "../../viewer/stage.js" */
import { arrowEnds, traceArrow } from "../../viewer/arrows.js";
import { blockRectangle, centreOf } from "../../viewer/bodies.js";
import { cssColour, FEW_BODIES } from "../../viewer/colours.js";
import { formatNumber } from "../../viewer/numbers.js";
import { rowOf } from "../../viewer/recording.js";

/**
 * A pointer and a reach are in pixels.
 * @typedef {{row: number, position: Point} | {row: number, velocity: Point} | {wall: Point[]}
 *   | {held: number, pointer: Point} | {reach: number, pointer: Point}} Sketch
 */

/** In pixels. */
const HANDLE_RADIUS = 7;

/**
 * Where each arrow can be taken hold of: at its tip or, if that is on the body, just off the body.
 * @param {Shot} shot
 */
export function arrowHandles({ frame, camera, arrow, display }) {
  const { setting } = frame;
  const rows = setting.count <= FEW_BODIES ? [...setting.ids.keys()] : [rowOf(setting, display.selected)];
  return rows.flatMap((row) => {
    if (row < 0 || !arrow) return [];
    const [tail, tip] = arrowEnds(frame, row, camera, arrow);
    const angle = Math.atan2(tip.y - tail.y, tip.x - tail.x);
    const least = Math.min(setting.radii[row] * camera.scale, 40) + 2 * HANDLE_RADIUS;
    const length = Math.max(Math.hypot(tip.x - tail.x, tip.y - tail.y), least);
    return { row, x: tail.x + length * Math.cos(angle), y: tail.y + length * Math.sin(angle) };
  });
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Point} pixel
 * @param {number} radius
 */
function traceCircle(context, { x, y }, radius) {
  context.moveTo(x + radius, y);
  context.arc(x, y, radius, 0, 2 * Math.PI);
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Shot} shot
 */
export function paintHandles(context, shot) {
  context.beginPath();
  for (const handle of arrowHandles(shot)) traceCircle(context, handle, HANDLE_RADIUS);
  context.fillStyle = cssColour(shot.display.palette.ink, 0.12);
  context.strokeStyle = cssColour(shot.display.palette.ink, 0.45);
  context.lineWidth = 1;
  context.fill();
  context.stroke();
}

/**
 * Rings the bodies of a collision, and shows their velocities before it as dashed arrows.
 * @param {CanvasRenderingContext2D} context
 * @param {Shot} shot
 * @param {{before: Frame, ids: number[]}} collision
 */
export function paintCollision(context, { camera, arrow, display }, { before, ids }) {
  context.beginPath();
  for (const row of ids.map((id) => rowOf(before.setting, id))) {
    const [tail, tip] = arrowEnds(before, row, camera, arrow ?? { length: 0, speed: 1 });
    if (before.setting.count > FEW_BODIES) traceCircle(context, tail, before.setting.radii[row] * camera.scale + 9);
    traceArrow(context, tail, tip);
  }
  context.strokeStyle = cssColour(display.palette.ink, 0.7);
  context.lineWidth = 1.5;
  context.setLineDash([3, 4]);
  context.stroke();
  context.setLineDash([]);
}

/**
 * Traces a sketch. Returns the numbers that go with it, and where.
 * @param {CanvasRenderingContext2D} context
 * @param {Shot} shot
 * @param {Sketch} sketch
 * @returns {{pixel: Point, numbers: Point} | undefined}
 */
function traceSketch(context, { frame, camera, arrow }, sketch) {
  /** @param {Point} point */
  const toPixel = ({ x, y }) => ({ x: camera.screenX(x), y: camera.screenY(y) });
  if ("position" in sketch) {
    const block = frame.setting.blocks.get(sketch.row);
    if (block) context.rect(...blockRectangle(camera, sketch.position, block));
    else traceCircle(context, toPixel(sketch.position), frame.setting.radii[sketch.row] * camera.scale);
    return { pixel: toPixel(sketch.position), numbers: sketch.position };
  }
  if ("velocity" in sketch) {
    const tail = toPixel(centreOf(frame, sketch.row));
    const scale = arrow ? arrow.length / arrow.speed : 0;
    const tip = { x: tail.x + sketch.velocity.x * scale, y: tail.y - sketch.velocity.y * scale };
    traceArrow(context, tail, tip);
    return { pixel: tip, numbers: sketch.velocity };
  }
  if ("wall" in sketch) {
    for (const { x, y } of sketch.wall.map(toPixel)) context.lineTo(x, y);
    return { pixel: toPixel(sketch.wall[1]), numbers: sketch.wall[1] };
  }
  traceCircle(context, sketch.pointer, "reach" in sketch ? sketch.reach : 3);
  const row = "held" in sketch ? rowOf(frame.setting, sketch.held) : -1;
  if (row >= 0) context.lineTo(camera.screenX(frame.positions[2 * row]), camera.screenY(frame.positions[2 * row + 1]));
  return undefined;
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Shot} shot
 * @param {Sketch} sketch
 */
export function paintSketch(context, shot, sketch) {
  const { palette } = shot.display;
  context.beginPath();
  const label = traceSketch(context, shot, sketch);
  context.fillStyle = cssColour(
    "position" in sketch ? shot.colours[sketch.row] : palette.ink,
    "position" in sketch ? 0.6 : 0.08,
  );
  context.strokeStyle = cssColour(palette.ink);
  context.lineWidth = 2;
  context.fill();
  context.stroke();
  if (!label) return;
  const text = `${formatNumber(label.numbers.x, 6)}, ${formatNumber(label.numbers.y, 6)}`;
  context.font = `600 13px ${getComputedStyle(context.canvas).fontFamily}`;
  context.textAlign = "center";
  context.strokeStyle = cssColour(palette.floor);
  context.fillStyle = cssColour(palette.ink);
  context.lineWidth = 4;
  // Well above the pointer, where a finger does not hide it.
  context.strokeText(text, label.pixel.x, label.pixel.y - 36);
  context.fillText(text, label.pixel.x, label.pixel.y - 36);
}
