// The plots of an A/B test.
import { element, svg } from "viewer/page/dom.js";
import { gradations, graticule } from "viewer/answer/axes.js";
import { signed } from "viewer/answer/words.js";

/** @typedef {import("viewer/answer/words.js").Value} Value */
/** @typedef {{roads: number[][], from_osm: boolean}} RoadMap each road is a half width, then x and y in turn */
/** @typedef {[outcome: string, x: number, y: number, seed: string]} ChaseEnd */

/** @type {Record<string, string>} */
export const OUTCOME_COLOURS = {
    arrest: "var(--series-0)",
    escape: "var(--series-1)",
    respray: "var(--series-2)",
    death: "var(--series-3)",
    unfinished: "var(--faint)",
};

/** @param {string[]} outcomes */
export function outcomeLegend(outcomes) {
    const key = (/** @type {string} */ outcome) =>
        element("span", {}, element("b", { style: `color: ${OUTCOME_COLOURS[outcome]}` }, "● "), outcome);
    return element("p", { class: "legend" }, ...outcomes.map(key));
}

/**
 * An interval against zero.
 * @param {{diff: Value, low: Value, high: Value, differs: boolean}} effect
 * @param {number} [reach] of the scale on each side, if it is not the interval's own
 */
export function whisker({ diff, low, high, differs }, reach) {
    if (diff === null || low === null || high === null) {
        return null;
    }
    const place = (/** @type {number} */ value) => 80 + (74 * value) / (reach ?? Math.max(-low, high));
    const colour = differs ? "var(--accent)" : "var(--faint)";
    return svg(
        "svg",
        { class: "whisker", width: 160, height: 16, "aria-hidden": "true" },
        svg("path", { d: "M80 0v16", stroke: "var(--faint)", "stroke-dasharray": "2 2" }),
        svg("path", { d: `M${place(low)} 8H${place(high)}`, stroke: colour, "stroke-width": 2 }),
        svg("circle", { cx: place(diff), cy: 8, r: 3.5, fill: colour }),
    );
}

/**
 * The difference and its interval as the seeds came in.
 * @param {Value[][]} course each point is pairs, difference, low, high
 * @param {Value} margin
 */
export function coursePlot(course, margin) {
    const points = /** @type {number[][]} */ (course.filter((point) => !point.includes(null)));
    if (points.length < 2) {
        return null;
    }
    const [width, height, left, top, bottom] = [960, 260, 56, 10, 226];
    const last = points[points.length - 1][0];
    // The first intervals are so wide that they would flatten the rest.
    const shown = [
        0,
        margin ?? 0,
        -(margin ?? 0),
        ...points.filter(([pairs]) => pairs >= last / 8).flatMap((point) => point.slice(2)),
    ];
    const [low, high] = [Math.min(...shown), Math.max(...shown)].map(
        (end, index, ends) => end + 0.08 * (end - ends[1 - index]),
    );
    const x = (/** @type {number} */ pairs) => left + ((width - left - 16) * pairs) / last;
    const y = (/** @type {number} */ value) =>
        top + ((bottom - top) * (high - Math.min(high, Math.max(low, value)))) / (high - low);
    const line = (/** @type {number} */ column) =>
        points.map((point) => `${x(point[0])},${y(point[column])}`);
    const level = (/** @type {number} */ value) => `M${left} ${y(value)}H${x(last)}`;
    return svg(
        "svg",
        {
            class: "plot",
            viewBox: `0 0 ${width} ${height}`,
            role: "img",
            "aria-label": "The difference as seeds came in",
        },
        ...graticule(
            { left, right: x(last), bottom },
            { values: gradations(0, last).filter(Number.isInteger), place: x, label: String },
            { values: gradations(low, high), place: y, label: signed },
        ),
        svg("path", { d: level(0), stroke: "var(--text)" }),
        svg("text", { x: x(last / 2), y: height - 2, "text-anchor": "middle" }, "pairs"),
        margin !== null &&
            svg("path", {
                d: level(margin) + level(-margin),
                stroke: "var(--good)",
                "stroke-dasharray": "5 4",
            }),
        svg("polygon", {
            points: [...line(2), ...line(3).reverse()].join(" "),
            fill: "var(--accent)",
            opacity: 0.18,
        }),
        svg("polyline", {
            points: line(1).join(" "),
            fill: "none",
            stroke: "var(--accent)",
            "stroke-width": 2,
        }),
    );
}

/** @param {number[][]} roads gives the least x and y, and the greatest */
function boundsOf(roads) {
    const bounds = [Infinity, Infinity, -Infinity, -Infinity];
    for (const road of roads) {
        road.slice(1).forEach((value, index) => {
            bounds[index % 2] = Math.min(bounds[index % 2], value);
            bounds[2 + (index % 2)] = Math.max(bounds[2 + (index % 2)], value);
        });
    }
    return roads.length > 0 ? bounds : [-100, -100, 100, 100];
}

/**
 * Where chases ended. North is up.
 * @param {RoadMap} map
 * @param {ChaseEnd[]} ends
 */
export function endsMap(map, ends) {
    const [west, south, east, north] = boundsOf([...map.roads, ...ends.map(([, x, y]) => [0, x, y])]);
    const size = 1.06 * Math.max(east - west, north - south, 100);
    const dot = size / (ends.length > 600 ? 260 : 130);
    const roads = map.roads.map((road) => `M${road.slice(1).join(" ")}`).join("");
    return svg(
        "svg",
        {
            class: "plot map",
            viewBox: `${(west + east - size) / 2} ${(-south - north - size) / 2} ${size} ${size}`,
            role: "img",
            "aria-label": "Where chases ended",
        },
        svg(
            "g",
            { transform: "scale(1 -1)" },
            svg("path", {
                d: roads,
                fill: "none",
                stroke: "var(--card)",
                "stroke-width": Math.max(7, size / 500),
            }),
            ...ends.map(([outcome, x, y, seed]) =>
                svg(
                    "circle",
                    { cx: x, cy: y, r: dot, fill: OUTCOME_COLOURS[outcome] ?? "var(--faint)", opacity: 0.75 },
                    svg("title", {}, `Seed ${seed}: ${outcome}`),
                ),
            ),
        ),
    );
}
