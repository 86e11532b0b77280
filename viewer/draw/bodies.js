// Draws cars, people, nail strips, roadblocks and helicopters.
/** @import {Body, Row} from "viewer/data/types.js" */
/** @import {Scene} from "viewer/data/scene.js" */
/** @import {Pen} from "viewer/draw/pen.js" */
import { CAR_HALF_LENGTH, CAR_HALF_WIDTH, Flag, Kind, isAboard, isCar } from "viewer/data/game.js";
import { helicoptersOf } from "viewer/data/scene.js";
import { faded } from "viewer/draw/palette.js";

// Metres in a pixel, beyond which a car is a plain box.
const DETAIL = 0.45;
const BEAM_REACH = 16;
const ROTOR_RADIUS = 6;
const ROTOR_RADIANS_A_SECOND = 9;
const FLASHES_A_SECOND = 2.5;
const [RED, BLUE, WHITE, BLACK] = ["#ff3045", "#2f7dff", "#f6f8fb", "#171c26"];
const GETAWAY_PAINTS = ["#ffa412", "#22c58b", "#f0569f", "#b6d620"];

/**
 * @param {Pen} pen
 * @param {string} colour
 * @param {[rear: number, front: number, halfWidth: number, rounding: number]} extent
 */
function panel(pen, colour, [rear, front, halfWidth, rounding]) {
    pen.context.beginPath();
    pen.context.roundRect(rear, -halfWidth, front - rear, 2 * halfWidth, rounding);
    pen.fill(colour);
}

/**
 * A left and a right part, such as lamps.
 * @param {Pen} pen
 * @param {[left: string, right: string]} colours
 * @param {[rear: number, length: number, inner: number, width: number]} extent
 */
function pair({ context }, [left, right], [rear, length, inner, width]) {
    context.fillStyle = left;
    context.fillRect(rear, inner, length, width);
    context.fillStyle = right;
    context.fillRect(rear, -inner - width, length, width);
}

/**
 * @param {Pen} pen
 * @param {Scene} scene
 * @param {Body} car
 */
function paintOf({ palette }, scene, car) {
    if (car.flags & Flag.DOWN) {
        return palette.wreck;
    }
    if (car.kind === Kind.POLICE_CAR) {
        return WHITE;
    }
    if (!(car.flags & Flag.OCCUPIED)) {
        return palette.paints[(Math.imul(car.id, 0x9e3779b1) >>> 20) % palette.paints.length];
    }
    const coats = scene.run.events.filter(
        (event) => event.type === "repainted" && event.fields.car === car.id && event.tick <= scene.tick,
    );
    return GETAWAY_PAINTS[coats.length % GETAWAY_PAINTS.length];
}

/**
 * @param {Pen} pen
 * @param {Body} car
 * @param {string} paint
 * @param {boolean} redPhase
 */
function drawTrim(pen, car, paint, redPhase) {
    const police = car.kind === Kind.POLICE_CAR;
    if (police) {
        panel(pen, BLACK, [1.15, 2.15, 0.8, 0.35]);
        panel(pen, BLACK, [-2.15, -1.55, 0.8, 0.25]);
    }
    panel(pen, pen.palette.glass, [-1.45, 1.05, 0.74, 0.4]);
    panel(pen, paint, [-1, 0.4, 0.68, 0.15]);
    if (car.flags & Flag.DOWN) {
        return;
    }
    pair(pen, ["#fff6cf", "#fff6cf"], [2.02, 0.2, 0.35, 0.38]);
    pair(pen, ["#d42a36", "#d42a36"], [-2.24, 0.16, 0.35, 0.4]);
    if (police) {
        const lit = (car.flags & Flag.SIREN) !== 0;
        const lamps = [faded(RED, lit && redPhase ? 1 : 0.6), faded(BLUE, lit && !redPhase ? 1 : 0.6)];
        pair(pen, [lamps[0], lamps[1]], [-0.6, 0.6, 0, 0.85]);
    }
    if (car.flags & Flag.PUNCTURED) {
        pair(pen, [pen.palette.seen, pen.palette.seen], [-1.9, 0.9, 0.9, 0.3]);
        pair(pen, [pen.palette.seen, pen.palette.seen], [1, 0.9, 0.9, 0.3]);
    }
}

/** @param {Body} car */
function isInTheChase(car) {
    return car.kind === Kind.POLICE_CAR || (car.flags & Flag.OCCUPIED) !== 0;
}

/**
 * From far away, a car is drawn larger than life.
 * @param {Pen} pen
 * @param {Body} car
 */
function sizeOf(pen, car) {
    return Math.max(1, pen.pixel * (isInTheChase(car) ? 2.6 : 1));
}

/**
 * Each car flashes in its own time.
 * @param {Scene} scene
 * @param {Body} car
 */
function flashesRed(scene, car) {
    return (scene.seconds * FLASHES_A_SECOND + car.id / 1777) % 1 < 0.5;
}

/**
 * The light that a car throws on the ground.
 * @param {Pen} pen
 * @param {Scene} scene
 * @param {Body} car
 */
function drawLight(pen, scene, car) {
    const { context, palette } = pen;
    if (car.flags & Flag.SIREN) {
        const [lamp, radius] = [flashesRed(scene, car) ? RED : BLUE, 7 * sizeOf(pen, car)];
        pen.circle(car, radius).fill(pen.glow(car, radius, faded(lamp, 0.6), faded(lamp, 0)));
    }
    if (pen.pixel < DETAIL) {
        const ahead = Math.atan2(car.headingY, car.headingX);
        context.beginPath();
        context.moveTo(car.x, car.y);
        context.arc(car.x, car.y, BEAM_REACH, ahead - 0.3, ahead + 0.3);
        pen.fill(pen.glow(car, BEAM_REACH, palette.beam, faded(palette.beam, 0)));
    }
}

