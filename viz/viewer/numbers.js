// Small pieces of arithmetic, and numbers as text.

/**
 * @param {number} value
 * @param {number} low
 * @param {number} high
 */
export function clamp(value, low, high) {
  return Math.min(Math.max(value, low), high);
}

/**
 * The first index below `count` at which a test that stays true has become true, or `count`.
 * @param {number} count
 * @param {(index: number) => boolean} test
 */
export function firstWhere(count, test) {
  let [low, high] = [0, count];
  while (low < high) {
    const middle = Math.floor((low + high) / 2);
    if (test(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}

/**
 * At most `most` evenly spread indices below `count`, with the first and the last among them.
 * @param {number} count
 * @param {number} most
 */
export function spread(count, most) {
  const length = Math.min(count, Math.floor(most));
  return Array.from({ length }, (_, i) => Math.round((i * (count - 1)) / Math.max(length - 1, 1)));
}

/**
 * The least number that is 1, 2 or 5 times a power of ten and not below `value`.
 * @param {number} value
 */
export function roundUp(value) {
  const power = 10 ** Math.floor(Math.log10(value));
  return power * ([1, 2, 5].find((step) => step * power >= value * (1 - 1e-9)) ?? 10);
}

/**
 * Round numbers from `low` to `high`, at most `most` steps apart from first to last.
 * @param {number} low
 * @param {number} high
 * @param {number} most
 */
export function ticks(low, high, most) {
  if (!(high > low)) return [low];
  const step = roundUp((high - low) / most);
  const first = Math.ceil(low / step - 1e-6);
  return Array.from({ length: Math.floor(high / step + 1e-6) - first + 1 }, (_, i) => (first + i) * step);
}

/** @param {number} value */
export function formatNumber(value, digits = 4) {
  if (Number.isNaN(value)) return "–";
  const rounded = Number(value.toPrecision(digits));
  const size = Math.abs(rounded);
  const isPlain = size === 0 || (size >= 1e-3 && size < 10 ** Math.max(digits, 5));
  const text = isPlain ? String(rounded) : rounded.toExponential().replace("e+", "e");
  return text.replace("Infinity", "∞").replaceAll("-", "−");
}

/**
 * A number with enough digits to show a change of `step`, and the same decimals each time, so that it does not jitter.
 * @param {number} value
 * @param {number} step
 */
export function formatToStep(value, step) {
  if (!(step > 0)) return formatNumber(value, 6);
  const [mantissa, exponent] = Number(step.toPrecision(3)).toExponential().split("e");
  const decimals = Math.max(mantissa.length - 2, 0) - Number(exponent);
  if (decimals > 7 || Math.abs(value) >= 1e12) return formatNumber(value, 6);
  return value
    .toFixed(Math.max(decimals, 0))
    .replace(/^-(?=[0.]*$)/, "")
    .replace("-", "−");
}

/**
 * @param {number} count
 * @param {string} noun
 */
export function formatCount(count, noun) {
  return `${count.toLocaleString("en-GB")} ${noun}${count === 1 ? "" : "s"}`;
}
