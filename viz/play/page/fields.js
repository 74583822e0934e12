// Numbers to type: those of the selected body, of the world, and of the scene's own sliders.
/** @import {Frame} from "../../viewer/types.js" */
/** @import {Control} from "../worker/types.js" */
/** @import {Lab} from "./lab.js" */
/** @import {Live} from "./live.js" */
import { centreOf } from "../../viewer/bodies.js";
import { element, html, setText } from "../../viewer/dom.js";
import { showNotice } from "../../viewer/notice.js";
import { clamp, formatNumber, roundUp } from "../../viewer/numbers.js";
import { rowOf } from "../../viewer/recording.js";
import { watchSlider } from "../../viewer/slider.js";
import { isCrowd, isPlaceable, setMotion, setProperty, tableOf, valueAt } from "./edits.js";

const CONTROL_STEPS = 1000;

/**
 * @param {HTMLInputElement} field
 * @param {(value: number) => void} onEnter
 */
function watchField(field, onEnter) {
  field.addEventListener("change", () => {
    const text = field.value.trim().replaceAll("−", "-");
    const value = ["inf", "∞"].includes(text) ? Infinity : Number(text || NaN);
    if (Number.isNaN(value))
      showNotice(`${field.ariaLabel}: "${text}" is not a number, such as 1.5 or -2e-3.`, "error");
    else onEnter(value);
  });
  field.addEventListener("keydown", ({ key }) => key === "Escape" && field.blur());
}

/**
 * What is being typed is left alone.
 * @param {HTMLInputElement} field
 * @param {number | undefined} value
 */
function showField(field, value) {
  if (field !== document.activeElement) field.value = value === undefined ? "" : formatNumber(value, 6);
}

/** @param {string} id */
function fieldOf(id) {
  return element(id, HTMLInputElement);
}

/**
 * @param {Frame} frame
 * @param {number} row
 */
function vectorsOf(frame, row) {
  return {
    position: centreOf(frame, row),
    velocity: { x: frame.velocities[2 * row], y: frame.velocities[2 * row + 1] },
  };
}

/**
 * From a slider's share of its length to a round value, and back. A range of three decades or more is logarithmic.
 * @param {Control} control
 */
function scaleOf({ key, low, high }) {
  const isWide = low > 0 && high >= 1000 * low;
  const leastStep = /\.(count|seed)$/.test(key) ? 1 : 0;
  return {
    /** @param {number} share */
    value(share) {
      const exact = isWide ? low * (high / low) ** share : low + share * (high - low);
      const step = Math.max(roundUp(isWide ? exact / 25 : (high - low) / 125), leastStep);
      const round = clamp(Number((Math.round(exact / step) * step).toPrecision(12)), low, high);
      return share === 0 ? low : share === 1 ? high : round;
    },
    /** @param {number} value */
    share: (value) => clamp(isWide ? Math.log(value / low) / Math.log(high / low) : (value - low) / (high - low), 0, 1),
  };
}

class ControlRow {
  #slider = Object.assign(document.createElement("input"), { type: "range", min: "0", max: String(CONTROL_STEPS) });
  #field = Object.assign(document.createElement("input"), { type: "text", placeholder: "default" });
  #control;
  #isSliding = false;

