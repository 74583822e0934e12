// Which frame is due. Frames are shown as they were sampled and never blended, so every picture is a true state.
import { clamp } from "./numbers.js";

/** In seconds: how long the last frame stays before the run starts again. */
const END_PAUSE = 0.8;

export class Playhead {
  isPlaying = false;
  speed = 1;
  #frameCount;
  #framesPerSecond;
  #place = 0;

  /** @param {number} frameCount */
  constructor(frameCount) {
    this.#frameCount = frameCount;
    this.#framesPerSecond = clamp(frameCount / 10, 2, 60);
  }

  get index() {
    return Math.min(Math.floor(this.#place), this.#frameCount - 1);
  }

  /** @param {number} index */
  seek(index) {
    this.#place = clamp(Math.round(index), 0, this.#frameCount - 1);
  }

  toggle() {
    this.isPlaying = !this.isPlaying && this.#frameCount > 1;
    if (this.isPlaying && this.index === this.#frameCount - 1) this.seek(0);
  }

  /** @param {number} seconds Of real time. */
  advance(seconds) {
    if (!this.isPlaying) return;
    const rate = this.#framesPerSecond * this.speed;
    const hasRested = this.#place >= this.#frameCount + END_PAUSE * rate;
    this.#place = hasRested ? 0 : this.#place + seconds * rate;
  }
}
