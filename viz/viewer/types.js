// The types that the modules share. Lengths are in the scene's units unless they are said to be pixels.

/** @typedef {{x: number, y: number}} Point */
/** @typedef {{left: number, bottom: number, right: number, top: number}} Bounds */

/**
 * @typedef {Uint8Array | Uint16Array | Uint32Array | Int8Array | Int16Array | Int32Array | Float32Array
 *   | Float64Array} Numbers
 */

/** @typedef {{rows: number, columns: number, values: Numbers}} Table */

/**
 * Named tables, frame by frame: a GSD file, or the frames inside the page.
 * @typedef {object} Store
 * @property {number} frameCount
 * @property {number[]} [times] Of every frame, where they are known without reading the frames.
 * @property {(frame: number, name: string) => boolean} has
 * @property {(frame: number, name: string) => Promise<Table | null>} read
 */

/**
 * What frames have in common until a body or a wall is added or removed. Bodies are in rows, in the order of their ids.
 * @typedef {object} Setting
 * @property {string} title
 * @property {Point | null} size A box from (0, 0), or open space.
 * @property {Point} origin What the stored positions are relative to.
 * @property {boolean[]} periodic
 * @property {Point} gravity
 * @property {number[][]} walls x0, y0, x1, y1, thickness
 * @property {number[][]} pegs x, y, radius
 * @property {number[][]} rings x, y, radius
 * @property {number[][]} [zones] x0, y0, x1, y1, and 0 for a source, 1 for a sensor or 2 for one that removes.
 * @property {Map<number, {width: number, height: number, hollow: boolean}>} blocks By row.
 * @property {number} count
 * @property {Numbers} ids
 * @property {Float64Array} radii 0 for a block.
 * @property {Numbers} masses
 * @property {Numbers} colours 0xRRGGBB, or -1 for none.
 * @property {Numbers} types Indices into `typeNames`.
 * @property {string[]} typeNames
 * @property {number} smallest Radius of a ball, or half side of a block.
 * @property {number} largest
 * @property {boolean} hasVelocities A Monte Carlo run has none.
 */

/** @typedef {Numbers} Chains Five numbers for each link: its ends, from the setting's origin, and its force. */

/** @typedef {{time: number, collisions: number, kinetic: number, potential: number, px: number, py: number}} Totals */

/**
 * @typedef {object} Frame
 * @property {number} index
 * @property {Setting} setting
 * @property {Totals} totals
 * @property {Float64Array} positions x and y in turn.
 * @property {Float64Array} velocities
 * @property {Float64Array} speeds
 * @property {Numbers} spins
 * @property {Float64Array} [images] How often each body has crossed the box, where another program has counted.
 * @property {Chains} [chains] Where the run has recorded them.
 */

/** @typedef {Pick<Frame, "setting" | "positions">} Places */

/**
 * A run on show, recorded or live.
 * @typedef {object} Reel
 * @property {string} name
 * @property {Frame} first
 * @property {Frame} frame The one that is due.
 * @property {import("./survey.js").Survey} survey
 * @property {Totals[]} history For the charts. It is replaced, never changed.
 * @property {number} endTime
 * @property {boolean} isPlaying
 * @property {boolean} isBusy Another frame is on its way.
 * @property {{place: number, length: number, title: string, time: string, end: string}} clock `place` is the slider's.
 * @property {() => void} toggle
 * @property {(frames: number) => void} step
 * @property {(place: number) => void} seek
 * @property {(time: number) => void} seekTime
 * @property {(seconds: number, display: Display) => Promise<void>} advance Lets real time pass, and updates `frame`.
 * @property {(index: number) => Promise<Places | null>} places Of an earlier frame, if it is still to be had.
 */

/**
 * The colours of the stage, as 0xRRGGBB. `carom render` uses the same.
 * @typedef {{background: number, floor: number, wall: number, ink: number, ramp: number[], series: number[]}} Palette
 */

/** @typedef {"own" | "speed" | "size"} Colouring */

/**
 * What the stage shows, and how.
 * @typedef {object} Display
 * @property {Palette} palette
 * @property {Colouring} colouring
 * @property {boolean} arrows
 * @property {boolean} trails
 * @property {boolean} chains
 * @property {boolean} centre
 * @property {boolean} follow
 * @property {number | null} selected An id.
 * @property {number} speed Of playing.
 * @property {boolean} loop
 */

export {};
