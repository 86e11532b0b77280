// The tabs beside the picture, and the panel that explains.
/** @import {Scene} from "viewer/data/scene.js" */
/** @import {View} from "viewer/screen/view.js" */
import { capitalised, wordLine } from "viewer/data/words.js";
import { element } from "viewer/page/dom.js";

/** @typedef {{node: HTMLElement, show?: (scene: Scene, player: number) => void}} Panel */
/** @typedef {Record<string, Panel[]>} Panels by the name of their tab, one for each run */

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

/**
 * An arrest or a respawn since the scene's frame is explained by the next.
 * @param {Scene} scene
 * @param {number} player
 */
function whyRows(scene, player) {
    const { run, index, frame } = scene;
    const restarted = scene
        .eventsOfLast((scene.tick - frame.tick + 1) / run.tickRate)
        .some(
            (event) =>
                event.player === player &&
                event.tick > frame.tick &&
                ["arrest", "respawned"].includes(event.type),
        );
    const rows =
        restarted && index + 1 < run.frames.ticks.length
            ? run.frames.frame(index + 1).table("why")
            : scene.table("why");
    return rows.filter((row) => row.player === player);
}

/** @returns {Panel} */
export function whyPanel() {
    const node = element("div", { class: "why" });
    let shown = "";
    return {
        node,
        show(scene, player) {
            const rows = whyRows(scene, player);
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
