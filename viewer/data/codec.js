// Reads the rows and tables that orchestrator/web/report/codec.c packs.
/** @import {Row, Schema} from "viewer/data/types.js" */

export class Reader {
    /** @param {Uint8Array} bytes */
    constructor(bytes, offset = 0) {
        this.bytes = bytes;
        this.offset = offset;
    }

    // Without shifts, which would stop at 32 bits.
    varint() {
        let value = 0;
        for (let scale = 1; ; scale *= 128) {
            const byte = this.bytes[this.offset++];
            value += (byte & 127) * scale;
            if (!(byte & 128)) {
                return value;
            }
        }
    }

    /** @param {number[]} reference */
    cells(reference) {
        const cells = reference.slice();
        for (let mask = this.varint(), column = 0; mask; mask >>>= 1, column++) {
            if (mask & 1) {
                const change = this.varint();
                cells[column] += change % 2 ? -(change + 1) / 2 : change / 2;
            }
        }
        return cells;
    }
}

/** Follows one table from frame to frame. */
export class TableReader {
    /** @param {Schema} schema */
    constructor(schema) {
        this.schema = schema;
        this.zeros = schema.columns.map(() => 0);
        /** @type {number[][]} */
        this.cells = [];
        /** @type {Row[]} */
        this.rows = [];
    }

    /**
     * Gives the same array for as long as the table is unchanged.
     * @param {Reader} reader
     */
    read(reader) {
        const count = reader.varint() - 1;
        if (count >= 0) {
            const before = this.cells;
            this.cells = [];
            for (let row = 0; row < count; row++) {
                this.cells.push(reader.cells(before[row] ?? this.cells.at(-1) ?? this.zeros));
            }
            this.rows = this.cells.map((cells) => this.#named(cells));
        }
        return this.rows;
    }

    /** @param {number[]} cells */
    #named(cells) {
        /** @type {Row} */
        const row = {};
        this.schema.columns.forEach(([name, divisor], column) => (row[name] = cells[column] / divisor));
        return row;
    }
}

/**
 * @param {Reader} reader
 * @param {TableReader[]} tables
 */
export function readTables(reader, tables) {
    return Object.fromEntries(tables.map((table) => [table.schema.name, table.read(reader)]));
}
