// A table of the velocity, momentum and energy of a few bodies, and their totals.
/** @import {Frame} from "./types.js" */
import { cssColour } from "./colours.js";
import { html, swatch } from "./dom.js";
import { formatNumber } from "./numbers.js";
import { labelOf } from "./recording.js";
import { kineticEnergy } from "./statistics.js";

/** A page holds floats, which are good for this many. */
export const BODY_DIGITS = 6;

/**
 * Mass, vx, vy, px, py and kinetic energy. A driven block has no momentum or energy.
 * @param {Frame} frame
 * @param {number} row
 */
export function motionOf(frame, row) {
  const mass = frame.setting.masses[row];
  const [vx, vy] = frame.velocities.subarray(2 * row, 2 * row + 2);
  const shares = [mass * vx, mass * vy, kineticEnergy(frame, row)];
  return [mass, vx, vy, ...shares.map((share) => (mass === Infinity ? NaN : share))];
}

/**
 * What is left where the terms cancel is their rounding, and counts as 0.
 * @param {number[]} terms
 */
function sumOf(terms) {
  const finite = terms.filter(Number.isFinite);
  const sum = finite.reduce((total, term) => total + term, 0);
  return Math.abs(sum) < 2e-7 * Math.max(...finite.map(Math.abs)) ? 0 : sum;
}

/**
 * As `motionOf`, for several bodies together. The velocity is that of their centre of mass.
 * @param {number[][]} motions
 */
function totalMotion(motions) {
  const [mass, px, py, energy] = [0, 3, 4, 5].map((column) => sumOf(motions.map((motion) => motion[column])));
  return [mass, px / mass, py / mass, px, py, energy];
}

/** One line of a table. Its elements last, so that it can be clicked and keep the focus while its numbers change. */
class MotionLine {
  #numbers = Array.from({ length: 6 }, () => html("span", ""));

  /** @param {Node} label */
  constructor(label) {
    const [mass, vx, vy, px, py, energy] = this.#numbers;
    const cells = [[vx, vy], [px, py], [energy]].map((numbers) => html("td", "", ...numbers));
    this.element = html("tr", "", html("th", "", label, mass), ...cells);
  }

  /** @param {number[]} motion */
  show(motion) {
    motion.forEach((value, column) => (this.#numbers[column].textContent = formatNumber(value, BODY_DIGITS)));
  }
}

export class BodyTable {
  #body = html("tbody", "");
  #total = new MotionLine(html("b", "", "Total"));
  #foot = html("tfoot", "", this.#total.element);
  /** @type {{line: MotionLine, dot: HTMLElement, button: HTMLElement}[]} */
  #lines = [];
  #listed = "";
  #onSelect;

  /**
   * @param {HTMLElement} holder
   * @param {(id: number) => void} onSelect
   */
  constructor(holder, onSelect) {
    /** @param {string} title @param {string} note */
    const heading = (title, note) => html("td", "", html("span", "", title), html("span", "", note));
    const titles = [heading("velocity", "x, y"), heading("momentum", "x, y"), heading("kinetic", "energy")];
    const head = html("thead", "", html("tr", "", html("th", "", html("span", "", "body"), "mass"), ...titles));
    holder.append(html("table", "", head, this.#body, this.#foot));
    this.#total.element.title = "The velocity is that of the centre of mass";
    this.#onSelect = onSelect;
  }

  /**
   * @param {Frame} frame
   * @param {number[]} rows
   * @param {number | null} selected
   * @param {Uint32Array} colours
   */
  show(frame, rows, selected, colours) {
    const bodies = rows.map((row) => ({ id: frame.setting.ids[row], label: labelOf(frame.setting, row) }));
    if (JSON.stringify(bodies) !== this.#listed) this.#list(bodies);
    const motions = rows.map((row) => motionOf(frame, row));
    this.#lines.forEach(({ line, dot, button }, place) => {
      line.show(motions[place]);
      dot.style.background = cssColour(colours[rows[place]]);
      button.ariaPressed = String(bodies[place].id === selected);
    });
    this.#foot.hidden = rows.length < 2;
    this.#total.show(totalMotion(motions));
  }

  /** @param {{id: number, label: string}[]} bodies */
  #list(bodies) {
    this.#listed = JSON.stringify(bodies);
    this.#lines = bodies.map(({ id, label }) => {
      const dot = swatch("");
      const button = html("button", "", dot, label);
      const line = new MotionLine(button);
      line.element.addEventListener("click", () => this.#onSelect(id));
      return { line, dot, button };
    });
    this.#body.replaceChildren(...this.#lines.map(({ line }) => line.element));
  }
}
