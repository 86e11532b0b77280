// Names the players, the units with their states, and the place where the police think a player is.
/** @import {Point} from "viewer/data/types.js" */
/** @import {Scene} from "viewer/data/scene.js" */
/** @import {Pen} from "viewer/draw/pen.js" */
/** @import {View} from "viewer/screen/view.js" */
import { Kind, slotOf } from "viewer/data/game.js";
import { distance } from "viewer/data/scene.js";
import { starsText, valueText } from "viewer/data/words.js";
import { beliefOf, pursuers } from "viewer/draw/knowledge.js";
import { Labels } from "viewer/draw/labels.js";

const MOST_OTHERS = 30;
// Metres in a pixel, beyond which only the followed player's units are named.
const DETAIL = 0.7;

/**
 * Where the way to a point beyond the picture leaves it.
 * @param {Pen} pen
 * @param {Point} point
 */
function edgeToward({ centre, width, height, pixel }, point) {
    const [east, north] = [point.x - centre.x, point.y - centre.y];
    const share = (pixel / 2) * Math.min(width / Math.abs(east), height / Math.abs(north));
    return { x: centre.x + east * share, y: centre.y + north * share };
}

/**
 * @param {Labels} labels
 * @param {Scene} scene
 * @param {number} player
 */
function nameUnits(labels, scene, player) {
    const { pen } = labels;
    const target = scene.player(player);
    /** @param {import("viewer/data/types.js").Row} unit */
    const title = (unit) => `${unit.id} ${valueText(scene.run.phrasebook, "task", unit.task)}`;
    for (const { unit, car } of pursuers(scene, player)) {
        if (pen.shows(car)) {
            labels.add(title(unit), car, pen.palette.police);
        } else if (target && pen.shows(target)) {
            labels.add(
                `${title(unit)}, ${Math.round(distance(car, target))} m`,
                edgeToward(pen, car),
                pen.palette.police,
            );
        }
    }
    let named = 0;
    for (const unit of pen.pixel < DETAIL ? scene.table("units") : []) {
        const car = unit.player !== player && scene.body(unit.car);
        if (car && pen.shows(car) && named++ < MOST_OTHERS) {
            labels.add(title(unit), car, pen.palette.idle);
        }
    }
}

/**
 * @param {Pen} pen
 * @param {Scene} scene
 * @param {View} view
 */
export function drawNames(pen, scene, { player, layers }) {
    const shown = scene.bodies.filter(
        (body) => body.kind !== Kind.CAR && body.kind !== Kind.PEDESTRIAN && pen.shows(body),
    );
    const labels = new Labels(pen, shown);
    const players = shown.filter((body) => body.kind === Kind.PLAYER);
    for (const body of players.filter((other, index) => index < MOST_OTHERS || slotOf(other.id) === player)) {
        const text = `P${slotOf(body.id)} ${starsText(scene.row("suspects", body.id)?.stars ?? 0)}`;
        labels.add(text.trim(), body, pen.palette.playerText);
    }
    nameUnits(labels, scene, player);
    const belief = layers.has("belief") && beliefOf(scene, player);
    if (belief && pen.shows(belief.known)) {
        labels.add(
            `Last known, ${Math.round(distance(belief.known, belief.body))} m out`,
            belief.known,
            pen.palette.belief,
        );
    }
}
