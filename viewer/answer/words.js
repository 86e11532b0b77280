// What the pages of A/B tests, sweeps and load tests have in common to say.
import { element, table } from "viewer/page/dom.js";

/** @typedef {number | null} Value null where it cannot be estimated */
/** @typedef {{seed: number, arm: number, message: string}} Failure */

/** @param {Value} value */
export function figure(value) {
    if (value === null) {
        return "–";
    }
    const size = Math.abs(value);
    return value.toFixed(size >= 1000 ? 0 : size >= 100 ? 1 : size >= 10 ? 2 : 3).replace("-", "−");
}

/** @param {Value} value */
export function signed(value) {
    return (value !== null && value > 0 ? "+" : "") + figure(value);
}

/** @param {Value} share */
export function percentage(share) {
    return share === null ? "–" : `${(100 * share).toFixed(1)}%`;
}

/**
 * The command as a shell would take it.
 * @param {string[]} words
 */
export function commandText(words) {
    const quoted = words.map((word) =>
        /^[\w.,=/:@%+-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`,
    );
    return ["dragnet", ...quoted].join(" ");
}

/**
 * @param {string} title
 * @param {import("viewer/page/dom.js").Child[]} children
 */
export function card(title, ...children) {
    return element("section", { class: "card" }, element("h2", {}, title), ...children);
}

/** @param {{scenario: string, map: string | null}} answer */
export function scenarioText({ scenario, map }) {
    return map === null ? scenario : `${scenario} with the map ${map}`;
}

/** @param {string} text */
export function aside(text) {
    return element("p", { class: "faint" }, text);
}

/**
 * @param {{failed: number, failures: Failure[]}} answer
 * @param {string[]} labels of the arms
 */
export function failuresCard(answer, labels) {
    const rows = answer.failures.map((failure) => [failure.seed, labels[failure.arm], failure.message]);
    return (
        answer.failed > 0 &&
        card(
            `Seeds with a failed run: ${answer.failed}`,
            element("p", { class: "bad" }, "They are left out of the figures, which may be biased by it."),
            element("div", { class: "failures" }, table(["Seed", "Arm", "Cause"], rows)),
        )
    );
}

/**
 * @param {{unmet: number, unmet_runs: Failure[]}} answer
 * @param {string[]} labels of the arms
 */
export function unmetCard(answer, labels) {
    const rows = answer.unmet_runs.map((run) => [run.seed, labels[run.arm], run.message]);
    return (
        answer.unmet > 0 &&
        card(
            `Seeds that break an expectation: ${answer.unmet}`,
            element("div", { class: "failures" }, table(["Seed", "Arm", "Expectation"], rows)),
            aside(`These are the first ${rows.length} such runs. The column "unmet" of runs.csv has all.`),
        )
    );
}

/**
 * @param {{ticks: number, wall_seconds: number}} answer
 * @param {string[]} command
 */
export function originCard(answer, command) {
    return card(
        "How it was run",
        element("p", {}, element("code", { class: "command" }, commandText(command))),
        aside(
            `${answer.ticks.toLocaleString("en")} ticks in ${answer.wall_seconds.toFixed(1)} s. Each run has a row in runs.csv.`,
        ),
    );
}
