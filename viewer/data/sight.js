// The ground that an officer sees (rule S1).
/** @import {Body, Point} from "viewer/data/types.js" */
/** @import {City, Wall} from "viewer/data/city.js" */

/** @typedef {{reach: number, cone: number, near: number}} Eyes `cone` is in degrees. */

const RAYS = 720;
const RAY_ANGLE = (2 * Math.PI) / RAYS;
const DIRECTIONS = Array.from({ length: RAYS }, (_, ray) => ({
    x: Math.cos(ray * RAY_ANGLE),
    y: Math.sin(ray * RAY_ANGLE),
}));

/**
 * Undefined if the police declare no settings of sight.
 * @param {Record<string, number | undefined>} settings
 * @returns {Eyes | undefined}
 */
export function eyesOf(settings) {
    const [reach, cone, near] = ["reach", "cone", "near"].map((name) => settings[`police.sight_${name}`]);
    return reach === undefined || cone === undefined || near === undefined
        ? undefined
        : { reach, cone, near };
}

/**
 * @param {number[]} depths of each ray, which are shortened
 * @param {Point} eye
 * @param {Wall} wall
 */
function stopAtWall(depths, eye, [from, to]) {
    const [fromX, fromY, toX, toY] = [from.x - eye.x, from.y - eye.y, to.x - eye.x, to.y - eye.y];
    const turn = fromX * toY - fromY * toX;
    if (turn >= 0) {
        return; // it faces away, so another wall stands before it
    }
    const start = Math.atan2(toY, toX) + 2 * Math.PI;
    const end = start + Math.atan2(-turn, fromX * toX + fromY * toY);
    for (let step = Math.ceil(start / RAY_ANGLE); step * RAY_ANGLE <= end; step++) {
        const ray = step % RAYS;
        const depth = turn / (DIRECTIONS[ray].x * (toY - fromY) - DIRECTIONS[ray].y * (toX - fromX));
        depths[ray] = Math.min(depths[ray], Math.abs(depth));
    }
}

/**
 * @param {City} city
 * @param {Eyes} eyes
 * @param {Body} officer
 * @returns {Point[]}
 */
export function sightOutline(city, eyes, officer) {
    const least = Math.cos((eyes.cone * Math.PI) / 360) * Math.hypot(officer.headingX, officer.headingY);
    const depths = DIRECTIONS.map(({ x, y }) =>
        x * officer.headingX + y * officer.headingY >= least ? eyes.reach : Math.min(eyes.near, eyes.reach),
    );
    if (officer.layer === 0) {
        for (const wall of city.wallsNear(officer, eyes.reach)) {
            stopAtWall(depths, officer, wall);
        }
    }
    return DIRECTIONS.map(({ x, y }, ray) => ({
        x: officer.x + x * depths[ray],
        y: officer.y + y * depths[ray],
    }));
}
