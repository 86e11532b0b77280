// The clock of a replay.
/** @import {View} from "viewer/screen/view.js" */
import { countWhile } from "viewer/data/frames.js";
import { isNotable } from "viewer/screen/marks.js";
import { startOf } from "viewer/screen/timeline.js";
import { clamp } from "viewer/screen/view.js";

export class Clock {
    playing = false;
    speed = 1;

    /** @param {View} view */
    constructor(view) {
        this.view = view;
        this.start = startOf(view.runs);
        this.length = Math.max(
            ...view.runs.map((run) => Math.max(run.ticks - 1, (run.firstTick ?? 0) + 1) / run.tickRate),
        );
    }

    get #atEnd() {
        return this.view.seconds >= this.length - 1e-6;
    }

    /** @param {number} seconds */
    seek(seconds) {
        const tick = clamp(seconds, this.start, this.length) * this.view.tickRate;
        // A time in the address is rounded, and must still land on its tick.
        this.view.tick = Math.abs(tick - Math.round(tick)) < 0.02 ? Math.round(tick) : tick;
    }

    /** @param {boolean} playing */
    play(playing) {
        if (playing && this.#atEnd) {
            this.seek(0);
        }
        this.playing = playing;
    }

    /** @param {number} speed */
    setSpeed(speed) {
        this.speed = speed;
    }

    /** @param {number} seconds */
    advance(seconds) {
        if (this.playing) {
            this.seek(this.view.seconds + seconds * this.speed);
            this.playing = !this.#atEnd;
        }
    }

    /**
     * Pauses at the next of some ticks, or the one before.
     * @param {number[]} ticks ascending
     * @param {boolean} forward
     */
    #stepAmong(ticks, forward) {
        const now = this.view.tick;
        const index = forward
            ? countWhile(ticks, (tick) => tick <= now)
            : countWhile(ticks, (tick) => tick < now) - 1;
        this.playing = false;
        this.view.tick = ticks[index] ?? now;
    }

    /** By a stored frame. */
    step(forward = true) {
        const longest = this.view.runs.reduce((a, b) => (b.ticks > a.ticks ? b : a));
        const scale = this.view.tickRate / longest.tickRate;
        this.#stepAmong(
            longest.frames.ticks.map((tick) => tick * scale),
            forward,
        );
    }

    /** @param {boolean} forward */
    stepToMark(forward) {
        const { runs, player, tickRate } = this.view;
        const ticks = runs.flatMap((run) =>
            run.events
                .filter((event) => event.player === player && isNotable(event))
                .map((event) => event.tick * (tickRate / run.tickRate)),
        );
        this.#stepAmong(
            ticks.sort((a, b) => a - b),
            forward,
        );
    }
}
