// The plots of a load test.
import { element, svg } from "viewer/page/dom.js";
import { gradations, graticule } from "viewer/answer/axes.js";
import { figure } from "viewer/answer/words.js";

/** @typedef {{name: string, points: number[][]}} Series each point is x, then y */
/** @typedef {{title: string, across: string, budget?: number, dots?: boolean}} Axes the budget is drawn if it is near */

const [WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM] = [480, 270, 52, 462, 12, 232];

/** @param {number} index */
function colour(index) {
    return `var(--series-${index % 6})`;
}

/** @param {number} value */
function label(value) {
    return value.toLocaleString("en", { maximumSignificantDigits: 4 });
}

/** @param {string[]} names */
function legend(names) {
    const entries = names.map((name, index) =>
        element("span", {}, element("b", { style: `color:${colour(index)}` }, "■ "), name),
    );
    return element("p", { class: "legend" }, ...entries.flatMap((entry) => [entry, " "]));
}

/**
 * @param {Series[]} series
 * @param {Axes} axes
 */
export function linePlot(series, { title, across, budget = Infinity, dots = true }) {
    const points = series.flatMap((line) => line.points);
    const widest = Math.max(...points.map(([value]) => value)) || 1;
    const highest = Math.max(...points.map(([, value]) => value)) || 1;
    const showsBudget = budget < 4 * highest;
    const top = 1.08 * Math.max(highest, showsBudget ? budget : 0);
    const x = (/** @type {number} */ value) => LEFT + ((RIGHT - LEFT) * value) / widest;
    const y = (/** @type {number} */ value) => BOTTOM - ((BOTTOM - TOP) * value) / top;
    const lines = series.flatMap((line, index) => [
        svg("polyline", {
            points: line.points.map(([at, value]) => `${x(at)},${y(value)}`).join(" "),
            fill: "none",
            stroke: colour(index),
            "stroke-width": dots ? 2 : 1.3,
        }),
        ...(dots ? line.points : []).map(([at, value]) =>
            svg(
                "circle",
                { cx: x(at), cy: y(value), r: 3.5, fill: colour(index) },
                svg("title", {}, `${line.name} at ${label(at)}: ${figure(value)}`),
            ),
        ),
    ]);
    const plot = svg(
        "svg",
        { class: "plot", viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": title },
        ...graticule(
            { left: LEFT, right: RIGHT, bottom: BOTTOM },
            { values: gradations(0, widest), place: x, label },
            { values: gradations(0, top), place: y, label },
        ),
        svg("text", { x: (LEFT + RIGHT) / 2, y: HEIGHT - 4, "text-anchor": "middle" }, across),
        showsBudget &&
            svg("path", {
                d: `M${LEFT} ${y(budget)}H${RIGHT}`,
                stroke: "var(--bad)",
                "stroke-dasharray": "5 4",
            }),
        showsBudget && svg("text", { x: LEFT + 4, y: y(budget) - 4 }, "one tick"),
        ...lines,
    );
    return [plot, legend(series.map((line) => line.name))];
}

/**
 * A bar for each row, cut into the shares of its parts.
 * @param {{name: string, parts: number[]}[]} rows
 * @param {string[]} partNames
 */
export function shareBars(rows, partNames) {
    const pitch = Math.min(44, HEIGHT / rows.length);
    const bars = rows.flatMap(({ name, parts }, row) => {
        const scale = (RIGHT - LEFT) / parts.reduce((sum, part) => sum + part, 0);
        const before = (/** @type {number} */ index) =>
            parts.slice(0, index).reduce((sum, part) => sum + part, 0);
        return [
            svg("text", { x: LEFT - 6, y: (row + 0.4) * pitch + 4, "text-anchor": "end" }, name),
            ...parts.map((part, index) =>
                svg(
                    "rect",
                    {
                        x: LEFT + scale * before(index),
                        y: row * pitch,
                        width: scale * part,
                        height: 0.8 * pitch,
                        fill: colour(index),
                    },
                    svg("title", {}, `${partNames[index]}: ${figure(part)} ms`),
                ),
            ),
        ];
    });
    const box = `0 0 ${WIDTH} ${rows.length * pitch}`;
    return [
        svg("svg", { class: "plot", viewBox: box, role: "img", "aria-label": "Shares of a tick" }, ...bars),
        legend(partNames),
    ];
}
