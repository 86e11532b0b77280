// The gradations of a plot's axes.
import { svg } from "viewer/page/dom.js";

/** @typedef {{left: number, right: number, bottom: number}} Edges */
/** @typedef {{values: number[], place: (value: number) => number, label: (value: number) => string}} Scale */

/** @param {number} span gives a round step that cuts it into a few parts */
function roundStep(span) {
    const power = 10 ** Math.floor(Math.log10(span / 4));
    return ([1, 2, 5].find((factor) => span / (factor * power) <= 7) ?? 10) * power;
}

/**
 * @param {number} low
 * @param {number} high
 */
export function gradations(low, high) {
    const step = roundStep(high - low);
    const first = Math.ceil(low / step);
    return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, index) => (first + index) * step);
}

/**
 * A labelled line for each value up the side, and a label for each along the bottom.
 * @param {Edges} edges
 * @param {Scale} across
 * @param {Scale} up
 */
export function graticule({ left, right, bottom }, across, up) {
    return [
        ...up.values.flatMap((value) => [
            svg("path", { d: `M${left} ${up.place(value)}H${right}`, stroke: "var(--line)" }),
            svg("text", { x: left - 6, y: up.place(value) + 4, "text-anchor": "end" }, up.label(value)),
        ]),
        ...across.values.map((value) =>
            svg(
                "text",
                { x: across.place(value), y: bottom + 16, "text-anchor": "middle" },
                across.label(value),
            ),
        ),
    ];
}
