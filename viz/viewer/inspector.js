// The numbers of single bodies: all about the selected one, and a table of a scene that has only a few.
/** @import {Frame} from "./types.js" */
import { cssColour } from "./colours.js";
import { element, html, setText, swatch } from "./dom.js";
import { formatNumber, formatToStep } from "./numbers.js";
import { kindOf, labelOf, nameOf, rowOf } from "./recording.js";

const MOST_TABLE_ROWS = 8;

/**
 * A ball is a uniform disk, whose moment of inertia is m r² / 2.
 * @param {Frame} frame
 * @param {number} row
 */
function kineticEnergy({ setting, speeds, spins }, row) {
  return 0.5 * setting.masses[row] * (speeds[row] ** 2 + 0.5 * (setting.radii[row] * spins[row]) ** 2);
}

/**
 * @param {Frame} frame
 * @param {number} row
 */
function bodyNumbers(frame, row) {
  const { setting, positions, velocities, speeds, spins } = frame;
  const [mass, radius, block] = [setting.masses[row], setting.radii[row], setting.blocks.get(row)];
  const [vx, vy] = velocities.subarray(2 * row, 2 * row + 2);
  const place = Array.from(positions.subarray(2 * row, 2 * row + 2), (coordinate) =>
    formatToStep(coordinate, 10 ** Math.floor(Math.log10(setting.smallest / 100))),
  );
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
    "Kinetic energy": !isDriven && formatNumber(kineticEnergy(frame, row)),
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

/**
 * @param {Frame} frame
 * @param {Uint32Array} colours
 */
export function showBodyTable(frame, colours) {
  const { setting, velocities } = frame;
  const hasTable = setting.count > 0 && setting.count <= MOST_TABLE_ROWS;
  element("bodies", HTMLElement).hidden = !hasTable;
  if (!hasTable) return;
  const rows = Array.from(setting.masses, (mass, row) => {
    const motion = [mass * velocities[2 * row], mass * velocities[2 * row + 1], kineticEnergy(frame, row)];
    const cells = [mass, ...motion.map((value) => (mass === Infinity ? NaN : value))];
    const label = html("th", "", swatch(cssColour(colours[row])), labelOf(setting, row));
    return html("tr", "", label, ...cells.map((value) => html("td", "", formatNumber(value, 3))));
  });
  element("body-rows", HTMLElement).replaceChildren(...rows);
}
