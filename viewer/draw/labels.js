// Places names so that they hide neither each other nor the bodies that matter.
/** @import {Point} from "viewer/data/types.js" */
/** @import {Pen} from "viewer/draw/pen.js" */
import { CAR_HALF_LENGTH } from "viewer/data/game.js";
import { LABEL_HEIGHT } from "viewer/draw/pen.js";
import { clamp } from "viewer/screen/view.js";

/** @typedef {Point & {width: number, height: number}} Patch In pixels, by its middle. */

const SIDES = [
    [0, -1],
    [0, 1],
    [1, 0],
    [-1, 0],
    [1, -1],
    [-1, -1],
    [1, 1],
    [-1, 1],
];
const RINGS = 4;

/**
 * @param {Patch} a
 * @param {Patch} b
 */
function overlap(a, b) {
    return 2 * Math.abs(a.x - b.x) < a.width + b.width && 2 * Math.abs(a.y - b.y) < a.height + b.height;
}

export class Labels {
    /**
     * @param {Pen} pen
     * @param {Point[]} bodies to keep clear of
     */
    constructor(pen, bodies) {
        this.pen = pen;
        this.clearance = Math.max(CAR_HALF_LENGTH / pen.pixel, 6);
        const size = 2 * this.clearance;
        /** @type {Patch[]} */
        this.taken = [
            ...pen.covered,
            ...bodies.map((body) => ({ ...pen.toPixels(body), width: size, height: size })),
        ];
    }

    /**
     * @param {Point} anchor
     * @param {number} width
     * @returns {Patch[]} the best first
     */
    #placesAround(anchor, width) {
        const [across, up] = [width / 2 + 3, LABEL_HEIGHT / 2 + 3];
        return Array.from({ length: RINGS }, (_, ring) => this.clearance + ring * (LABEL_HEIGHT + 2)).flatMap(
            (gap) =>
                SIDES.map(([east, south]) => ({
                    x: clamp(anchor.x + east * (gap + across), across, this.pen.width - across),
                    y: clamp(anchor.y + south * (gap + up), up, this.pen.height - up),
                    width,
                    height: LABEL_HEIGHT + 1,
                })),
        );
    }

    /**
     * @param {string} text
     * @param {Point} point in metres
     * @param {string} colour
     */
    add(text, point, colour) {
        const places = this.#placesAround(this.pen.toPixels(point), this.pen.labelWidth(text));
        const place = places.find((patch) => !this.taken.some((other) => overlap(patch, other))) ?? places[0];
        this.taken.push(place);
        this.pen.label(text, this.pen.toMetres(place), colour, 0);
    }
}
