// Makes frames out of the chunks of a store. docs/frames.md lists the chunks.
/** @import {Frame, Numbers, Setting, Store, Table, Totals} from "./types.js" */
import { firstWhere } from "./numbers.js";
import { columnOf, pairsOf, rowsOf, textOf } from "./tables.js";

/** A frame that has none of these has the setting of the first frame. */
const SETTING_CHUNKS = ["N", "diameter", "mass", "typeid", "type_shapes"].map((name) => `particles/${name}`);

/** @param {Table | null} table */
function pointOf(table) {
  return table ? { x: table.values[0], y: table.values[1] } : null;
}

/**
 * @param {(name: string) => Promise<Table | null>} read
 */
async function readScenery(read) {
  const box = await read("configuration/box");
  const isFlat = (await read("configuration/dimensions"))?.values[0] === 2 || box?.values[2] === 0;
  if (!isFlat) throw new Error("it is not two-dimensional");
  // Other programs' files have no log of ours, and their boxes are periodic.
  const size = pointOf((await read("log/size")) ?? box) ?? { x: 1, y: 1 };
  return {
    title: textOf((await read("carom/title"))?.values ?? []),
    size: size.x > 0 ? size : null,
    origin: pointOf(await read("log/origin")) ?? { x: size.x / 2, y: size.y / 2 },
    periodic: Array.from((await read("log/periodic"))?.values ?? [1, 1], Boolean),
    gravity: pointOf(await read("log/gravity")) ?? { x: 0, y: 0 },
    walls: rowsOf(await read("log/walls")),
    pegs: rowsOf(await read("log/pegs")),
    rings: rowsOf(await read("log/rings")),
    zones: rowsOf(await read("log/zones")),
  };
}

/**
 * HOOMD's hard-particle runs give each type a shape, in JSON, and leave the particles' own diameters unused.
 * @param {(name: string) => Promise<Table | null>} read
 * @param {Numbers} types
 */
async function readDiameters(read, types) {
  const own = columnOf(await read("particles/diameter"), types.length, 1);
  const ofTypes = rowsOf(await read("particles/type_shapes")).map((row) => JSON.parse(textOf(row) || "{}")?.diameter);
  return ofTypes.length === 0 ? own : Float64Array.from(own, (diameter, row) => ofTypes[types[row]] ?? diameter);
}

/**
 * The least and the greatest of the balls' radii and the blocks' half sides.
 * @param {Float64Array} radii
 * @param {Setting["blocks"]} blocks
 */
export function sizeRange(radii, blocks) {
  let [smallest, largest] = radii.length > 0 ? [Infinity, 0] : [1, 1];
  for (let row = 0; row < radii.length; row++) {
    const block = blocks.size > 0 ? blocks.get(row) : undefined;
    smallest = Math.min(smallest, block ? Math.min(block.width, block.height) / 2 : radii[row]);
    largest = Math.max(largest, block ? Math.max(block.width, block.height) / 2 : radii[row]);
  }
  return { smallest, largest };
}

/**
 * @param {(name: string) => Promise<Table | null>} read
 * @param {boolean} hasVelocities
 * @returns {Promise<Setting>}
 */
async function readSetting(read, hasVelocities) {
  const scenery = await readScenery(read);
  const count = (await read("particles/N"))?.values[0] ?? 0;
  const blocks = new Map(
    rowsOf(await read("log/blocks")).map(([row, width, height, hollow]) => [
      row,
      { width, height, hollow: hollow > 0 },
    ]),
  );
  const types = columnOf(await read("particles/typeid"), count, 0);
  const radii = new Float64Array(await readDiameters(read, types)).map((diameter) => diameter / 2);
  for (const row of blocks.keys()) radii[row] = 0;
  return {
    ...scenery,
    ...sizeRange(radii, blocks),
    blocks,
    count,
    radii,
    types,
    hasVelocities,
    ids: (await read("log/particles/id"))?.values ?? new Uint32Array(count).map((_, row) => row),
    masses: columnOf(await read("particles/mass"), count, 1),
    colours: columnOf(await read("log/particles/color"), count, -1),
    typeNames: rowsOf(await read("particles/types")).map(textOf),
  };
}

/** @param {Float64Array} velocities */
export function speedsOf(velocities) {
  const speeds = new Float64Array(velocities.length / 2);
  for (let row = 0; row < speeds.length; row++) {
    speeds[row] = Math.sqrt(velocities[2 * row] ** 2 + velocities[2 * row + 1] ** 2);
  }
  return speeds;
}

