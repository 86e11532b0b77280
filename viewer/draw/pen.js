// A canvas that is drawn on in metres, north up.
/** @import {Box, Point} from "viewer/data/types.js" */
import { currentPalette } from "viewer/draw/palette.js";

export const LABEL_HEIGHT = 16;
const FONT = "600 11px Inter, system-ui, sans-serif";

/**
 * @param {CanvasPath} path
 * @param {Point[]} points
 */
export function trace(path, points) {
    points.forEach(({ x, y }, index) => (index ? path.lineTo(x, y) : path.moveTo(x, y)));
}

export class Pen {
    palette = currentPalette();
    centre = { x: 0, y: 0 };
    /** Metres in a CSS pixel. */
    pixel = 1;
    width = 0;
    height = 0;
    /** @type {import("viewer/draw/labels.js").Patch[]} the parts that other elements lie over */
    covered = [];

    /** @param {HTMLCanvasElement} canvas */
    constructor(canvas) {
        this.canvas = canvas;
        this.context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", { alpha: false }));
    }

    /**
     * Starts a picture. The centre is moved onto a whole pixel, so that a copied map stays sharp.
     * @param {Point} centre
     * @param {number} pixel
     * @param {number} width in CSS pixels
     * @param {number} height
     */
    begin(centre, pixel, width, height) {
        const dot = pixel / devicePixelRatio;
        const [columns, rows] = [width, height].map(
            (size) => 2 * Math.ceil((size * devicePixelRatio) / 2) || 2,
        );
        if (this.canvas.width !== columns || this.canvas.height !== rows) {
            Object.assign(this.canvas, { width: columns, height: rows });
        }
        this.centre = { x: Math.round(centre.x / dot) * dot, y: Math.round(centre.y / dot) * dot };
        this.pixel = pixel;
        this.width = columns / devicePixelRatio;
        this.height = rows / devicePixelRatio;
        this.palette = currentPalette();
        this.context.lineCap = this.context.lineJoin = "round";
        this.useMetres();
    }

    useMetres() {
        const scale = devicePixelRatio / this.pixel;
        const { width, height } = this.canvas;
        const { x, y } = this.centre;
        this.context.setTransform(scale, 0, 0, -scale, width / 2 - x * scale, height / 2 + y * scale);
    }

    usePixels() {
        this.context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    }

    /** @returns {Box} */
    get box() {
        const { x, y } = this.centre;
        const [across, up] = [(this.width * this.pixel) / 2, (this.height * this.pixel) / 2];
        return { left: x - across, right: x + across, bottom: y - up, top: y + up };
    }

    /** @param {Point} point */
    shows({ x, y }, margin = 0) {
        return (
            Math.abs(x - this.centre.x) <= (this.width * this.pixel) / 2 + margin &&
            Math.abs(y - this.centre.y) <= (this.height * this.pixel) / 2 + margin
        );
    }

    /** @param {Point} point */
    toPixels({ x, y }) {
        return {
            x: this.width / 2 + (x - this.centre.x) / this.pixel,
            y: this.height / 2 - (y - this.centre.y) / this.pixel,
        };
    }

    /** @param {Point} point */
    toMetres({ x, y }) {
        return {
            x: this.centre.x + (x - this.width / 2) * this.pixel,
            y: this.centre.y - (y - this.height / 2) * this.pixel,
        };
    }

    /**
     * @param {Point[]} points
     * @param {string} colour
     * @param {number} width in pixels, as the dashes are
     * @param {number[]} dashes
     */
    line(points, colour, width, dashes = []) {
        this.context.beginPath();
        trace(this.context, points);
        this.stroke(colour, width, dashes);
    }

    /**
     * @param {string} colour
     * @param {number} width in pixels, as the dashes are
     * @param {number[]} dashes
     */
    stroke(colour, width, dashes = []) {
        this.context.strokeStyle = colour;
        this.context.lineWidth = width * this.pixel;
        this.context.setLineDash(dashes.map((dash) => dash * this.pixel));
        this.context.stroke();
        this.context.setLineDash([]);
    }

    /** @param {string | CanvasGradient} colour */
    fill(colour) {
        this.context.fillStyle = colour;
        this.context.fill();
    }

    /**
     * Makes a circle the path to fill or stroke.
     * @param {Point} centre
     * @param {number} radius
     */
    circle({ x, y }, radius) {
        this.context.beginPath();
        this.context.arc(x, y, radius, 0, 2 * Math.PI);
        return this;
    }

    /**
     * A fill that goes from one colour at the centre to another at the radius.
     * @param {Point} centre
     * @param {number} radius
     * @param {string} inner
     * @param {string} outer
     */
    glow({ x, y }, radius, inner, outer) {
        const gradient = this.context.createRadialGradient(x, y, 0, x, y, radius);
        gradient.addColorStop(0, inner);
        gradient.addColorStop(1, outer);
        return gradient;
    }

    /**
     * Draws with the origin at a point, and x along a heading.
     * @param {Point} origin
     * @param {Point} heading
     * @param {() => void} draw
     */
    at(origin, heading, draw) {
        this.context.translate(origin.x, origin.y);
        this.context.rotate(Math.atan2(heading.y, heading.x));
        draw();
        this.useMetres();
    }

    /** @param {string} text */
    labelWidth(text) {
        this.context.font = FONT;
        return this.context.measureText(text).width + 10;
    }

    /**
     * @param {string} text
     * @param {Point} point
     * @param {string} colour
     * @param {number} rise in pixels, above the point
     */
    label(text, point, colour, rise) {
        const { context } = this;
        const { x, y } = this.toPixels(point);
        this.usePixels();
        context.textAlign = "center";
        const width = this.labelWidth(text);
        context.beginPath();
        context.roundRect(x - width / 2, y - rise - LABEL_HEIGHT / 2, width, LABEL_HEIGHT, LABEL_HEIGHT / 2);
        this.fill(this.palette.label);
        context.fillStyle = colour;
        context.fillText(text, x, y - rise + 4);
        this.useMetres();
    }
}
