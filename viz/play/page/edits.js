// What an edit in the picture or in a field does to the scene's text.
/** @import {Frame, Point} from "../../viewer/types.js" */
/** @import {Edit, Fields} from "../worker/types.js" */
/** @import {Lab} from "./lab.js" */
/** @import {Live} from "./live.js" */
import { firstWhere } from "../../viewer/numbers.js";
import { rowOf } from "../../viewer/recording.js";

/** A scene of up to this many bodies can be written out body by body. A larger one is a crowd. */
const MOST_LISTED = 100;

/**
 * The table of the scene that a body comes from, as --set names it, or "" for a ball from a source.
 * @param {Live} live
 * @param {number} id
 */
export function tableOf({ scene: { tables, fillEnds } }, id) {
  const balls = tables.ball?.length ?? 0;
  if (id < balls) return `ball.${id}`;
  const fill = firstWhere(fillEnds.length, (index) => fillEnds[index] > id);
  if (fill < fillEnds.length) return `fill.${fill}`;
  const block = id - (fillEnds.at(-1) ?? balls);
  return block < (tables.block?.length ?? 0) ? `block.${block}` : "";
}

/**
 * @param {Live} live
 * @param {string} key
 */
export function valueAt({ scene }, key) {
  return key.split(".").reduce((holder, part) => holder?.[part], scene.tables);
}

/** @param {Live} live */
export function isCrowd(live) {
  return live.first.setting.count > MOST_LISTED;
}

/**
 * Whether the moment on show can become the scene's start.
 * @param {Live} live
 */
function canStartHere(live) {
  const { time, frame, first } = live;
  return !isCrowd(live) && (time === 0 || frame.canBeStart) && frame.setting.count === first.setting.count;
}

/**
 * Whether the text can say where a body is now, and how it moves.
 * @param {Live} live
 * @param {number} id
 */
export function isPlaceable(live, id) {
  return canStartHere(live) || (live.time === 0 && !tableOf(live, id).startsWith("fill"));
}

/**
 * Without the last digits' noise. Positions keep enough for bodies that touch to stay within the engine's tolerance.
 * @param {Frame} frame
 * @param {number} row
 * @returns {Fields}
 */
function motionFields({ setting, positions, velocities, spins }, row) {
  const decimals = Math.ceil(7 - Math.log10(setting.smallest));
  /** @param {number} value */
  const placed = (value) => (decimals >= 0 && decimals <= 100 ? Number(value.toFixed(decimals)) : value);
  /** @param {number} value */
  const tidy = (value) => Number(value.toPrecision(10));
  return {
    position: Array.from(positions.subarray(2 * row, 2 * row + 2), placed),
    velocity: Array.from(velocities.subarray(2 * row, 2 * row + 2), tidy),
    spin: setting.blocks.has(row) ? undefined : tidy(spins[row]),
  };
}

/**
 * Passes that make a frame the start, and list the balls of fills one by one. Ids stay as they are.
 * @param {Live} live
 * @param {Frame} frame
 * @returns {Edit[][]}
 */
function startFrom(live, frame) {
  const { setting } = frame;
  /** @type {Edit[][]} */
  const [sets, adds] = [[], []];
  setting.ids.forEach((id, row) => {
    const table = tableOf(live, id);
    const { spin, ...motion } = motionFields(frame, row);
    const { name, restitution, friction, rolling_friction, color, spin: oldSpin } = valueAt(live, table);
    const fields = { ...motion, spin: spin || oldSpin ? spin : undefined };
    if (table.startsWith("fill")) {
      const [radius, mass] = [setting.radii[row], setting.masses[row]];
      const surface = { restitution, friction, rolling_friction };
      adds.push({ add: "ball", fields: { name, ...fields, radius, mass, ...surface, color } });
    } else if (frame !== live.first) {
      for (const [key, value] of Object.entries(fields))
        if (value !== undefined) sets.push({ set: `${table}.${key}`, value });
    }
  });
  // A fill may be what gave the box its size.
  const size =
    setting.size && !valueAt(live, "world.size")
      ? [{ set: "world.size", value: [setting.size.x, setting.size.y] }]
      : [];
  const fills = live.scene.fillEnds.map((_, index) => ({ remove: `fill.${index}` }));
  const sliders = live.scene.controls.flatMap(({ key }, index) =>
    key.startsWith("fill.") ? { remove: `control.${index}` } : [],
  );
  return [sets, adds, size, [...fills, ...sliders]].filter((pass) => pass.length > 0);
}

