// The map: its roads and outlines as lines of points, and its walls by where they stand.
/** @import {Box, Point, Row, Schema} from "viewer/data/types.js" */
import { Reader, readTable, rowsOf } from "viewer/data/codec.js";

/** @typedef {{facts: Row, points: Point[]}} Road */
/** @typedef {{number: number, corners: Point[]}} Ring `number` is its building's or its park's. */
/** @typedef {[from: Point, to: Point]} Wall */

const WALL_CELL = 64;

/** @param {Point[]} points */
export function boxAround(points, margin = 0) {
    const box = { left: Infinity, bottom: Infinity, right: -Infinity, top: -Infinity };
    for (const { x, y } of points) {
        box.left = Math.min(box.left, x - margin);
        box.right = Math.max(box.right, x + margin);
        box.bottom = Math.min(box.bottom, y - margin);
        box.top = Math.max(box.top, y + margin);
    }
    return box;
}

/** @param {Box} box */
function* cellsOf(box) {
    for (let x = Math.floor(box.left / WALL_CELL); x * WALL_CELL <= box.right; x++) {
        for (let y = Math.floor(box.bottom / WALL_CELL); y * WALL_CELL <= box.top; y++) {
            yield x * 65536 + y;
        }
    }
}

/**
 * @param {Row[]} rows
 * @param {number} first
 * @param {number} count
 * @returns {Point[]}
 */
function pointsOf(rows, first = 0, count = rows.length) {
    return rows.slice(first, first + count).map(({ x, y }) => ({ x, y }));
}

/**
 * @param {Row[]} rings
 * @param {Row[]} corners
 * @returns {Ring[]}
 */
function ringsOf(rings, corners) {
    return rings.map((ring) => ({
        number: ring.building,
        corners: pointsOf(corners, ring.first_corner, ring.corner_count),
    }));
}

export class City {
    /** @type {Map<number, Wall[]>} */
    #walls = new Map();

    /**
     * @param {Uint8Array} bytes
     * @param {Schema[]} schemas
     */
    constructor(bytes, schemas) {
        const reader = new Reader(bytes);
        const tables = Object.fromEntries(
            schemas.map((schema) => [schema.name, rowsOf(schema, readTable(reader, schema))]),
        );
        const [facts] = tables.facts;
        this.bounds = { left: facts.min_x, bottom: facts.min_y, right: facts.max_x, top: facts.max_y };
        this.drivesOnLeft = facts.drives_on_left !== 0;
        this.fromOsm = facts.from_osm !== 0;
        /** @type {Road[]} */
        this.roads = tables.roads.map((road) => ({
            facts: road,
            points: pointsOf(tables.points, road.first_point, road.point_count),
        }));
        this.buildings = ringsOf(tables.rings, tables.corners);
        this.parks = ringsOf(tables.parks, tables.corners);
        this.barriers = tables.barriers.map((row) => ({
            layer: row.layer,
            line: [
                { x: row.from_x, y: row.from_y },
                { x: row.to_x, y: row.to_y },
            ],
        }));
        this.garages = tables.garages;
        this.spawns = pointsOf(tables.spawns);
        for (const { corners } of this.buildings) {
            corners.forEach((corner, index) =>
                this.#addWall([corner, corners[(index + 1) % corners.length]]),
            );
        }
    }

    /** @param {Wall} wall */
    #addWall(wall) {
        for (const cell of cellsOf(boxAround(wall))) {
            const walls = this.#walls.get(cell) ?? [];
            walls.push(wall);
            this.#walls.set(cell, walls);
        }
    }

    /**
     * All within `reach`, and some more. A wall may come more than once.
     * @param {Point} point
     * @param {number} reach
     */
    *wallsNear(point, reach) {
        for (const cell of cellsOf(boxAround([point], reach))) {
            yield* this.#walls.get(cell) ?? [];
        }
    }
}
