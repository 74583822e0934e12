// What is worked out from one frame: the centre of mass, and the speeds against Maxwell's law.
/** @import {Frame} from "./types.js" */
import { spread } from "./numbers.js";

/**
 * Of the bodies that are not driven. NaN if there are none.
 * @param {Frame} frame
 */
export function centreOfMass({ setting: { masses }, positions }) {
  let [total, x, y] = [0, 0, 0];
  for (let row = 0; row < masses.length; row++) {
    if (masses[row] === Infinity) continue;
    total += masses[row];
    x += masses[row] * (positions[2 * row] - positions[0]);
    y += masses[row] * (positions[2 * row + 1] - positions[1]);
  }
  return { x: positions[0] + x / total, y: positions[1] + y / total };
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
  let [energy, squares] = [0, 0];
  for (let ball = 0; ball < count; ball++) {
    const row = rows[ball];
    const square = (velocities[2 * row] - driftX) ** 2 + (velocities[2 * row + 1] - driftY) ** 2;
    speeds[ball] = Math.sqrt(square);
    squares += square;
    energy += 0.5 * masses[row] * square;
  }
  return {
    speeds,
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
