// A run that is still going: its last few seconds of frames, and its Heat and events so far.
/** @import {Frame, Run, RunData} from "viewer/data/types.js" */
/** @import {City} from "viewer/data/city.js" */
/** @import {News} from "viewer/live/connection.js" */
import { Reader } from "viewer/data/codec.js";
import { Stretch } from "viewer/data/frames.js";
import { clock } from "viewer/data/words.js";

const KEPT_FRAMES = 240;
const KEPT_EVENTS = 20000;

export class Feed {
    /** @type {Frame[]} */
    #frames = [];
    #eventsLost = 0;
    #heatNote = "";

    /**
     * @param {RunData} data
     * @param {City} city
     * @param {string[]} notes on what the server never sends
     */
    constructor(data, city, notes) {
        this.lastingNotes = notes;
        /** @type {Run} */
        this.run = {
            ...data,
            ticks: 1,
            published: [],
            events: [],
            heat: [],
            notes,
            label: "",
            city,
            frames: { ticks: [], frame: (index) => this.#frames[index] },
        };
    }

    /** @param {Uint8Array} bytes a key frame */
    addFrame(bytes) {
        const { run } = this;
        const frame = new Stretch(new Reader(bytes), run.frameSchemas).frame(0);
        this.#frames = [...this.#frames.slice(1 - KEPT_FRAMES), frame];
        run.frames.ticks = this.#frames.map(({ tick }) => tick);
        run.ticks = frame.tick + 1;
    }

    /** Before the server tells it all again. */
    forgetHistory() {
        Object.assign(this.run, { events: [], heat: [] });
        this.#eventsLost = 0;
        this.#heatNote = "";
    }

    /** @param {News} news */
    addHistory({ events, eventsLost, heat, heatLost }) {
        const { run } = this;
        for (const [player, ...change] of heat) {
            (run.heat[player] ??= []).push(...change);
        }
        if (heatLost > 0) {
            this.#heatNote = `The Heat chart is incomplete before ${clock(heat[0][1] / run.tickRate)}.`;
        }
        if (events.length > 0) {
            this.#eventsLost += eventsLost + Math.max(run.events.length + events.length - KEPT_EVENTS, 0);
            run.events = [...run.events, ...events].slice(-KEPT_EVENTS);
        }
        const eventsNote =
            this.#eventsLost > 0
                ? `${this.#eventsLost} earlier events are left out. The command dragnet events prints all.`
                : "";
        run.notes = [...this.lastingNotes, this.#heatNote, eventsNote].filter(Boolean);
    }
}
