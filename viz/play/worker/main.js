// The worker: it holds the engine, and answers the page's calls in turn.
/** @import {Calls, Engine} from "./types.js" */
import { plainValue, SceneText } from "./scene_text.js";
import { Timeline } from "./timeline.js";

/** The engine has refused something, and is as it was. Any other error may have left it broken. */
class Refusal extends Error {}

/**
 * @template {object} T
 * @param {T | {error: string}} result
 */
function accepted(result) {
  if ("error" in result) throw new Refusal(result.error);
  return result;
}

/**
 * @param {Engine} engine
 * @returns {Calls}
 */
function callsOf(engine) {
  /** @type {Timeline} */
  let timeline;
  return {
    load({ name, text: original, passes }) {
      let text = original;
      for (const edits of passes) text = new SceneText(text, accepted(engine.outline(name, text))).edited(edits);
      const { simulation, ...facts } = accepted(engine.load(name, text));
      timeline?.delete();
      timeline = new Timeline(simulation);
      const tables = plainValue(accepted(engine.outline(name, text)));
      return { scene: { name, text, tables, ...facts }, state: simulation.state() };
    },
    reach(order) {
      const outcome = timeline.reach(order);
      const { world } = timeline;
      const hasArrived = world.time() === order.time || outcome.halt !== "";
      const state = world.state();
      if (state.chains && order.wantsChains) state.chains = world.chains();
      return { ...outcome, state, hash: order.wantsHash && hasArrived ? world.hash() : "" };
    },
    findHit: ({ until, id }) => timeline.findHit(until, id),
    fixtureAt: ({ x, y, reach }) => ({ table: timeline.world.fixtureAt(x, y, reach) }),
  };
}

async function startEngine() {
  const packed = new Blob([Uint8Array.from(atob(PACKED_ENGINE), (letter) => letter.charCodeAt(0))]);
  const unpacked = new Response(packed.stream().pipeThrough(new DecompressionStream("gzip")));
  return createEngine({ wasmBinary: await unpacked.arrayBuffer() });
}

const ready = startEngine().then(callsOf);

addEventListener("message", async ({ data: { call, order } }) => {
  try {
    const result = /** @type {any} */ (await ready)[call](order);
    const arrays = result.state ? [result.state.positions, result.state.velocities, result.state.spins] : [];
    postMessage({ result }, { transfer: arrays.map((array) => array.buffer) });
  } catch (error) {
    postMessage({ error: error instanceof Error ? error.message : String(error), isRefusal: error instanceof Refusal });
  }
});
