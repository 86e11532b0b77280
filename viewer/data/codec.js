// Reads the tables that orchestrator/store/codec.c encodes (docs/format.md, "Frames").
/** @import {Row, Schema} from "viewer/data/types.js" */

/** @typedef {Int32Array[]} Words A table's cells, by column. They are never changed, so frames share them. */

const TIME_BITS = 12;
const FLOAT = new Float32Array(1);
const FLOAT_BITS = new Int32Array(FLOAT.buffer);

export class Reader {
    /** @param {Uint8Array} bytes */
    constructor(bytes, offset = 0) {
        this.bytes = bytes;
        this.view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
        this.offset = offset;
    }

    word() {
        this.offset += 4;
        return this.view.getUint32(this.offset - 4, true);
    }

    /**
     * Gives null where every word is zero.
     * @param {number} rows
     */
    planes(rows) {
        const { bytes } = this;
        const count = bytes[this.offset++];
        if (count === 0) {
            return null;
        }
        const words = new Int32Array(rows);
        for (let plane = 0; plane < count; plane++, this.offset += rows) {
            for (let row = 0, start = this.offset; row < rows; row++) {
                words[row] |= bytes[start + row] << (8 * plane);
            }
        }
        return words;
    }
}

/**
 * Moves each row to where its id now is. New rows are zero.
 * @param {Words} before
 * @param {Int32Array} rises of each id over the one above it
 */
function alignedById(before, rises) {
    const [ids, ...others] = before.map(() => new Int32Array(rises.length));
    const from = new Int32Array(rises.length);
    for (let row = 0, old = 0, id = 0; row < ids.length; row++) {
        ids[row] = id = (id + rises[row]) | 0;
        while (old < before[0].length && before[0][old] >>> 0 < id >>> 0) {
            old++;
        }
        from[row] = old < before[0].length && before[0][old] === id ? old++ : -1;
    }
    others.forEach((words, index) => {
        const old = before[index + 1];
        for (let row = 0; row < words.length; row++) {
            words[row] = from[row] < 0 ? 0 : old[from[row]];
        }
    });
    return [ids, ...others];
}

/**
 * @param {Int32Array} words
 * @param {number} rows
 */
function resized(words, rows) {
    if (words.length === rows) {
        return words;
    }
    const copy = new Int32Array(rows);
    copy.set(words.subarray(0, rows));
    return copy;
}

/**
 * @param {Int32Array} guesses
 * @param {Int32Array | null} differences zigzag-coded; they are overwritten
 * @param {Int32Array | undefined} speeds that the guesses move by
 * @param {number} elapsed
 */
function corrected(guesses, differences, speeds, elapsed) {
    if (!differences && !speeds) {
        return guesses;
    }
    const words = differences ?? new Int32Array(guesses.length);
    for (let row = 0; row < words.length; row++) {
        const moved = speeds ? (Math.imul(speeds[row], elapsed) + (1 << (TIME_BITS - 1))) >> TIME_BITS : 0;
        words[row] = guesses[row] + moved + ((words[row] >>> 1) ^ -(words[row] & 1));
    }
    return words;
}

/**
 * @param {Reader} reader
 * @param {Schema} schema
 * @param {Words} before the table in the last frame that had it
 * @param {number} elapsed since the frame before, in 4096ths of a second
 * @returns {Words}
 */
export function readTable(
    reader,
    { name, columns },
    before = columns.map(() => new Int32Array()),
    elapsed = 0,
) {
    const rows = reader.word();
    const first = columns[0][0] === "id" ? 1 : 0;
    const rises = first && rows > 0 ? reader.planes(rows) : null;
    const words = rises ? alignedById(before, rises) : before.map((column) => resized(column, rows));
    for (let column = columns.length - 1; rows > 0 && column >= first; column--) {
        const [title] = columns[column];
        const moves = name === "bodies" && (title === "x" || title === "y");
        const speeds = moves ? words[columns.findIndex(([other]) => other === `v${title}`)] : undefined;
        words[column] = corrected(words[column], reader.planes(rows), speeds, elapsed);
    }
    return words;
}

/**
 * @param {Schema["columns"][number]} column
 * @param {number} word
 */
function valueOf([, type, steps], word) {
    if (type === "f32") {
        FLOAT_BITS[0] = word;
        return steps > 0 ? word / steps : Math.round(FLOAT[0] * 100) / 100;
    }
    const padding = 32 - Number(type.slice(1));
    return type[0] === "i" ? (word << padding) >> padding : word >>> 0;
}

/**
 * @param {Schema} schema
 * @param {Words} words
 * @returns {Row[]}
 */
export function rowsOf({ columns }, words) {
    return Array.from(words[0], (_, index) => {
        /** @type {Row} */
        const row = {};
        columns.forEach((column, place) => (row[column[0]] = valueOf(column, words[place][index])));
        return row;
    });
}
