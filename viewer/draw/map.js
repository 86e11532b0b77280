// Paints what never moves: roads, barriers, parks, buildings, garages and spawns.
/** @import {Box} from "viewer/data/types.js" */
/** @import {City} from "viewer/data/city.js" */
/** @import {Shape} from "viewer/draw/tiles.js" */
import { faded } from "viewer/draw/palette.js";
import { Pen } from "viewer/draw/pen.js";

// Metres in a pixel, beyond which markings, shadows and names are left out.
const DETAIL = 0.7;
// And beyond which garages and spawns would hide the roads.
const OVERVIEW = 8;
// Pixels that are painted around the picture, so that it can move a while before it is painted again.
const SPARE = 160;
const WIDEST_VERGE = 32;

/**
 * @param {Pen} pen
 * @param {Path2D} path
 * @param {string} colour
 * @param {number} width in metres, as the dashes are
 * @param {number[]} dashes
 */
function strokePath({ context, pixel }, path, colour, width, dashes = []) {
    context.strokeStyle = colour;
    context.lineWidth = Math.max(width, 0.8 * pixel);
    context.setLineDash(dashes);
    context.stroke(path);
}

/**
 * @param {Pen} pen
 * @param {Path2D} path
 * @param {string} colour
 */
function fillPath({ context }, path, colour) {
    context.fillStyle = colour;
    context.fill(path);
}

/**
 * @param {Pen} pen
 * @param {Shape} shape
 */
function paintShape(pen, { ink, layer, variant, path }) {
    const { palette } = pen;
    const detailed = pen.pixel < DETAIL;
    pen.context.lineCap = ink.endsWith("End") ? "round" : "butt";
    if (ink === "park") {
        fillPath(pen, path, palette.park);
    } else if (ink.startsWith("verge")) {
        strokePath(pen, path, layer > 0 ? palette.bridgeEdge : palette.pavement, variant);
    } else if (ink.startsWith("road")) {
        strokePath(pen, path, layer < 0 ? palette.tunnel : palette.road, variant);
    } else if (ink === "barrier") {
        strokePath(pen, path, palette.barrier, Math.max(0.6, 2 * pen.pixel));
        if (detailed) {
            strokePath(pen, path, palette.lane, 0.3, [0.7, 0.7]);
        }
    } else if (ink === "roof") {
        fillPath(pen, path, palette.roofs[variant]);
        strokePath(pen, path, faded(palette.wall, detailed ? 1 : 0.5), 0.2);
    } else if (detailed && ink === "shadow") {
        fillPath(pen, path, palette.shadow);
    } else if (detailed) {
        strokePath(
            pen,
            path,
            ink === "middle" ? palette.middle : palette.lane,
            0.18,
            ink === "arrow" ? [] : [3, 3],
        );
    }
}

/**
 * @param {Pen} pen
 * @param {City} city
 */
function paintSites(pen, city) {
    const { garage, spawn } = pen.palette;
    for (const { x, y, radius } of city.garages) {
        pen.circle({ x, y }, Math.max(radius, 5 * pen.pixel)).fill(faded(garage, 0.25));
        pen.stroke(garage, 1.5);
        if (pen.pixel < DETAIL) {
            pen.label("Garage", { x, y }, garage, radius / pen.pixel + 11);
        }
    }
    for (const { x, y } of city.spawns) {
        const arm = 3.5 * pen.pixel;
        pen.line(
            [
                { x: x - arm, y },
                { x: x + arm, y },
            ],
            spawn,
            2.5,
        );
        pen.line(
            [
                { x, y: y - arm },
                { x, y: y + arm },
            ],
            spawn,
            2.5,
        );
        if (pen.pixel < DETAIL) {
            pen.label("Spawn", { x, y }, spawn, 16);
        }
    }
}

/**
 * @param {Box} a
 * @param {Box} b
 * @param {number} margin
 */
function overlap(a, b, margin) {
    return (
        a.left - margin < b.right &&
        b.left - margin < a.right &&
        a.bottom - margin < b.top &&
        b.bottom - margin < a.top
    );
}

/** The map behind one picture, kept as an image. */
export class Backdrop {
    #sheet = new Pen(document.createElement("canvas"));
    #painted = "";

    /**
     * @param {City} city
     * @param {Shape[]} shapes
     */
    constructor(city, shapes) {
        this.city = city;
        this.shapes = shapes;
    }

    /** @param {Pen} pen */
    draw(pen) {
        const sheet = this.#sheet;
        const wanted = [pen.pixel, pen.width, pen.height, pen.palette.ground, devicePixelRatio].join();
        const moved = Math.max(
            Math.abs(sheet.centre.x - pen.centre.x),
            Math.abs(sheet.centre.y - pen.centre.y),
        );
        if (wanted !== this.#painted || moved > SPARE * pen.pixel) {
            sheet.begin(pen.centre, pen.pixel, pen.width + 2 * SPARE, pen.height + 2 * SPARE);
            this.#paint();
            this.#painted = wanted;
        }
        const { x, y } = pen.toPixels({ x: sheet.box.left, y: sheet.box.top });
        pen.context.resetTransform();
        pen.context.drawImage(
            sheet.canvas,
            Math.round(x * devicePixelRatio),
            Math.round(y * devicePixelRatio),
        );
        pen.useMetres();
    }

    #paint() {
        const sheet = this.#sheet;
        const { box, context } = sheet;
        context.fillStyle = sheet.palette.ground;
        context.fillRect(box.left, box.bottom, box.right - box.left, box.top - box.bottom);
        for (const shape of this.shapes) {
            if (overlap(shape.box, box, WIDEST_VERGE)) {
                paintShape(sheet, shape);
            }
        }
        if (sheet.pixel < OVERVIEW) {
            paintSites(sheet, this.city);
        }
    }
}
