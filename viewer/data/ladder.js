// What each star means in a run. All that the pages know of the ladder's settings is here.
/** @import {RunData} from "viewer/data/types.js" */

/**
 * A swapped police may leave out any number but `heat`.
 * @typedef {object} Rung
 * @property {number} stars
 * @property {number} heat
 * @property {number} [units]
 * @property {number} [lose] seconds unseen, for an escape
 * @property {number} [fine]
 * @property {string} profile how its units drive, under `npc.profiles`
 * @property {boolean} strips
 */

const STOCK_RUNGS = [
    { number: "one", threshold: "one_star", profile: "tail", strips: false },
    { number: "two", threshold: "two_stars", profile: "ram", strips: false },
    { number: "three", threshold: "three_stars", profile: "shoot", strips: true },
];

/**
 * @param {RunData["settings"]} settings
 * @returns {Rung[]} the stars that the police declare, from the first
 */
export function ladderOf(settings) {
    return STOCK_RUNGS.flatMap(({ number, threshold, profile, strips }, index) => {
        const [heat, units, lose, fine] = [
            threshold,
            `units_${number}`,
            `lose_${number}`,
            `fine_${number}`,
        ].map((name) => settings[`police.${name}`]);
        return heat === undefined ? [] : [{ stars: index + 1, heat, units, lose, fine, profile, strips }];
    });
}
