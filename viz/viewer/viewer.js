// Holds what is on show, and brings the page up to date with it once per animation frame.
/** @import {Display, Frame, Palette, Store} from "./types.js" */
/** @import {Survey} from "./survey.js" */
import { centreOf } from "./bodies.js";
import { showHeading, showLegend, showScaleBar } from "./captions.js";
import { colourBodies, defaultColouring, FEW_BODIES } from "./colours.js";
import { element, setText } from "./dom.js";
import { showBody, showBodyTable } from "./inspector.js";
import { formatCount, formatToStep } from "./numbers.js";
import { Panel } from "./panel.js";
import { Playhead } from "./playhead.js";
import { Recording, rowOf } from "./recording.js";
import { Stage } from "./stage.js";
import { surveyRun } from "./survey.js";
import { Trails } from "./trails.js";

/** @typedef {{name: string, recording: Recording, survey: Survey, trails: Trails, frame: Frame}} Run */

/** Runs with more bodies than this open paused. */
const AUTOPLAY_BODIES = 2e5;
/** In seconds: after a slow picture, playing goes on from nearly where it was. */
const LONGEST_TICK = 0.25;

/**
 * @param {string} text
 * @param {"note" | "error"} kind
 */
export function showNotice(text, kind = "note") {
  const notice = element("notice", HTMLElement);
  notice.hidden = !text;
  notice.className = kind;
  setText("notice-text", text);
}

/**
 * @param {string} name
 * @param {unknown} error
 */
export function showFailure(name, error) {
  showNotice(`Cannot show ${name}: ${error instanceof Error ? error.message : error}.`, "error");
}

export class Viewer {
  playhead = new Playhead(1);
  stage = new Stage(() => this.update());
  /** @type {Display} */
  display;
  /** @type {Run | undefined} */
  run;
  #panel = new Panel((share) => this.seek(share * (this.frameCount - 1)));
  #colours = new Uint32Array();
  /** What the captions and colours were last made for. */
  #captioned = { frame: /** @type {Frame | null} */ (null), display: /** @type {Display | null} */ (null) };
  #isStale = false;
  #isRunning = false;

  /** @param {Palette} palette */
  constructor(palette) {
    this.display = {
      palette,
      colouring: "own",
      arrows: false,
      trails: false,
      centre: false,
      follow: false,
      selected: null,
    };
  }

  get frameCount() {
    return this.run?.recording.frameCount ?? 1;
  }

  /**
   * @param {Store} store
   * @param {string} name
   */
  async open(store, name) {
    const recording = new Recording(store);
    const frame = await recording.frame(0);
    const survey = await surveyRun(recording, frame);
    const { setting } = frame;
    this.run = { name, recording, survey, trails: new Trails(recording), frame };
    this.playhead = Object.assign(new Playhead(recording.frameCount), { speed: this.playhead.speed });
    if (setting.count <= AUTOPLAY_BODIES && !matchMedia("(prefers-reduced-motion: reduce)").matches)
      this.playhead.toggle();
    this.stage.camera.isFitted = true;
    this.change({
      colouring: defaultColouring(setting),
      arrows: setting.count <= FEW_BODIES,
      selected: null,
      follow: false,
    });
    await this.#panel.chart(recording, frame);
    this.#panel.show(this.run.frame);
  }

  /** @param {Partial<Display>} changes */
  change(changes) {
    this.display = { ...this.display, ...changes };
    this.update();
  }

  /** @param {number} index */
  seek(index) {
    this.playhead.isPlaying = false;
    this.playhead.seek(index);
    this.update();
  }

  /** Asks for the page to be brought up to date. */
  update() {
    this.#isStale = true;
    if (!this.#isRunning) this.#keepUp();
  }

  async #keepUp() {
    this.#isRunning = true;
    document.body.ariaBusy = "true";
    let before = performance.now();
    try {
      while (this.run && (this.#isStale || this.playhead.isPlaying)) {
        const now = await new Promise(requestAnimationFrame);
        this.playhead.advance(Math.min(Math.max(now - before, 0) / 1000, LONGEST_TICK));
        before = now;
        if (this.#isStale || this.playhead.index !== this.run.frame.index) await this.#show(this.run);
      }
    } catch (error) {
      this.playhead.isPlaying = false;
      this.#showControls();
      showFailure(this.run?.name ?? "the run", error);
    }
    document.body.ariaBusy = "false";
    this.#isRunning = false;
  }

  /** @param {Run} run */
  async #show(run) {
    this.#isStale = false;
    const {
      display,
      playhead: { index },
      stage,
    } = this;
    if (index !== run.frame.index) run.frame = await run.recording.frame(index);
    const { frame, survey } = run;
    if (display.trails) await run.trails.reach(frame, display.selected);
    if (frame !== this.#captioned.frame || display !== this.#captioned.display) this.#caption(run, display);
    this.#showControls();

    stage.measure();
    if (stage.camera.isFitted) stage.camera.fit(survey.bounds, frame.setting.smallest);
    const followed = display.follow ? rowOf(frame.setting, display.selected) : -1;
    if (followed >= 0) stage.camera.centre = centreOf(frame, followed);
    stage.paint({ frame, display, colours: this.#colours, arrowSpeed: survey.arrowSpeed }, run.trails);
    showScaleBar(stage.camera);
  }

  /**
   * @param {Run} run
   * @param {Display} display
   */
  #caption({ frame, survey, name }, display) {
    const isNewSetting = frame.setting !== this.#captioned.frame?.setting;
    const isRestyled = isNewSetting || display !== this.#captioned.display;
    if (isNewSetting) showHeading(frame.setting, name);
    if (isRestyled) showLegend(frame.setting, display, survey.topSpeed);
    if (isRestyled || display.colouring === "speed") this.#colours = colourBodies(frame, display, survey.topSpeed);
    showBody(frame, display.selected, this.#colours);
    showBodyTable(frame, this.#colours);
    this.#panel.show(frame);
    const { time, collisions } = frame.totals;
    const end = formatToStep(survey.endTime, survey.timeStep);
    element("time", HTMLElement).style.minWidth = `${end.length}ch`;
    setText("time", formatToStep(time, survey.timeStep));
    setText("end-time", end);
    setText("collisions", Number.isNaN(collisions) ? "" : formatCount(collisions, "collision"));
    this.#captioned = { frame, display };
  }

  #showControls() {
    const { display, playhead } = this;
    const scrubber = element("scrubber", HTMLInputElement);
    scrubber.max = String(this.frameCount - 1);
    scrubber.valueAsNumber = playhead.index;
    scrubber.title = `Frame ${playhead.index} (0 to ${scrubber.max})`;
    scrubber.style.setProperty("--played", String(playhead.index / Math.max(this.frameCount - 1, 1)));
    element("play", HTMLElement).ariaLabel = playhead.isPlaying ? "Pause" : "Play";
    for (const colouring of ["own", "speed", "size"]) {
      element(`colour-${colouring}`, HTMLElement).ariaPressed = String(display.colouring === colouring);
    }
    for (const layer of /** @type {const} */ (["arrows", "trails", "centre", "follow"])) {
      element(layer, HTMLElement).ariaPressed = String(display[layer]);
    }
  }
}