/**
 * Passes after which the moment on show is the start, if it can be, and a body has a table of its own, if it can.
 * @param {Live} live
 * @param {number} id
 * @param {Frame} frame
 */
function singleOut(live, id, frame) {
  const table = tableOf(live, id);
  const isListed = !table.startsWith("fill");
  if (isCrowd(live) || (isListed && frame === live.first)) return { table, passes: [] };
  return { table: isListed ? table : `ball.${id}`, passes: startFrom(live, frame) };
}

/** @param {Live} live */
function momentOf(live) {
  return canStartHere(live) && (live.time > 0 || live.acts.length > 0) ? live.frame : live.first;
}

/**
 * Passes that keep the bodies where they are, where the text can.
 * @param {Live} live
 */
function keepMoment(live) {
  return momentOf(live) === live.first ? [] : startFrom(live, live.frame);
}

/**
 * Passes that take a table out, with its sliders. Those of later tables follow them to their new numbers.
 * @param {Live} live
 * @param {string} table
 * @param {boolean} hasFills Whether the fills, and so their sliders, are still there.
 * @returns {Edit[][]}
 */
function removal(live, table, hasFills) {
  const [kind, gone] = table.split(".");
  const controls = live.scene.controls.filter(({ key }) => hasFills || !key.startsWith("fill."));
  const sliders = controls.flatMap(
    /** @returns {Edit[]} */ ({ key }, index) => {
      const [ownKind, number, ...rest] = key.split(".");
      if (ownKind !== kind || Number(number) < Number(gone)) return [];
      if (number === gone) return [{ remove: `control.${index}` }];
      return [{ set: `control.${index}.key`, value: [kind, Number(number) - 1, ...rest].join(".") }];
    },
  );
  return [[{ remove: table }, ...sliders]];
}

/**
 * The run starts again with it. A ball of a crowd's fill shares it with the rest of that fill.
 * @param {Lab} lab
 * @param {number} id
 * @param {"mass" | "radius"} key
 * @param {number} value
 */
export function setProperty(lab, id, key, value) {
  lab.edit((live) => {
    const { table, passes } = singleOut(live, id, live.first);
    const hasDensity = key === "mass" && valueAt(live, `${table}.density`) !== undefined;
    return [...passes, [{ set: `${table}.${key}`, value }], hasDensity ? [{ remove: `${table}.density` }] : []];
  });
}

/**
 * @param {Lab} lab
 * @param {number} id
 * @param {"position" | "velocity"} key
 * @param {Point} to
 */
export function setMotion(lab, id, key, to) {
  lab.whenFree((live) => {
    const row = rowOf(live.frame.setting, id);
    if (isPlaceable(live, id)) {
      lab.edit((now) => {
        const { table, passes } = singleOut(now, id, momentOf(now));
        return [...passes, [{ set: `${table}.${key}`, value: [to.x, to.y] }]];
      });
    } else if (key === "velocity" && row >= 0) {
      const { setting, velocities } = live.frame;
      const impulses = [to.x, to.y].map((part, axis) => setting.masses[row] * (part - velocities[2 * row + axis]));
      lab.remember();
      live.act({ time: live.time, ids: [id], impulses });
    }
  });
}

/**
 * @param {Lab} lab
 * @param {number} id
 */
export function removeBody(lab, id) {
  lab.viewer.change({ selected: null, follow: false });
  lab.whenFree((live) => {
    if (rowOf(live.frame.setting, id) < 0) return;
    if (isPlaceable(live, id)) {
      lab.edit((now) => {
        const { table, passes } = singleOut(now, id, momentOf(now));
        return [...passes, ...removal(now, table, passes.length === 0)];
      });
    } else {
      lab.remember();
      live.act({ time: live.time, remove: id });
    }
  });
}

/**
 * @param {Lab} lab
 * @param {"ball" | "wall"} kind
 * @param {Fields} fields
 */
export function addTable(lab, kind, fields) {
  lab.edit((live) => [...keepMoment(live), [{ add: kind, fields }]]);
}

/**
 * @param {Lab} lab
 * @param {string} table Of a wall, a peg or a ring.
 */
export function removeFixture(lab, table) {
  lab.edit((live) => {
    const passes = keepMoment(live);
    return [...passes, ...removal(live, table, passes.length === 0)];
  });
}
