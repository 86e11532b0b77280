// The picture of one run, and all that floats over it.
/** @import {Point, Run} from "viewer/data/types.js" */
/** @import {View} from "viewer/screen/view.js" */
import { isAboard } from "viewer/data/game.js";
import { Scene, distance } from "viewer/data/scene.js";
import { capitalised } from "viewer/data/words.js";
import { drawBodies } from "viewer/draw/bodies.js";
import { drawEffects } from "viewer/draw/effects.js";
import { drawBelief, drawRoutes, drawSight, drawTrails } from "viewer/draw/knowledge.js";
import { Backdrop } from "viewer/draw/map.js";
import { drawNames } from "viewer/draw/names.js";
import { Pen } from "viewer/draw/pen.js";
import { shapesOf } from "viewer/draw/tiles.js";
import { element, setText } from "viewer/page/dom.js";
import { keepClear } from "viewer/screen/clearance.js";
import { Hud } from "viewer/screen/hud.js";
import { Inspector } from "viewer/screen/inspector.js";
import { isNotable } from "viewer/screen/marks.js";
import { listenToPointer } from "viewer/screen/pointer.js";
import { Radar } from "viewer/screen/radar.js";

const CAPTION_SECONDS = 3;
const PICK_PIXELS = 14;

/** @type {[layer: string | undefined, draw: (pen: Pen, scene: Scene, view: View) => void][]} */
const PASSES = [
    ["sight", drawSight],
    ["trails", drawTrails],
    ["routes", drawRoutes],
    [undefined, drawBodies],
    [undefined, drawEffects],
    ["belief", drawBelief],
    ["names", drawNames],
];

function osmCredit() {
    const link = { href: "https://www.openstreetmap.org/copyright", target: "_blank", rel: "noreferrer" };
    return element("a", link, "© OpenStreetMap contributors, ODbL");
}

export class Stage {
    pen = new Pen(element("canvas", { class: "picture", role: "img", "aria-label": "The map, from above" }));
    /** Above the picture: what the page leaves out. */
    notes = element("div");
    #hud = new Hud();
    #caption = element("div", { class: "caption floating" });
    #scale = element("span", { class: "scale" });

    /**
     * @param {Run} run
     * @param {View} view
     */
    constructor(run, view) {
        this.run = run;
        this.view = view;
        this.scene = new Scene(run, 0);
        const shapes = shapesOf(run.city);
        this.backdrop = new Backdrop(run.city, shapes);
        this.radar = new Radar(new Backdrop(run.city, shapes));
        this.inspector = new Inspector(() => (view.selected = 0));
        const { left, right, bottom, top } = run.city.bounds;
        /** Where the followed player last was. */
        this.anchor = { x: (left + right) / 2, y: (bottom + top) / 2 };
        this.node = element(
            "div",
            { class: "stage" },
            this.pen.canvas,
            this.#hud.node,
            this.radar.node,
            this.inspector.node,
            this.#caption,
            element("div", { class: "credit" }, this.#scale, run.city.fromOsm && osmCredit()),
        );
        listenToPointer(this.pen, view, (point) => this.#pick(point));
    }

    /** @param {Point} point */
    #bodiesFrom(point) {
        return this.scene.bodies
            .filter((body) => !isAboard(body) && this.pen.shows(body))
            .sort((a, b) => distance(a, point) - distance(b, point));
    }

    /** @param {Point} point */
    #pick(point) {
        const [body] = this.#bodiesFrom(point);
        const near = body && distance(body, point) < Math.max(2.5, PICK_PIXELS * this.pen.pixel);
        this.view.selected = near ? body.id : 0;
    }

    /** Goes through the bodies in the picture, from the middle outward. */
    selectNext() {
        const bodies = this.#bodiesFrom(this.pen.centre);
        this.view.selected = bodies[bodies.findIndex((body) => body.id === this.view.selected) + 1]?.id ?? 0;
    }

    show() {
        const { pen, view, node } = this;
        this.#showNotes();
        const scene = (this.scene = new Scene(this.run, view.tickIn(this.run)));
        this.anchor = scene.player(view.player) ?? this.anchor;
        pen.begin(
            view.centre ?? this.anchor,
            view.across / (node.clientWidth || 1),
            node.clientWidth,
            node.clientHeight,
        );
        this.#showOverlays();
        this.backdrop.draw(pen);
        for (const [layer, draw] of PASSES) {
            if (!layer || view.layers.has(layer)) {
                draw(pen, scene, view);
            }
        }
        const selected = scene.body(view.selected);
        if (selected) {
            pen.circle(selected, Math.max(3.2, 12 * pen.pixel)).stroke(pen.palette.ink, 1.5, [3, 3]);
        }
    }

    #showNotes() {
        const { notes } = this.run;
        if (this.notes.textContent !== notes.join("")) {
            const list = element("ul", { class: "notes" }, ...notes.map((note) => element("li", {}, note)));
            this.notes.replaceChildren(notes.length > 0 ? list : "");
        }
    }

    #showOverlays() {
        const { pen, scene, view } = this;
        this.#hud.show(scene, view.player);
        this.radar.show(scene, pen);
        this.inspector.show(scene, view.selected);
        this.#showCaption();
        this.#showScale();
        const player = scene.player(view.player);
        keepClear(this.node, player && pen.shows(player) ? pen.toPixels(player) : undefined);
        const [canvas, ...overlays] = [...this.node.children].map((child) => child.getBoundingClientRect());
        pen.covered = overlays.map(({ x, y, width, height }) => ({
            x: x - canvas.x + width / 2,
            y: y - canvas.y + height / 2,
            width,
            height,
        }));
    }

    #showCaption() {
        const event = this.scene
            .eventsOfLast(CAPTION_SECONDS)
            .findLast((other) => other.player === this.view.player && isNotable(other));
        this.#caption.hidden = !event;
        setText(this.#caption, capitalised(event?.text ?? ""));
    }

    #showScale() {
        const most = 110 * this.pen.pixel;
        const power = 10 ** Math.floor(Math.log10(most));
        const metres = power * ([5, 2].find((step) => step * power <= most) ?? 1);
        this.#scale.style.width = `${metres / this.pen.pixel}px`;
        setText(this.#scale, metres < 1000 ? `${metres} m` : `${metres / 1000} km`);
    }
}
