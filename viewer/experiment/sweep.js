// The page of a sweep: a heat map of any metric, with each cell's interval.
import { pageData } from "viewer/page/data.js";
import { element, table } from "viewer/page/dom.js";
import { lengthsCard, lengthsNote } from "viewer/experiment/lengths.js";
import { amount, phrase } from "viewer/experiment/metrics.js";
import {
    aside,
    card,
    failuresCard,
    figure,
    originCard,
    percentage,
    scenarioText,
    unmetCard,
} from "viewer/answer/words.js";

/** @typedef {import("viewer/answer/words.js").Value} Value */
/** @typedef {{value: Value, low: Value, high: Value}} Level */
/** @typedef {{label: string, settings: Record<string, string>, runs: number, unfinished_share: Value, metrics: Record<string, Level>, chase_lengths: import("viewer/experiment/lengths.js").Lengths}} Cell */
/** @typedef {{label: string, cell: number, fresh: Level, confirmed: boolean}} Confirmation */
/** @typedef {{metric: string, low: number, high: number, cell: number | null, choice: string, fresh: Level, seeds: number, confirmed: boolean, conditions: Confirmation[]}} Target */

const MOST_HISTOGRAMS = 24;

const { answer, command, meanings } = pageData();
/** @type {Cell[]} */
const cells = answer.cells;
/** @type {{key: string, values: string[]}[]} */
const axes = answer.axes;

const chosen = [
    answer.target?.cell,
    ...(answer.target?.conditions ?? []).map((/** @type {Confirmation} */ { cell }) => cell),
];

/** @param {Level} level */
function intervalText(level) {
    return `${figure(level.low)} to ${figure(level.high)}`;
}

/**
 * The last axis runs across, and the others down.
 * @param {string} metric
 */
function heatMap(metric) {
    const across = axes[axes.length - 1];
    const down = axes.slice(0, -1);
    const values = cells.flatMap((cell) => cell.metrics[metric].value ?? []);
    const [least, most] = [Math.min(...values), Math.max(...values)];
    const squares = cells.map((cell, index) => {
        const level = cell.metrics[metric];
        const heat = level.value === null ? 0 : 6 + (54 * (level.value - least)) / (most - least || 1);
        const look = {
            class: chosen.includes(index) && "best",
            style: `background: color-mix(in srgb, var(--accent) ${heat}%, var(--card))`,
        };
        return element("td", look, element("b", {}, figure(level.value)), intervalText(level));
    });
    const rows = [];
    for (let first = 0; first < cells.length; first += across.values.length) {
        const headings = down.map((axis) => element("th", { scope: "row" }, cells[first].settings[axis.key]));
        rows.push(element("tr", {}, ...headings, ...squares.slice(first, first + across.values.length)));
    }
    return element(
        "table",
        { class: "heat" },
        element(
            "tr",
            {},
            ...down.map((axis) => element("th", { rowspan: 2 }, axis.key)),
            element("th", { colspan: across.values.length }, across.key),
        ),
        element("tr", {}, ...across.values.map((value) => element("th", { scope: "col" }, value))),
        ...rows,
    );
}

/** @param {string} metric */
function metricView(metric) {
    const rows = cells.map((cell) => [
        cell.label,
        figure(cell.metrics[metric].value),
        intervalText(cell.metrics[metric]),
        percentage(cell.unfinished_share),
        cell.runs,
    ]);
    return [
        card(
            meanings[metric],
            heatMap(metric),
            aside(
                "A cell is one combination of values. Under its figure is the 95% interval, which misses the true one in one cell in twenty. " +
                    "All cells play the same seeds, so an A/B test compares two more sharply." +
                    (answer.targets.length > 0 ? " An outline marks the best choice for the targets." : ""),
            ),
        ),
        card("Cells", table(["Cell", metric, "95% interval", "Unfinished chases", "Runs"], rows)),
    ];
}

/** @param {boolean} confirmed */
function badge(confirmed) {
    return element(
        "span",
        { class: `badge ${confirmed ? "good" : "warn"}` },
        confirmed ? "confirmed" : "not confirmed",
    );
}

