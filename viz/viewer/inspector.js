// The numbers of the selected body.
/** @import {Frame} from "./types.js" */
import { BODY_DIGITS, motionOf } from "./body_table.js";
import { cssColour } from "./colours.js";
import { element, html, setText } from "./dom.js";
import { formatNumber, formatToStep } from "./numbers.js";
import { kindOf, labelOf, nameOf, rowOf } from "./recording.js";

/** @param {number[]} values */
function formatList(...values) {
  return values.map((value) => formatNumber(value, BODY_DIGITS)).join(", ");
}

/**
 * @param {Frame} frame
 * @param {number} row
 */
function bodyNumbers(frame, row) {
  const { setting, positions, speeds, spins } = frame;
  const [mass, vx, vy, px, py, energy] = motionOf(frame, row);
  const block = setting.blocks.get(row);
  const place = Array.from(positions.subarray(2 * row, 2 * row + 2), (coordinate) =>
    formatToStep(coordinate, 10 ** Math.floor(Math.log10(setting.smallest / 100))),
  );
  const hasMomentum = setting.hasVelocities && mass < Infinity;
  return Object.entries({
    Position: place.join(", "),
    Velocity: setting.hasVelocities && formatList(vx, vy),
    Speed: setting.hasVelocities && formatList(speeds[row]),
    Spin: spins[row] !== 0 && formatList(spins[row]),
    Radius: !block && formatList(setting.radii[row]),
    Size: block && `${formatList(block.width)} × ${formatList(block.height)}`,
    Mass: mass === Infinity ? "∞ (driven)" : formatList(mass),
    Momentum: hasMomentum && formatList(px, py),
    "Kinetic energy": hasMomentum && formatList(energy),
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
    ...bodyNumbers(frame, row).flatMap(([label, text]) => {
      const kind = label.toLowerCase().replace(" ", "-");
      return text ? [html("dt", kind, label), html("dd", kind, text)] : [];
    }),
  );
}
