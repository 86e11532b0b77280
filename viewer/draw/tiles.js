// Cuts the map into tiles of ready paths, so that a picture costs only what it shows.
/** @import {Box, Point} from "viewer/data/types.js" */
/** @import {City, Ring, Road} from "viewer/data/city.js" */
import { boxAround } from "viewer/data/city.js";
import { PAVEMENT_WIDTH, ROAD_PAVEMENT } from "viewer/data/game.js";
import { distance } from "viewer/data/scene.js";
import { trace } from "viewer/draw/pen.js";

/** @typedef {(typeof INKS)[number]} Ink */
/**
 * @typedef {object} Shape
 * @property {Ink} ink
 * @property {number} layer
 * @property {number} variant a road's width, or a roof's shade
 * @property {Path2D} path
 * @property {Box} box
 */

// In the order in which a layer is painted.
const INKS = /** @type {const} */ ([
    "park",
    "verge",
    "vergeEnd",
    "road",
    "roadEnd",
    "lane",
    "middle",
    "arrow",
    "barrier",
    "shadow",
    "roof",
]);
const TILE = 400;
const ROOF_SHADES = 4;
const BRIDGE_RAIL = 0.5;

/**
 * What is left of a line without its first `length`.
 * @param {Point[]} points
 * @param {number} length
 */
function shortened(points, length) {
    for (let index = 1, left = length; index < points.length; index++) {
        const [from, to] = [points[index - 1], points[index]];
        const share = left / distance(from, to);
        if (share < 1) {
            const start = { x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share };
            return [start, ...points.slice(index)];
        }
        left -= distance(from, to);
    }
    return [];
}

/**
 * @param {Point[]} points
 * @param {number} offset to the left
 */
function alongside(points, offset) {
    return points.map((point, index) => {
        const [from, to] = [points[index - 1] ?? point, points[index + 1] ?? point];
        const share = offset / (distance(from, to) || 1);
        return { x: point.x - (to.y - from.y) * share, y: point.y + (to.x - from.x) * share };
    });
}

/**
 * The half widths of the roads at each junction, the widest first.
 * @param {Road[]} roads
 */
function halfWidthsAtJunctions(roads) {
    /** @type {number[][]} */
    const junctions = [];
    for (const { facts } of roads) {
        (junctions[facts.from] ??= []).push(facts.half_width);
        (junctions[facts.to] ??= []).push(facts.half_width);
    }
    return junctions.map((halves) => halves.sort((a, b) => b - a));
}

/**
 * How far from a junction the markings stop.
 * @param {number[]} halves
 */
function unmarked(halves) {
    return halves.length === 2 ? 0 : halves[0] + PAVEMENT_WIDTH;
}

class Tiler {
    /** @type {Map<string, Shape>} */
    shapes = new Map();

    /**
     * @param {Ink} ink
     * @param {number} layer
     * @param {number} variant
     * @param {Point[]} points
     * @param {Point} anchor chooses the tile
     */
    add(ink, layer, variant, points, anchor = points[0]) {
        const key = [ink, layer, variant, Math.floor(anchor.x / TILE), Math.floor(anchor.y / TILE)].join();
        const shape = this.shapes.get(key) ?? {
            ink,
            layer,
            variant,
            path: new Path2D(),
            box: boxAround(points),
        };
        const { left, bottom, right, top } = shape.box;
        shape.box = boxAround([{ x: left, y: bottom }, { x: right, y: top }, ...points]);
        trace(shape.path, points);
        this.shapes.set(key, shape);
    }

    /**
     * A courtyard must be in the path of its building, to be a hole in it.
     * @param {Ring[]} rings
     * @param {(corners: Point[], anchor: Point, number: number) => void} add
     */
    addRings(rings, add) {
        let first = rings[0];
        for (const ring of rings) {
            first = ring.number === first.number ? first : ring;
            add([...ring.corners, ring.corners[0]], first.corners[0], ring.number);
        }
    }

    /**
     * A road ends square, in a disc as wide as the second widest road there: so a corner is round, and an
     * avenue does not bulge through the street at which it ends.
     * @param {Road} road
     * @param {number[][]} junctions
     */
    addSurface({ facts, points }, junctions) {
        const verge = facts.layer > 0 ? BRIDGE_RAIL : facts.flags & ROAD_PAVEMENT ? PAVEMENT_WIDTH : 0;
        if (verge > 0 && facts.layer >= 0) {
            this.add("verge", facts.layer, 2 * (facts.half_width + verge), points);
        }
        this.add("road", facts.layer, 2 * facts.half_width, points);
        [points[0], points[points.length - 1]].forEach(({ x, y }, end) => {
            const [widest, second = widest] = junctions[end ? facts.to : facts.from];
            const [dot, radius] = [
                [
                    { x, y },
                    { x: x + 0.01, y },
                ],
                Math.min(second, facts.half_width),
            ];
            if (verge > 0 && facts.layer === 0) {
                this.add("vergeEnd", 0, 2 * (radius + verge), dot);
            }
            this.add("roadEnd", facts.layer, 2 * radius, dot);
        });
    }

    /**
     * @param {Road} road
     * @param {number[][]} junctions
     * @param {boolean} drivesOnLeft
     */
    addMarkings({ facts, points }, junctions, drivesOnLeft) {
        const backward = shortened(points, unmarked(junctions[facts.from])).reverse();
        const line = shortened(backward, unmarked(junctions[facts.to])).reverse();
        const lanes = facts.lanes_forward + facts.lanes_backward;
        for (let lane = 1; lane < lanes && line.length > 1; lane++) {
            const offset = facts.half_width * ((2 * lane) / lanes - 1) * (drivesOnLeft ? -1 : 1);
            this.add(
                lane === facts.lanes_forward ? "middle" : "lane",
                facts.layer,
                0,
                alongside(line, offset),
            );
        }
        const onward = shortened(points, facts.length / 2);
        const fromTip = shortened(onward, 1.2);
        if (facts.lanes_backward === 0 && line.length > 1 && fromTip.length > 1) {
            const shaft = [onward[0], fromTip[0]];
            this.add("arrow", facts.layer, 0, [
                alongside(shaft, 0.8)[0],
                fromTip[0],
                alongside(shaft, -0.8)[0],
            ]);
        }
    }
}

/**
 * @param {City} city
 * @returns {Shape[]} in the order in which they are painted
 */
export function shapesOf(city) {
    const tiler = new Tiler();
    const junctions = halfWidthsAtJunctions(city.roads);
    for (const road of city.roads) {
        tiler.addSurface(road, junctions);
        tiler.addMarkings(road, junctions, city.drivesOnLeft);
    }
    for (const { layer, line } of city.barriers) {
        tiler.add("barrier", layer, 0, line);
    }
    tiler.addRings(city.parks, (corners, anchor) => tiler.add("park", -Infinity, 0, corners, anchor));
    tiler.addRings(city.buildings, (corners, anchor, number) => {
        tiler.add(
            "shadow",
            0,
            0,
            corners.map(({ x, y }) => ({ x: x + 0.9, y: y - 0.9 })),
            anchor,
        );
        tiler.add("roof", 0, (Math.imul(number, 0x9e3779b1) >>> 16) % ROOF_SHADES, corners, anchor);
    });
    return [...tiler.shapes.values()].sort(
        (a, b) => a.layer - b.layer || INKS.indexOf(a.ink) - INKS.indexOf(b.ink),
    );
}
