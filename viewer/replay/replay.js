// The page of a stored run, or of two side by side.
/** @import {Results, Run, RunData} from "viewer/data/types.js" */
/** @import {Shortcut} from "viewer/screen/shortcuts.js" */
import { City } from "viewer/data/city.js";
import { PackedFrames } from "viewer/data/frames.js";
import { clock as clockText } from "viewer/data/words.js";
import { pageBlob, pageData } from "viewer/page/data.js";
import { element } from "viewer/page/dom.js";
import { Clock } from "viewer/replay/clock.js";
import { markPair } from "viewer/replay/pair.js";
import { chasesPanel, summaryPanel } from "viewer/replay/results.js";
import { eventsPanel } from "viewer/screen/events.js";
import { whyPanel } from "viewer/screen/panels.js";
import { Screen } from "viewer/screen/screen.js";
import { View, numberIn } from "viewer/screen/view.js";

const LEAP_SECONDS = 5;

/** @type {{runs: (RunData & Results)[], labels?: string[], at?: number | null}} */
const data = pageData();
/** @type {(Run & Results)[]} */
export const runs = await Promise.all(
    data.runs.map(async (run, index) => ({
        ...run,
        label: data.labels?.[index] ?? "",
        city: new City(await pageBlob(2 * index), run.citySchemas),
        frames: new PackedFrames(await pageBlob(2 * index + 1), run.frameSchemas),
    })),
);
export const view = new View(runs);
const clock = new Clock(view);

/**
 * @param {number} player
 * @param {number} seconds
 */
function watch(player, seconds) {
    view.follow(player);
    clock.seek(seconds);
    clock.play(true);
}

function watchNextChase() {
    const { chases, tickRate } = runs[0];
    const next = chases.find((chase) => chase.firstTick > view.tick) ?? chases[0];
    if (next) {
        watch(next.player, next.firstTick / tickRate);
    }
}

/** @type {Shortcut[]} */
const SHORTCUTS = [
    { keys: [" "], meaning: "Play or pause", act: () => clock.play(!clock.playing) },
    {
        keys: ["ArrowLeft", "ArrowRight"],
        meaning: `Back, on by ${LEAP_SECONDS} s`,
        act: (on) => clock.seek(view.seconds + (on ? LEAP_SECONDS : -LEAP_SECONDS)),
    },
    {
        keys: ["PageUp", "PageDown"],
        meaning: "Last mark, next mark",
        act: (on) => clock.stepToMark(on === 1),
    },
    { keys: ["Home", "End"], meaning: "Start, end", act: (end) => clock.seek(end ? clock.length : 0) },
    { keys: ["c"], meaning: "Next chase", act: watchNextChase },
    { keys: [","], meaning: "Step back", act: () => clock.step(false) },
];

/**
 * Makes the timeline a slider, and gives the function that keeps it up to date.
 * @param {HTMLElement} node
 */
function makeScrubber(node) {
    /** @param {PointerEvent} event */
    const scrub = (event) => {
        const { left, width } = node.getBoundingClientRect();
        clock.seek(clock.start + ((event.clientX - left) / width) * (clock.length - clock.start));
    };
    Object.assign(node, {
        tabIndex: 0,
        role: "slider",
        ariaLabel: "Timeline",
        ariaValueMin: clock.start.toFixed(1),
        ariaValueMax: clock.length.toFixed(1),
    });
    node.addEventListener("pointerdown", (event) => {
        node.setPointerCapture(event.pointerId);
        scrub(event);
    });
    node.addEventListener("pointermove", (event) => node.hasPointerCapture(event.pointerId) && scrub(event));
    return () => (node.ariaValueNow = view.seconds.toFixed(1));
}

// An address with a time opens paused at it. Otherwise the first chase plays.
function openAddress() {
    const fragment = new URLSearchParams(location.hash.slice(1));
    const [first] = runs[0].chases.filter(
        (chase) => chase.player === (numberIn(fragment, "player") ?? chase.player),
    );
    const asked = numberIn(fragment, "t");
    view.player = first?.player ?? 0;
    view.read(fragment);
    clock.seek(asked ?? data.at ?? (first ? first.firstTick / view.tickRate : 0));
    clock.playing = asked === undefined && !matchMedia("(prefers-reduced-motion: reduce)").matches;
}

// The whole view only at rest, and seldom: browsers ration changes of address.
function keepAddress() {
    if (clock.playing) {
        view.keepChoices();
    } else if (location.hash !== view.fragment) {
        history.replaceState(null, "", view.fragment);
    }
}

const panels = {
    why: runs.map(whyPanel),
    chases: runs.map((run) => chasesPanel(run, watch)),
    events: runs.map(() => eventsPanel((seconds) => clock.seek(seconds))),
    summary: runs.map(summaryPanel),
};
const screen = new Screen(view, clock, panels, SHORTCUTS);
screen.status.append(
    element(
        "span",
        { class: "faint" },
        `${clockText(clock.length - clock.start + 1 / view.tickRate).slice(0, -2)} long`,
    ),
);
openAddress();
addEventListener("hashchange", openAddress);
setInterval(keepAddress, 500);
const updates = [makeScrubber(screen.timeline.node), markPair(screen, clock, runs, data.at)];
screen.start(() => updates.forEach((update) => update()));
