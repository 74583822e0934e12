// The recent paths of some bodies. They are read from earlier frames, so they are right after a jump too.
/** @import {Frame, Places, Reel, Setting} from "./types.js" */
/** @import {Shot} from "./stage.js" */
import { cssColour } from "./colours.js";
import { clamp, spread } from "./numbers.js";
import { rowOf } from "./recording.js";

/** More bodies than this are a crowd, in which only some have trails. */
export const MOST_TRAILS = 128;
/** The most positions that are read to make trails afresh. */
const TRAIL_READS = 4e6;
/** A trail fades in this many steps. */
const FADE_STEPS = 12;

/**
 * All bodies of a small scene; of a crowd, the selected one, else those that stand out by size, else a sample.
 * @param {Setting} setting
 * @param {number | null} selected
 */
function chooseTrailed({ count, ids, radii, smallest }, selected) {
  if (count <= MOST_TRAILS) return Array.from(ids);
  if (selected !== null) return [selected];
  const large = ids.filter((_, row) => radii[row] > 3 * smallest);
  const standOut = large.length > 0 && large.length <= MOST_TRAILS;
  return standOut ? Array.from(large) : spread(count, MOST_TRAILS / 2).map((row) => ids[row]);
}

export class Trails {
  /** @type {number | null | undefined} */
  #selected;
  /** @type {Frame | undefined} Tells one run from another. */
  #first;
  /** @type {number[]} */
  #ids = [];
  /** @type {Map<number, number[][]>} By frame, the position of each trailed body. */
  #history = new Map();

  /**
   * Reads what is missing of the paths that lead up to a frame.
   * @param {Frame} frame
   * @param {number | null} selected
   * @param {Reel} reel
   */
  async reach(frame, selected, reel) {
    // Sources and drains may have replaced all that were chosen.
    const areGone = frame.setting.count > 0 && this.#ids.every((id) => rowOf(frame.setting, id) < 0);
    if (selected !== this.#selected || reel.first !== this.#first || areGone) {
      this.#selected = selected;
      this.#first = reel.first;
      this.#ids = chooseTrailed(frame.setting, selected);
      this.#history = new Map();
    }
    const wanted = this.#ids.length <= 4 ? 500 : 60;
    const length = Math.floor(clamp(TRAIL_READS / frame.setting.count, 2, wanted));
    const history = new Map();
    for (let index = Math.max(frame.index - length, 0); index <= frame.index; index++) {
      const points = this.#history.get(index) ?? this.#pick(index === frame.index ? frame : await reel.places(index));
      if (points) history.set(index, points);
    }
    this.#history = history;
  }

  /** @param {Places | null} places */
  #pick(places) {
    if (!places) return null;
    const { setting, positions } = places;
    return this.#ids.map((id) => {
      const row = rowOf(setting, id);
      return row < 0 ? [NaN, NaN] : [positions[2 * row], positions[2 * row + 1]];
    });
  }

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {Shot} shot
   */
  paint(context, { frame: { setting }, camera, colours, display }) {
    const history = [...this.#history.values()];
    // A step of over half a period is a crossing of a periodic side.
    const [limitX, limitY] = [setting.size?.x, setting.size?.y].map((side, axis) =>
      side && setting.periodic[axis] ? side / 2 : Infinity,
    );
    context.lineCap = "butt";
    context.lineJoin = "round";
    this.#ids.forEach((id, slot) => {
      const row = rowOf(setting, id);
      if (row < 0) return;
      const colour = setting.count > MOST_TRAILS && this.#ids.length === 1 ? display.palette.ink : colours[row];
      context.lineWidth = clamp(0.25 * setting.radii[row] * camera.scale, 1.5, 2.5);
      for (let fade = 0; fade < FADE_STEPS; fade++) {
        const [first, last] = [fade, fade + 1].map((edge) => Math.round((edge * (history.length - 1)) / FADE_STEPS));
        context.beginPath();
        for (let at = Math.max(first, 0); at <= last; at++) {
          const [x, y] = history[at][slot];
          const [fromX, fromY] = history[Math.max(at - 1, 0)][slot];
          const isJoined = at > first && Math.abs(x - fromX) < limitX && Math.abs(y - fromY) < limitY;
          if (isJoined) context.lineTo(camera.screenX(x), camera.screenY(y));
          else context.moveTo(camera.screenX(x), camera.screenY(y));
        }
        context.strokeStyle = cssColour(colour, 0.1 + (0.7 * (fade + 1)) / FADE_STEPS);
        context.stroke();
      }
    });
  }
}
