// The page of a sweep: a heat map of any metric, with each cell's interval.
import { pageData } from "viewer/page/data.js";
import { element, table } from "viewer/page/dom.js";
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
/** @typedef {{label: string, settings: Record<string, string>, runs: number, unfinished_share: Value, metrics: Record<string, Level>}} Cell */
/** @typedef {{metric: string, low: number, high: number, cell: number | null, fresh: Level, seeds: number, confirmed: boolean}} Target */

const { answer, command, meanings } = pageData();
/** @type {Cell[]} */
const cells = answer.cells;
/** @type {{key: string, values: string[]}[]} */
const axes = answer.axes;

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
            class: index === answer.target?.cell && "best",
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
                "Under each value is its 95% interval. All cells play the same seeds, so an A/B test compares two more sharply.",
            ),
        ),
        card("Cells", table(["Cell", metric, "95% interval", "Unfinished chases", "Runs"], rows)),
    ];
}

/** @param {Target} target */
function targetCard({ metric, low, high, cell, fresh, seeds, confirmed }) {
    return card(
        `Target: ${metric} from ${low} to ${high}`,
        cell === null
            ? "No cell can be named."
            : element(
                  "p",
                  { class: "verdict" },
                  element(
                      "span",
                      { class: `badge ${confirmed ? "good" : "warn"}` },
                      confirmed ? "confirmed" : "not confirmed",
                  ),
                  cells[cell].label,
              ),
        cell !== null &&
            `On ${seeds} seeds not yet used, the best cell gave ${figure(fresh.value)} (${intervalText(fresh)}).`,
    );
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
        aside(
            `${cells.length} cells on ${scenarioText(answer)}, each with ${answer.seeds} seeds from seed ${answer.seed}`,
        ),
        ...answer.targets.map(targetCard),
        failuresCard(answer, labels),
        unmetCard(answer, labels),
        element("label", {}, "Metric ", choice),
        view,
        originCard(answer, command),
    ),
);
