// How long the chases were, by how they ended.
import { element, svg } from "viewer/page/dom.js";
import { gradations, graticule } from "viewer/answer/axes.js";
import { aside, card } from "viewer/answer/words.js";
import { amount } from "viewer/experiment/metrics.js";
import { OUTCOME_COLOURS, outcomeLegend } from "viewer/experiment/plots.js";

/** @typedef {{step: number, bins: number, outcomes: Record<string, number[]>}} Lengths */

/** @param {Lengths} lengths */
function totals({ bins, outcomes }) {
    return Array.from({ length: bins }, (_, bin) =>
        Object.values(outcomes).reduce((sum, counts) => sum + counts[bin], 0),
    );
}

/**
 * @param {Lengths} lengths
 * @param {number} most chases in a bin of any of the plots
 */
function lengthsPlot({ step, bins, outcomes }, most) {
    const [width, height, left, right, top, bottom] = [460, 200, 44, 444, 10, 176];
    const x = (/** @type {number} */ bin) => left + ((right - left) * bin) / bins;
    const y = (/** @type {number} */ count) => bottom - ((bottom - top) * count) / most;
    const stacked = Array(bins).fill(0);
    const bars = Object.entries(OUTCOME_COLOURS).flatMap(([outcome, fill]) =>
        (outcomes[outcome] ?? []).map((count, bin) => {
            stacked[bin] += count;
            const place = {
                x: x(bin) + 1,
                y: y(stacked[bin]),
                width: x(1) - x(0) - 2,
                height: bottom - y(count),
            };
            const title = `${bin * step} to ${(bin + 1) * step} s, ${outcome}: ${count}`;
            return count > 0 && svg("rect", { ...place, fill, "data-count": count }, svg("title", {}, title));
        }),
    );
    return svg(
        "svg",
        {
            class: "plot lengths",
            viewBox: `0 0 ${width} ${height}`,
            role: "img",
            "aria-label": "Chases by their length",
        },
        ...graticule(
            { left, right, bottom },
            {
                values: [...Array(bins + 1).keys()].filter((bin) => bins < 10 || bin % 2 === 0),
                place: x,
                label: (bin) => `${bin * step} s`,
            },
            { values: gradations(0, most).filter(Number.isInteger), place: y, label: String },
        ),
        ...bars,
    );
}

/** @param {{name: string, note: string, lengths: Lengths}[]} parts */
export function lengthsCard(parts) {
    const most = Math.max(0, ...parts.flatMap(({ lengths }) => totals(lengths)));
    const plots = parts.map(({ name, note, lengths }) =>
        element("div", {}, element("b", {}, name), lengthsPlot(lengths, Math.max(most, 1)), aside(note)),
    );
    return (
        most > 0 &&
        card(
            "How long the chases lasted",
            outcomeLegend(Object.keys(OUTCOME_COLOURS)),
            element("div", { class: "columns" }, ...plots),
            aside(
                "A bar counts the chases of that length. An unfinished chase was still on when its run ended, and counts with " +
                    "its length so far. In a stalemate, the player stays within 40 m of one place for 90 s.",
            ),
        )
    );
}

/** @param {(name: string) => import("viewer/answer/words.js").Value} valueOf gives a metric */
export function lengthsNote(valueOf) {
    const of = (/** @type {string} */ name) => amount(name, valueOf(name));
    return (
        `Half last up to ${of("chase_seconds_p50")}, and nine in ten up to ${of("chase_seconds_p90")}. ` +
        `A respray ends ${of("respray_rate")}. Stalemates per run: ${of("stalemates")}.`
    );
}
