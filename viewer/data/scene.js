// A scene: a run at any moment, between its frames too.
/** @import {Body, GameEvent, Point, Row, Run} from "viewer/data/types.js" */
import { Frame, countWhile } from "viewer/data/frames.js";
import { Kind, slotOf } from "viewer/data/game.js";

// In m/s. A body that went faster from one frame to the next was put there, and is not shown on its way.
const TELEPORT_SPEED = 90;

const NO_FRAME = new Frame(0, new Map());

/**
 * @param {Point} from
 * @param {Point} to
 */
export function distance(from, to) {
    return Math.hypot(to.x - from.x, to.y - from.y);
}

/**
 * @param {Body} from
 * @param {Body} to
 * @param {number} tickRate
 */
function jumped(from, to, tickRate) {
    return distance(from, to) > (TELEPORT_SPEED * Math.abs(to.tick - from.tick)) / tickRate;
}

/**
 * @param {Body} body is changed
 * @param {Body} to
 * @param {number} share
 */
function moveToward(body, to, share) {
    body.x += (to.x - body.x) * share;
    body.y += (to.y - body.y) * share;
    body.headingX += (to.headingX - body.headingX) * share;
    body.headingY += (to.headingY - body.headingY) * share;
}

export class Scene {
    /**
     * @param {Run} run
     * @param {number} tick may have a fraction
     */
    constructor(run, tick) {
        this.run = run;
        this.tick = tick;
        this.index = countWhile(run.frames.ticks, (other) => other <= tick) - 1;
        this.frame = this.index < 0 ? NO_FRAME : run.frames.frame(this.index);
        this.bodies = this.frame.bodies();
        if (this.index >= 0 && this.index + 1 < run.frames.ticks.length && tick > this.frame.tick) {
            this.#blendWith(run.frames.frame(this.index + 1));
        }
    }

    /** @param {Frame} next */
    #blendWith(next) {
        const share = (this.tick - this.frame.tick) / (next.tick - this.frame.tick);
        const later = next.bodies();
        let row = 0;
        for (const body of this.bodies) {
            while (row < later.length && later[row].id < body.id) {
                row++;
            }
            if (later[row]?.id === body.id) {
                const to = later[row];
                moveToward(body, to, jumped(body, to, this.run.tickRate) ? 0 : share);
            }
        }
    }

    get seconds() {
        return this.tick / this.run.tickRate;
    }

    /** @param {string} name */
    table(name) {
        return this.frame.table(name);
    }

    /**
     * @param {string} name
     * @param {number | undefined} id
     */
    row(name, id) {
        return this.table(name).find((row) => row.id === id);
    }

    /** @param {number} id */
    body(id) {
        const body = this.bodies.at(countWhile(this.bodies, (other) => other.id < id));
        return body?.id === id ? body : undefined;
    }

    /** @param {number} number */
    player(number) {
        return this.bodies.find((body) => body.kind === Kind.PLAYER && slotOf(body.id) === number);
    }

    /**
     * Where a body has been, from now backward.
     * @param {Body} body
     * @param {number} seconds
     */
    trail(body, seconds) {
        const { frames, tickRate } = this.run;
        const trail = [body];
        for (let index = this.index, later; frames.ticks[index] >= this.tick - seconds * tickRate; index--) {
            const earlier = frames.frame(index).body(body.id);
            if (!earlier || (later && jumped(earlier, later, tickRate))) {
                break;
            }
            trail.push((later = earlier));
        }
        return trail;
    }

    /**
     * @param {number} seconds
     * @returns {GameEvent[]} oldest first
     */
    eventsOfLast(seconds) {
        const { events, tickRate } = this.run;
        const first = countWhile(events, (event) => event.tick <= this.tick - seconds * tickRate);
        return events.slice(
            first,
            countWhile(events, (event) => event.tick <= this.tick),
        );
    }
}

/**
 * Each where it has got to since the frame.
 * @param {Scene} scene
 * @returns {Row[]}
 */
export function helicoptersOf(scene) {
    const seconds = Math.min((scene.tick - scene.frame.tick) / scene.run.tickRate, 1);
    return scene.table("air_units").map((row) => ({
        ...row,
        x: row.x + row.heading_x * row.speed * seconds,
        y: row.y + row.heading_y * row.speed * seconds,
    }));
}
