// What each star means in a run. All that the pages know of the ladder's settings is here.
/** @import {RunData} from "viewer/data/types.js" */
import { MOST_STARS } from "viewer/data/game.js";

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
 * @property {number} roadblocks
 * @property {number} helicopters
 */

// The first rows have names of their own, and these values with a police that declares no others.
const STOCK_RUNGS = [
    { number: "one", threshold: "one_star", profile: "tail", strips: false },
    { number: "two", threshold: "two_stars", profile: "ram", strips: false },
    { number: "three", threshold: "three_stars", profile: "shoot", strips: true },
];

/**
 * @param {RunData["settings"]} settings
 * @param {number} number
 */
function profileName(settings, number) {
    const added = Object.keys(settings).find(
        (name) => /^npc\.profiles\.\w+\.number$/.test(name) && settings[name] === number,
    );
    return added?.split(".")[2] ?? STOCK_RUNGS[number]?.profile ?? "tail";
}

/**
 * @param {RunData["settings"]} settings
 * @param {number} row from 0
 * @returns {Rung[]} none if the police do not declare its Heat
 */
function rungOf(settings, row) {
    const stock = STOCK_RUNGS.at(row);
    /** @param {string} key */
    const listed = (key) => settings[`police.ladder.${row}.${key}`];
    const [units, lose, fine] = ["units", "lose", "fine"].map((key) =>
        stock ? settings[`police.${key}_${stock.number}`] : listed(key),
    );
    const heat = stock ? settings[`police.${stock.threshold}`] : listed("heat");
    if (heat === undefined) {
        return [];
    }
    const profile = profileName(settings, listed("profile") ?? row);
    const strips = Boolean(listed("strips") ?? stock?.strips);
    const [roadblocks, helicopters] = ["roadblocks", "helicopters"].map((key) => listed(key) ?? 0);
    return [{ stars: row + 1, heat, units, lose, fine, profile, strips, roadblocks, helicopters }];
}

/** @param {RunData["settings"]} settings */
export function topStar(settings) {
    return Math.min(settings["police.max_stars"] ?? STOCK_RUNGS.length, MOST_STARS);
}

/**
 * @param {RunData["settings"]} settings
 * @returns {Rung[]} the stars that the police declare, from the first
 */
export function ladderOf(settings) {
    return Array.from({ length: topStar(settings) }, (_, row) => rungOf(settings, row)).flat();
}
