// Which events are worth a mark, and of what kind.
/** @import {GameEvent} from "viewer/data/types.js" */

/** @type {Record<string, string | undefined>} */
const MARKS = {
    __proto__: /** @type {any} */ (null), // a game's own event may have any name
    crime: "crime",
    stars: "stars",
    dispatch: "police",
    recruit: "police",
    roadblock: "force",
    helicopter: "police",
    ram: "force",
    shot: "force",
    strip_laid: "force",
    puncture: "force",
    wrecked: "force",
    arrest: "arrest",
    respray: "escape",
};

/**
 * The class that colours an event, if it has a mark.
 * @param {GameEvent} event
 */
export function markOf(event) {
    if (event.type === "stars" && (event.word === "arrest" || event.word === "respray")) {
        return undefined; // each has an event of its own, which says more
    }
    return event.type === "stars" && event.word === "escape" ? "escape" : MARKS[event.type];
}

/** @param {GameEvent} event */
export function isNotable(event) {
    return markOf(event) !== undefined;
}
