// Turns the bytes of a chunk into numbers.
/** @import {Table} from "./types.js" */

/** By GSD's type code, less one. */
const ARRAY_TYPES = [
  Uint8Array,
  Uint16Array,
  Uint32Array,
  BigUint64Array,
  Int8Array,
  Int16Array,
  Int32Array,
  BigInt64Array,
  Float32Array,
  Float64Array,
  Uint8Array,
];

/** @param {number} type */
function arrayType(type) {
  const found = ARRAY_TYPES[type - 1];
  if (!found) throw new Error("it is damaged: a chunk has an unknown type");
  return found;
}

/** @param {number} type */
export function bytesPerValue(type) {
  return arrayType(type).BYTES_PER_ELEMENT;
}

/**
 * @param {number} type
 * @param {number} columns
 * @param {ArrayBuffer} buffer
 * @returns {Table}
 */
export function makeTable(type, columns, buffer) {
  const raw = new (arrayType(type))(buffer);
  const isBig = raw instanceof BigUint64Array || raw instanceof BigInt64Array;
  return { rows: raw.length / columns, columns, values: isBig ? Float64Array.from(raw, Number) : raw };
}

/**
 * @param {Table | null} table
 * @returns {number[][]}
 */
export function rowsOf(table) {
  if (!table) return [];
  const { rows, columns, values } = table;
  return Array.from({ length: rows }, (_, row) => Array.from(values.subarray(row * columns, (row + 1) * columns)));
}

/**
 * @param {ArrayLike<number>} bytes UTF-8, padded with zeros.
 */
export function textOf(bytes) {
  return new TextDecoder().decode(Uint8Array.from(bytes)).split("\0")[0];
}

/**
 * One number for each of `count` bodies. A single row stands for all of them.
 * @param {Table | null} table
 * @param {number} count
 * @param {number} fallback
 */
export function columnOf(table, count, fallback) {
  if (table?.rows === count) return table.values;
  return new Float64Array(count).fill(table?.rows === 1 ? table.values[0] : fallback);
}

/**
 * The first two columns for each of `count` bodies, plus an offset. A single row stands for all of them.
 * @param {Table | null} table
 * @param {number} count
 */
export function pairsOf(table, count, offset = { x: 0, y: 0 }) {
  if (table && table.rows !== count && table.rows !== 1) throw new Error("it is damaged: a chunk has the wrong length");
  const values = table?.values ?? new Float32Array(2);
  const stride = table?.rows === count ? table.columns : 0;
  const pairs = new Float64Array(2 * count);
  for (let row = 0; row < count; row++) {
    pairs[2 * row] = values[row * stride] + offset.x;
    pairs[2 * row + 1] = values[row * stride + 1] + offset.y;
  }
  return pairs;
}
