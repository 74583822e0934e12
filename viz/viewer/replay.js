// A run that was recorded: the frames inside the page, or those of a GSD file.
/** @import {Display, Frame, Reel, Store, Totals} from "./types.js" */
/** @import {Survey} from "./survey.js" */
import { clamp, firstWhere, formatNumber, formatToStep, spread } from "./numbers.js";
import { Playhead } from "./playhead.js";
import { Recording } from "./recording.js";
import { Surveyor } from "./survey.js";

const CHARTED_FRAMES = 501;
const SURVEYED_BODIES = 1e6;

/** @implements {Reel} */
export class Replay {
  isBusy = false;
  #recording;
  #playhead;
  /** The frames that `history` is of. */
  #charted;
  #timeStep;

  /**
   * Reads what the view and the charts need.
   * @param {Store} store
   * @param {string} name
   * @param {(share: number) => void} onProgress It may throw, to give up.
   */
  static async open(store, name, onProgress = () => {}) {
    const recording = new Recording(store);
    const first = await recording.frame(0);
    const surveyor = new Surveyor(first);
    const surveyed = spread(store.frameCount, clamp(SURVEYED_BODIES / first.setting.count, 2, 48)).slice(1);
    for (const [done, index] of surveyed.entries()) {
      onProgress((0.5 * done) / surveyed.length);
      surveyor.include(await recording.frame(index));
    }
    const charted = spread(store.frameCount, CHARTED_FRAMES);
    const history = [];
    for (const index of charted) {
      onProgress(0.5 + (0.5 * history.length) / charted.length);
      history.push(await recording.totals(index));
    }
    const times = store.times ?? Array.from({ length: store.frameCount }, (_, index) => index);
    const interval = store.times
      ? times.reduce((longest, time, index) => Math.max(longest, time - (times[index - 1] ?? time)), 0)
      : (await recording.totals(Math.min(1, store.frameCount - 1))).time - first.totals.time;
    return new Replay({ name, recording, first, survey: surveyor.survey(), charted, history, times, interval });
  }

  /**
   * @param {{name: string, recording: Recording, first: Frame, survey: Survey, charted: number[], history: Totals[],
   *   times: number[], interval: number}} parts
   */
  constructor({ name, recording, first, survey, charted, history, times, interval }) {
    this.name = name;
    this.frame = this.first = first;
    this.survey = survey;
    this.history = history;
    this.endTime = history[history.length - 1].time;
    this.#recording = recording;
    this.#playhead = new Playhead(times);
    this.#charted = charted;
    this.#timeStep = interval;
  }

  get isPlaying() {
    return this.#playhead.isPlaying;
  }

  get clock() {
    const { index, lastIndex } = this.#playhead;
    return {
      place: index,
      length: lastIndex,
      title: `Frame ${index} (0 to ${lastIndex})`,
      time: this.#formatTime(this.frame.totals.time),
      end: this.#formatTime(this.endTime),
    };
  }

  toggle() {
    this.#playhead.toggle();
  }

  /** @param {number} frames */
  step(frames) {
    this.seek(this.#playhead.index + frames);
  }

  /** @param {number} index */
  seek(index) {
    this.#playhead.isPlaying = false;
    this.#playhead.seek(index);
  }

  /** @param {number} time */
  seekTime(time) {
    const { history } = this;
    const after = Math.min(
      firstWhere(history.length, (row) => history[row].time >= time),
      history.length - 1,
    );
    const before = Math.max(after - 1, 0);
    const share = (time - history[before].time) / (history[after].time - history[before].time || 1);
    this.seek(this.#charted[before] + share * (this.#charted[after] - this.#charted[before]));
  }

  /**
   * @param {number} seconds
   * @param {Display} display
   */
  async advance(seconds, display) {
    this.#playhead.advance(seconds, display);
    const { index } = this.#playhead;
    try {
      if (index !== this.frame.index) this.frame = await this.#recording.frame(index);
    } catch (error) {
      this.seek(this.frame.index);
      throw error;
    }
  }

  /** @param {number} index */
  places(index) {
    return this.#recording.places(index);
  }

  /**
   * A hit, or the run's last moment, falls between the regular frames and needs more digits.
   * @param {number} time
   */
  #formatTime(time) {
    const steps = (time - this.first.totals.time) / this.#timeStep;
    return Math.abs(steps - Math.round(steps)) > 1e-6 ? formatNumber(time, 7) : formatToStep(time, this.#timeStep);
  }
}
