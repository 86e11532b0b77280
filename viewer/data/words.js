// Puts times, and the lines of an explanation, in words. orchestrator/analysis/why/wording.c does the same.
/** @import {Phrasebook, Row} from "viewer/data/types.js" */
import { MOST_STARS, slotOf } from "viewer/data/game.js";

/**
 * Such as "1:02.5".
 * @param {number} seconds
 */
export function clock(seconds) {
    const tenths = Math.floor(seconds * 10 + 1e-6);
    return `${Math.floor(tenths / 600)}:${((tenths % 600) / 10).toFixed(1).padStart(4, "0")}`;
}

/** @param {string} text */
export function capitalised(text) {
    return text.charAt(0).toUpperCase() + text.slice(1);
}

/** @param {number} stars */
export function starsText(stars) {
    return "★".repeat(Math.min(stars, MOST_STARS));
}

/**
 * @param {Phrasebook} phrasebook
 * @param {string | undefined} kind
 * @param {number} value
 */
export function valueText(phrasebook, kind, value) {
    switch (kind) {
        case undefined:
            return String(value / 10);
        case "count":
            return String(value);
        case "id":
            return String(slotOf(value));
        default:
            return phrasebook.words[kind][value] ?? "unknown";
    }
}

/**
 * @param {Phrasebook} phrasebook
 * @param {Row} line
 */
export function wordLine(phrasebook, line) {
    const { topic, text, settings } = phrasebook.lines[line.code];
    const values = [line.a, line.b, line.c, line.d];
    let next = 0;
    return {
        topic,
        text: text.replace(/\{\w+(?::(\w+))?\}/g, (_, kind) => valueText(phrasebook, kind, values[next++])),
        settings: line.setting < 0 ? settings : [...settings, phrasebook.words.setting[line.setting]],
    };
}
