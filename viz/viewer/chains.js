// Force chains: a line for each lasting contact, as wide as its force. `carom render` draws the same.
/** @import {Chains} from "./types.js" */
/** @import {Shot} from "./stage.js" */
import { clipRectangle } from "./bodies.js";
import { cssColour, mixColours } from "./colours.js";

/** How far bodies fade to the floor under the chains. */
const FADE = 0.68;
/** The width of a link at the mean force, and at most, in mean lengths of a link. */
const MEAN_WIDTH = 0.1;
const WIDEST = 0.5;
/** A canvas strokes one width at a time, so widths are rounded to this many steps. */
const WIDTH_STEPS = 32;

/**
 * @param {Uint32Array} colours
 * @param {number} floor
 */
export function fadeColours(colours, floor) {
  return colours.map((colour) => mixColours(colour, floor, FADE));
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Shot} shot
 * @param {Chains} links
 */
export function paintChains(context, { frame: { setting }, camera, display }, links) {
  let [forces, lengths] = [0, 0];
  for (let at = 0; at < links.length; at += 5) {
    lengths += Math.hypot(links[at + 2] - links[at], links[at + 3] - links[at + 1]);
    forces += links[at + 4];
  }
  const count = links.length / 5;
  const meanLength = (lengths / count) * camera.scale;
  const paths = Array.from({ length: WIDTH_STEPS + 1 }, () => new Path2D());
  for (let at = 0; at < links.length; at += 5) {
    const [x, y] = [camera.screenX(links[at] + setting.origin.x), camera.screenY(links[at + 1] + setting.origin.y)];
    const step = Math.round(Math.min((MEAN_WIDTH * links[at + 4] * count) / forces / WIDEST, 1) * WIDTH_STEPS);
    const [dx, dy] = [(links[at + 2] - links[at]) * camera.scale, (links[at + 1] - links[at + 3]) * camera.scale];
    if (!(step > 0) || !camera.sees(x, y, Math.abs(dx) + Math.abs(dy))) continue;
    paths[step].moveTo(x, y);
    paths[step].lineTo(x + dx, y + dy);
  }
  context.save();
  context.beginPath();
  context.rect(...clipRectangle(setting, camera));
  context.clip();
  context.strokeStyle = cssColour(display.palette.ink);
  paths.forEach((path, step) => {
    context.lineWidth = (step / WIDTH_STEPS) * WIDEST * meanLength;
    context.stroke(path);
  });
  context.restore();
}
