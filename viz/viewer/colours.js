// Which colour each body has. Colours are 0xRRGGBB.
/** @import {Colouring, Display, Frame, Palette, Setting} from "./types.js" */

/** Up to this many bodies are told apart by colour and label. */
export const FEW_BODIES = 16;
const RAMP_STEPS = 256;

/**
 * Whether the bodies are few, and no source or drain can make that come and go.
 * @param {Setting} setting
 */
export function areFew({ count, zones }) {
  return count <= FEW_BODIES && !zones?.some((zone) => zone[4] !== 1);
}

/** @param {number} colour */
export function cssColour(colour, alpha = 1) {
  return `rgb(${colour >> 16} ${(colour >> 8) & 255} ${colour & 255} / ${alpha})`;
}

/**
 * @param {number} from
 * @param {number} to
 * @param {number} share
 */
export function mixColours(from, to, share) {
  /** @param {number} shift */
  const channel = (shift) => Math.round(((from >> shift) & 255) * (1 - share) + ((to >> shift) & 255) * share) << shift;
  return channel(16) | channel(8) | channel(0);
}

/** @param {number[]} stops */
function rampTable(stops) {
  return Uint32Array.from({ length: RAMP_STEPS }, (_, step) => {
    const place = (step / (RAMP_STEPS - 1)) * (stops.length - 1);
    const stop = Math.min(Math.floor(place), stops.length - 2);
    return mixColours(stops[stop], stops[stop + 1], place - stop);
  });
}

/**
 * @param {Setting} setting
 * @returns {Colouring}
 */
export function defaultColouring({ count, colours, radii, types, hasVelocities }) {
  const firstType = types[radii.findIndex((radius) => radius > 0)];
  const areToldApart = radii.some((radius, row) => radius > 0 && (colours[row] >= 0 || types[row] !== firstType));
  return count <= FEW_BODIES || areToldApart || !hasVelocities ? "own" : "speed";
}

/**
 * The scene's colour for a body, else one from the palette: for each body of a few, and for each kind in a crowd.
 * @param {Setting} setting
 * @param {number} row
 * @param {Palette} palette
 */
export function ownColour(setting, row, palette) {
  const { colours, ids, radii, types } = setting;
  if (colours[row] >= 0) return colours[row];
  if (areFew(setting)) return palette.series[ids[row] % palette.series.length];
  return radii[row] > 0 ? palette.series[types[row] % palette.series.length] : palette.wall;
}

/**
 * The radii of the smallest and the largest ball.
 * @param {Setting} setting
 */
export function radiusRange({ radii }) {
  let [low, high] = [Infinity, 0];
  for (const radius of radii) {
    if (radius > 0) low = Math.min(low, radius);
    high = Math.max(high, radius);
  }
  return [Math.min(low, high), high];
}

/**
 * @param {Frame} frame
 * @param {Display} display
 * @param {number} topSpeed
 */
export function colourBodies({ setting, speeds }, { colouring, palette }, topSpeed) {
  const colours = new Uint32Array(setting.count);
  if (colouring === "own") return colours.map((_, row) => ownColour(setting, row, palette));
  const ramp = rampTable(palette.ramp);
  const [values, low, high] = colouring === "speed" ? [speeds, 0, topSpeed] : [setting.radii, ...radiusRange(setting)];
  const scale = high > low ? (RAMP_STEPS - 1) / (high - low) : 0;
  for (let row = 0; row < setting.count; row++) {
    colours[row] = ramp[Math.min(Math.round((values[row] - low) * scale), RAMP_STEPS - 1)];
  }
  // A block has no radius, and a driven one is part of the apparatus.
  for (const row of setting.blocks.keys()) {
    if (colouring === "size" || setting.masses[row] === Infinity) colours[row] = palette.wall;
  }
  return colours;
}