/** @param {Target} target */
function targetSentence({ metric, low, high, cell, choice, fresh, confirmed, conditions }) {
    const goal = `${phrase(metric)} between ${amount(metric, low)} and ${amount(metric, high)}`;
    if (cell === null) {
        return `No cell can be named that keeps ${goal}.`;
    }
    const [subject, scope] = [
        choice || "the scenario as it is",
        conditions.length > 0 ? " under every condition" : "",
    ];
    const where = conditions.find((condition) => condition.cell === cell)?.label;
    return confirmed
        ? `The best choice, ${subject}, keeps ${goal}${scope}.`
        : `Nothing was shown to keep ${goal}${scope}. The best choice, ${subject}, gave ${amount(metric, fresh.value)}${where ? ` under ${where}` : ""}.`;
}

/** @param {Target} target */
function targetCard(target) {
    const { metric, cell, seeds, confirmed, conditions } = target;
    const rows = (
        conditions.length > 0 || cell === null ? conditions : [{ ...target, label: target.choice }]
    ).map((result) => [
        result.label,
        figure(result.fresh.value),
        intervalText(result.fresh),
        badge(result.confirmed),
    ]);
    return element(
        "section",
        { class: "card" },
        element("p", { class: "verdict" }, badge(confirmed), targetSentence(target)),
        cell !== null &&
            table([conditions.length > 0 ? "Condition" : "Cell", metric, "95% interval", ""], rows),
        cell !== null &&
            aside(
                `The best of many may just have been lucky, so it was played again on ${seeds} new seeds. It is confirmed if it lies ` +
                    "in the range there, and no run failed." +
                    (conditions.length > 0
                        ? " A condition, such as a map, is not chosen: the choice must hold under each."
                        : ""),
            ),
    );
}

function rangeCard() {
    const value = (/** @type {Cell} */ cell) => cell.metrics[answer.metric].value;
    const ranked = cells
        .filter((cell) => value(cell) !== null)
        .sort((a, b) => Number(value(a)) - Number(value(b)));
    const [least, most] = [ranked[0], ranked[ranked.length - 1]];
    const at = (/** @type {Cell} */ cell) => amount(answer.metric, value(cell));
    const sentence = !least
        ? `No cell has a value for ${phrase(answer.metric)}.`
        : value(least) === value(most)
          ? `The cells do not differ in ${phrase(answer.metric)}: ${at(least)}.`
          : `The cells take ${phrase(answer.metric)} from ${at(least)} (${least.label}) to ${at(most)} (${most.label}).`;
    return element("section", { class: "card" }, element("p", { class: "verdict" }, sentence));
}

/** @param {Cell[]} shown */
function lengthsOf(shown) {
    return lengthsCard(
        shown.map((cell) => ({
            name: cell.label,
            note: lengthsNote((name) => cell.metrics[name].value),
            lengths: cell.chase_lengths,
        })),
    );
}

function lengthsByChoice() {
    const shown = element("div", {}, lengthsOf(cells.slice(0, 1)));
    const list = element(
        "select",
        { change: () => shown.replaceChildren(lengthsOf([cells[list.selectedIndex]]) || "") },
        ...cells.map((cell) => element("option", {}, cell.label)),
    );
    return element("div", {}, element("label", {}, "Cell ", list), shown);
}

const labels = cells.map((cell) => cell.label);
const view = element("div", {}, ...metricView(answer.metric));
const choice = element(
    "select",
    { change: () => view.replaceChildren(...metricView(choice.value)) },
    ...Object.keys(meanings).map((name) => element("option", { selected: name === answer.metric }, name)),
);
document.body.append(
    element(
        "main",
        { class: "document" },
        element("h1", {}, "Sweep"),
        ...answer.targets.map(targetCard),
        answer.targets.length === 0 && rangeCard(),
        aside(
            `${cells.length} cells on ${scenarioText(answer)}, each with ${answer.seeds} seeds from seed ${answer.seed}`,
        ),
        failuresCard(answer, labels),
        unmetCard(answer, labels),
        element("label", {}, "Metric ", choice),
        view,
        cells.length > MOST_HISTOGRAMS ? lengthsByChoice() : lengthsOf(cells),
        originCard(answer, command),
    ),
);
