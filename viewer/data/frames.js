// Unpacks the frames that orchestrator/web/report/frame_packer.c packs, only as they are needed.
/** @import {Body, Row, Schema} from "viewer/data/types.js" */
/** @import {Words} from "viewer/data/codec.js" */
import { Reader, readTable, rowsOf } from "viewer/data/codec.js";

// Enough for the longest trail, at 30 frames a second.
const KEPT_STRETCHES = 12;

/**
 * How many items, from the first, pass a test that the rest fail.
 * @template T
 * @param {ArrayLike<T>} items
 * @param {(item: T) => boolean} passes
 */
export function countWhile(items, passes) {
    let low = 0;
    for (let high = items.length; low < high;) {
        const middle = (low + high) >>> 1;
        if (passes(items[middle])) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

/** @param {Reader} reader */
function readHead(reader) {
    return { size: reader.word(), tick: reader.word(), isKey: reader.word() !== 0 };
}

/** One tick's tables. It makes objects of them only when asked, as most frames are just passed through. */
export class Frame {
    /** @type {Map<string, Row[]>} */
    #rows = new Map();
    /** @type {Record<string, Int32Array>} the bodies' columns */
    #cells = { id: new Int32Array() };
    /** @type {Record<string, number>} */
    #steps = {};

    /**
     * @param {number} tick
     * @param {Map<string, {schema: Schema, words: Words}>} tables
     */
    constructor(tick, tables) {
        this.tick = tick;
        this.tables = tables;
        const bodies = tables.get("bodies");
        bodies?.schema.columns.forEach(([name, , steps], column) => {
            this.#cells[name] = bodies.words[column];
            this.#steps[name] = steps;
        });
    }

    /** @param {string} name */
    table(name) {
        const table = this.tables.get(name);
        if (table && !this.#rows.has(name)) {
            this.#rows.set(name, rowsOf(table.schema, table.words));
        }
        return this.#rows.get(name) ?? [];
    }

    /** New objects, in id order. */
    bodies() {
        const bodies = [];
        for (let row = 0; row < this.#cells.id.length; row++) {
            bodies.push(this.#bodyAt(row));
        }
        return bodies;
    }

    /** @param {number} id */
    body(id) {
        const ids = this.#cells.id;
        const row = countWhile(ids, (other) => other >>> 0 < id);
        return row < ids.length && ids[row] >>> 0 === id ? this.#bodyAt(row) : undefined;
    }

    /**
     * Spelt out, as this runs for every body in every picture.
     * @param {number} row
     * @returns {Body}
     */
    #bodyAt(row) {
        const cells = this.#cells;
        const steps = this.#steps;
        return {
            id: cells.id[row] >>> 0,
            tick: this.tick,
            x: cells.x[row] / steps.x,
            y: cells.y[row] / steps.y,
            headingX: cells.heading_x[row] / steps.heading_x,
            headingY: cells.heading_y[row] / steps.heading_y,
            vx: cells.vx[row] / steps.vx,
            vy: cells.vy[row] / steps.vy,
            link: cells.link[row] >>> 0,
            kind: cells.kind[row],
            flags: cells.flags[row],
            layer: (cells.layer[row] << 24) >> 24,
            health: cells.health[row],
        };
    }
}

/** The frames from a key frame on. */
export class Stretch {
    /** @type {Words[]} by table, as it last was */
    #words = [];
    /** @type {Frame[]} */
    #frames = [];

    /**
     * @param {Reader} reader at the key frame
     * @param {Schema[]} schemas
     */
    constructor(reader, schemas) {
        this.reader = reader;
        this.schemas = schemas;
    }

    /** @param {number} index */
    frame(index) {
        while (this.#frames.length <= index) {
            this.#frames.push(this.#read());
        }
        return this.#frames[index];
    }

    #read() {
        const { reader, schemas } = this;
        const { tick } = readHead(reader);
        const present = reader.word() | (1 << (schemas.length - 1)); // the lines of `why` always follow
        const elapsed = reader.word();
        const tables = new Map();
        schemas.forEach((schema, number) => {
            if ((present >>> number) & 1) {
                this.#words[number] = readTable(reader, schema, this.#words[number], elapsed);
                tables.set(schema.name, { schema, words: this.#words[number] });
            }
        });
        return new Frame(tick, tables);
    }
}

export class PackedFrames {
    /** @type {number[]} */
    ticks = [];
    /** @type {{index: number, offset: number}[]} the key frame of each frame */
    #keys = [];
    /** @type {Map<number, Stretch>} by offset, the last used last */
    #stretches = new Map();

    /**
     * @param {Uint8Array} bytes
     * @param {Schema[]} schemas
     */
    constructor(bytes, schemas) {
        this.bytes = bytes;
        this.schemas = schemas;
        for (let offset = 0; offset < bytes.length;) {
            const { size, tick, isKey } = readHead(new Reader(bytes, offset));
            const index = this.ticks.push(tick) - 1;
            this.#keys.push(isKey ? { index, offset } : this.#keys[index - 1]);
            offset += size;
        }
    }

    /** @param {number} index */
    frame(index) {
        const key = this.#keys[index];
        const stretch =
            this.#stretches.get(key.offset) ?? new Stretch(new Reader(this.bytes, key.offset), this.schemas);
        this.#stretches.delete(key.offset);
        this.#stretches.set(key.offset, stretch);
        if (this.#stretches.size > KEPT_STRETCHES) {
            this.#stretches.delete([...this.#stretches.keys()][0]);
        }
        return stretch.frame(index - key.index);
    }
}
