// What the page and its worker say to each other, and what the worker gets from engine/bridge.cpp.
/** @import {Setting, Totals} from "../../viewer/types.js" */

/** @typedef {number | string | boolean | number[] | number[][]} Value */
/** @typedef {Record<string, Value | undefined>} Fields Those that are undefined are not written. */

/**
 * A change to a scene's text. Keys are as --set takes them.
 * @typedef {{set: string, value: Value} | {add: string, fields: Fields} | {remove: string}} Edit
 */

/**
 * A TOML value, with the lines and columns of its start and its end. Columns count code points, and both count from 1.
 * @typedef {object} Outline
 * @property {number[]} span
 * @property {number[]} [keySpan]
 * @property {Value} [value]
 * @property {Outline[]} [items]
 * @property {Record<string, Outline>} [fields]
 */

/** @typedef {{key: string, low: number, high: number, label: string}} Control */

/**
 * @typedef {object} Scene
 * @property {string} name
 * @property {string} text
 * @property {any} tables The text as plain objects.
 * @property {number | undefined} until
 * @property {number[]} fillEnds For each fill, the id after its last ball.
 * @property {Control[]} controls
 * @property {string[]} warnings
 */

/**
 * What the user's hand does to a run. Impulses are x and y in turn.
 * @typedef {{time: number, ids: number[], impulses: number[]} | {time: number, remove: number}} Act
 */

/**
 * A setting is sent only when it differs from the one before. A block is its row, width, height, and 1 if it is hollow.
 * @typedef {object} State
 * @property {Omit<Setting, "blocks" | "smallest" | "largest" | "origin" | "hasVelocities"> & {blocks: number[][]}} [setting]
 * @property {Totals} totals
 * @property {Float64Array} positions
 * @property {Float64Array} velocities
 * @property {Float64Array} spins
 * @property {{name: string, entered: number, left: number}[]} sensors
 * @property {Float64Array} [chains] While the contact solver is at work. Empty unless they were wanted.
 * @property {boolean} canBeStart A scene that listed the bodies as they are now would go on as this run does.
 * @property {boolean} isAtPressure The run has come to its `until_pressure`, and ends here.
 */

/** @typedef {{time: number, after: number, ids: number[]}} Hit By `after` it is over. */

/**
 * @typedef {object} Reach
 * @property {number} time
 * @property {number} seconds Of real time, after which to stop short of it.
 * @property {number} keptActs How many of those sent before still hold.
 * @property {Act[]} newActs
 * @property {{from: number, every: number}} chart The times at which totals are wanted.
 * @property {boolean} wantsHash
 * @property {boolean} [wantsChains]
 */

/**
 * The worker's whole interface. Calls that run the scene return after a moment, wherever they have got to.
 * @typedef {object} Calls
 * @property {(order: {name: string, text: string, passes: Edit[][]}) => {scene: Scene, state: State}} load
 * @property {(order: Reach) => {state: State, rows: Totals[], halt: string, hash: string}} reach
 * @property {(order: {until: number, id: number}) => {hit: Hit | null, reached: number}} findHit
 * @property {(order: {x: number, y: number, reach: number}) => {table: string}} fixtureAt
 */

/**
 * One world. Those that can fail return the cause, or "".
 * @typedef {object} Simulation
 * @property {() => Simulation} copy
 * @property {() => void} delete
 * @property {() => number} time
 * @property {() => number} bodyCount
 * @property {(time: number, seconds: number) => string} advance
 * @property {(time: number, id: number, seconds: number) => Hit | null} advanceToHit An id of -1 stands for any body.
 * @property {(ids: number[], impulses: number[]) => string} push
 * @property {(id: number) => string} remove
 * @property {(x: number, y: number, reach: number) => string} fixtureAt
 * @property {() => Totals} totals
 * @property {() => Float64Array} chains
 * @property {() => State} state
 * @property {() => string} hash
 */

/**
 * @typedef {object} Engine
 * @property {(name: string, text: string) => {error: string} | Outline} outline
 * @property {(name: string, text: string) => {error: string}
 *   | Pick<Scene, "until" | "fillEnds" | "controls" | "warnings"> & {simulation: Simulation}} load
 */

export {};
