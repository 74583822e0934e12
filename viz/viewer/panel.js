// The charts beside the picture, for one recording.
/** @import {Frame, Totals} from "./types.js" */
/** @import {Recording} from "./recording.js" */
import { SpeedChart, TimeChart } from "./charts.js";
import { FEW_BODIES } from "./colours.js";
import { element } from "./dom.js";
import { spread } from "./numbers.js";

const CHARTED_FRAMES = 501;

export class Panel {
  #energy;
  #momentum;
  #speeds = new SpeedChart();
  #speedsCard = element("speeds", HTMLDetailsElement);
  /** @type {Recording | undefined} */
  #recording;

  /** @param {(share: number) => void} onSeek */
  constructor(onSeek) {
    this.#energy = new TimeChart("energy", onSeek);
    this.#momentum = new TimeChart("momentum", onSeek);
  }

  /**
   * @param {Recording} recording
   * @param {Frame} first
   */
  async chart(recording, { setting, totals }) {
    this.#recording = recording;
    this.#speedsCard.open = setting.count - setting.blocks.size > FEW_BODIES;
    const hasTotals = Number.isFinite(totals.kinetic);
    for (const id of ["energy", "momentum"]) element(id, HTMLElement).hidden = !hasTotals;
    this.#energy.clear();
    this.#momentum.clear();
    if (!hasTotals) return;

    /** @type {Totals[]} */
    const history = [];
    for (const index of spread(recording.frameCount, CHARTED_FRAMES)) history.push(await recording.totals(index));
    if (recording !== this.#recording) return;
    const kinetic = { label: "kinetic", tone: "first", value: (/** @type {Totals} */ row) => row.kinetic };
    this.#energy.plot(
      history,
      history.every((row) => row.potential === 0)
        ? [kinetic]
        : [
            kinetic,
            { label: "potential", tone: "second", value: (row) => row.potential },
            { label: "total", tone: "sum", value: (row) => row.kinetic + row.potential },
          ],
      0,
    );
    const lightest = Math.min(...spread(setting.count, 200).map((row) => setting.masses[row]));
    const oneBody = Math.sqrt((2 * lightest * Math.max(...history.map((row) => row.kinetic))) / setting.count);
    this.#momentum.plot(
      history,
      [
        { label: "x", tone: "first", value: (row) => row.px },
        { label: "y", tone: "second", value: (row) => row.py },
      ],
      Number.isFinite(oneBody) ? oneBody : 0,
    );
  }

  /** @param {Frame} frame */
  show(frame) {
    this.#energy.show(frame.totals);
    this.#momentum.show(frame.totals);
    if (this.#speedsCard.open) this.#speeds.show(frame);
  }
}
