// What a press, a drag and a tap do in the picture, by the tool in hand.
/** @import {Frame, Point} from "../../viewer/types.js" */
/** @import {Drag} from "../../viewer/gestures.js" */
/** @import {Shot} from "../../viewer/stage.js" */
/** @import {Act} from "../worker/types.js" */
/** @import {Lab} from "./lab.js" */
/** @import {Live} from "./live.js" */
/** @import {Sketch} from "./sketch.js" */
import { centreOf, pickBody, TAP_REACH } from "../../viewer/bodies.js";
import { element } from "../../viewer/dom.js";
import { roundUp } from "../../viewer/numbers.js";
import { rowOf } from "../../viewer/recording.js";
import { addTable, isPlaceable, removeBody, removeFixture, setMotion } from "./edits.js";
import { handVelocity, pull, stir } from "./hand.js";
import { arrowHandles } from "./sketch.js";

export const TOOLS = /** @type {const} */ (["move", "stir", "ball", "wall", "erase"]);

/** In pixels: the least step between the places that things snap to, so that a hit can be made head-on. */
const SNAP = 4;
/** In pixels. */
const STIR_REACH = 40;

/**
 * @param {Point} point
 * @param {number} scale Pixels for each unit.
 */
function snapped({ x, y }, scale) {
  const step = roundUp(SNAP / scale);
  const [snappedX, snappedY] = [x, y].map((part) => Number((Math.round(part / step) * step).toPrecision(14)));
  return { x: snappedX, y: snappedY };
}

export class Tools {
  /** @type {typeof TOOLS[number]} */
  #tool = "move";
  /** @type {Sketch | null} What the drag under way shows. */
  sketch = null;
  #lab;

  /** @param {Lab} lab */
  constructor(lab) {
    this.#lab = lab;
    this.choose("move");
  }

  /** @param {typeof TOOLS[number]} tool */
  choose(tool) {
    this.#tool = tool;
    for (const name of TOOLS) element(`tool-${name}`, HTMLElement).ariaPressed = String(name === tool);
    this.#lab.viewer.stage.surface.dataset.tool = tool;
  }

  /** Whether arrows have handles to drag. */
  get hasHandles() {
    return this.#tool === "move" && this.#lab.live?.isPlaying === false;
  }

  /**
   * @param {Point} pixel
   * @returns {Drag | null}
   */
  seize(pixel) {
    const { live, viewer } = this.#lab;
    const { shot } = viewer;
    if (!live || !shot || viewer.reel !== live) return null;
    if (this.#tool === "stir") return this.#stir(live, shot, pixel);
    if (this.#tool === "wall") return this.#drawWall(shot, pixel);
    if (this.#tool !== "move") return null;
    const handles = this.hasHandles ? arrowHandles(shot) : [];
    const handle = handles.find(({ x, y }) => Math.hypot(x - pixel.x, y - pixel.y) < TAP_REACH);
    if (handle) return this.#aim(shot, handle.row);
    const id = pickBody(shot.frame, shot.camera, pixel);
    if (id === null) return null;
    if (live.isPlaying) return this.#grab(live, shot, id, pixel);
    return isPlaceable(live, id) ? this.#place(shot, id, pixel) : null;
  }

  /** @param {Point} pixel */
  tap(pixel) {
    const { live, viewer } = this.#lab;
    if (!live || !viewer.shot || viewer.reel !== live) return false;
    const { frame, camera } = viewer.shot;
    if (this.#tool === "ball") this.addBall(pixel);
    if (this.#tool === "erase") {
      const id = pickBody(frame, camera, pixel);
      const [point, reach] = [camera.toScene(pixel), (id === null ? TAP_REACH : 3) / camera.scale];
      this.#lab.whenFree(async (now) => {
        const fixture = await now.fixtureAt(point, reach);
        if (fixture) removeFixture(this.#lab, fixture);
        else if (id !== null) removeBody(this.#lab, id);
      });
    }
    return this.#tool === "ball" || this.#tool === "erase";
  }

  /**
   * Like the selected ball, or else the last one.
   * @param {Point} pixel
   */
  addBall(pixel) {
    const { shot } = this.#lab.viewer;
    if (!shot) return;
    const { camera, display, frame } = shot;
    const { radii, masses, count, blocks } = frame.setting;
    const like = [rowOf(frame.setting, display.selected), count - blocks.size - 1].find((row) => radii[row] > 0);
    const { x, y } = snapped(camera.toScene(pixel), camera.scale);
    const radius = like === undefined ? roundUp(12 / camera.scale) : radii[like];
    addTable(this.#lab, "ball", { position: [x, y], radius, mass: like === undefined ? 1 : masses[like] });
  }

  /**
   * A drag that shows what it would do, and does it when it ends.
   * @template {Sketch} Shown
   * @param {(pixel: Point) => Shown} sketchAt
   * @param {(sketch: Shown) => void} finish
   * @returns {Drag}
   */
  #sketching(sketchAt, finish) {
    /** @type {Shown | undefined} */
    let last;
    return {
      move: (pixel) => {
        this.sketch = last = sketchAt(pixel);
        this.#lab.viewer.update();
      },
      end: (isKept) => {
        if (isKept && last) finish(last);
        this.sketch = null;
        this.#lab.viewer.update();
      },
    };
  }

  /**
   * @param {Shot} shot
   * @param {number} id
   * @param {Point} start
   */
  #place({ frame, camera }, id, start) {
    const row = rowOf(frame.setting, id);
    const from = centreOf(frame, row);
    return this.#sketching(
      ({ x, y }) => {
        const moved = { x: from.x + (x - start.x) / camera.scale, y: from.y - (y - start.y) / camera.scale };
        return { row, position: snapped(moved, camera.scale) };
      },
      ({ position }) => this.#setMotion(id, "position", position),
    );
  }

  /**
   * @param {Shot} shot
   * @param {number} row
   */
  #aim({ frame, camera, arrow }, row) {
    const centre = centreOf(frame, row);
    const scale = arrow ? arrow.length / arrow.speed : 1;
    return this.#sketching(
      ({ x, y }) => {
        const pointed = { x: (x - camera.screenX(centre.x)) / scale, y: (camera.screenY(centre.y) - y) / scale };
        return { row, velocity: snapped(pointed, scale) };
      },
      ({ velocity }) => this.#setMotion(frame.setting.ids[row], "velocity", velocity),
    );
  }

