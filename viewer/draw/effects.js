// Draws what has just happened, where it happened.
/** @import {GameEvent} from "viewer/data/types.js" */
/** @import {Scene} from "viewer/data/scene.js" */
/** @import {Pen} from "viewer/draw/pen.js" */
import { faded } from "viewer/draw/palette.js";

const SHOT_SECONDS = 0.4;
const RIPPLE_SECONDS = 1.5;

/** @type {Record<string, "seen" | "police" | "garage" | "player" | "strip" | undefined>} */
const RIPPLES = {
    __proto__: /** @type {any} */ (null), // a game's own event may have any name
    crime: "player",
    ram: "seen",
    down: "seen",
    wrecked: "seen",
    arrest: "police",
    dispatch: "police",
    roadblock: "police",
    respray: "garage",
    puncture: "strip",
    strip_laid: "strip",
};

/**
 * @param {Pen} pen
 * @param {GameEvent} shot
 * @param {number} left from 1 down to 0
 */
function drawShot(pen, { fields }, left) {
    const [from, to] = [
        { x: fields.x, y: fields.y },
        { x: fields.to_x, y: fields.to_y },
    ];
    const colour = faded(pen.palette.shot, left);
    pen.line([from, to], colour, 1.5);
    pen.circle(from, 9 * pen.pixel).fill(pen.glow(from, 9 * pen.pixel, colour, faded(colour, 0)));
    if (fields.hit) {
        pen.circle(to, 4 * pen.pixel).fill(faded(pen.palette.seen, left));
    }
}

/**
 * @param {Pen} pen
 * @param {Scene} scene
 */
export function drawEffects(pen, scene) {
    for (const event of scene.eventsOfLast(RIPPLE_SECONDS)) {
        const age = (scene.tick - event.tick) / scene.run.tickRate;
        const ripple = event.word === "shoot" ? undefined : RIPPLES[event.type]; // the shot itself shows
        if (event.type === "shot" && age < SHOT_SECONDS) {
            drawShot(pen, event, 1 - age / SHOT_SECONDS);
        } else if (ripple) {
            const share = age / RIPPLE_SECONDS;
            pen.circle({ x: event.fields.x, y: event.fields.y }, (8 + 26 * Math.sqrt(share)) * pen.pixel);
            pen.stroke(faded(pen.palette[ripple], 1 - share), 2.5);
        }
    }
}
