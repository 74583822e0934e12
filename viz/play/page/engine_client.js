// The page's side of the worker. Calls go one at a time, and states come back as frames.
/** @import {Frame, Point, Setting} from "../../viewer/types.js" */
/** @import {Act, Calls, Edit, Reach, State} from "../worker/types.js" */
import { element } from "../../viewer/dom.js";
import { sizeRange, speedsOf } from "../../viewer/recording.js";

/** @typedef {Frame & Pick<State, "canBeStart" | "isAtPressure" | "sensors">} LiveFrame */

/**
 * @param {NonNullable<State["setting"]>} sent
 * @returns {Setting}
 */
function settingOf(sent) {
  const blocks = new Map(
    sent.blocks.map(([row, width, height, hollow]) => [row, { width, height, hollow: hollow > 0 }]),
  );
  return { ...sent, ...sizeRange(sent.radii, blocks), blocks, origin: { x: 0, y: 0 }, hasVelocities: true };
}

export class EngineClient {
  #script = URL.createObjectURL(new Blob([element("engine", HTMLScriptElement).text], { type: "text/javascript" }));
  /** @type {Worker | null} */
  #worker = null;
  #hasScene = false;
  /** @type {{name: string, text: string} | undefined} What a new worker must load to take over. */
  #loaded;
  /** @type {Act[]} */
  #sentActs = [];
  /** @type {Setting | undefined} */
  #setting;
  /** @type {(reply: {error: string}) => void} */
  #abandon = () => {};

  /**
   * If the engine refuses the scene, the one before stays.
   * @param {string} name
   * @param {string} text
   * @param {Edit[][]} passes Each is made on the text that the one before it gave.
   */
  async load(name, text, passes) {
    const { scene, state } = await this.#call("load", { name, text, passes });
    this.#loaded = scene;
    this.#sentActs = [];
    return { scene, frame: this.#frameOf(state) };
  }

  /**
   * @param {Omit<Reach, "keptActs" | "newActs">} order
   * @param {Act[]} acts
   */
  async reach(order, acts) {
    await this.#recover();
    const changed = this.#sentActs.findIndex((act, place) => act !== acts[place]);
    const keptActs = changed < 0 ? this.#sentActs.length : changed;
    this.#sentActs = acts;
    const { state, ...outcome } = await this.#call("reach", { ...order, keptActs, newActs: acts.slice(keptActs) });
    return { ...outcome, frame: this.#frameOf(state) };
  }

  /**
   * Call `reach` first.
   * @param {number} until
   * @param {number | null} id
   */
  findHit(until, id) {
    return this.#call("findHit", { until, id: id ?? -1 });
  }

  /**
   * Likewise.
   * @param {Point} point
   * @param {number} reach
   */
  async fixtureAt({ x, y }, reach) {
    return (await this.#call("fixtureAt", { x, y, reach })).table;
  }

  /** Gives up the call that is under way, which takes the worker with it. */
  interrupt() {
    this.#abandon({ error: "it was interrupted" });
  }

  async #recover() {
    if (this.#loaded && !this.#hasScene) await this.load(this.#loaded.name, this.#loaded.text, []);
  }

  /**
   * @template {keyof Calls} Name
   * @param {Name} call
   * @param {Parameters<Calls[Name]>[0]} order
   * @returns {Promise<ReturnType<Calls[Name]>>}
   */
  async #call(call, order) {
    const worker = (this.#worker ??= new Worker(this.#script));
    const { result, error, isRefusal } = await new Promise((resolve) => {
      this.#abandon = resolve;
      worker.onmessage = ({ data }) => resolve(data);
      worker.onerror = ({ message }) => resolve({ error: message });
      worker.postMessage({ call, order });
    });
    if (isRefusal) throw new Error(error);
    this.#hasScene = result !== undefined;
    if (result) return result;
    worker.terminate();
    this.#worker = null;
    throw new Error(`The engine stopped: ${error}. The scene is as it was.`);
  }

  /**
   * @param {State} state
   * @returns {LiveFrame}
   */
  #frameOf({ setting: sent, ...state }) {
    const setting = (this.#setting = sent ? settingOf(sent) : /** @type {Setting} */ (this.#setting));
    return { ...state, setting, index: 0, speeds: speedsOf(state.velocities) };
  }
}
