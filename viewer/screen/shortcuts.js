// The keyboard, and the list of its keys.
/** @import {Transport} from "viewer/screen/controls.js" */
/** @import {Stage} from "viewer/screen/stage.js" */
/** @import {View} from "viewer/screen/view.js" */
import { element, table } from "viewer/page/dom.js";
import { toggleTheme } from "viewer/page/theme.js";
import { LAYERS, SPEEDS, clamp } from "viewer/screen/view.js";

/**
 * `act` is told which of the keys was pressed. Without one, the keys are only listed.
 * @typedef {{keys: string[], meaning: string, act?: (which: number) => void}} Shortcut
 */

/** @type {Record<string, string | undefined>} */
const KEY_NAMES = {
    " ": "Space",
    ArrowLeft: "←",
    ArrowRight: "→",
    ArrowUp: "↑",
    ArrowDown: "↓",
    Escape: "Esc",
};
const PANS = [
    { x: 0, y: 1 },
    { x: -1, y: 0 },
    { x: 0, y: -1 },
    { x: 1, y: 0 },
];

/**
 * @param {View} view
 * @param {Transport} transport
 * @param {Stage} stage
 * @returns {Shortcut[]}
 */
export function commonShortcuts(view, transport, stage) {
    /** @param {number} which */
    const changeSpeed = (which) =>
        transport.setSpeed(
            SPEEDS[clamp(SPEEDS.indexOf(transport.speed) + (which ? 1 : -1), 0, SPEEDS.length - 1)],
        );
    /** @param {number} which */
    const pan = (which) => {
        const { x, y } = view.centre ?? stage.pen.centre;
        view.centre = { x: x + (PANS[which].x * view.across) / 8, y: y + (PANS[which].y * view.across) / 8 };
    };
    const pacing = [
        { keys: ["p"], meaning: "Play or pause", act: () => transport.play(!transport.playing) },
        { keys: ["."], meaning: "Step", act: () => transport.step() },
        { keys: ["[", "]"], meaning: "Slower, faster", act: changeSpeed },
    ];
    return [
        ...(transport.isFixed ? [] : pacing),
        { keys: ["-", "+", "="], meaning: "Zoom out, in", act: (which) => view.zoom(which ? 1 / 1.4 : 1.4) },
        { keys: ["i", "j", "k", "l"], meaning: "Move the picture", act: pan },
        { keys: ["m"], meaning: "Whole map", act: () => view.showWholeMap() },
        { keys: ["f"], meaning: "Follow the player", act: () => view.follow(view.player) },
        {
            keys: ["n"],
            meaning: "Next player",
            act: () => view.follow((view.player + 1) % (view.players || 1)),
        },
        { keys: ["b"], meaning: "Fields of the next body", act: () => stage.selectNext() },
        { keys: ["Escape"], meaning: "Close the fields", act: () => (view.selected = 0) },
        {
            keys: ["1", "2", "3", "4", "5"],
            meaning: `Show or hide ${LAYERS.join(", ")}`,
            act: (which) => view.toggle(LAYERS[which]),
        },
        { keys: ["t"], meaning: "Light or dark", act: toggleTheme },
    ];
}

/** @param {Shortcut[]} shortcuts */
export function shortcutTable(shortcuts) {
    /** @param {string} key */
    const cap = (key) => element("kbd", {}, KEY_NAMES[key] ?? (key.length === 1 ? key.toUpperCase() : key));
    return table(
        [],
        shortcuts.map(({ keys, meaning }) => [element("span", { class: "keys" }, ...keys.map(cap)), meaning]),
    );
}

/**
 * Whether the key is the browser's, or belongs to the control that has the focus.
 * @param {KeyboardEvent} event
 */
function isTaken({ key, ctrlKey, metaKey, altKey, defaultPrevented }) {
    const target = document.activeElement;
    const inMenu = target instanceof HTMLSelectElement && (key.length > 1 || key === " ");
    const onButton = target instanceof HTMLButtonElement && key === " ";
    return ctrlKey || metaKey || altKey || defaultPrevented || inMenu || onButton;
}

/** A control that was only clicked keeps no key. One that was reached by Tab keeps its own. */
function releaseClickedControls() {
    let clicked = false;
    addEventListener("pointerdown", () => (clicked = true), { capture: true });
    /** @param {KeyboardEvent} event */
    const release = ({ key, target }) => {
        clicked &&= key !== "Tab";
        if (clicked && target instanceof HTMLElement && !target.closest("dialog")) {
            target.blur();
        }
    };
    addEventListener("keydown", release, { capture: true });
}

/** @param {Shortcut[]} shortcuts */
export function listenToKeys(shortcuts) {
    releaseClickedControls();
    addEventListener("keydown", (event) => {
        const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
        const shortcut = shortcuts.find(({ keys, act }) => act && keys.includes(key));
        if (shortcut && !isTaken(event) && !document.querySelector("dialog[open]")) {
            event.preventDefault();
            shortcut.act?.(shortcut.keys.indexOf(key));
        }
    });
}
