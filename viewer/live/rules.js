// The rules of the game as this run's settings have them, and how the player's last chase ended.
/** @import {GameEvent, RunData} from "viewer/data/types.js" */
/** @import {Rung} from "viewer/data/ladder.js" */
/** @import {Panel} from "viewer/screen/panels.js" */
import { ladderOf } from "viewer/data/ladder.js";
import { capitalised, clock, starsText } from "viewer/data/words.js";
import { element, table } from "viewer/page/dom.js";

/** @typedef {RunData["settings"]} Settings */

const LIST = new Intl.ListFormat("en-GB");

/**
 * @param {Settings} settings
 * @param {Rung} rung
 */
function responseText(settings, { units, profile, strips, roadblocks, helicopters }) {
    if (!units) {
        return units === 0 ? "No car is sent" : "";
    }
    const deeds = [
        settings[`npc.profiles.${profile}.rams`] ? "ram you" : "tail you",
        ...(settings[`npc.profiles.${profile}.runs_down`] ? ["run you down"] : []),
        ...(settings[`npc.profiles.${profile}.shoots`] ? ["shoot"] : []),
    ];
    return [
        `${units} ${units === 1 ? "car" : "cars"} to ${LIST.format(deeds)}`,
        ...(strips ? ["nail strips"] : []),
        ...(roadblocks ? ["roadblocks"] : []),
        ...(helicopters ? [helicopters === 1 ? "a helicopter" : `${helicopters} helicopters`] : []),
    ].join("; ");
}

/** @param {Settings} settings */
function ladderTable(settings) {
    const rows = ladderOf(settings).map((rung) => [
        element("span", { class: "lit" }, starsText(rung.stars)),
        rung.heat,
        responseText(settings, rung),
        rung.lose === undefined ? "" : `${rung.lose} s`,
        rung.fine,
    ]);
    return rows.length > 0 && table(["", "Heat", "Police", "Escape", "Fine"], rows);
}

/**
 * A paragraph with each {name} as the police's setting; none if they lack one.
 * @param {Settings} settings
 * @param {string} text
 */
function rule(settings, text) {
    let known = true;
    const filled = text.replace(/\{(\w+)\}/g, (_, name) => {
        known &&= `police.${name}` in settings;
        return String(settings[`police.${name}`]);
    });
    return known && element("p", {}, filled);
}

/**
 * The same, for a rule that this setting turns off with 0.
 * @param {Settings} settings
 * @param {string} name
 * @param {string} text
 */
function ruleIfOn(settings, name, text) {
    return Boolean(settings[`police.${name}`]) && rule(settings, text);
}

/** @param {RunData} run */
export function rulesOf({ settings }) {
    const where = settings["police.arrest_in_car"] ? "on foot or in a car" : "on foot";
    return element(
        "div",
        { class: "rules" },
        element("h3", {}, "Stars"),
        element("p", {}, "Crimes add Heat, and Heat brings stars."),
        ladderTable(settings),
        ruleIfOn(settings, "resist_time", "Being seen for {resist_time} s in all earns the next star."),
        element("h3", {}, "Arrest"),
        rule(
            settings,
            `At one star: by standing still for {arrest_time} s, ${where}, within {arrest_reach} m of an officer who sees you.`,
        ),
        element(
            "p",
            {},
            "At any star: by being knocked down by a police car or bullet. You pay the fine, and start again at a spawn.",
        ),
        ruleIfOn(
            settings,
            "haul_time",
            "An officer pulls you out of a car that has stood for {haul_time} s.",
        ),
        ruleIfOn(settings, "death_fine", "Going down in any other way while wanted is fined too."),
        element("h3", {}, "Escape"),
        rule(
            settings,
            "Stay unseen for the time in the table; being seen starts it again. Officers see {sight_reach} m, and not through buildings.",
        ),
        ruleIfOn(
            settings,
            "response_time",
            "The time starts once the police come, or after {response_time} s.",
        ),
        ruleIfOn(settings, "hearing_reach", "A shot within {hearing_reach} m of an officer gives you away."),
        rule(settings, "After {cool_delay} s unseen, Heat falls by {cool_rate} a second, down to one star."),
        element(
            "p",
            {},
            "Or drive into a garage (a green ring) unseen, and stop: a respray clears the stars.",
        ),
    );
}

/**
 * @param {GameEvent[]} events of one player
 * @param {number} tickRate
 */
function endingText(events, tickRate) {
    const changes = events.filter((event) => event.type === "stars");
    const end = changes.at(-1);
    if (!end || end.fields.to > 0) {
        return "";
    }
    const start = changes.findLast((change) => change.fields.from === 0);
    const arrest = end.word === "arrest" ? events.findLast((event) => event.type === "arrest") : undefined;
    const length = start ? `, after ${((end.tick - start.tick) / tickRate).toFixed(0)} s` : "";
    const how = arrest?.word === "standing" ? ", for standing still by an officer" : "";
    return `The chase ended at ${clock(end.tick / tickRate)}${length}. ${capitalised((arrest ?? end).text)}${how}.`;
}

/** @returns {Required<Panel>} how the last chase ended, until the next begins */
export function endingPanel() {
    const node = element("p", { class: "ending", role: "status", hidden: true });
    return {
        node,
        show({ run }, player) {
            const text = endingText(
                run.events.filter((event) => event.player === player),
                run.tickRate,
            );
            if (node.textContent !== text) {
                Object.assign(node, { textContent: text, hidden: !text });
            }
        },
    };
}
