// The buttons under the picture.
/** @import {View} from "viewer/screen/view.js" */
import { capitalised, clock } from "viewer/data/words.js";
import { element, setText, svg } from "viewer/page/dom.js";
import { LAYERS, SPEEDS } from "viewer/screen/view.js";

/**
 * What moves time on: a replay's clock, or the cluster.
 * @typedef {object} Transport
 * @property {boolean} [isFixed] whether it goes on in real time, whatever a viewer wants
 * @property {boolean} playing
 * @property {number} speed
 * @property {number} length in seconds, of the timeline
 * @property {(playing: boolean) => void} play
 * @property {(speed: number) => void} setSpeed
 * @property {() => void} step
 * @property {(seconds: number) => void} advance by so much of the wall clock
 */

const ICONS = {
    play: "M4 2l10 6-10 6z",
    pause: "M3 2h4v12H3zM9 2h4v12H9z",
    step: "M2 3l8 5-8 5zM11 3h2.5v10H11z",
    nearer: "M7 2h2v5h5v2H9v5H7V9H2V7h5z",
    farther: "M2 7h12v2H2z",
    theme: "M8 1a7 7 0 100 14A7 7 0 008 1zm0 1.5v11a5.5 5.5 0 000-11z",
};

/**
 * @param {keyof typeof ICONS} icon
 * @param {string} name
 * @param {() => void} click
 */
export function iconButton(icon, name, click) {
    const picture = svg(
        "svg",
        { viewBox: "0 0 16 16", "aria-hidden": "true" },
        svg("path", { d: ICONS[icon] }),
    );
    return element("button", { class: `icon ${icon}`, title: name, "aria-label": name, click }, picture);
}

/**
 * @param {string} name
 * @param {number[]} values
 * @param {(value: number) => string} text
 * @param {(value: number) => void} choose
 */
function menu(name, values, text, choose) {
    const node = element(
        "select",
        { "aria-label": name },
        ...values.map((value) => element("option", { value }, text(value))),
    );
    node.addEventListener("change", () => choose(Number(node.value)));
    return node;
}

/**
 * Setting a menu to what it has already would close it.
 * @param {HTMLSelectElement} node
 * @param {number} value
 */
function showChoice(node, value) {
    if (node.dataset.shown !== String(value)) {
        node.value = node.dataset.shown = String(value);
    }
}

export class Controls {
    #time = element("output", { class: "time", "aria-label": "Time", "aria-live": "off" });

    /**
     * @param {View} view
     * @param {Transport} transport
     */
    constructor(view, transport) {
        this.view = view;
        this.transport = transport;
        this.play = iconButton("play", "Play", () => transport.play(!transport.playing));
        this.speed = menu(
            "Speed",
            SPEEDS,
            (speed) => `${speed}×`,
            (speed) => transport.setSpeed(speed),
        );
        const players = Array.from({ length: view.players }, (_, player) => player);
        this.player = menu(
            "Player",
            players,
            (player) => `Player ${player}`,
            (player) => view.follow(player),
        );
        this.follow = element("button", { click: () => view.follow(view.player) }, "Follow");
        this.layers = LAYERS.map((layer) =>
            element("button", { click: () => view.toggle(layer) }, capitalised(layer)),
        );
        this.node = element(
            "div",
            { class: "controls" },
            element(
                "div",
                {},
                ...(transport.isFixed
                    ? []
                    : [this.play, iconButton("step", "Step", () => transport.step()), this.speed]),
                this.#time,
            ),
            element(
                "div",
                {},
                view.players > 0 && this.player,
                view.players > 0 && this.follow,
                element("button", { click: () => view.showWholeMap() }, "Whole map"),
                iconButton("farther", "Zoom out", () => view.zoom(1.4)),
                iconButton("nearer", "Zoom in", () => view.zoom(1 / 1.4)),
            ),
            element("div", { role: "group", "aria-label": "Layers" }, ...this.layers),
        );
    }

    show() {
        const { view, transport } = this;
        this.play.title = this.play.ariaLabel = transport.playing ? "Pause" : "Play";
        this.play.querySelector("path")?.setAttribute("d", transport.playing ? ICONS.pause : ICONS.play);
        setText(this.#time, clock(view.seconds));
        showChoice(this.speed, transport.speed);
        showChoice(this.player, view.player);
        this.follow.ariaPressed = String(!view.centre);
        this.layers.forEach((button, index) => (button.ariaPressed = String(view.layers.has(LAYERS[index]))));
    }
}
