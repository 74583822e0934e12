// Energy and momentum against time, and the histogram of speeds.
/** @import {Frame, Totals} from "./types.js" */
import { element, html, setText, svg } from "./dom.js";
import { clamp, formatCount, formatNumber, ticks } from "./numbers.js";
import { fastTail, maxwellDensity, speedDensity, thermalMotion } from "./statistics.js";

/** The plotting area, in the units of the charts' viewBox. */
const PLOT = { left: 40, right: 282, top: 6, bottom: 82 };

/** Two linear axes over the plotting area. */
class Axes {
  /**
   * @param {number[]} xRange
   * @param {number[]} yRange
   */
  constructor(xRange, yRange, left = PLOT.left) {
    this.xRange = xRange;
    this.yRange = yRange;
    this.left = left;
  }

  /** @param {number} value */
  x(value) {
    return this.left + ((value - this.xRange[0]) / (this.xRange[1] - this.xRange[0] || 1)) * (PLOT.right - this.left);
  }

  /** @param {number} value */
  y(value) {
    return PLOT.bottom - ((value - this.yRange[0]) / (this.yRange[1] - this.yRange[0] || 1)) * (PLOT.bottom - PLOT.top);
  }

  xLabels() {
    return ticks(this.xRange[0], this.xRange[1], 5).map((value) =>
      svg("text", { class: "x-label", x: this.x(value), y: PLOT.bottom + 14 }, formatNumber(value)),
    );
  }

  yRules() {
    return ticks(this.yRange[0], this.yRange[1], 4).flatMap((value) => [
      svg("path", { class: "rule", d: `M${this.left} ${this.y(value)}H${PLOT.right}` }),
      svg("text", { class: "y-label", x: this.left - 6, y: this.y(value) + 3 }, formatNumber(value, 3)),
    ]);
  }

  /**
   * @param {number[][]} points
   * @param {string} className
   */
  curve(points, className) {
    const path = points.map(([x, y]) => `${this.x(x).toFixed(1)} ${this.y(y).toFixed(1)}`).join("L");
    return svg("path", { class: `curve ${className}`, d: `M${path}` });
  }
}

/**
 * Series differ by their stroke. Colours belong to the bodies, and a total is no one body's.
 * @typedef {{label: string, stroke: "solid" | "dashed" | "dotted", value: (totals: Totals) => number}} Series
 */

/** Some totals against time, with a cursor and the values at the frame on show. */
export class TimeChart {
  #plot;
  #key;
  #cursor = svg("path", { class: "cursor" });
  #axes = new Axes([0, 1], [0, 1]);
  /** @type {Series[]} */
  #series = [];
  #noise = 0;

  /**
   * @param {string} id
   * @param {(time: number) => void} onSeek
   */
  constructor(id, onSeek) {
    this.#plot = element(`${id}-plot`, SVGSVGElement);
    this.#key = element(`${id}-key`, HTMLElement);
    this.#plot.addEventListener("click", (event) => {
      const { x } = new DOMPoint(event.clientX, event.clientY).matrixTransform(this.#plot.getScreenCTM()?.inverse());
      const [start, end] = this.#axes.xRange;
      onSeek(start + (end - start) * clamp((x - PLOT.left) / (PLOT.right - PLOT.left), 0, 1));
    });
  }

  /**
   * @param {Totals[]} history
   * @param {number[]} times The ends of the axis.
   * @param {Series[]} series
   * @param {number} leastSpan The axis covers at least this, so that rounding errors about zero stay flat.
   */
  plot(history, times, series, leastSpan) {
    const values = series.flatMap(({ value }) => history.map(value));
    const [low, high] = [Math.min(0, ...values), Math.max(0, ...values)];
    const padding = Math.max((leastSpan - (high - low)) / 2, 0.06 * (high - low));
    const isPositive = low === 0 && high > leastSpan;
    const axes = new Axes(times, [isPositive ? 0 : low - padding, high + padding]);
    const curves = series.map(({ stroke, value }) =>
      axes.curve(
        history.map((row) => [row.time, value(row)]),
        stroke,
      ),
    );
    this.#plot.replaceChildren(...axes.yRules(), ...axes.xLabels(), ...curves, this.#cursor);
    this.#axes = axes;
    this.#series = series;
    this.#noise = 1e-9 * leastSpan;
  }

  /** @param {Totals} totals */
  show(totals) {
    this.#cursor.setAttribute("d", `M${this.#axes.x(totals.time)} ${PLOT.top}V${PLOT.bottom}`);
    this.#key.replaceChildren(
      ...this.#series.map(({ label, stroke, value }) => {
        const shown = Math.abs(value(totals)) < this.#noise ? 0 : value(totals);
        return html("span", stroke, `${label} `, html("b", "", formatNumber(shown, 6)));
      }),
    );
  }
}

/** The speeds of the balls against Maxwell's curve at their temperature. */
export class SpeedChart {
  #plot = element("speeds-plot", SVGSVGElement);
  #top = 0;

  /** @param {Frame} frame */
  show(frame) {
    const motion = thermalMotion(frame);
    const { speeds, rmsSpeed, temperature, sampledMasses } = motion;
    setText("temperature", formatNumber(temperature));
    if (!(temperature > 0)) {
      setText("fast-tail", "");
      this.#plot.replaceChildren(svg("text", { class: "x-label", x: 144, y: 52 }, "No ball is moving"));
      return;
    }
    // The axis moves only when it must, so that heating and cooling show as a change of shape.
    if (this.#top < 2.2 * rmsSpeed || this.#top > 6 * rmsSpeed) this.#top = 3 * rmsSpeed;
    const top = this.#top;
    const bins = speedDensity(speeds, top, Math.round(clamp(Math.sqrt(speeds.length), 8, 40)));
    const law = Array.from({ length: 61 }, (_, i) => [
      (i * top) / 60,
      maxwellDensity((i * top) / 60, sampledMasses, temperature),
    ]);
    const axes = new Axes([0, top], [0, Math.max(1.3 * Math.max(...law.map(([, density]) => density)), ...bins)], 6);
    const width = axes.x(top / bins.length) - axes.x(0);
    const bars = Array.from(bins, (density, bin) =>
      svg("rect", {
        class: "bar",
        x: axes.x(0) + bin * width + 0.5,
        y: axes.y(density),
        width: width - 1,
        height: axes.y(0) - axes.y(density),
        rx: 1,
      }),
    );
    const base = svg("path", { class: "rule", d: `M${axes.left} ${PLOT.bottom}H${PLOT.right}` });
    this.#plot.replaceChildren(base, ...bars, ...axes.xLabels(), axes.curve(law, "solid"));
    const { count, share } = fastTail(motion, top);
    const tail = `Off the scale: ${formatCount(count, "ball")}, with ${formatNumber(100 * share, 2)} % of the energy`;
    setText("fast-tail", count > 0 ? tail : "");
  }
}
