// An experiment's metrics, in plain words.
import { pageData } from "viewer/page/data.js";
import { figure, percentage, signed } from "viewer/answer/words.js";

/** @typedef {import("viewer/answer/words.js").Value} Value */

/** @type {{meanings: Record<string, string>, units: Record<string, string>}} */
const { meanings, units } = pageData();

const PHRASES = new Map([
    ["chase_seconds_p50", "the time within which half of all chases are over"],
    ["chase_seconds_p90", "the time within which nine chases in ten are over"],
    ["unfinished", "unfinished chases per run"],
]);

/**
 * The metric as part of a sentence.
 * @param {string} name
 */
export function phrase(name) {
    const meaning = meanings[name];
    const isNoun = /^(Share|Time|Mean time) /.test(meaning);
    return (
        PHRASES.get(name) ??
        (isNoun
            ? `the ${meaning[0].toLowerCase()}${meaning.slice(1)}`
            : `${name.replaceAll("_", " ")} per run`)
    );
}

/**
 * @param {string} name
 * @param {Value} value
 */
export function amount(name, value) {
    if (units[name] === "share") {
        return percentage(value);
    }
    return units[name] === "s" && value !== null ? `${value.toFixed(1)} s` : figure(value);
}

/**
 * @param {string} name
 * @param {Value} value
 */
export function difference(name, value) {
    if (value === null || (units[name] !== "share" && units[name] !== "s")) {
        return signed(value);
    }
    const size =
        units[name] === "s"
            ? `${Math.abs(value).toFixed(1)} s`
            : `${Math.abs(100 * value).toFixed(1)} points`;
    return (value < 0 ? "−" : value > 0 ? "+" : "") + size;
}
