// The words round the picture: the heading, the legend, the scale bar and the numbers of the selected body.
/** @import {Display, Frame, Setting} from "./types.js" */
/** @import {Camera} from "./camera.js" */
import { cssColour, FEW_BODIES, ownColour, radiusRange } from "./colours.js";
import { element, html, setText, swatch } from "./dom.js";
import { formatCount, formatNumber, formatToStep } from "./numbers.js";
import { kindOf, nameOf, rowOf } from "./recording.js";
import { gridStep } from "./scenery.js";

const MOST_SWATCHES = 8;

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
 * @param {number} row
 */
function labelOf(setting, row) {
  return nameOf(setting, row) || `${kindOf(setting, row)} ${setting.ids[row]}`;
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

/**
 * @param {Frame} frame
 * @param {number} row
 */
function bodyNumbers({ setting, positions, velocities, speeds, spins }, row) {
  const [mass, radius, block] = [setting.masses[row], setting.radii[row], setting.blocks.get(row)];
  const [vx, vy] = velocities.subarray(2 * row, 2 * row + 2);
  const place = Array.from(positions.subarray(2 * row, 2 * row + 2), (coordinate) =>
    formatToStep(coordinate, 10 ** Math.floor(Math.log10(setting.smallest / 100))),
  );
  // A ball is a uniform disk, whose moment of inertia is m r² / 2.
  const energy = 0.5 * mass * (speeds[row] ** 2 + 0.5 * (radius * spins[row]) ** 2);
  const isDriven = mass === Infinity;
  return Object.entries({
    Position: place.join(", "),
    Velocity: `${formatNumber(vx)}, ${formatNumber(vy)}`,
    Speed: formatNumber(speeds[row]),
    Spin: spins[row] !== 0 && formatNumber(spins[row]),
    Radius: !block && formatNumber(radius),
    Size: block && `${formatNumber(block.width)} × ${formatNumber(block.height)}`,
    Mass: isDriven ? "∞ (driven)" : formatNumber(mass),
    Momentum: !isDriven && `${formatNumber(mass * vx)}, ${formatNumber(mass * vy)}`,
    "Kinetic energy": !isDriven && formatNumber(energy),
  });
}

/**
 * @param {Frame} frame
 * @param {number | null} id
 * @param {Uint32Array} colours
 */
export function showBody(frame, id, colours) {
  const { setting } = frame;
  const row = rowOf(setting, id);
  element("body", HTMLElement).hidden = row < 0;
  element("body-hint", HTMLElement).hidden = row >= 0;
  if (row < 0) return;
  element("body-swatch", HTMLElement).style.background = cssColour(colours[row]);
  setText("body-name", labelOf(setting, row));
  setText("body-id", nameOf(setting, row) && `${kindOf(setting, row)} ${id}`);
  element("body-numbers", HTMLElement).replaceChildren(
    ...bodyNumbers(frame, row).flatMap(([label, text]) => (text ? [html("dt", "", label), html("dd", "", text)] : [])),
  );
}
