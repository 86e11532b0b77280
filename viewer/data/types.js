// The shapes of what the program tells the viewer (orchestrator/web/report/describe.c). Only tsc reads this.

/** @typedef {Record<string, number>} Row A table's row, by the names of its columns. */
/** @typedef {{name: string, columns: [name: string, type: string, steps: number][]}} Schema */
/** @typedef {{x: number, y: number}} Point */
/** @typedef {{left: number, bottom: number, right: number, top: number}} Box */

/**
 * @typedef {object} Body As it stood at `tick`.
 * @property {number} id
 * @property {number} tick
 * @property {number} x
 * @property {number} y
 * @property {number} headingX
 * @property {number} headingY
 * @property {number} vx
 * @property {number} vy
 * @property {number} link a person's car, or a car's driver
 * @property {number} kind
 * @property {number} flags
 * @property {number} layer
 * @property {number} health
 */

/** @typedef {import("viewer/data/frames.js").Frame} Frame */

/**
 * @typedef {object} Frames
 * @property {number[]} ticks of each frame, ascending
 * @property {(index: number) => Frame} frame
 */

/**
 * @typedef {object} GameEvent
 * @property {number} tick
 * @property {string} type
 * @property {string} [word] its kind or cause
 * @property {number} player
 * @property {string} text
 * @property {Row} fields
 */

/** @typedef {{player: number, firstTick: number, lastTick: number, stars: number, outcome: string}} Chase */
/** @typedef {{name: string, unit: string, meaning: string, value: number | null}} Metric */
/** @typedef {{topic: string, code: string, text: string, settings: string[]}} Phrase */
/** @typedef {{lines: Phrase[], words: Record<string, string[]>}} Phrasebook */

/**
 * @typedef {object} RunData
 * @property {string} name
 * @property {string} [scenario] where the run is named after its map
 * @property {string} seed
 * @property {number} [firstTick] above 0 in the later runs of a served match
 * @property {number} ticks
 * @property {number} tickRate
 * @property {number} players
 * @property {Record<string, number | undefined>} settings
 * @property {Phrasebook} phrasebook
 * @property {Schema[]} citySchemas
 * @property {Schema[]} frameSchemas
 * @property {string[]} published such as "police.suspects"
 * @property {GameEvent[]} events
 * @property {number[][]} heat by player, four numbers a change: tick, Heat, stars, seen
 * @property {string[]} notes on what is left out
 */

/**
 * @typedef {object} Results What a stored run adds.
 * @property {Chase[]} chases
 * @property {Metric[]} metrics
 * @property {Record<string, string>} services
 * @property {Record<string, string | number>} summary
 */

/** @typedef {RunData & {label: string, city: import("viewer/data/city.js").City, frames: Frames}} Run */

export {};