  /**
   * @param {Lab} lab
   * @param {Control} control
   */
  constructor(lab, control) {
    const label = control.label || control.key;
    this.#control = control;
    this.#slider.ariaLabel = this.#field.ariaLabel = label;
    this.element = html("div", "control", html("span", "", label), this.#field, this.#slider);
    /** @param {number} value */
    const set = (value) => lab.edit(() => [[{ set: control.key, value }]], control.key);
    watchField(this.#field, set);
    watchSlider(this.#slider, (place) => {
      this.#isSliding = true;
      set(scaleOf(control).value(place / CONTROL_STEPS));
    });
    // A key moves it by a hundredth, which is more than the rounding of its value takes back.
    this.#slider.step = String(CONTROL_STEPS / 100);
  }

  /**
   * @param {Live} live
   * @param {boolean} isIdle Until then, the slider is ahead of the scene.
   */
  show(live, isIdle) {
    const value = valueAt(live, this.#control.key);
    showField(this.#field, value);
    this.#isSliding &&= !isIdle;
    const share = value === undefined ? 0 : scaleOf(this.#control).share(value) || 0;
    if (!this.#isSliding && !this.#slider.matches(":active")) this.#slider.valueAsNumber = share * CONTROL_STEPS;
    this.#slider.ariaValueText = this.#field.value;
    this.#slider.style.setProperty("--played", String(this.#slider.valueAsNumber / CONTROL_STEPS));
  }
}

export class Fields {
  #lab;
  /** @type {ControlRow[]} */
  #rows = [];
  #listed = "";

  /** @param {Lab} lab */
  constructor(lab) {
    this.#lab = lab;
    for (const axis of /** @type {const} */ (["x", "y"])) {
      for (const key of /** @type {const} */ (["position", "velocity"])) {
        this.#watchBody(`${key}-${axis}`, (id, value, frame) =>
          setMotion(lab, id, key, { ...vectorsOf(frame, rowOf(frame.setting, id))[key], [axis]: value }),
        );
      }
      watchField(fieldOf(`gravity-${axis}`), (value) =>
        lab.edit(({ first }) => [
          [{ set: "world.gravity", value: Object.values({ ...first.setting.gravity, [axis]: value }) }],
        ]),
      );
    }
    for (const key of /** @type {const} */ (["mass", "radius"])) {
      this.#watchBody(key, (id, value) => setProperty(lab, id, key, value));
    }
    for (const key of ["restitution", "friction"]) {
      watchField(fieldOf(key), (value) => lab.edit(() => [[{ set: `world.${key}`, value }]]));
    }
    // A field that is left shows the scene's number again, whatever was typed in it.
    document.addEventListener("focusout", () => lab.viewer.update());
  }

  /**
   * @param {Live} live
   * @param {number | null} selected
   */
  show(live, selected) {
    const { gravity } = live.frame.setting;
    showField(fieldOf("gravity-x"), gravity.x);
    showField(fieldOf("gravity-y"), gravity.y);
    showField(fieldOf("restitution"), valueAt(live, "world.restitution") ?? 1);
    showField(fieldOf("friction"), valueAt(live, "world.friction") ?? 0);
    this.#showControls(live);
    if (selected !== null && rowOf(live.frame.setting, selected) >= 0) this.#showBody(live, selected);
  }

  /**
   * The body is the one that was selected when the typing began: a click on another also ends the typing.
   * @param {string} fieldId
   * @param {(id: number, value: number, frame: Frame) => void} onEnter
   */
  #watchBody(fieldId, onEnter) {
    const { viewer } = this.#lab;
    /** @type {number | null} */
    let id = null;
    fieldOf(fieldId).addEventListener("input", () => (id = viewer.display.selected));
    watchField(fieldOf(fieldId), (value) =>
      this.#lab.whenFree(({ frame }) => {
        if (id !== null && rowOf(frame.setting, id) >= 0) onEnter(id, value, frame);
      }),
    );
  }

  /**
   * @param {Live} live
   * @param {number} id
   */
  #showBody(live, id) {
    const { frame } = live;
    const row = rowOf(frame.setting, id);
    for (const [key, { x, y }] of Object.entries(vectorsOf(frame, row))) {
      showField(fieldOf(`${key}-x`), x);
      showField(fieldOf(`${key}-y`), y);
    }
    fieldOf("position-x").disabled = fieldOf("position-y").disabled = !isPlaceable(live, id);
    const table = tableOf(live, id);
    fieldOf("mass").disabled = table === "";
    fieldOf("radius").disabled = table === "" || frame.setting.blocks.has(row);
    showField(fieldOf("mass"), frame.setting.masses[row]);
    showField(fieldOf("radius"), frame.setting.radii[row] || undefined);
    const isShared = isCrowd(live) && table.startsWith("fill");
    setText("shared-note", isShared ? "A mass or a radius goes to every ball of its fill." : "");
  }

  /** @param {Live} live */
  #showControls(live) {
    const { controls } = live.scene;
    if (JSON.stringify(controls) !== this.#listed) {
      this.#listed = JSON.stringify(controls);
      this.#rows = controls.map((control) => new ControlRow(this.#lab, control));
      element("controls", HTMLElement).replaceChildren(...this.#rows.map((row) => row.element));
    }
    for (const row of this.#rows) row.show(live, this.#lab.queue.isIdle);
  }
}
