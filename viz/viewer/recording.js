// Makes frames out of the chunks of a store. docs/frames.md lists the chunks.
/** @import {Frame, Setting, Store, Table, Totals} from "./types.js" */
import { firstWhere } from "./numbers.js";
import { columnOf, pairsOf, rowsOf, textOf } from "./tables.js";

/** A frame that has none of these has the setting of the first frame. */
const SETTING_CHUNKS = ["particles/N", "particles/diameter", "particles/mass", "particles/typeid"];

/** @param {Table | null} table */
function pointOf(table) {
  return table ? { x: table.values[0], y: table.values[1] } : null;
}

/**
 * @param {(name: string) => Promise<Table | null>} read
 */
async function readScenery(read) {
  if ((await read("configuration/dimensions"))?.values[0] !== 2) throw new Error("it is not two-dimensional");
  // Other programs' files have no log of ours, and their boxes are periodic.
  const size = pointOf((await read("log/size")) ?? (await read("configuration/box"))) ?? { x: 1, y: 1 };
  return {
    title: textOf((await read("carom/title"))?.values ?? []),
    size: size.x > 0 ? size : null,
    origin: pointOf(await read("log/origin")) ?? { x: size.x / 2, y: size.y / 2 },
    periodic: Array.from((await read("log/periodic"))?.values ?? [1, 1], Boolean),
    gravity: pointOf(await read("log/gravity")) ?? { x: 0, y: 0 },
    walls: rowsOf(await read("log/walls")),
    pegs: rowsOf(await read("log/pegs")),
    rings: rowsOf(await read("log/rings")),
  };
}

/**
 * @param {(name: string) => Promise<Table | null>} read
 * @returns {Promise<Setting>}
 */
async function readSetting(read) {
  const scenery = await readScenery(read);
  const count = (await read("particles/N"))?.values[0] ?? 0;
  const blocks = new Map(
    rowsOf(await read("log/blocks")).map(([row, width, height, hollow]) => [
      row,
      { width, height, hollow: hollow > 0 },
    ]),
  );
  const diameters = columnOf(await read("particles/diameter"), count, 1);
  const radii = new Float64Array(count);
  let [smallest, largest] = count > 0 ? [Infinity, 0] : [1, 1];
  for (let row = 0; row < count; row++) {
    const block = blocks.size > 0 ? blocks.get(row) : undefined;
    radii[row] = block ? 0 : diameters[row] / 2;
    smallest = Math.min(smallest, block ? Math.min(block.width, block.height) / 2 : radii[row]);
    largest = Math.max(largest, block ? Math.max(block.width, block.height) / 2 : radii[row]);
  }
  return {
    ...scenery,
    blocks,
    count,
    radii,
    smallest,
    largest,
    ids: (await read("log/particles/id"))?.values ?? new Uint32Array(count).map((_, row) => row),
    masses: columnOf(await read("particles/mass"), count, 1),
    colours: columnOf(await read("log/particles/color"), count, -1),
    types: columnOf(await read("particles/typeid"), count, 0),
    typeNames: rowsOf(await read("particles/types")).map(textOf),
  };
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

  /** @param {number} index */
  #setting(index) {
    const isOwn = index > 0 && SETTING_CHUNKS.some((name) => this.#store.has(index, name));
    if (isOwn) return readSetting((name) => this.#read(index, name));
    return (this.#firstSetting ??= readSetting((name) => this.#read(0, name)));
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
      : pairsOf(await this.#read(index, "particles/position"), setting.count, setting.origin);
    return { setting, positions };
  }

  /**
   * @param {number} index
   * @returns {Promise<Frame>}
   */
  async frame(index) {
    const [{ setting, positions }, totals, velocity, spin] = await Promise.all([
      this.places(index),
      this.totals(index),
      this.#read(index, "particles/velocity"),
      this.#read(index, "log/particles/spin"),
    ]);
    const velocities = pairsOf(velocity, setting.count);
    const speeds = new Float64Array(setting.count);
    for (let row = 0; row < setting.count; row++) {
      speeds[row] = Math.sqrt(velocities[2 * row] ** 2 + velocities[2 * row + 1] ** 2);
    }
    return { index, setting, totals, positions, velocities, speeds, spins: columnOf(spin, setting.count, 0) };
  }
}
