// A run that is still going: its last few seconds of frames, and its Heat and events so far.
/** @import {Frame, GameEvent, Run, RunData} from "viewer/data/types.js" */
/** @import {City} from "viewer/data/city.js" */
import { Reader } from "viewer/data/codec.js";
import { Stretch } from "viewer/data/film.js";
import { slotOf } from "viewer/data/game.js";

const KEPT_FRAMES = 240;
const KEPT_EVENTS = 5000;

export class Feed {
    /** @type {Frame[]} */
    #frames = [];

    /**
     * @param {RunData} data
     * @param {City} city
     */
    constructor(data, city) {
        /** @type {Run} */
        this.run = {
            ...data,
            ticks: 1,
            published: [],
            events: [],
            heat: [],
            notes: [],
            label: "",
            city,
            frames: { ticks: [], frame: (index) => this.#frames[index] },
        };
    }

    /** @param {Uint8Array} bytes a key frame */
    addFrame(bytes) {
        const { run } = this;
        const frame = new Stretch(new Reader(bytes), run.filmSchemas).frame(0);
        this.#frames = [...this.#frames.slice(1 - KEPT_FRAMES), frame];
        run.frames.ticks = this.#frames.map(({ tick }) => tick);
        run.ticks = frame.tick + 1;
        for (const { id, heat, stars, seen } of frame.tables.suspects) {
            const changes = (run.heat[slotOf(id)] ??= []);
            const now = [Math.round(heat), stars, seen];
            if (now.join() !== changes.slice(-now.length).join()) {
                changes.push(frame.tick, ...now);
            }
        }
    }

    /** @param {GameEvent[]} events */
    addEvents(events) {
        if (events.length > 0) {
            this.run.events = [...this.run.events, ...events].slice(-KEPT_EVENTS);
        }
    }
}
