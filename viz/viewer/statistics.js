// What is worked out from one frame: energies, the centre of mass, and the speeds against Maxwell's law.
/** @import {Frame, Reel, Totals} from "./types.js" */
import { spread } from "./numbers.js";

/**
 * A ball is a uniform disk, whose moment of inertia is m r² / 2.
 * @param {Frame} frame
 * @param {number} row
 */
export function kineticEnergy({ setting, speeds, spins }, row) {
  return 0.5 * setting.masses[row] * (speeds[row] ** 2 + 0.5 * (setting.radii[row] * spins[row]) ** 2);
}

/**
 * The mass and the weighted mean position of the bodies that are not driven.
 * @param {Frame} frame
 */
function meanPosition({ setting: { masses, size }, positions, images }) {
  let [mass, x, y] = [0, 0, 0];
  for (let row = 0; row < masses.length; row++) {
    if (masses[row] === Infinity) continue;
    mass += masses[row];
    x += masses[row] * (positions[2 * row] - positions[0] + (images && size ? images[2 * row] * size.x : 0));
    y += masses[row] * (positions[2 * row + 1] - positions[1] + (images && size ? images[2 * row + 1] * size.y : 0));
  }
  return { mass, x: positions[0] + x / mass, y: positions[1] + y / mass };
}

/**
 * The integral of the total momentum up to a moment, by the trapezium rule.
 * @param {Totals[]} history
 * @param {Totals} now
 */
function momentumIntegral(history, now) {
  const rows = [...history.filter((row) => row.time < now.time), now];
  const integral = { x: 0, y: 0 };
  for (let at = 1; at < rows.length; at++) {
    const halfStep = (rows[at].time - rows[at - 1].time) / 2;
    integral.x += (rows[at].px + rows[at - 1].px) * halfStep;
    integral.y += (rows[at].py + rows[at - 1].py) * halfStep;
  }
  return integral;
}

/**
 * NaN if every body is driven. The mean position jumps whenever a body crosses a periodic side, so along such an axis
 * the centre goes from where it began as the total momentum carries it, unless the frame counts the crossings.
 * @param {Frame} frame
 * @param {Reel} reel
 */
export function centreOfMass(frame, { first, history }) {
  const { size, periodic } = frame.setting;
  const centre = meanPosition(frame);
  if (!size || !periodic.includes(true)) return centre;
  const start = meanPosition(first);
  const carried = momentumIntegral(history, frame.totals);
  for (const axis of /** @type {const} */ (["x", "y"]).filter((_, index) => periodic[index])) {
    const unwrapped = Number.isNaN(frame.totals.px) ? centre[axis] : start[axis] + carried[axis] / start.mass;
    centre[axis] = unwrapped - size[axis] * Math.floor(unwrapped / size[axis]);
  }
  return centre;
}

/**
 * The speeds, masses and temperature of the balls. In a fully periodic box, their common drift is taken out.
 * @param {Frame} frame
 */
export function thermalMotion({ setting, velocities }) {
  const { masses, radii } = setting;
  const rows = new Uint32Array(setting.count);
  let [count, mass, px, py] = [0, 0, 0, 0];
  for (let row = 0; row < setting.count; row++) {
    if (radii[row] === 0 || masses[row] === Infinity) continue;
    rows[count++] = row;
    mass += masses[row];
    px += masses[row] * velocities[2 * row];
    py += masses[row] * velocities[2 * row + 1];
  }
  const hasDrift = setting.periodic.every(Boolean) && count > 1;
  const [driftX, driftY] = hasDrift ? [px / mass, py / mass] : [0, 0];
  const speeds = new Float64Array(count);
  const energies = new Float64Array(count);
  let [energy, squares] = [0, 0];
  for (let ball = 0; ball < count; ball++) {
    const row = rows[ball];
    const square = (velocities[2 * row] - driftX) ** 2 + (velocities[2 * row + 1] - driftY) ** 2;
    speeds[ball] = Math.sqrt(square);
    squares += square;
    energies[ball] = 0.5 * masses[row] * square;
    energy += energies[ball];
  }
  return {
    speeds,
    energies,
    rmsSpeed: Math.sqrt(squares / count),
    temperature: energy / (hasDrift ? count - 1 : count),
    sampledMasses: spread(count, 200).map((ball) => masses[rows[ball]]),
  };
}

/**
 * The probability per unit of speed in each of `binCount` bins from 0 to `top`.
 * @param {Float64Array} speeds
 * @param {number} top
 * @param {number} binCount
 */
export function speedDensity(speeds, top, binCount) {
  const bins = new Float64Array(binCount);
  const perSpeed = binCount / top;
  for (const speed of speeds) if (speed < top) bins[Math.floor(speed * perSpeed)] += perSpeed / speeds.length;
  return bins;
}

/**
 * How many balls are too fast for a histogram that ends at `top`, and their share of the energy.
 * @param {{speeds: Float64Array, energies: Float64Array}} motion
 * @param {number} top
 */
export function fastTail({ speeds, energies }, top) {
  let [count, tail, all] = [0, 0, 0];
  for (let ball = 0; ball < speeds.length; ball++) {
    all += energies[ball];
    if (speeds[ball] < top) continue;
    count++;
    tail += energies[ball];
  }
  return { count, share: tail / all };
}

/**
 * Maxwell's law in the plane, (m v / T) exp(-m v² / 2T), averaged over the masses of a mixture.
 * @param {number} speed
 * @param {number[]} masses
 * @param {number} temperature
 */
export function maxwellDensity(speed, masses, temperature) {
  let sum = 0;
  for (const mass of masses)
    sum += ((mass * speed) / temperature) * Math.exp((-mass * speed * speed) / (2 * temperature));
  return sum / masses.length;
}
