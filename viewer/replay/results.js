// The panels that only a stored run has: its chases, and its summary.
/** @import {Chase, Metric, Results, Run} from "viewer/data/types.js" */
/** @import {Panel} from "viewer/screen/panels.js" */
import { clock, starsText } from "viewer/data/words.js";
import { element, table } from "viewer/page/dom.js";

/**
 * @param {Run & Results} run
 * @param {(player: number, seconds: number) => void} watch
 * @returns {Panel}
 */
export function chasesPanel({ chases, tickRate, published }, watch) {
    /** @param {Chase} chase */
    const line = ({ player, firstTick, lastTick, stars, outcome }) =>
        element(
            "button",
            { class: "line chase", click: () => watch(player, firstTick / tickRate) },
            element("time", {}, clock(firstTick / tickRate)),
            element("span", {}, `Player ${player}`),
            element("span", { class: "lit" }, starsText(stars)),
            element("span", { class: "faint" }, `${((lastTick - firstTick) / tickRate).toFixed(0)} s`),
            element("span", { class: "badge", "data-state": outcome }, outcome),
        );
    const lines = chases.map(line);
    const none = published.includes("police.suspects") ? "There was no chase." : "Chases are unavailable.";
    return {
        node: element(
            "div",
            { class: "chases" },
            ...lines,
            lines.length === 0 && element("p", { class: "faint" }, none),
        ),
        show({ tick }, followed) {
            chases.forEach(({ player, firstTick, lastTick }, index) =>
                lines[index].classList.toggle(
                    "current",
                    player === followed && firstTick <= tick && tick <= lastTick,
                ),
            );
        },
    };
}

/** @param {Metric} metric */
function metricText({ value, unit }) {
    if (value === null) {
        return "unavailable";
    }
    return unit === "share"
        ? `${(100 * value).toFixed(0)}%`
        : unit === "s"
          ? `${value.toFixed(1)} s`
          : String(value);
}

/**
 * @param {Run & Results} run
 * @returns {Panel}
 */
export function summaryPanel({ metrics, summary, services }) {
    const facts = [
        "state",
        "ticks",
        "bodies",
        "ticks_per_second",
        "check",
        "hashes_checked",
        "restarts",
        "digest",
    ];
    const node = element(
        "div",
        { class: "summary" },
        element("h3", {}, "Metrics"),
        table(
            [],
            metrics.map((metric) => [
                element("span", { title: metric.meaning }, metric.name),
                metricText(metric),
            ]),
        ),
        element("h3", {}, "Run"),
        table(
            [],
            facts.map((name) => [name, summary[name]]),
        ),
        element("h3", {}, "Services"),
        table([], Object.entries(services)),
    );
    return { node };
}
