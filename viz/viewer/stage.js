// The picture: three stacked canvases, for the scenery, the balls and the marks over them.
/** @import {Bounds, Display, Frame, Point} from "./types.js" */
/** @import {Arrow} from "./arrows.js" */
/** @import {Trails} from "./trails.js" */
import { clipRectangle, paintBalls, paintBlocks } from "./bodies.js";
import { Camera } from "./camera.js";
import { DiscPainter } from "./discs.js";
import { element } from "./dom.js";
import { paintMarks } from "./marks.js";
import { paintFixtures, paintFloor, paintSides, paintZones } from "./scenery.js";
import { MOST_TRAILS } from "./trails.js";

/**
 * Everything that one picture is made from.
 * @typedef {object} Shot
 * @property {Frame} frame
 * @property {Display} display
 * @property {Uint32Array} colours
 * @property {Arrow | null} arrow The scale of arrows, if they show.
 * @property {Point | null} centre Of mass, if it shows.
 * @property {Camera} camera
 * @property {number} pixelRatio
 */

export class Stage {
  camera = new Camera();
  surface = element("surface", HTMLElement);
  #canvases = ["scenery", "balls", "marks"].map((id) => element(id, HTMLCanvasElement));
  #painter = new DiscPainter(this.#canvases[1]);

  /** @param {() => void} onStale Called when the picture must be drawn again. */
  constructor(onStale) {
    new ResizeObserver(onStale).observe(this.surface);
    // A phone takes the graphics context from a page in the background, and gives it back only if asked.
    this.#canvases[1].addEventListener("webglcontextlost", (event) => event.preventDefault());
    this.#canvases[1].addEventListener("webglcontextrestored", () => {
      this.#painter = new DiscPainter(this.#canvases[1]);
      onStale();
    });
  }

  /**
   * Gives the camera the size that the layout has left for the picture. A phone's layout goes by the scene's shape.
   * @param {Bounds} bounds
   */
  measure({ left, bottom, right, top }) {
    this.surface.style.setProperty("--aspect", String((top - bottom) / (right - left)));
    this.camera.width = Math.max(this.surface.clientWidth, 1);
    this.camera.height = Math.max(this.surface.clientHeight, 1);
  }

  /**
   * Returns the context of the top canvas.
   * @param {Shot} shot
   * @param {Trails} trails
   */
  paint(shot, trails) {
    const { camera } = this;
    const [width, height] = [camera.width, camera.height].map((length) => Math.round(length * shot.pixelRatio));
    for (const canvas of this.#canvases) {
      if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    }
    const [under, over] = [this.#canvases[0], this.#canvases[2]].map((canvas) => {
      const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
      context.setTransform(shot.pixelRatio, 0, 0, shot.pixelRatio, 0, 0);
      context.clearRect(0, 0, camera.width, camera.height);
      return context;
    });

    paintFloor(under, shot);
    paintZones(under, shot);
    under.save();
    under.beginPath();
    under.rect(...clipRectangle(shot.frame.setting, camera));
    under.clip();
    // A crowd would hide trails that lay under it.
    if (shot.display.trails) trails.paint(shot.frame.setting.count > MOST_TRAILS ? over : under, shot);
    paintBlocks(under, shot);
    paintFixtures(under, shot);
    under.restore();
    paintSides(under, shot);
    paintBalls(this.#painter, shot);
    paintMarks(over, shot);
    return over;
  }
}
