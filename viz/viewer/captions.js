// The words round the picture: the heading, the legend, the scales and the clock.
/** @import {Display, Reel, Setting} from "./types.js" */
/** @import {Arrow} from "./arrows.js" */
/** @import {Camera} from "./camera.js" */
import { cssColour, FEW_BODIES, ownColour, radiusRange } from "./colours.js";
import { element, html, setText, swatch } from "./dom.js";
import { formatCount, formatNumber, roundUp } from "./numbers.js";
import { kindOf, labelOf, nameOf } from "./recording.js";
import { gridStep } from "./scenery.js";

const MOST_SWATCHES = 8;
/** In pixels: the least length of the arrow that shows their scale. */
const ARROW_KEY_LENGTH = 20;

/**
 * @param {Setting} setting
 * @param {string} fileName
 */
export function showHeading({ title, count, blocks, size, periodic, gravity }, fileName) {
  const sides = ["", ", periodic in x", ", periodic in y", ", periodic"][Number(periodic[0]) + 2 * Number(periodic[1])];
  const facts = [
    count > blocks.size && formatCount(count - blocks.size, "ball"),
    blocks.size > 0 && formatCount(blocks.size, "block"),
    size ? `${formatNumber(size.x)} × ${formatNumber(size.y)} box${sides}` : "open space",
    (gravity.x !== 0 || gravity.y !== 0) && `gravity ${formatNumber(Math.hypot(gravity.x, gravity.y))}`,
  ];
  document.title = `${title || fileName} · Carom`;
  setText("title", title || fileName);
  setText("facts", facts.filter(Boolean).join(" · "));
}

/**
 * @param {Setting} setting
 * @param {Display} display
 */
function ownColourKey(setting, { palette }) {
  /** @type {Map<number, {row: number, count: number, isOneType: boolean}>} */
  const groups = new Map();
  for (let row = 0; row < setting.count && groups.size <= FEW_BODIES; row++) {
    const colour = ownColour(setting, row, palette);
    const group = groups.get(colour) ?? { row, count: 0, isOneType: true };
    group.count++;
    group.isOneType &&= setting.types[row] === setting.types[group.row];
    groups.set(colour, group);
  }
  if (groups.size > MOST_SWATCHES) return [html("span", "", "Colours as in the scene")];
  return [...groups].map(([colour, { row, count, isOneType }]) => {
    const name = isOneType ? nameOf(setting, row) : "";
    const crowd = name ? `${name} (${count.toLocaleString("en-GB")})` : formatCount(count, kindOf(setting, row));
    return html("span", "", swatch(cssColour(colour)), count === 1 ? labelOf(setting, row) : crowd);
  });
}

/**
 * @param {Setting} setting
 * @param {Display} display
 * @param {number} topSpeed
 */
export function showLegend(setting, display, topSpeed) {
  const legend = element("legend", HTMLElement);
  if (display.colouring === "own") {
    legend.replaceChildren(...ownColourKey(setting, display));
    return;
  }
  const [label, low, high] =
    display.colouring === "speed" ? ["Speed", 0, topSpeed] : ["Radius", ...radiusRange(setting)];
  if (low === high) {
    legend.replaceChildren(
      html("span", "", swatch(cssColour(display.palette.ramp[0])), `${label} ${formatNumber(low, 3)}`),
    );
    return;
  }
  const ramp = html("i", "ramp");
  ramp.style.background = `linear-gradient(to right, ${display.palette.ramp.map((stop) => cssColour(stop)).join()})`;
  legend.replaceChildren(html("span", "", html("b", "", label), formatNumber(low, 3), ramp, formatNumber(high, 3)));
}

/** @param {Camera} camera */
export function showScaleBar(camera) {
  const step = gridStep(camera);
  element("scale-bar", HTMLElement).style.width = `${step * camera.scale}px`;
  setText("scale-length", formatNumber(step));
}

/** @param {Arrow | null} arrow */
export function showArrowKey(arrow) {
  element("arrow-key", HTMLElement).hidden = !arrow;
  if (!arrow) return;
  const speed = roundUp((ARROW_KEY_LENGTH * arrow.speed) / arrow.length);
  element("arrow-bar", HTMLElement).style.width = `${(speed * arrow.length) / arrow.speed}px`;
  setText("arrow-speed", `speed ${formatNumber(speed)}`);
}

/** @param {Reel} reel */
export function showClock({ clock, isPlaying, frame }) {
  const scrubber = element("scrubber", HTMLInputElement);
  scrubber.max = String(clock.length);
  scrubber.valueAsNumber = clock.place;
  scrubber.title = clock.title;
  scrubber.style.setProperty("--played", String(clock.place / Math.max(clock.length, 1)));
  element("play", HTMLElement).ariaLabel = isPlaying ? "Pause" : "Play";
  setText("time", clock.time);
  setText("end-time", clock.end);
  const { collisions } = frame.totals;
  setText("collisions", Number.isNaN(collisions) ? "" : formatCount(collisions, "collision"));
}