/**
 * @param {Pen} pen
 * @param {Scene} scene
 * @param {Body} car
 */
function drawCar(pen, scene, car) {
    const [size, paint] = [sizeOf(pen, car), paintOf(pen, scene, car)];
    pen.at(car, { x: car.headingX, y: car.headingY }, () => {
        pen.context.scale(size, size);
        panel(pen, paint, [-CAR_HALF_LENGTH, CAR_HALF_LENGTH, CAR_HALF_WIDTH, 0.5]);
        if (isInTheChase(car) || pen.pixel < DETAIL) {
            pen.stroke(faded(pen.palette.outline, 0.7), 0.8 / size);
            drawTrim(pen, car, paint, flashesRed(scene, car));
        }
    });
}

/**
 * @param {Pen} pen
 * @param {Body} person
 */
function drawPerson(pen, person) {
    const { palette, context } = pen;
    const matters = person.kind !== Kind.PEDESTRIAN;
    const colour = [palette.player, palette.police, palette.pedestrian][person.kind];
    const radius = Math.max(0.42, pen.pixel * (matters ? 4.5 : pen.pixel < DETAIL ? 2 : 0.9));
    if (!matters && pen.pixel >= DETAIL) {
        pen.circle(person, radius).fill(faded(colour, 0.6));
        return;
    }
    pen.at(person, { x: person.headingX, y: person.headingY }, () => {
        const down = (person.flags & Flag.DOWN) !== 0;
        context.beginPath();
        context.ellipse(0, 0, radius * (down ? 1.9 : 0.7), radius * (down ? 0.6 : 1.15), 0, 0, 2 * Math.PI);
        pen.fill(down ? palette.seen : colour);
        if (matters) {
            pen.stroke(palette.outline, 1);
            pen.circle({ x: radius * 0.35, y: 0 }, radius * 0.5).fill(WHITE);
        }
    });
}

/**
 * @param {Pen} pen
 * @param {Row} strip
 */
function drawStrip(pen, strip) {
    const half = Math.max(strip.half_length, 6 * pen.pixel);
    pen.at({ x: strip.x, y: strip.y }, { x: strip.heading_x, y: strip.heading_y }, () => {
        const ends = [
            { x: 0, y: -half },
            { x: 0, y: half },
        ];
        pen.line(ends, BLACK, 7);
        pen.context.lineCap = "butt";
        pen.line(ends, pen.palette.strip, 4, [4, 3]);
        pen.context.lineCap = "round";
    });
}

/**
 * A striped bar before its cars.
 * @param {Pen} pen
 * @param {Row} block
 */
function drawRoadblock(pen, block) {
    const half = Math.max(block.half_length, 9 * pen.pixel);
    const x = -Math.max(2.5, 7 * pen.pixel);
    pen.at({ x: block.x, y: block.y }, { x: block.heading_x, y: block.heading_y }, () => {
        const ends = [-half, half].map((y) => ({ x, y }));
        pen.context.lineCap = "butt";
        pen.line(ends, BLACK, 6);
        pen.line(ends, WHITE, 4);
        pen.line(ends, RED, 4, [5, 5]);
        pen.context.lineCap = "round";
    });
}

/**
 * @param {Pen} pen
 * @param {Scene} scene
 * @param {Row} helicopter
 */
function drawHelicopter(pen, scene, { x, y, heading_x, heading_y }) {
    const size = Math.max(1, (13 * pen.pixel) / ROTOR_RADIUS);
    pen.at({ x, y }, { x: heading_x, y: heading_y }, () => {
        pen.context.scale(size, size);
        pen.circle({ x: 0, y: 0 }, ROTOR_RADIUS).fill(faded(WHITE, 0.22));
        panel(pen, BLACK, [-8, 0, 0.35, 0.3]);
        panel(pen, BLACK, [-8, -7.2, 1.3, 0.3]);
        panel(pen, BLACK, [-2.7, 3.2, 1.5, 1.5]);
        panel(pen, BLUE, [-2.5, 3, 1.3, 1.3]);
        panel(pen, WHITE, [1.2, 2.7, 0.9, 0.8]);
        pen.context.rotate(scene.seconds * ROTOR_RADIANS_A_SECOND);
        panel(pen, BLACK, [-ROTOR_RADIUS, ROTOR_RADIUS, 0.2, 0.2]);
        panel(pen, BLACK, [-0.2, 0.2, ROTOR_RADIUS, 0.2]);
    });
}

/**
 * @param {Pen} pen
 * @param {Scene} scene
 */
export function drawBodies(pen, scene) {
    scene.table("roadblock_cars").forEach((block) => drawRoadblock(pen, block));
    scene.table("strips").forEach((strip) => drawStrip(pen, strip));
    const shown = scene.bodies.filter((body) => !isAboard(body) && pen.shows(body, BEAM_REACH));
    shown
        .filter((body) => isInTheChase(body) && !(body.flags & Flag.DOWN))
        .forEach((car) => drawLight(pen, scene, car));
    // Backward, so that the police and then the players lie on top.
    for (const body of shown.reverse()) {
        pen.context.globalAlpha = body.layer < 0 ? 0.5 : 1;
        if (isCar(body)) {
            drawCar(pen, scene, body);
        } else {
            drawPerson(pen, body);
        }
    }
    pen.context.globalAlpha = 0.7; // the player is often right below
    helicoptersOf(scene).forEach((helicopter) => drawHelicopter(pen, scene, helicopter));
    pen.context.globalAlpha = 1;
}
