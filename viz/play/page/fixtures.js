// Finding the wall, peg or ring at a point.
/** @import {Point} from "../../viewer/types.js" */
/** @import {Live} from "./live.js" */
import { clamp } from "../../viewer/numbers.js";

/**
 * @param {Point} point
 * @param {number[]} from
 * @param {number[]} to
 */
function distanceToSegment({ x, y }, [x0, y0], [x1, y1]) {
  const [dx, dy] = [x1 - x0, y1 - y0];
  const along = clamp(((x - x0) * dx + (y - y0) * dy) / (dx * dx + dy * dy || 1), 0, 1);
  return Math.hypot(x - x0 - along * dx, y - y0 - along * dy);
}

/**
 * The table of the nearest one within reach, as --set names it.
 * @param {Live} live
 * @param {Point} point
 * @param {number} reach
 */
export function fixtureAt({ scene, frame: { setting } }, point, reach) {
  /** @type {{points: number[][], closed?: boolean, thickness?: number}[]} */
  const walls = scene.tables.wall ?? [];
  /** @param {number[]} circle */
  const gapToCircle = ([x, y, radius]) => Math.hypot(point.x - x, point.y - y) - radius;
  const gaps = {
    wall: walls.map(({ points, closed, thickness = 0 }) => {
      const ends = [...points.slice(1), ...(closed ? [points[0]] : [])];
      return Math.min(...ends.map((end, index) => distanceToSegment(point, points[index], end))) - thickness / 2;
    }),
    peg: setting.pegs.map(gapToCircle),
    ring: setting.rings.map((ring) => Math.abs(gapToCircle(ring))),
  };
  const found = Object.entries(gaps).flatMap(([kind, list]) =>
    list.map((gap, index) => ({ gap, table: `${kind}.${index}` })),
  );
  return found.filter(({ gap }) => gap < reach).sort((a, b) => a.gap - b.gap)[0]?.table;
}
