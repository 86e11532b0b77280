// Keeps what floats over the picture off the followed player.
/** @import {Point} from "viewer/data/types.js" */

// Pixels round the player that stay in view.
const CLEARANCE = 28;

/**
 * @param {DOMRect} a
 * @param {DOMRect} b
 */
function overlap(a, b) {
    return a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
}

/**
 * Where a box may go, best first: its own place, the other corners, and then just aside, on the stage or off.
 * @param {DOMRect} box
 * @param {DOMRect} stage
 * @param {DOMRect} clear
 */
function placesFor({ x, y, width, height }, stage, clear) {
    const [across, down] = [stage.left + stage.right - x - width, stage.top + stage.bottom - y - height];
    const corners = [
        [x, y],
        [across, y],
        [x, down],
        [across, down],
    ];
    const aside = [
        [clear.left - width, y],
        [clear.right, y],
        [x, clear.top - height],
        [x, clear.bottom],
    ];
    aside.sort((a, b) => Math.hypot(a[0] - x, a[1] - y) - Math.hypot(b[0] - x, b[1] - y));
    return [...corners, ...aside].map(([left, top]) => new DOMRect(left, top, width, height));
}

/**
 * @param {HTMLElement} node the stage
 * @param {Point | undefined} player in pixels, from the stage's corner
 */
export function keepClear(node, player) {
    const panels = /** @type {HTMLElement[]} */ ([...node.querySelectorAll(".floating")]);
    panels.forEach((panel) => (panel.style.translate = ""));
    if (!player) {
        return;
    }
    const stage = node.getBoundingClientRect();
    const clear = new DOMRect(
        stage.x + player.x - CLEARANCE,
        stage.y + player.y - CLEARANCE,
        2 * CLEARANCE,
        2 * CLEARANCE,
    );
    const boxes = panels.map((panel) => panel.getBoundingClientRect());
    boxes.forEach((box, index) => {
        if (overlap(box, clear)) {
            const places = placesFor(box, stage, clear).filter((place) => !overlap(place, clear));
            const others = boxes.filter((other) => other !== box);
            const place = places.find((free) => !others.some((other) => overlap(free, other))) ?? places[0];
            panels[index].style.translate = `${place.x - box.x}px ${place.y - box.y}px`;
            boxes[index] = place;
        }
    });
}
