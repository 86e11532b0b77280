// Unpacks the frames that orchestrator/web/report/frame_packer.c packs, only as they are needed.
/** @import {Body, Frame, Schema} from "viewer/data/types.js" */
import { Reader, TableReader, readTables } from "viewer/data/codec.js";

const SIZE_BYTES = 4;
// Enough for the longest trail, at 30 frames a second.
const KEPT_STRETCHES = 12;

/**
 * @param {number} id
 * @param {number} tick
 * @param {number[]} cells in the order of BODY_COLUMNS, after the id
 * @returns {Body}
 */
function bodyOf(id, tick, [x, y, headingX, headingY, vx, vy, link, kind, flags, layer, health]) {
    return {
        id,
        tick,
        x: x / 100,
        y: y / 100,
        headingX: headingX / 100,
        headingY: headingY / 100,
        vx: vx / 100,
        vy: vy / 100,
        link,
        kind,
        flags,
        layer,
        health,
    };
}

/** The frames from a key frame on. */
export class Stretch {
    /**
     * @param {Reader} reader at the key frame
     * @param {Schema[]} schemas
     */
    constructor(reader, [bodies, ...others]) {
        this.reader = reader;
        this.zeros = bodies.columns.slice(1).map(() => 0);
        this.tables = others.map((schema) => new TableReader(schema));
        /** @type {Map<number, number[]>} */
        this.cells = new Map();
        /** @type {Frame[]} */
        this.frames = [];
    }

    /** @param {number} index */
    frame(index) {
        while (this.frames.length <= index) {
            this.reader.offset += SIZE_BYTES;
            const tick = this.reader.varint();
            this.reader.varint(); // whether it is a key frame
            const bodies = this.#readBodies(tick, this.frames.at(-1)?.bodies ?? []);
            this.frames.push({ tick, bodies, tables: readTables(this.reader, this.tables) });
        }
        return this.frames[index];
    }

    /**
     * @param {number} tick
     * @param {Body[]} before
     */
    #readBodies(tick, before) {
        const bodies = [];
        let next = 0;
        for (let id = 0, entry; (entry = this.reader.varint() - 1) >= 0;) {
            id += Math.floor(entry / 2);
            while (next < before.length && before[next].id < id) {
                bodies.push(before[next++]);
            }
            next += before[next]?.id === id ? 1 : 0;
            if (entry % 2) {
                this.cells.delete(id);
            } else {
                const cells = this.reader.cells(this.cells.get(id) ?? this.zeros);
                this.cells.set(id, cells);
                bodies.push(bodyOf(id, tick, cells));
            }
        }
        return bodies.concat(before.slice(next));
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
        const sizes = new DataView(bytes.buffer, bytes.byteOffset);
        for (let offset = 0; offset < bytes.length; offset += sizes.getUint32(offset, true)) {
            const reader = new Reader(bytes, offset + SIZE_BYTES);
            const index = this.ticks.push(reader.varint()) - 1;
            this.#keys.push(reader.varint() ? { index, offset } : this.#keys[index - 1]);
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
