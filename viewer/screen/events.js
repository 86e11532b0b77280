// The panel of the followed player's events.
/** @import {GameEvent} from "viewer/data/types.js" */
/** @import {Scene} from "viewer/data/scene.js" */
/** @import {Panel} from "viewer/screen/panels.js" */
import { countWhile } from "viewer/data/frames.js";
import { capitalised, clock } from "viewer/data/words.js";
import { element } from "viewer/page/dom.js";
import { markOf } from "viewer/screen/marks.js";

const EVENTS_AROUND = 60;
const MORE_EVENTS = 500;

/**
 * The sim reports a deed, and the police what they make of it. By the event that says less, those that say
 * the same and more.
 * @type {Record<string, string[] | undefined>}
 */
const RETOLD_AS = {
    __proto__: /** @type {any} */ (null), // a game's own event may have any name
    shot: ["crime shoot", "crime shoot_officer"],
    punch: ["crime punch", "crime punch_officer"],
    wrecked: ["crime wreck_car"],
    entered: ["crime steal_car", "crime steal_police_car"],
    collision: ["ram", "crime hit_car", "crime ram_police", "crime run_over", "crime run_over_officer"],
    down: ["crime kill", "crime kill_officer"],
    repainted: ["respray"],
    "stars respray": ["respray"],
    "stars arrest": ["arrest"],
    left: ["stars leave"],
};

/** @param {GameEvent} event */
function kindOf({ type, word }) {
    return type === "crime" || type === "stars" ? `${type} ${word}` : type;
}

/**
 * Leaves out an event that another, within a tick of it, tells again.
 * @param {GameEvent[]} events of one player, in order
 */
function toldOnce(events) {
    /** @type {Map<string, Set<GameEvent>>} by kind of deed, so that two deeds are never told as one */
    const spent = new Map();
    return events.filter((event) => {
        const kinds = event.fields.police ? undefined : RETOLD_AS[kindOf(event)];
        if (!kinds) {
            return true;
        }
        const used = spent.get(kindOf(event)) ?? new Set();
        const earliest = event.type === "stars" ? event.tick - 1 : event.tick + 1;
        const retelling = events
            .slice(
                countWhile(events, ({ tick }) => tick < earliest),
                countWhile(events, ({ tick }) => tick <= event.tick + 1),
            )
            .find((other) => kinds.includes(kindOf(other)) && !used.has(other));
        if (retelling) {
            spent.set(kindOf(event), used.add(retelling));
        }
        return !retelling;
    });
}

/**
 * @param {GameEvent} event
 * @param {Scene} scene
 * @param {((seconds: number) => void) | undefined} seek
 */
function eventLine(event, scene, seek) {
    const seconds = event.tick / scene.run.tickRate;
    return element(
        seek ? "button" : "div",
        { class: `line ${event.tick > scene.tick ? "ahead" : ""}`, click: () => seek?.(seconds) },
        element("time", {}, clock(seconds)),
        element("i", { class: `mark ${markOf(event) ?? ""}` }),
        element("span", {}, capitalised(event.text)),
    );
}

/**
 * Lists those around the present, with a button at each end for the rest.
 * @param {(seconds: number) => void} [seek]
 * @returns {Panel}
 */
export function eventsPanel(seek) {
    const node = element("div", { class: "events" });
    const reach = { earlier: EVENTS_AROUND, later: EVENTS_AROUND };
    /** @type {{all?: GameEvent[], player?: number, events: GameEvent[], past?: number}} */
    let shown = { events: [] };

    /**
     * @param {Scene} scene
     * @param {number} past how many have happened
     * @param {number} middle the one to scroll to
     */
    function list(scene, past, middle) {
        const { events } = shown;
        const [first, end] = [Math.max(past - reach.earlier, 0), Math.min(past + reach.later, events.length)];
        /** @type {(side: "earlier" | "later", count: number, edge: number) => HTMLElement[]} */
        const more = (side, count, edge) => {
            const click = () => {
                reach[side] += MORE_EVENTS;
                list(scene, past, edge);
            };
            return count > 0
                ? [element("button", { class: "more", click }, `${count} ${side}: show more`)]
                : [];
        };
        const hadFocus = node.contains(document.activeElement);
        const lines = events.slice(first, end).map((event) => eventLine(event, scene, seek));
        node.replaceChildren(
            ...more("earlier", first, first),
            ...(lines.length > 0 ? lines : [element("p", { class: "faint" }, "No events.")]),
            ...more("later", events.length - end, end),
        );
        const line = lines[middle - first];
        node.scrollTop = (line?.offsetTop ?? 0) - node.clientHeight / 2;
        if (hadFocus) {
            line?.focus();
        }
    }

    return {
        node,
        show(scene, player) {
            const all = scene.run.events;
            const same = all === shown.all && player === shown.player;
            const events = same ? shown.events : toldOnce(all.filter((event) => event.player === player));
            const past = countWhile(events, (event) => event.tick <= scene.tick);
            const changed =
                player !== shown.player || past !== shown.past || events.at(-1) !== shown.events.at(-1);
            shown = { all, player, events, past };
            if (changed) {
                list(scene, past, past - 1);
            }
        },
    };
}
