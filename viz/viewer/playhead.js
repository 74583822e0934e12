// Which frame is due. Frames are shown as they were sampled and never blended, so every picture is a true state.
import { clamp, firstWhere } from "./numbers.js";

/** In seconds: how long the last frame stays before a run that loops starts again. */
const END_PAUSE = 0.8;

export class Playhead {
  isPlaying = false;
  index = 0;
  #times;
  /** Of `#times`, for each second. */
  #rate;
  #now;

  /** @param {number[]} times When each frame is due, in any unit. */
  constructor(times) {
    const framesPerSecond = clamp(times.length / 10, 2, 60);
    this.#times = times;
    this.#rate = (framesPerSecond * (times[times.length - 1] - times[0])) / Math.max(times.length - 1, 1);
    this.#now = times[0];
  }

  get lastIndex() {
    return this.#times.length - 1;
  }

  /** @param {number} index */
  seek(index) {
    this.index = clamp(Math.round(index), 0, this.lastIndex);
    this.#now = this.#times[this.index];
  }

  toggle() {
    this.isPlaying = !this.isPlaying && this.lastIndex > 0;
    if (this.isPlaying && this.index === this.lastIndex) this.seek(0);
  }

  /**
   * @param {number} seconds Of real time.
   * @param {{speed: number, loop: boolean}} pace
   */
  advance(seconds, { speed, loop }) {
    if (!this.isPlaying) return;
    const rate = this.#rate * speed;
    const hasRested = this.#now >= this.#times[this.lastIndex] + END_PAUSE * rate;
    this.#now = loop && hasRested && this.index === this.lastIndex ? this.#times[0] : this.#now + seconds * rate;
    this.index = firstWhere(this.#times.length, (index) => this.#times[index] > this.#now) - 1;
    this.isPlaying = loop || this.index < this.lastIndex;
  }
}
