// A run that is worked out as it is watched: one scene from time 0, and what the user's hand has done to it.
/** @import {Display, Point, Reel, Totals} from "../../viewer/types.js" */
/** @import {Act, Scene} from "../worker/types.js" */
/** @import {EngineClient, LiveFrame} from "./engine_client.js" */
/** @import {Framing} from "./framing.js" */
import { showNotice } from "../../viewer/notice.js";
import { clamp, formatNumber, formatToStep, roundUp } from "../../viewer/numbers.js";

/**
 * @typedef {object} Rig What lasts from one run to the next.
 * @property {EngineClient} engine
 * @property {import("./queue.js").Queue} queue
 * @property {Framing} framing
 * @property {number} pace The scene's time that passes in a second, at 1×.
 */

const SLIDER_STEPS = 1000;
/** Summed over the points of a chart, each of which costs a look at every body. */
const CHARTED_BODIES = 1e7;
/** In seconds: what the slider spans at first, where the scene has no end. */
const FIRST_SPAN = 20;
/** In seconds: how far ahead a collision is looked for. */
const SEARCH_SPAN = 600;
/** Of the time between pictures: what the engine may take while playing, so that a heavy scene is slow but smooth. */
const TURN_SHARE = 0.75;
/** In seconds: the least and the most that the engine runs for before it gives a picture. */
const TURN_SECONDS = [0.01, 0.1];

/** @implements {Reel} */
export class Live {
  isPlaying = false;
  /** @type {Act[]} In order of time. It is replaced, never changed. */
  acts = [];
  /** @type {((frame: LiveFrame) => Act | null) | null} While set, it is asked for an act before each step. */
  hand = null;
  /** @type {{before: LiveFrame, after: LiveFrame, ids: number[]} | null} The collision that was stepped to. */
  collision = null;
  /** Of the frame on show, while the run stands still. */
  hash = "";
  /** The share of the pace asked for that the engine keeps. */
  keptPace = 1;
  /** @type {Totals[]} */
  history;
  #rig;
  #goal = 0;
  /** A time that the user has asked for is worth any wait. One that playing has set is not. */
  #isSeeking = false;
  #isSettled = false;
  #wantsChains = false;
  #turn = TURN_SECONDS[0];
  #asked = { time: 0, from: 0, seconds: 0 };

  /**
   * @param {Scene} scene
   * @param {LiveFrame} first
   * @param {Rig} rig
   */
  constructor(scene, first, rig) {
    this.scene = scene;
    this.name = scene.name;
    this.frame = this.first = first;
    this.history = [first.totals];
    this.endTime = scene.until || roundUp(FIRST_SPAN * rig.pace);
    this.#rig = rig;
  }

  get time() {
    return this.frame.totals.time;
  }

  get survey() {
    return this.#rig.framing.survey;
  }

  get pace() {
    return this.#rig.pace;
  }

  get isBusy() {
    return !this.#isSettled || !this.#rig.queue.isIdle;
  }

