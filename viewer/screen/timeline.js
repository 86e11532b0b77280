// The followed player's Heat over time, with marks for events and a line at the present.
/** @import {Run} from "viewer/data/types.js" */
/** @import {View} from "viewer/screen/view.js" */
import { ladderOf } from "viewer/data/ladder.js";
import { capitalised, clock, starsText } from "viewer/data/words.js";
import { element, svg } from "viewer/page/dom.js";
import { markOf } from "viewer/screen/marks.js";

const [HEIGHT, TOP, FLOOR, MARK_ROW] = [104, 6, 70, 81];
const MOST_DRAWN_STARS = 3;
const LABEL_HEIGHT = 9;
const STEPS = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 1800, 3600];

/** @typedef {{x: (seconds: number) => number, y: (heat: number) => number, start: number, seconds: number}} Axes */

/**
 * The time of the first tick that any of the runs holds.
 * @param {Run[]} runs
 */
export function startOf(runs) {
    return Math.min(...runs.map((run) => (run.firstTick ?? 0) / run.tickRate));
}

/**
 * @param {Run} run
 * @param {number} player
 */
function spells(run, player) {
    const numbers = run.heat[player] ?? [];
    return Array.from({ length: numbers.length / 4 }, (_, index) => ({
        from: numbers[4 * index] / run.tickRate,
        to: (numbers[4 * index + 4] ?? run.ticks) / run.tickRate,
        heat: numbers[4 * index + 1],
        seen: numbers[4 * index + 2] > 0 && numbers[4 * index + 3] > 0,
    }));
}

/**
 * On a long ladder the labels are short, and the crowded lower levels have none.
 * @param {number[]} levels
 * @param {number} index
 */
function levelLabel(levels, index) {
    const isLong = levels.length > MOST_DRAWN_STARS;
    const text = isLong ? `${index + 1}${starsText(1)}` : starsText(index + 1);
    return isLong && levels[index] - levels[index + 1] < LABEL_HEIGHT
        ? []
        : [svg("text", { class: "level", x: -5, y: levels[index] + 3 }, text)];
}

/**
 * @param {Axes} axes
 * @param {Run} run
 */
function grid({ x, y, start, seconds }, run) {
    const step = STEPS.find((length) => x(start + length) >= 70) ?? (seconds - start) / 4;
    const first = Math.ceil(start / step);
    const times = Array.from(
        { length: Math.ceil(seconds / step) - first },
        (_, index) => (first + index) * step,
    );
    const levels = ladderOf(run.settings).map(({ heat }) => y(heat));
    return [
        ...times.map((time) => svg("path", { class: "rule", d: `M${x(time)} ${TOP}V${HEIGHT}` })),
        ...times.map((time) => svg("text", { x: x(time) + 4, y: HEIGHT - 3 }, clock(time).slice(0, -2))),
        svg("path", { class: "rule", d: `M0 ${FLOOR}H${x(seconds)}` }),
        ...levels.flatMap((level, index) =>
            level >= TOP
                ? [
                      svg("path", { class: "rule level", d: `M0 ${level}H${x(seconds)}` }),
                      ...levelLabel(levels, index),
                  ]
                : [],
        ),
    ];
}

/**
 * @param {Axes} axes
 * @param {Run} run
 * @param {number} player
 * @param {number} index of the run
 */
function curve({ x, y }, run, player, index) {
    const all = spells(run, player);
    const steps = all.map(({ from, heat }) => `H${x(from).toFixed(1)}V${y(heat).toFixed(1)}`).join("");
    const seen = all
        .filter((spell) => spell.seen)
        .map(({ from, to }) => `M${x(from)} ${FLOOR + 2 + 3 * index}H${x(to)}`);
    const line = `M0 ${FLOOR}${steps}H${x(run.ticks / run.tickRate)}`;
    return [
        svg("path", { class: `under-curve run-${index}`, d: `${line}V${FLOOR}` }),
        svg("path", { class: `curve run-${index}`, d: line }),
        svg("path", { class: `seen run-${index}`, d: seen.join("") }),
    ];
}

/**
 * One mark of a kind for each few pixels.
 * @param {Axes} axes
 * @param {Run} run
 * @param {number} player
 * @param {number} row
 */
function marks({ x }, run, player, row) {
    const places = new Map();
    for (const event of run.events.filter((other) => other.player === player && markOf(other))) {
        const [mark, seconds] = [markOf(event), event.tick / run.tickRate];
        const title = svg("title", {}, `${clock(seconds)} ${capitalised(event.text)}`);
        const radius = mark === "arrest" || mark === "escape" ? 4.5 : 2.5;
        const place = `${mark} ${Math.round(x(seconds) / 3)}`;
        places.set(
            place,
            places.get(place) ??
                svg("circle", { class: `mark ${mark}`, cx: x(seconds), cy: row, r: radius }, title),
        );
    }
    return [...places.values()];
}

export class Timeline {
    #chart = svg("svg", { height: HEIGHT, role: "img", "aria-label": "Heat over time" });
    #now = element("div", { class: "now" });
    #drawn = "";
    node = element("div", { class: "timeline" }, this.#chart, this.#now);

    /**
     * @param {View} view
     * @param {number} seconds at the end
     */
    show(view, seconds) {
        const width = this.node.clientWidth;
        const start = startOf(view.runs);
        const drawing = [
            width,
            view.player,
            seconds,
            ...view.runs.map((run) => [
                Math.floor(run.ticks / run.tickRate),
                run.heat[view.player]?.length,
                run.events.length,
            ]),
        ].join();
        this.#now.style.left = `${(100 * (view.seconds - start)) / (seconds - start)}%`;
        if (drawing === this.#drawn) {
            return;
        }
        this.#drawn = drawing;
        const heats = view.runs.flatMap((run) => spells(run, view.player).map((spell) => spell.heat));
        const most =
            1.1 * heats.reduce((a, b) => Math.max(a, b), ladderOf(view.runs[0].settings).at(1)?.heat || 1);
        /** @type {Axes} */
        const axes = {
            x: (time) => ((time - start) / (seconds - start)) * width,
            y: (heat) => FLOOR - (heat / most) * (FLOOR - TOP),
            start,
            seconds,
        };
        this.#chart.replaceChildren(
            ...grid(axes, view.runs[0]),
            ...view.runs.flatMap((run, index) => curve(axes, run, view.player, index)),
            ...view.runs.flatMap((run, index) => marks(axes, run, view.player, MARK_ROW + 7 * index)),
        );
    }
}
