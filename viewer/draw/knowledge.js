// Draws what the police know and mean to do: sight, belief, routes and states.
/** @import {Body, Row} from "viewer/data/types.js" */
/** @import {Scene} from "viewer/data/scene.js" */
/** @import {Pen} from "viewer/draw/pen.js" */
import { BRIEF_SEES, Flag, Kind, PROFILE_LEAVE, slotOf } from "viewer/data/game.js";
import { distance } from "viewer/data/scene.js";
import { eyesOf, sightOutline } from "viewer/data/sight.js";
import { starsText, valueText } from "viewer/data/words.js";
import { faded } from "viewer/draw/palette.js";
import { trace } from "viewer/draw/pen.js";

const MOST_CONES = 40;
const MOST_LABELS = 40;
const TRAIL_SECONDS = 8;
// Metres from a body to its name.
const CLEARANCE = 2.5;
// Metres in a pixel, beyond which only the followed player's units are named.
const DETAIL = 0.7;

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
 * @param {Pen} pen
 * @param {Scene} scene
 */
export function drawSight(pen, scene) {
    const { palette, context } = pen;
    const eyes = eyesOf(scene.run.settings);
    if (!eyes) {
        return;
    }
    for (const officer of lookouts(pen, scene, eyes.reach)) {
        const brief = scene.row("briefs", officer.id);
        if (brief?.profile === PROFILE_LEAVE) {
            continue;
        }
        const sees = (brief?.flags ?? 0) & BRIEF_SEES || scene.table("sightings").some((row) => row.officer === officer.id);
        const colour = sees ? palette.seen : brief?.target ? palette.hunting : palette.idle;
        context.beginPath();
        trace(context, sightOutline(scene.run.city, eyes, officer));
        context.closePath();
        pen.fill(pen.glow(officer, eyes.reach, faded(colour, 0.17), faded(colour, 0.07)));
        pen.stroke(faded(colour, 0.3), 1);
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
    const points = scene.table("routes").filter((row) => row.unit === unit.id).map(({ x, y }) => ({ x, y }));
    while (points.length > 1 && distance(car, points[1]) < distance(points[0], points[1])) {
        points.shift();
    }
    return points;
}

/**
 * @param {Pen} pen
 * @param {Scene} scene
 * @param {number} player
 */
export function drawRoutes(pen, scene, player) {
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
 * @param {number} player
 */
export function drawTrails(pen, scene, player) {
    const bodies = [...pursuers(scene, player).map(({ car }) => car), scene.player(player)];
    pen.context.lineCap = "butt";
    for (const body of bodies.filter((body) => body !== undefined)) {
        const colour = body.kind === Kind.PLAYER ? pen.palette.player : pen.palette.police;
        const trail = scene.trail(body, TRAIL_SECONDS);
        for (let index = 1; index < trail.length; index++) {
            const age = (scene.tick - trail[index].tick) / scene.run.tickRate / TRAIL_SECONDS;
            pen.line([trail[index - 1], trail[index]], faded(colour, 0.8 - 0.7 * age), 3);
        }
    }
    pen.context.lineCap = "round";
}

/**
 * @param {Pen} pen
 * @param {Scene} scene
 * @param {number} player
 */
export function drawBelief(pen, scene, player) {
    const body = scene.player(player);
    const suspect = scene.row("suspects", body?.id);
    if (!body || !suspect?.stars || suspect.seen) {
        return;
    }
    const { belief } = pen.palette;
    const known = { x: suspect.known_x, y: suspect.known_y };
    pen.line([known, body], faded(belief, 0.7), 1.5, [2, 5]);
    pen.line([known, { x: known.x + suspect.known_vx, y: known.y + suspect.known_vy }], belief, 2);
    pen.circle(known, 11 * pen.pixel).fill(faded(belief, 0.2));
    pen.stroke(belief, 2, [4, 4]);
    pen.label(`Last known, ${Math.round(distance(known, body))} m out`, known, belief, -24);
}

/**
 * Where a unit beyond the picture is pointed out, on its edge.
 * @param {Pen} pen
 * @param {Body} car
 */
function edgeToward({ centre, width, height, pixel }, car) {
    const [east, north] = [car.x - centre.x, car.y - centre.y];
    const share = pixel * Math.min((width / 2 - 90) / Math.abs(east), (height / 2 - 16) / Math.abs(north));
    return { x: centre.x + east * share, y: centre.y + north * share };
}

/**
 * @param {Pen} pen
 * @param {Scene} scene
 * @param {number} player
 */
function nameUnits(pen, scene, player) {
    const target = scene.player(player);
    let named = 0;
    for (const unit of scene.table("units")) {
        const car = scene.body(unit.car);
        const text = `${unit.id} ${valueText(scene.run.phrasebook, "task", unit.task)}`;
        const ours = unit.player === player;
        if (car && pen.shows(car) && (ours || (pen.pixel < DETAIL && named++ < MOST_LABELS))) {
            const rise = Math.max(CLEARANCE / pen.pixel, 8) + 10;
            const below = target && car.y < target.y && distance(car, target) < 70 * pen.pixel;
            pen.label(text, car, ours ? pen.palette.police : pen.palette.idle, below ? -rise : rise);
        } else if (car && ours && target && pen.shows(target)) {
            pen.label(`${text}, ${Math.round(distance(car, target))} m`, edgeToward(pen, car), pen.palette.police, 0);
        }
    }
}

/**
 * @param {Pen} pen
 * @param {Scene} scene
 * @param {number} player
 */
export function drawNames(pen, scene, player) {
    nameUnits(pen, scene, player);
    const shown = scene.bodies.filter((body) => body.kind === Kind.PLAYER && pen.shows(body));
    for (const body of shown.filter((other, index) => index < MOST_LABELS || slotOf(other.id) === player)) {
        const text = `P${slotOf(body.id)} ${starsText(scene.row("suspects", body.id)?.stars ?? 0)}`;
        pen.label(text.trim(), body, pen.palette.playerText, Math.max(CLEARANCE / pen.pixel, 8) + 10);
    }
}
