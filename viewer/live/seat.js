// Taking a human player, and playing it from the keyboard.
/** @import {Connection, News} from "viewer/live/connection.js" */
/** @import {Scene} from "viewer/data/scene.js" */
/** @import {Shortcut} from "viewer/screen/shortcuts.js" */
/** @import {View} from "viewer/screen/view.js" */
import { endingPanel, rulesOf } from "viewer/live/rules.js";
import { element, setText } from "viewer/page/dom.js";
import { shortcutTable } from "viewer/screen/shortcuts.js";

const NO_PLAYER = -1;
const PLAYING_ZOOM = 150;
// A seat that looks free may not be free just yet.
const ASK_AGAIN_MILLISECONDS = 250;
// In the tab's storage, so that a reload takes the same player.
const LAST_PLAYER = "player";

/**
 * The bits of common/public/inputs.h, by the key's place on the keyboard.
 * @type {Record<string, number | undefined>}
 */
const KEY_BITS = {
    ArrowUp: 1,
    KeyW: 1,
    ArrowDown: 2,
    KeyS: 2,
    ArrowLeft: 4,
    KeyA: 4,
    ArrowRight: 8,
    KeyD: 8,
    KeyE: 16,
    KeyQ: 32,
    KeyX: 64,
    Space: 128,
    ShiftLeft: 256,
    ShiftRight: 256,
};

/** @type {Shortcut[]} */
export const PLAYING_KEYS = [
    { keys: ["w", "a", "s", "d"], meaning: "Run, or drive" },
    { keys: ["ArrowUp", "ArrowLeft", "ArrowDown", "ArrowRight"], meaning: "The same" },
    { keys: ["e"], meaning: "Take the nearest car, or get out" },
    { keys: [" "], meaning: "Handbrake" },
    { keys: ["x"], meaning: "Shoot" },
    { keys: ["q"], meaning: "Punch" },
    { keys: ["Shift"], meaning: "Walk" },
];

export class Seat {
    #player = NO_PLAYER;
    /** @type {Set<string>} */
    #held = new Set();
    #state = element("p", { role: "status", class: "seat" });
    #askedAt = -Infinity;
    #ending = endingPanel();
    #wantsPlayer = !new URLSearchParams(location.hash.slice(1)).has("watch");

    /**
     * @param {Connection} connection
     * @param {View} view
     * @param {number[]} humans
     */
    constructor(connection, view, humans) {
        this.connection = connection;
        this.view = view;
        this.humans = humans;
        this.button = element("button", { click: () => this.#toggle() });
        this.node = element(
            "div",
            {},
            element("div", { class: "seating" }, this.#state, this.button),
            this.#ending.node,
            element("h3", {}, "Keys"),
            shortcutTable(PLAYING_KEYS),
            element("p", {}, "To get a car, step into the road ahead of one, and press E as it slows."),
            rulesOf(view.runs[0]),
        );
        addEventListener("keydown", (event) => this.#press(event, true), { capture: true });
        addEventListener("keyup", (event) => this.#press(event, false), { capture: true });
        addEventListener("blur", () => this.#hold(new Set()));
    }

    /**
     * @param {Scene} scene
     * @param {number} followed
     */
    show(scene, followed) {
        this.#ending.show(scene, this.#player === NO_PLAYER ? followed : this.#player);
    }

    /** The server has forgotten this page: its player is to be taken again. */
    rejoin() {
        this.#wantsPlayer ||= this.#player !== NO_PLAYER;
        this.#player = NO_PLAYER;
        this.#held = new Set();
        setText(this.#state, "Connecting…");
    }

    #toggle() {
        this.#wantsPlayer = this.#player === NO_PLAYER;
        this.connection.send("take", NO_PLAYER);
    }

    /** @param {Set<string>} codes */
    #hold(codes) {
        this.#held = codes;
        this.connection.send(
            "keys",
            [...codes].reduce((keys, code) => keys | (KEY_BITS[code] ?? 0), 0),
        );
    }

    /**
     * @param {KeyboardEvent} event
     * @param {boolean} down
     */
    #press(event, down) {
        const isBrowsers = down && (event.ctrlKey || event.metaKey || event.altKey);
        if (this.#player === NO_PLAYER || !KEY_BITS[event.code] || isBrowsers) {
            return;
        }
        event.preventDefault();
        if (down !== this.#held.has(event.code)) {
            const others = [...this.#held].filter((code) => code !== event.code);
            this.#hold(new Set(down ? [...others, event.code] : others));
        }
    }

    /** @param {News} news */
    hear({ player, taken }) {
        if (player !== this.#player && player !== NO_PLAYER) {
            this.view.follow(player);
            this.view.across = PLAYING_ZOOM;
            this.#wantsPlayer = false;
            sessionStorage.setItem(LAST_PLAYER, String(player));
        }
        this.#player = player;
        const untaken = this.humans.filter((human) => !taken.includes(human));
        const free =
            untaken.find((human) => String(human) === sessionStorage.getItem(LAST_PLAYER)) ?? untaken.at(0);
        if (
            this.#wantsPlayer &&
            free !== undefined &&
            performance.now() - this.#askedAt > ASK_AGAIN_MILLISECONDS
        ) {
            this.#askedAt = performance.now();
            this.connection.send("take", free);
        }
        const watching =
            free === undefined ? "You are watching: every human player is taken." : "You are watching.";
        setText(this.#state, player === NO_PLAYER ? watching : `You are player ${player}.`);
        setText(this.button, player === NO_PLAYER ? "Play" : "Only watch");
        this.button.disabled = player === NO_PLAYER && free === undefined;
    }
}
