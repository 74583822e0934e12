// Where bodies are on the screen: drawing them, and finding the one under a pointer.
/** @import {Frame, Point, Setting} from "./types.js" */
/** @import {Camera} from "./camera.js" */
/** @import {DiscPainter} from "./discs.js" */
/** @import {Shot} from "./stage.js" */
import { cssColour, mixColours } from "./colours.js";

/** In pixels: how near to a body a tap must be. */
export const TAP_REACH = 12;

/**
 * The shifts at which a body shows: more than one where it lies across a periodic side.
 * @param {Setting} setting
 * @param {Point} centre
 * @param {Point} reach
 */
function imageShifts({ size, periodic }, centre, reach) {
  const [alongX, alongY] = /** @type {const} */ (["x", "y"]).map((axis, index) => {
    if (!size || !periodic[index]) return [0];
    if (centre[axis] < reach[axis]) return [0, size[axis]];
    return centre[axis] > size[axis] - reach[axis] ? [0, -size[axis]] : [0];
  });
  return alongX.flatMap((x) => alongY.map((y) => ({ x, y })));
}

/**
 * The part of the screen that bodies show in: a periodic side cuts them off.
 * @param {Setting} setting
 * @param {Camera} camera
 */
export function clipRectangle({ size, periodic }, camera) {
  const [left, right] = size && periodic[0] ? [0, size.x] : [-Infinity, Infinity];
  const [bottom, top] = size && periodic[1] ? [0, size.y] : [-Infinity, Infinity];
  return camera.rectangle({ left, bottom, right, top });
}

/**
 * In pixels. A few balls in a wide world are drawn larger than life; a crowd keeps its true area.
 * @param {Setting} setting
 * @param {Camera} camera
 */
export function leastRadius({ count }, camera) {
  return Math.min(2, Math.sqrt((0.006 * camera.width * camera.height) / count));
}

/**
 * @param {DiscPainter} painter
 * @param {Shot} shot
 */
export function paintBalls(painter, { frame: { setting, positions }, camera, colours, display, pixelRatio }) {
  const least = leastRadius(setting, camera);
  /**
   * @param {number} sceneX
   * @param {number} sceneY
   * @param {number} radius
   * @param {number} colour
   */
  function add(sceneX, sceneY, radius, colour) {
    const x = camera.screenX(sceneX);
    const y = camera.screenY(sceneY);
    const reach = Math.max(radius * camera.scale, least);
    if (camera.sees(x, y, reach)) painter.add(x * pixelRatio, y * pixelRatio, reach * pixelRatio, colour);
  }

  const period = setting.periodic.includes(true) ? setting.size : null;
  for (let row = 0; row < setting.count; row++) {
    const radius = setting.radii[row];
    if (radius === 0) continue;
    const x = positions[2 * row];
    const y = positions[2 * row + 1];
    if (period && (x < radius || y < radius || x > period.x - radius || y > period.y - radius)) {
      for (const shift of imageShifts(setting, { x, y }, { x: radius, y: radius })) {
        add(x + shift.x, y + shift.y, radius, colours[row]);
      }
    } else {
      add(x, y, radius, colours[row]);
    }
  }
  painter.paint(
    display.palette.ink,
    clipRectangle(setting, camera).map((length) => length * pixelRatio),
  );
}

/**
 * @param {Camera} camera
 * @param {Point} centre
 * @param {{width: number, height: number}} block
 */
export function blockRectangle(camera, { x, y }, { width, height }) {
  return camera.rectangle({ left: x - width / 2, bottom: y - height / 2, right: x + width / 2, top: y + height / 2 });
}

/**
 * @param {Frame} frame
 * @param {number} row
 */
export function centreOf({ positions }, row) {
  return { x: positions[2 * row], y: positions[2 * row + 1] };
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Shot} shot
 */
export function paintBlocks(context, { frame, camera, colours, display }) {
  for (const [row, block] of frame.setting.blocks) {
    const centre = centreOf(frame, row);
    context.fillStyle = cssColour(colours[row], block.hollow ? 0.08 : 1);
    context.strokeStyle = cssColour(block.hollow ? colours[row] : mixColours(colours[row], display.palette.ink, 0.28));
    context.lineWidth = block.hollow ? 3 : 1;
    for (const shift of imageShifts(frame.setting, centre, { x: block.width / 2, y: block.height / 2 })) {
      const rectangle = blockRectangle(camera, { x: centre.x + shift.x, y: centre.y + shift.y }, block);
      context.fillRect(...rectangle);
      context.strokeRect(...rectangle);
    }
  }
}

/**
 * The row of the body whose surface is nearest to a point, and the gap to it. A frame's surface is its sides.
 * @param {Frame} frame
 * @param {Point} point
 */
export function nearestBody({ setting, positions }, point) {
  const periodX = setting.size && setting.periodic[0] ? setting.size.x : Infinity;
  const periodY = setting.size && setting.periodic[1] ? setting.size.y : Infinity;
  /** @param {number} distance @param {number} period */
  const nearest = (distance, period) => Math.min(Math.abs(distance), Math.abs(period - Math.abs(distance)));
  let best = { row: -1, gap: Infinity };
  for (let row = 0; row < setting.count; row++) {
    const dx = nearest(positions[2 * row] - point.x, periodX);
    const dy = nearest(positions[2 * row + 1] - point.y, periodY);
    const block = setting.radii[row] > 0 ? undefined : setting.blocks.get(row);
    const outside = block
      ? Math.max(dx - block.width / 2, dy - block.height / 2)
      : Math.sqrt(dx * dx + dy * dy) - setting.radii[row];
    const gap = block?.hollow ? Math.abs(outside) : outside;
    if (gap < best.gap) best = { row, gap };
  }
  return best;
}

/**
 * The id of the body at a pixel, or null. Nothing shows beyond a periodic side.
 * @param {Frame} frame
 * @param {Camera} camera
 * @param {Point} pixel
 */
export function pickBody(frame, camera, pixel) {
  const [left, top, width, height] = clipRectangle(frame.setting, camera);
  if (pixel.x < left || pixel.y < top || pixel.x > left + width || pixel.y > top + height) return null;
  const { row, gap } = nearestBody(frame, camera.toScene(pixel));
  return gap < TAP_REACH / camera.scale ? frame.setting.ids[row] : null;
}
