// A small map around the picture, with the players, the police and the garages.
/** @import {Scene} from "viewer/data/scene.js" */
/** @import {Backdrop} from "viewer/draw/map.js" */
import { Kind, isAboard } from "viewer/data/game.js";
import { faded } from "viewer/draw/palette.js";
import { Pen } from "viewer/draw/pen.js";
import { element } from "viewer/page/dom.js";

const PIXELS = 148;
const METRES = 800;

export class Radar {
    node = element("canvas", { class: "radar floating", "aria-hidden": "true" });
    #pen = new Pen(this.node);

    /** @param {Backdrop} backdrop */
    constructor(backdrop) {
        this.backdrop = backdrop;
    }

    /**
     * @param {Scene} scene
     * @param {Pen} picture
     */
    show(scene, picture) {
        const pen = this.#pen;
        const { left, right, bottom, top } = picture.box;
        this.node.hidden = right - left > METRES * 0.75;
        if (this.node.hidden) {
            return;
        }
        pen.begin(picture.centre, METRES / PIXELS, PIXELS, PIXELS);
        this.backdrop.draw(pen);
        pen.context.beginPath();
        pen.context.rect(left, bottom, right - left, top - bottom);
        pen.stroke(faded(pen.palette.ink, 0.4), 1);
        for (const body of scene.bodies.toReversed()) {
            const police = body.kind === Kind.POLICE_CAR || (body.kind === Kind.OFFICER && !isAboard(body));
            if (police || body.kind === Kind.PLAYER) {
                pen.circle(body, 3 * pen.pixel).fill(police ? pen.palette.police : pen.palette.player);
            }
        }
    }
}
