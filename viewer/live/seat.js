// Taking a human player, and playing it from the keyboard.
/** @import {Connection, News} from "viewer/live/connection.js" */
/** @import {Shortcut} from "viewer/screen/shortcuts.js" */
/** @import {View} from "viewer/screen/view.js" */
import { element, setText } from "viewer/page/dom.js";
import { shortcutTable } from "viewer/screen/shortcuts.js";

const NO_PLAYER = -1;
const PLAYING_ZOOM = 150;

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
            this.#state,
            this.button,
            element("h3", {}, "Keys"),
            shortcutTable(PLAYING_KEYS),
            element("h3", {}, "Getting a car"),
            element("p", {}, "Step into the road ahead of one. When it slows down beside you, press E."),
            element("h3", {}, "Getting away"),
            element("p", {}, "Stay out of the officers' sight until the clock “Losing the police” runs out."),
            element(
                "p",
                {},
                "Or drive into a garage unseen, and stop: a respray clears the stars. Garages are the green rings.",
            ),
        );
        addEventListener("keydown", (event) => this.#press(event, true), { capture: true });
        addEventListener("keyup", (event) => this.#press(event, false), { capture: true });
        addEventListener("blur", () => this.#hold(new Set()));
    }

    #toggle() {
        this.#wantsPlayer = this.#player === NO_PLAYER;
        this.connection.send("take", NO_PLAYER);
        this.button.blur();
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
        }
        this.#player = player;
        const free = this.humans.find((human) => !taken.includes(human));
        if (this.#wantsPlayer && free !== undefined) {
            this.connection.send("take", free);
        }
        const watching =
            free === undefined ? "You are watching: every human player is taken." : "You are watching.";
        setText(this.#state, player === NO_PLAYER ? watching : `You are player ${player}.`);
        setText(this.button, player === NO_PLAYER ? "Play" : "Only watch");
        this.button.disabled = player === NO_PLAYER && free === undefined;
    }
}
