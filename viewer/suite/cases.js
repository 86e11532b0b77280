// What the pages of `gate` and `tune` share: each case, with the interval and verdict of each check.
import { element, svg, table } from "viewer/page/dom.js";
import { aside, card, commandText, figure } from "viewer/answer/words.js";

/** @typedef {import("viewer/answer/words.js").Value} Value */
/**
 * @typedef {object} Check
 * @property {string} expect
 * @property {Value} value
 * @property {Value} low
 * @property {Value} high
 * @property {number} bound
 * @property {"pass" | "fail" | "undecided"} verdict
 * @property {string | null} reason
 * @property {string} meaning
 * @property {boolean} each_run
 */
/** @typedef {{name: string, seeds: number, failed: number, failure: {seed: number, message: string} | null, checks: Check[]}} Case */

const TONES = { pass: "good", fail: "bad", undecided: "warn" };

/**
 * @param {string} tone
 * @param {string} badge
 * @param {string} sentence
 */
export function headline(tone, badge, sentence) {
    return element("p", { class: "verdict" }, element("span", { class: `badge ${tone}` }, badge), sentence);
}

/**
 * Such as "Checks: 3 pass, 1 fail, 0 undecided.".
 * @param {Case[]} cases
 */
export function verdictCounts(cases) {
    const checks = cases.flatMap((entry) => entry.checks);
    const count = (/** @type {string} */ verdict) =>
        checks.filter((check) => check.verdict === verdict).length;
    return `Checks: ${count("pass")} pass, ${count("fail")} fail, ${count("undecided")} undecided.`;
}

/**
 * The interval against the bound, on a scale of its own.
 * @param {Check} check
 */
function whisker({ value, low, high, bound, verdict }) {
    if (value === null || low === null) {
        return null;
    }
    const reach = Math.max(...[low, value, high ?? value].map((end) => Math.abs(end - bound))) || 1;
    const place = (/** @type {number} */ end) => 80 + (74 * (end - bound)) / reach;
    const colour = `var(--${TONES[verdict]})`;
    return svg(
        "svg",
        { class: "whisker", width: 160, height: 16, "aria-hidden": "true" },
        svg("path", { d: "M80 0v16", stroke: "var(--faint)", "stroke-dasharray": "2 2" }),
        svg("path", {
            d: `M${place(low)} 8H${high === null ? 160 : place(high)}`,
            stroke: colour,
            "stroke-width": 2,
        }),
        svg("circle", { cx: place(value), cy: 8, r: 3.5, fill: colour }),
    );
}

/**
 * @param {Case} entry
 * @param {Check} check
 * @param {number} index
 */
function checkRow(entry, check, index) {
    return [
        index === 0 && element("b", {}, entry.name),
        element(
            "div",
            { title: check.meaning },
            element("code", {}, check.expect),
            check.each_run &&
                element("div", { class: "faint" }, "in each run; the value is the share that break it"),
            check.reason && element("div", { class: "faint" }, check.reason),
        ),
        element("span", { class: `badge ${TONES[check.verdict]}` }, check.verdict),
        figure(check.value),
        check.value !== null && `${figure(check.low)} to ${figure(check.high)}`,
        whisker(check),
        index === 0 && entry.seeds,
    ];
}

/**
 * @param {string} title
 * @param {Case[]} cases
 */
export function casesCard(title, cases) {
    const rows = cases.flatMap((entry) => entry.checks.map((check, index) => checkRow(entry, check, index)));
    return card(
        title,
        element(
            "div",
            { class: "checks" },
            table(["Case", "Check", "Verdict", "Value", "95% interval", "Against the bound", "Seeds"], rows),
        ),
        aside(
            "The interval is where the true value very likely lies, and the dashed line is the check's bound. A check passes or fails once the whole interval is on one side. Until then its case takes more seeds.",
        ),
    );
}

/** @param {Case[]} cases */
export function failedRunsCard(cases) {
    const rows = cases.flatMap(({ name, failed, failure }) =>
        failure ? [[name, failed, failure.seed, failure.message]] : [],
    );
    return (
        rows.length > 0 &&
        card(
            "Runs that failed",
            element("div", { class: "failures" }, table(["Case", "Runs", "First seed", "Cause"], rows)),
        )
    );
}

/**
 * @param {{runs: number, chases: number, wall_seconds: number}} answer
 * @param {string[]} command
 */
export function commandCard({ runs, chases, wall_seconds }, command) {
    return card(
        "How it was run",
        element("p", {}, element("code", { class: "command" }, commandText(command))),
        aside(
            `${runs.toLocaleString("en")} runs with ${chases.toLocaleString("en")} chases, in ${wall_seconds.toFixed(1)} s.`,
        ),
    );
}
