// The table and the charts beside the picture.
/** @import {Frame, Reel, Totals} from "./types.js" */
/** @import {Series} from "./charts.js" */
import { BodyTable } from "./body_table.js";
import { SpeedChart, TimeChart } from "./charts.js";
import { FEW_BODIES } from "./colours.js";
import { element } from "./dom.js";
import { spread } from "./numbers.js";

export const MOST_TABLE_ROWS = 8;

/**
 * @param {Totals[]} history
 * @returns {Series[]}
 */
function energySeries(history) {
  if (history.every((row) => row.potential === 0)) {
    return [{ label: "kinetic", stroke: "solid", value: (row) => row.kinetic }];
  }
  return [
    { label: "kinetic", stroke: "dashed", value: (row) => row.kinetic },
    { label: "potential", stroke: "dotted", value: (row) => row.potential },
    { label: "total", stroke: "solid", value: (row) => row.kinetic + row.potential },
  ];
}

export class Panel {
  #table;
  #energy;
  #momentum;
  #speeds = new SpeedChart();
  #speedsCard = element("speeds", HTMLDetailsElement);

  /**
   * @param {(time: number) => void} onSeek
   * @param {(id: number) => void} onSelect
   */
  constructor(onSeek, onSelect) {
    this.#table = new BodyTable(element("body-table", HTMLElement), onSelect);
    this.#energy = new TimeChart("energy", onSeek);
    this.#momentum = new TimeChart("momentum", onSeek);
  }

  /** @param {Reel} reel */
  open({ survey: { fullest: setting }, first: { totals } }) {
    for (const id of ["energy", "momentum"]) element(id, HTMLElement).hidden = !Number.isFinite(totals.kinetic);
    for (const id of ["speeds", "colour-speed", "arrows"]) element(id, HTMLElement).hidden = !setting.hasVelocities;
    this.#speedsCard.open = setting.hasVelocities && setting.count - setting.blocks.size > FEW_BODIES;
  }

  /** @param {Reel} reel */
  chart({ history, endTime, survey: { fullest: setting }, first: { totals } }) {
    if (!Number.isFinite(totals.kinetic)) return;
    const times = [totals.time, endTime];
    this.#energy.plot(history, times, energySeries(history), 0);
    const lightest = Math.min(...spread(setting.count, 200).map((row) => setting.masses[row]));
    const oneBody = Math.sqrt((2 * lightest * Math.max(...history.map((row) => row.kinetic))) / setting.count);
    this.#momentum.plot(
      history,
      times,
      [
        { label: "x", stroke: "solid", value: (row) => row.px },
        { label: "y", stroke: "dashed", value: (row) => row.py },
      ],
      Number.isFinite(oneBody) ? oneBody : 0,
    );
  }

  /**
   * @param {Frame} frame
   * @param {number | null} selected
   * @param {Uint32Array} colours
   */
  show(frame, selected, colours) {
    const { count, hasVelocities } = frame.setting;
    const hasTable = hasVelocities && count > 0 && count <= MOST_TABLE_ROWS;
    element("bodies", HTMLElement).hidden = !hasTable;
    if (hasTable) this.#table.show(frame, spread(count, count), selected, colours);
    this.#energy.show(frame.totals);
    this.#momentum.show(frame.totals);
    if (this.#speedsCard.open) this.#speeds.show(frame);
  }
}
