// A run that can be taken to any time. The scene and the acts decide every bit of it, so the way back is to run on
// from a copy of the world that was saved earlier.
/** @import {Totals} from "../../viewer/types.js" */
/** @import {Act, Hit, Reach, Simulation} from "./types.js" */

/** @typedef {{world: Simulation, actsDone: number}} Moment */

/** In seconds: how long one call may look for a hit. */
const SEARCH_TURN = 0.05;
const MOST_SAVES = 64;
/** Over all saves. A body of a pile takes about 500 bytes. */
const MOST_SAVED_BODIES = 6e5;

/** In seconds. */
function realTime() {
  return performance.now() / 1000;
}

/** @param {Moment} moment */
function copyOf({ world, actsDone }) {
  return { world: world.copy(), actsDone };
}

export class Timeline {
  /** @type {Act[]} In order of time. */
  #acts = [];
  #now;
  /** @type {Moment[]} In order of time, from the start. */
  #saves;
  /** In seconds of running. It doubles whenever the saves are thinned. */
  #saveEvery = 0.05;
  #unsaved = 0;
  /** @type {Simulation | null} Runs ahead in search of a hit. */
  #scout = null;

  /** @param {Simulation} world At time 0. */
  constructor(world) {
    this.#now = { world, actsDone: 0 };
    this.#saves = [copyOf(this.#now)];
  }

  get world() {
    return this.#now.world;
  }

  /** The engine's memory is not collected. */
  delete() {
    for (const { world } of [this.#now, ...this.#saves]) world.delete();
    this.#scout?.delete();
  }

  /**
   * Goes towards a time, with every act up to and at it. `halt` says why the motion cannot go on.
   * @param {Reach} order
   */
  reach({ time, keptActs, newActs, chart, seconds }) {
    this.#scout?.delete();
    this.#scout = null;
    this.#replaceActs(keptActs, newActs);
    this.#resumeBefore(Math.min(time, chart.from));
    const start = realTime();
    /** @type {Totals[]} */
    const rows = [];
    let halt = "";
    do {
      const chartTime = chart.from + rows.length * chart.every;
      const stop = Math.min(time, chartTime, this.#acts[this.#now.actsDone]?.time ?? Infinity);
      halt = this.world.advance(stop, start + seconds - realTime()) || this.#applyDueActs();
      if (this.world.time() === chartTime) rows.push(this.world.totals());
    } while (!halt && this.world.time() < time && realTime() < start + seconds);
    this.#saveIfDue(realTime() - start);
    return { rows, halt };
  }

  /**
   * Looks ahead of the world for a hit, going on from where the last call stopped.
   * @param {number} until
   * @param {number} id
   * @returns {{hit: Hit | null, reached: number}}
   */
  findHit(until, id) {
    this.#scout ??= this.world.copy();
    const before = this.#scout.time();
    const hit = this.#scout.advanceToHit(until, id, SEARCH_TURN);
    // A scout that gets no further has met a jam.
    return { hit, reached: this.#scout.time() > before ? this.#scout.time() : until };
  }

  /**
   * @param {number} kept
   * @param {Act[]} added
   */
  #replaceActs(kept, added) {
    this.#acts.splice(kept, Infinity, ...added);
    const changeTime = added[0]?.time ?? Infinity;
    /** @param {Moment} moment */
    const holds = ({ world, actsDone }) => actsDone <= kept && world.time() <= changeTime;
    this.#keepSaves(holds);
    if (!holds(this.#now)) this.#restore(this.#saves[0]);
  }

  /**
   * Takes up the latest moment to be had that is not past a time.
   * @param {number} time
   */
  #resumeBefore(time) {
    const [save] = this.#saves.filter(({ world }) => world.time() <= time).slice(-1);
    if (this.world.time() > time || this.world.time() < save.world.time()) this.#restore(save);
  }

  /** @param {Moment} save */
  #restore(save) {
    this.world.delete();
    this.#now = copyOf(save);
    this.#unsaved = 0;
  }

  #applyDueActs() {
    while (this.#acts[this.#now.actsDone]?.time <= this.world.time()) {
      const act = this.#acts[this.#now.actsDone++];
      const refusal = "remove" in act ? this.world.remove(act.remove) : this.world.push(act.ids, act.impulses);
      if (refusal) return refusal;
    }
    return "";
  }

  /** @param {number} seconds */
  #saveIfDue(seconds) {
    this.#unsaved += seconds;
    const room = Math.min(MOST_SAVES, MOST_SAVED_BODIES / this.world.bodyCount());
    const isFurthest = this.world.time() > this.#saves[this.#saves.length - 1].world.time();
    if (this.#unsaved < this.#saveEvery || !isFurthest || room < 2) return;
    this.#unsaved = 0;
    this.#saves.push(copyOf(this.#now));
    if (this.#saves.length <= room) return;
    this.#keepSaves((_, place) => place % 2 === 0);
    this.#saveEvery *= 2;
  }

  /** @param {(save: Moment, place: number) => boolean} isKept */
  #keepSaves(isKept) {
    this.#saves = this.#saves.filter((save, place) => {
      if (isKept(save, place)) return true;
      save.world.delete();
      return false;
    });
  }
}
