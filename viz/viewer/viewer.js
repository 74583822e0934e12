// Holds what is on show, and brings the page up to date with it once per animation frame.
/** @import {Display, Frame, Palette, Reel} from "./types.js" */
/** @import {Shot} from "./stage.js" */
import { ArrowScale } from "./arrows.js";
import { centreOf } from "./bodies.js";
import { showArrowKey, showClock, showHeading, showLegend, showScaleBar } from "./captions.js";
import { fadeColours } from "./chains.js";
import { areFew, colourBodies, defaultColouring } from "./colours.js";
import { element } from "./dom.js";
import { showBody } from "./inspector.js";
import { showFailure } from "./notice.js";
import { Panel } from "./panel.js";
import { rowOf } from "./recording.js";
import { Stage } from "./stage.js";
import { centreOfMass } from "./statistics.js";
import { Trails } from "./trails.js";

/** Runs with more bodies than this open paused. */
const AUTOPLAY_BODIES = 2e5;
/** In seconds: after a slow picture, playing goes on from nearly where it was. */
const LONGEST_TICK = 0.25;

export class Viewer {
  stage = new Stage(() => this.update());
  /** @type {Display} */
  display;
  /** @type {Reel | undefined} */
  reel;
  /** @type {Shot | undefined} The picture on show. */
  shot;
  /** @type {(context: CanvasRenderingContext2D, shot: Shot) => void} Adds to each picture once it is drawn. */
  afterPaint = () => {};
  #panel = new Panel(
    (time) => this.steer((reel) => reel.seekTime(time)),
    (selected) => this.change({ selected }),
  );
  #trails = new Trails();
  #arrowScale = new ArrowScale();
  #colours = new Uint32Array();
  /** @type {Partial<Pick<Reel, "frame" | "history" | "survey"> & {display: Display}>} What the captions were made for. */
  #captioned = {};
  #isStale = false;
  #isRunning = false;

  /** @param {Palette} palette */
  constructor(palette) {
    this.display = {
      palette,
      colouring: "own",
      arrows: false,
      trails: false,
      chains: true,
      centre: false,
      follow: false,
      selected: null,
      speed: 1,
      loop: false,
    };
  }

  /** @param {Reel} reel */
  open(reel) {
    const setting = reel.survey.fullest;
    this.reel = reel;
    this.#trails = new Trails();
    this.#arrowScale = new ArrowScale();
    this.#panel.open(reel);
    this.stage.camera.isFitted = true;
    this.change({
      colouring: defaultColouring(setting),
      arrows: areFew(setting),
      selected: null,
      follow: false,
    });
  }

  autoplay() {
    const wantsStillness = matchMedia("(prefers-reduced-motion: reduce)").matches;
    this.steer((reel) => reel.frame.setting.count <= AUTOPLAY_BODIES && !wantsStillness && reel.toggle());
  }

  /** @param {Partial<Display>} changes */
  change(changes) {
    this.display = { ...this.display, ...changes };
    this.update();
  }

  /** @param {(reel: Reel) => unknown} action */
  steer(action) {
    if (this.reel) action(this.reel);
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
    while (this.reel && (this.#isStale || this.reel.isPlaying || this.reel.isBusy)) {
      const now = await new Promise(requestAnimationFrame);
      const { reel } = this;
      try {
        await this.#tick(reel, Math.min(Math.max(now - before, 0) / 1000, LONGEST_TICK));
      } catch (error) {
        if (reel.isPlaying) reel.toggle();
        if (reel === this.reel) showFailure(reel.name, error);
      }
      if (reel === this.reel) this.#showControls(reel);
      before = now;
    }
    document.body.ariaBusy = "false";
    this.#isRunning = false;
  }

  /**
   * @param {Reel} reel
   * @param {number} seconds
   */
  async #tick(reel, seconds) {
    const { display } = this;
    const wasStale = this.#isStale;
    this.#isStale = false;
    await reel.advance(seconds, display);
    const { frame } = reel;
    if (!wasStale && frame === this.shot?.frame) return;
    if (display.trails) await this.#trails.reach(frame, display.selected, reel);
    if (reel !== this.reel) return;
    this.#caption(reel, frame, display);
    this.#paint(reel, frame, display);
  }

  /**
   * @param {Reel} reel
   * @param {Frame} frame
   * @param {Display} display
   */
  #paint(reel, frame, display) {
    const { stage } = this;
    const { camera } = stage;
    stage.measure(reel.survey.bounds);
    if (camera.isFitted) camera.fit(reel.survey.bounds, frame.setting.smallest);
    const followed = display.follow ? rowOf(frame.setting, display.selected) : -1;
    if (followed >= 0) camera.centre = centreOf(frame, followed);
    this.shot = {
      frame,
      display,
      camera,
      colours: display.chains && frame.chains ? fadeColours(this.#colours, display.palette.floor) : this.#colours,
      arrow: display.arrows ? this.#arrowScale.choose(frame, reel, camera) : null,
      centre: display.centre ? centreOfMass(frame, reel) : null,
      pixelRatio: devicePixelRatio,
    };
    this.afterPaint(stage.paint(this.shot, this.#trails), this.shot);
    showScaleBar(camera);
    showArrowKey(this.shot.arrow);
  }

  /**
   * @param {Reel} reel
   * @param {Frame} frame
   * @param {Display} display
   */
  #caption(reel, frame, display) {
    const { survey, history } = reel;
    const old = this.#captioned;
    const isNewSetting = frame.setting !== old.frame?.setting;
    const isRestyled = isNewSetting || display !== old.display || survey !== old.survey;
    if (!isRestyled && frame === old.frame && history === old.history) return;
    if (isNewSetting) showHeading(frame.setting, reel.name);
    if (isRestyled) showLegend(frame.setting, display, survey.topSpeed);
    if (isRestyled || display.colouring === "speed") this.#colours = colourBodies(frame, display, survey.topSpeed);
    if (history !== old.history) this.#panel.chart(reel);
    showBody(frame, display.selected, this.#colours);
    this.#panel.show(frame, display.selected, this.#colours);
    this.#captioned = { frame, display, survey, history };
  }

  /** @param {Reel} reel */
  #showControls(reel) {
    const { display } = this;
    showClock(reel);
    element("chains", HTMLElement).hidden = !reel.frame.chains;
    for (const colouring of ["own", "speed", "size"]) {
      element(`colour-${colouring}`, HTMLElement).ariaPressed = String(display.colouring === colouring);
    }
    for (const choice of /** @type {const} */ (["arrows", "trails", "chains", "centre", "follow", "loop"])) {
      element(choice, HTMLElement).ariaPressed = String(display[choice]);
    }
  }
}
