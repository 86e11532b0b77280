// What two runs side by side have marked: the moment that they part, and a run that has ended.
/** @import {Results, Run} from "viewer/data/types.js" */
/** @import {Clock} from "viewer/replay/clock.js" */
/** @import {Screen} from "viewer/screen/screen.js" */
import { clock as clockText } from "viewer/data/words.js";
import { element } from "viewer/page/dom.js";

/**
 * Adds the marks, and gives the function that keeps them up to date.
 * @param {Screen} screen
 * @param {Clock} clock
 * @param {(Run & Results)[]} runs
 * @param {number | null | undefined} partsAt in seconds
 */
export function markPair(screen, clock, runs, partsAt) {
    /**
     * @param {number} seconds
     * @param {string} kind its class
     * @param {string} text
     */
    const markMoment = (seconds, kind, text) => {
        const share = (seconds - clock.start) / (clock.length - clock.start);
        const look = { class: `moment ${kind} ${share > 0.8 ? "late" : ""}`, style: `left: ${100 * share}%` };
        screen.timeline.node.append(element("div", look, element("span", {}, text)));
    };
    if (typeof partsAt === "number") {
        const text = `The arms part at ${clockText(partsAt)}`;
        markMoment(partsAt, "parting", text);
        screen.status.prepend(
            element(
                "button",
                { click: () => clock.seek(partsAt), title: "Up to here they look alike" },
                text,
            ),
        );
    }
    const ends = runs.map((run, index) => {
        const seconds = (run.ticks - 1) / run.tickRate;
        const last = run.chases.findLast(
            (chase) => chase.outcome !== "unfinished" && chase.lastTick >= run.ticks - run.tickRate,
        );
        const text = `Ended at ${clockText(seconds)}${last ? `: ${last.outcome}` : ""}`;
        const node = element("div", { class: "ended floating", hidden: true }, text);
        if (runs.some((other) => (other.ticks - 1) / other.tickRate > seconds)) {
            markMoment(seconds, `end run-${index}`, text);
            screen.stages[index].node.append(node);
        }
        return { node, seconds };
    });
    return () => ends.forEach(({ node, seconds }) => (node.hidden = clock.view.seconds < seconds - 1e-6));
}
