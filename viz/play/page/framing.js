// The view, the scale of speeds and the pace of a run that has not happened yet.
/** @import {Frame} from "../../viewer/types.js" */
/** @import {Survey} from "../../viewer/survey.js" */
/** @import {EngineClient} from "./engine_client.js" */
import { clamp } from "../../viewer/numbers.js";
import { highSpeed, stayersOf, Surveyor } from "../../viewer/survey.js";

/** A scene of up to this many bodies is run ahead, to see where they go. */
const MOST_PREVIEWED = 100;
const PREVIEW_FRAMES = 24;
/** In seconds: the most that one of them may take. */
const PREVIEW_TURN = 0.025;
/** In seconds: how long a fast body takes to cross the view, unless the whole run would then be too short or long. */
const CROSSING_SECONDS = 3;
const RUN_SECONDS = [6, 60];

export class Framing {
  #surveyor;

  /** @param {Frame} first */
  constructor(first) {
    this.#surveyor = new Surveyor(first);
    this.survey = this.#surveyor.survey();
    const { gravity } = first.setting;
    // A pile starts at rest, and its speeds are those of a fall across the view.
    const fall = Math.sqrt(Math.hypot(gravity.x, gravity.y) * this.extent);
    if (fall > highSpeed(first)) this.survey = { ...this.survey, topSpeed: fall, arrowSpeed: fall };
  }

  get extent() {
    const { left, bottom, right, top } = this.survey.bounds;
    return Math.max(right - left, top - bottom);
  }

  /**
   * The scene's time that passes in a second.
   * @param {number | undefined} until
   */
  pace(until) {
    const natural = this.extent / (CROSSING_SECONDS * this.survey.topSpeed);
    return until ? clamp(natural, until / RUN_SECONDS[1], until / RUN_SECONDS[0]) : natural;
  }

  /**
   * @param {EngineClient} engine
   * @param {Frame} first
   * @param {number | undefined} until
   */
  async preview(engine, first, until) {
    if (first.setting.count > MOST_PREVIEWED) return;
    const end = until || CROSSING_SECONDS * this.pace(until);
    for (let step = 1; step <= PREVIEW_FRAMES; step++) {
      const time = (step * end) / PREVIEW_FRAMES;
      const order = { time, seconds: PREVIEW_TURN, chart: { from: Infinity, every: 0 }, wantsHash: false };
      this.#surveyor.include((await engine.reach(order, [])).frame);
    }
    this.survey = this.#surveyor.survey();
  }

  /**
   * Makes room for bodies that have left the view.
   * @param {Frame} frame
   */
  widen(frame) {
    this.#surveyor.include(frame, () => true);
    this.survey = { ...this.survey, bounds: this.#surveyor.survey().bounds };
  }

  /**
   * Raises the top of the colour scale once the bodies have outrun it.
   * @param {Frame} frame
   */
  keepUpWith(frame) {
    const topSpeed = highSpeed(frame, stayersOf(frame));
    if (topSpeed > 1.5 * this.survey.topSpeed) this.survey = { ...this.survey, topSpeed };
  }
}