/**
 * The row of the body with this id, or -1.
 * @param {Setting} setting
 * @param {number | null} id
 */
export function rowOf({ ids }, id) {
  if (id === null) return -1;
  const row = firstWhere(ids.length, (i) => ids[i] >= id);
  return ids[row] === id ? row : -1;
}

/**
 * @param {Setting} setting
 * @param {number} row
 */
export function kindOf({ blocks }, row) {
  return blocks.has(row) ? "block" : "ball";
}

/**
 * The name that the scene gave a body, or "".
 * @param {Setting} setting
 * @param {number} row
 */
export function nameOf(setting, row) {
  const name = setting.typeNames[setting.types[row]] ?? "";
  return name === kindOf(setting, row) ? "" : name;
}

/**
 * The name of a body, or else its kind and id.
 * @param {Setting} setting
 * @param {number} row
 */
export function labelOf(setting, row) {
  return nameOf(setting, row) || `${kindOf(setting, row)} ${setting.ids[row]}`;
}

export class Recording {
  #store;
  /** @type {Promise<Setting> | undefined} */
  #firstSetting;

  /** @param {Store} store */
  constructor(store) {
    if (store.frameCount === 0) throw new Error("it holds no frames");
    this.#store = store;
    this.frameCount = store.frameCount;
  }

  /**
   * A chunk that a frame lacks is that of the first frame.
   * @param {number} index
   * @param {string} name
   */
  #read(index, name) {
    return this.#store.read(this.#store.has(index, name) ? index : 0, name);
  }

  /**
   * The same for a chunk with a row for each body, as long as the count is that of the first frame.
   * @param {number} index
   * @param {string} name
   * @param {number} count
   */
  async #readRows(index, name, count) {
    const table = await this.#read(index, name);
    return this.#store.has(index, name) || table?.rows === count ? table : null;
  }

  /** @param {number} index */
  #setting(index) {
    const store = this.#store;
    // In our own files the box changes only where it is no more than a frame round open space.
    const hasOwnBox = store.has(index, "configuration/box") && !store.has(0, "log/size");
    const isOwn = index > 0 && (hasOwnBox || SETTING_CHUNKS.some((name) => store.has(index, name)));
    // Velocities that are all 0 are left out, as they may be at the start of a run that has them later.
    const hasVelocities = [0, this.frameCount - 1].some((frame) => store.has(frame, "particles/velocity"));
    if (isOwn) return readSetting((name) => this.#read(index, name), hasVelocities);
    return (this.#firstSetting ??= readSetting((name) => this.#read(0, name), hasVelocities));
  }

  /**
   * Quick, however many bodies there are. What the file does not record is NaN.
   * @param {number} index
   * @returns {Promise<Totals>}
   */
  async totals(index) {
    const clock = this.#store.has(0, "log/time") ? "log/time" : "configuration/step";
    const names = [clock, "log/collisions", "log/kinetic_energy", "log/potential_energy", "log/momentum"];
    const tables = await Promise.all(names.map((name) => this.#read(index, name)));
    const [time, collisions, kinetic, potential, px] = tables.map((table) => table?.values[0] ?? NaN);
    return { time: time || 0, collisions, kinetic, potential, px, py: tables[4]?.values[1] ?? NaN };
  }

  /** @param {number} index */
  async places(index) {
    const setting = await this.#setting(index);
    const exact = await this.#store.read(index, "carom/position");
    const positions = exact
      ? pairsOf(exact, setting.count)
      : pairsOf(await this.#readRows(index, "particles/position", setting.count), setting.count, setting.origin);
    return { setting, positions };
  }

  /**
   * @param {number} index
   * @returns {Promise<Frame>}
   */
  async frame(index) {
    const [{ setting, positions }, totals] = await Promise.all([this.places(index), this.totals(index)]);
    const { count } = setting;
    const names = ["particles/velocity", "log/particles/spin", "particles/image"];
    const [velocity, spin, image] = await Promise.all(names.map((name) => this.#readRows(index, name, count)));
    const velocities = pairsOf(velocity, count);
    const images = image ? pairsOf(image, count) : undefined;
    const spins = columnOf(spin, count, 0);
    const chains = (await this.#store.read(index, "carom/chains"))?.values;
    return { index, setting, totals, positions, velocities, speeds: speedsOf(velocities), spins, images, chains };
  }
}