  get clock() {
    const digit = 10 ** Math.floor(Math.log10(this.#tick));
    return {
      place: Math.round((SLIDER_STEPS * this.time) / this.endTime),
      length: SLIDER_STEPS,
      title: "Time",
      time: this.isPlaying ? formatToStep(this.time, digit) : formatNumber(this.time, 7),
      end: formatNumber(this.endTime, 7),
    };
  }

  /** At its end a run in a box goes on. In open space the bodies would only leave, so it starts again. */
  toggle() {
    if (!this.isPlaying && this.#goal === this.scene.until && !this.frame.setting.size) this.seekTime(0);
    this.isPlaying = !this.isPlaying;
    this.#isSeeking = this.#isSettled = false;
    this.#asked = { time: 0, from: this.#goal, seconds: 0 };
    this.keptPace = 1;
    if (this.isPlaying) this.#forgetLater(this.#goal);
  }

  /** @param {number} frames */
  step(frames) {
    this.seekTime(Number(((Math.round(this.#goal / this.#tick) + frames) * this.#tick).toPrecision(12)));
  }

  /** @param {number} place */
  seek(place) {
    this.seekTime((place / SLIDER_STEPS) * this.endTime);
  }

  /** @param {number} time */
  seekTime(time) {
    this.isPlaying = false;
    this.#goal = Math.max(time, 0);
    this.#isSeeking = true;
    this.#isSettled = false;
  }

  /**
   * Never waits for the engine, so that one frame is drawn while the next is worked out.
   * @param {number} seconds
   * @param {Display} display
   */
  async advance(seconds, { speed, loop, chains }) {
    const { queue, pace } = this.#rig;
    if (chains && !this.#wantsChains) this.#isSettled = false;
    this.#wantsChains = chains;
    if (this.isPlaying) {
      const { until = Infinity } = this.scene;
      if (loop && this.time === until) this.#restart();
      const goal = this.#goal + seconds * speed * pace;
      this.#goal = this.time < until ? Math.min(goal, until) : goal;
      this.#measurePace(seconds, speed * pace);
      this.#turn = clamp(TURN_SHARE * seconds, TURN_SECONDS[0], TURN_SECONDS[1]);
    }
    if (queue.isIdle && (this.isPlaying || !this.#isSettled)) this.#queueTurn(loop);
  }

  async places() {
    return null;
  }

  widenView() {
    this.#rig.framing.widen(this.frame);
  }

  /**
   * The table of the nearest wall, peg or ring within reach, as --set names it, or "". To be queued.
   * @param {Point} point
   * @param {number} reach
   */
  fixtureAt(point, reach) {
    return this.#rig.engine.fixtureAt(point, reach);
  }

  /** @param {Act} act At the time on show. */
  act(act) {
    this.#forgetLater(act.time);
    this.acts = [...this.acts, act];
    this.#isSettled = false;
  }

  /**
   * Goes to just after the next collision, and keeps the frames on both sides of it. To be queued.
   * @param {number | null} id Of one body, or else of any.
   */
  async stepToCollision(id) {
    const { engine, pace } = this.#rig;
    this.seekTime(this.time);
    this.#forgetLater(this.time);
    const start = await this.#arrive(this.time);
    const until = Math.max(this.endTime, this.time + SEARCH_SPAN * pace);
    let found = start && (await engine.findHit(until, id));
    while (found && !found.hit && found.reached < until) {
      showNotice(`Looking for a collision, at t = ${formatNumber(found.reached)}. Playing stops the search.`);
      found = this.isPlaying || this.#goal !== this.time ? null : await engine.findHit(until, id);
    }
    if (start) showNotice(found && !found.hit ? `No collision comes before t = ${formatNumber(until)}.` : "");
    if (!found?.hit) return;
    const before = await this.#arrive(found.hit.time);
    const after = before && (await this.#arrive(found.hit.after));
    if (after) this.collision = { before, after, ids: found.hit.ids };
  }

  /** The time that one step takes: a round number near to a frame at 1×. */
  get #tick() {
    return roundUp(this.#rig.pace / 60);
  }

  #restart() {
    this.#forgetLater(0);
    this.#goal = 0;
  }

  /**
   * A run that goes on from an earlier moment goes its own way, without what the hand did later.
   * @param {number} time
   */
  #forgetLater(time) {
    this.acts = this.acts.filter((act) => act.time <= time);
    this.history = this.history.filter((row) => row.time <= time);
  }

  /**
   * @param {number} seconds
   * @param {number} pace
   */
  #measurePace(seconds, pace) {
    const asked = this.#asked;
    asked.time += seconds * pace;
    asked.seconds += seconds;
    if (asked.seconds < 1) return;
    if (this.time >= asked.from) this.keptPace = (this.time - asked.from) / asked.time;
    this.#asked = { time: 0, from: this.time, seconds: 0 };
  }

  /**
   * Returns null if something stops the run on its way.
   * @param {number} time
   */
  async #arrive(time) {
    this.seekTime(time);
    while (!this.#isSettled && !this.isPlaying && this.#goal === time) await this.#approach(false);
    return this.time === time ? this.frame : null;
  }

  /**
   * On the way to a time that was asked for, one turn follows another without waiting for a picture.
   * @param {boolean} loop
   */
  #queueTurn(loop) {
    const { queue } = this.#rig;
    queue.add(async () => {
      await this.#approach(loop);
      if (!this.isPlaying && !this.#isSettled && !queue.hasWaiting) this.#queueTurn(loop);
    });
  }

  /**
   * One turn of the engine towards the goal.
   * @param {boolean} loop
   */
  async #approach(loop) {
    const { isPlaying: wasPlaying, time: from } = this;
    const goal = wasPlaying || this.#isSeeking ? this.#goal : from;
    const act = wasPlaying && goal > from && this.hand?.(this.frame);
    if (act) this.act(act);
    const { acts } = this;
    const halt = await this.#reach(goal).catch((error) => {
      this.seekTime(from);
      this.#isSettled = true;
      throw error;
    });
    const { time } = this;
    if (time !== from || acts.at(-1)?.time === time) this.collision = null;
    // What the engine could not do in its turn is not made up later: the clock runs slow.
    if (!this.#isSeeking && (time < goal || !this.isPlaying)) this.#goal = time;
    const hasEnded = this.isPlaying && !loop && from < time && time === this.scene.until;
    if (halt || hasEnded) this.seekTime(time);
    if (halt) showNotice(halt, this.frame.isAtPressure ? "note" : "error");
    this.#isSettled = !wasPlaying && !this.isPlaying && time === this.#goal && acts === this.acts;
  }

  /**
   * Takes the frame that the engine gets to. Returns why the motion cannot go on, or "".
   * @param {number} time
   */
  async #reach(time) {
    const { engine, framing } = this.#rig;
    const { history, isPlaying } = this;
    const every = this.endTime / clamp(CHARTED_BODIES / this.first.setting.count, 20, 400);
    const chart = { from: history[history.length - 1].time + every, every };
    const seconds = isPlaying ? this.#turn : TURN_SECONDS[1];
    const order = { time, seconds, chart, wantsHash: !isPlaying, wantsChains: this.#wantsChains };
    const { frame, rows, halt, hash } = await engine.reach(order, this.acts);
    // Trails join frames whose indices follow each other, so a jump leaves a gap that is longer than any trail.
    const isJump = frame.totals.time < this.time || (!isPlaying && frame.totals.time > this.time);
    frame.index = this.frame.index + (isJump ? 1000 : 1);
    this.frame = frame;
    this.hash = hash;
    while (this.time > this.endTime) this.endTime *= 2;
    if (history === this.history && rows.length > 0) this.#chart(rows, every);
    if (frame.index % 30 === 0 || !isPlaying) framing.keepUpWith(frame);
    return halt;
  }

  /**
   * @param {Totals[]} rows
   * @param {number} every
   */
  #chart(rows, every) {
    const isCrowded = this.history.length > (2 * this.endTime) / every;
    this.history = [...this.history.filter((_, place) => !isCrowded || place % 2 === 0), ...rows];
  }
}
