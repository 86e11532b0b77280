// Draws what the police know and mean to do: sight, belief, routes and trails.
/** @import {Body, Row} from "viewer/data/types.js" */
/** @import {Scene} from "viewer/data/scene.js" */
/** @import {Pen} from "viewer/draw/pen.js" */
/** @import {View} from "viewer/screen/view.js" */
import { BRIEF_SEES, Flag, Kind, PROFILE_LEAVE } from "viewer/data/game.js";
import { distance, helicoptersOf } from "viewer/data/scene.js";
import { eyesOf, sightOutline } from "viewer/data/sight.js";
import { faded } from "viewer/draw/palette.js";
import { trace } from "viewer/draw/pen.js";

const MOST_CONES = 40;

/**
 * One officer for each car, the nearest to the middle first.
 * @param {Pen} pen
 * @param {Scene} scene
 * @param {number} reach
 */
function lookouts(pen, scene, reach) {
    const officers = scene.bodies.filter(
        (body) => body.kind === Kind.OFFICER && !(body.flags & Flag.DOWN) && pen.shows(body, reach),
    );
    return [...new Map(officers.map((officer) => [officer.link || officer.id, officer])).values()]
        .sort((a, b) => distance(a, pen.centre) - distance(b, pen.centre))
        .slice(0, MOST_CONES);
}

/**
 * The colour of an officer's sight, by its name in the palette; none for one that is released.
 * @param {Scene} scene
 * @param {Body} officer
 */
function moodOf(scene, officer) {
    const brief = scene.row("briefs", officer.id);
    if (brief?.profile === PROFILE_LEAVE) {
        return undefined;
    }
    const sees =
        (brief?.flags ?? 0) & BRIEF_SEES ||
        scene.table("sightings").some((row) => row.officer === officer.id);
    return sees ? "seen" : brief?.target ? "hunting" : "idle";
}

/**
 * All that are of one colour are filled as one, so that they are no darker where they overlap.
 * @param {Pen} pen
 * @param {Scene} scene
 */
export function drawSight(pen, scene) {
    for (const { x, y, sees } of helicoptersOf(scene).filter(({ player }) => player >= 0)) {
        const colour = pen.palette[sees ? "seen" : "hunting"];
        pen.circle({ x, y }, scene.run.settings["police.helicopter_reach"] ?? 0).fill(faded(colour, 0.08));
        pen.stroke(faded(colour, 0.6), 1.5, [6, 4]);
    }
    const eyes = eyesOf(scene.run.settings);
    if (!eyes) {
        return;
    }
    const officers = lookouts(pen, scene, eyes.reach);
    for (const mood of /** @type {const} */ (["idle", "hunting", "seen"])) {
        pen.context.beginPath();
        for (const officer of officers.filter((other) => moodOf(scene, other) === mood)) {
            trace(pen.context, sightOutline(scene.run.city, eyes, officer));
            pen.context.closePath();
        }
        pen.fill(faded(pen.palette[mood], 0.15));
        pen.stroke(faded(pen.palette[mood], 0.3), 1);
    }
}

/**
 * The units that are after a player, each with its car.
 * @param {Scene} scene
 * @param {number} player
 * @returns {{unit: Row, car: Body}[]}
 */
export function pursuers(scene, player) {
    return scene.table("units").flatMap((unit) => {
        const car = unit.player === player && scene.body(unit.car);
        return car ? [{ unit, car }] : [];
    });
}

/**
 * A route is renewed less often than its car moves, so what the car has passed is dropped.
 * @param {Scene} scene
 * @param {Row} unit
 * @param {Body} car
 */
function routeAhead(scene, unit, car) {
    const points = scene
        .table("routes")
        .filter((row) => row.unit === unit.id)
        .map(({ x, y }) => ({ x, y }));
    while (points.length > 1 && distance(car, points[1]) < distance(points[0], points[1])) {
        points.shift();
    }
    return points;
}

/**
 * @param {Pen} pen
 * @param {Scene} scene
 * @param {View} view
 */
export function drawRoutes(pen, scene, { player }) {
    const colour = faded(pen.palette.police, 0.85);
    for (const { unit, car } of pursuers(scene, player)) {
        const goal = { x: unit.goal_x, y: unit.goal_y };
        const route = [car, ...routeAhead(scene, unit, car)];
        pen.line(route, colour, 2, [6, 5]);
        pen.line([route[route.length - 1], goal], faded(colour, 0.5), 1, [1, 5]);
        pen.circle(goal, 4 * pen.pixel).stroke(colour, 2);
    }
}

/**
 * @param {Pen} pen
 * @param {Scene} scene
 * @param {View} view
 */
export function drawTrails(pen, scene, { player, trailSeconds }) {
    const bodies = [...pursuers(scene, player).map(({ car }) => car), scene.player(player)];
    pen.context.lineCap = "butt";
    for (const body of bodies.filter((found) => found !== undefined)) {
        const colour = body.kind === Kind.PLAYER ? pen.palette.player : pen.palette.police;
        const trail = scene.trail(body, trailSeconds);
        for (let index = 1; index < trail.length; index++) {
            const age = (scene.tick - trail[index].tick) / scene.run.tickRate / trailSeconds;
            pen.line([trail[index - 1], trail[index]], faded(colour, 0.8 - 0.7 * age), 3);
        }
    }
    pen.context.lineCap = "round";
}

/**
 * Where the police think that a wanted player is, while they do not see them.
 * @param {Scene} scene
 * @param {number} player
 */
export function beliefOf(scene, player) {
    const body = scene.player(player);
    const suspect = scene.row("suspects", body?.id);
    if (!body || !suspect?.stars || suspect.seen) {
        return undefined;
    }
    const known = { x: suspect.known_x, y: suspect.known_y };
    return { body, known, secondLater: { x: known.x + suspect.known_vx, y: known.y + suspect.known_vy } };
}

/**
 * @param {Pen} pen
 * @param {Scene} scene
 * @param {View} view
 */
export function drawBelief(pen, scene, { player }) {
    const belief = beliefOf(scene, player);
    const colour = pen.palette.belief;
    if (belief) {
        pen.line([belief.known, belief.body], faded(colour, 0.7), 1.5, [2, 5]);
        pen.line([belief.known, belief.secondLater], colour, 2);
        pen.circle(belief.known, 10 * pen.pixel).fill(faded(colour, 0.2));
        pen.stroke(colour, 2, [4, 4]);
    }
}
