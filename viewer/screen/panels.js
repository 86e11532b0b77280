// The tabs beside the picture, and the two panels that every page has: why, and events.
/** @import {GameEvent} from "viewer/data/types.js" */
/** @import {Scene} from "viewer/data/scene.js" */
/** @import {View} from "viewer/screen/view.js" */
import { countWhile } from "viewer/data/scene.js";
import { capitalised, clock, wordLine } from "viewer/data/words.js";
import { element } from "viewer/page/dom.js";
import { markOf } from "viewer/screen/marks.js";

/** @typedef {{node: HTMLElement, show?: (scene: Scene, player: number) => void}} Panel */
/** @typedef {Record<string, Panel[]>} Panels by the name of their tab, one for each run */

const EVENTS_AROUND = 60;

/** @param {ReturnType<typeof wordLine>[]} lines */
function explanation(lines) {
    return lines.flatMap(({ topic, text, settings }, index) => [
        ...(topic === lines[index - 1]?.topic ? [] : [element("h3", {}, topic)]),
        element(
            "p",
            {},
            element("span", { class: "sentence" }, text),
            // Several officers in a row may be out of the same range.
            ...(settings.join() === lines[index + 1]?.settings.join() ? [] : settings).map((setting) =>
                element("code", {}, setting),
            ),
        ),
    ]);
}

/** @returns {Panel} */
export function whyPanel() {
    const node = element("div", { class: "why" });
    let shown = "";
    return {
        node,
        show(scene, player) {
            const rows = scene.table("why").filter((row) => row.player === player);
            const showing = JSON.stringify([player, rows]);
            if (showing !== shown) {
                shown = showing;
                const lines = explanation(rows.map((row) => wordLine(scene.run.phrasebook, row)));
                const none = element(
                    "p",
                    { class: "faint" },
                    "This page has no explanation here: see dragnet why.",
                );
                node.replaceChildren(...(lines.length > 0 ? lines : [none]));
            }
        },
    };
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
 * The followed player's events around the present.
 * @param {(seconds: number) => void} [seek]
 * @returns {Panel}
 */
export function eventsPanel(seek) {
    const node = element("div", { class: "events" });
    let shown = "";
    return {
        node,
        show(scene, player) {
            const events = scene.run.events.filter((event) => event.player === player);
            const past = countWhile(events, (event) => event.tick <= scene.tick);
            const showing = [player, past, events[past - 1]?.tick].join();
            if (showing === shown) {
                return;
            }
            shown = showing;
            const first = Math.max(past - EVENTS_AROUND, 0);
            const hadFocus = node.contains(document.activeElement);
            const lines = events
                .slice(first, past + EVENTS_AROUND)
                .map((event) => eventLine(event, scene, seek));
            node.replaceChildren(
                ...(lines.length > 0 ? lines : [element("p", { class: "faint" }, "No events.")]),
            );
            const latest = lines[past - first - 1];
            node.scrollTop = (latest?.offsetTop ?? 0) - node.clientHeight / 2;
            if (hadFocus) {
                latest?.focus();
            }
        },
    };
}

export class Tabs {
    /**
     * @param {View} view
     * @param {Panels} panels
     */
    constructor(view, panels) {
        this.view = view;
        this.tabs = Object.entries(panels).map(([name, parts]) => ({
            name,
            parts,
            button: element("button", { role: "tab", click: () => (view.tab = name) }, capitalised(name)),
            page: element("div", { role: "tabpanel", "aria-label": name }, ...parts.map((part) => part.node)),
        }));
        const buttons = element("div", { role: "tablist" }, ...this.tabs.map((tab) => tab.button));
        this.node = element("aside", {}, buttons, ...this.tabs.map((tab) => tab.page));
    }

    /** @param {Scene[]} scenes */
    show(scenes) {
        const open = this.tabs.find((tab) => tab.name === this.view.tab) ?? this.tabs[0];
        for (const tab of this.tabs) {
            tab.button.ariaSelected = String(tab === open);
            tab.page.hidden = tab !== open;
        }
        open.parts.forEach((part, index) => part.show?.(scenes[index], this.view.player));
    }
}