  /**
   * @param {number} id
   * @param {"position" | "velocity"} key
   * @param {Point} to
   */
  #setMotion(id, key, to) {
    this.#lab.viewer.change({ selected: id });
    setMotion(this.#lab, id, key, to);
  }

  /**
   * @param {Shot} shot
   * @param {Point} start
   */
  #drawWall({ camera }, start) {
    const from = snapped(camera.toScene(start), camera.scale);
    return this.#sketching(
      (pixel) => ({ wall: [from, snapped(camera.toScene(pixel), camera.scale)] }),
      ({ wall }) => addTable(this.#lab, "wall", { points: wall.map(({ x, y }) => [x, y]) }),
    );
  }

  /**
   * A drag that acts on the run from its first move on.
   * @param {Live} live
   * @param {(pixel: Point) => Sketch} sketchAt
   * @param {(frame: Frame) => Act | null} hand
   * @returns {Drag}
   */
  #holding(live, sketchAt, hand) {
    return {
      move: (pixel) => {
        if (!live.hand) this.#lab.remember();
        if (!live.isPlaying) live.toggle();
        live.hand = hand;
        this.sketch = sketchAt(pixel);
        this.#lab.viewer.update();
      },
      end: () => {
        live.hand = this.sketch = null;
        this.#lab.viewer.update();
      },
    };
  }

  /** @param {Live} live */
  #reckoning(live) {
    const { stage, display } = this.#lab.viewer;
    return { scale: stage.camera.scale, pace: live.pace * display.speed };
  }

  /**
   * @param {Live} live
   * @param {Shot} shot
   * @param {number} id
   * @param {Point} start
   */
  #grab(live, { camera }, id, start) {
    let pointer = start;
    return this.#holding(
      live,
      (pixel) => ({ held: id, pointer: (pointer = pixel) }),
      (frame) => pull(frame, id, camera.toScene(pointer), this.#reckoning(live)),
    );
  }

  /**
   * @param {Live} live
   * @param {Shot} shot
   * @param {Point} start
   */
  #stir(live, { camera }, start) {
    let pointer = start;
    let last = { point: camera.toScene(start), at: performance.now() };
    return this.#holding(
      live,
      (pixel) => ({ reach: STIR_REACH, pointer: (pointer = pixel) }),
      (frame) => {
        const now = { point: camera.toScene(pointer), at: performance.now() };
        const seconds = Math.max(now.at - last.at, 1) / 1000;
        const velocity = handVelocity(last.point, now.point, seconds, this.#reckoning(live));
        last = now;
        return stir(frame, now.point, STIR_REACH / camera.scale, velocity);
      },
    );
  }
}
