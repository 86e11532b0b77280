// The mouse or a finger on the picture: drag to move, wheel to zoom, click to select.
/** @import {Point} from "viewer/data/types.js" */
/** @import {Pen} from "viewer/draw/pen.js" */
/** @import {View} from "viewer/screen/view.js" */

// Pixels that a click may slip before it is a drag.
const SLIP = 4;

/**
 * @param {Pen} pen
 * @param {View} view
 * @param {WheelEvent} event
 */
function zoomAtPointer(pen, view, event) {
    event.preventDefault();
    const before = view.across;
    view.zoom(Math.exp(Math.sign(event.deltaY) * Math.min(Math.abs(event.deltaY) * 0.01, 0.2)));
    if (view.centre) {
        const fixed = pen.toMetres({ x: event.offsetX, y: event.offsetY });
        const factor = view.across / before;
        view.centre = {
            x: fixed.x + (view.centre.x - fixed.x) * factor,
            y: fixed.y + (view.centre.y - fixed.y) * factor,
        };
    }
}

/**
 * @param {Pen} pen
 * @param {View} view
 * @param {(point: Point) => void} pick
 */
export function listenToPointer(pen, view, pick) {
    const { canvas } = pen;
    /** @type {{x: number, y: number, centre: Point, dragged: boolean} | undefined} */
    let grip;
    canvas.addEventListener("wheel", (event) => zoomAtPointer(pen, view, event), { passive: false });
    canvas.addEventListener("pointerdown", (event) => {
        canvas.setPointerCapture(event.pointerId);
        grip = { x: event.offsetX, y: event.offsetY, centre: pen.centre, dragged: false };
    });
    canvas.addEventListener("pointermove", ({ offsetX, offsetY }) => {
        if (grip && (grip.dragged ||= Math.hypot(offsetX - grip.x, offsetY - grip.y) > SLIP)) {
            view.centre = {
                x: grip.centre.x - (offsetX - grip.x) * pen.pixel,
                y: grip.centre.y + (offsetY - grip.y) * pen.pixel,
            };
        }
    });
    canvas.addEventListener("pointerup", ({ offsetX, offsetY }) => {
        if (grip && !grip.dragged) {
            pick(pen.toMetres({ x: offsetX, y: offsetY }));
        }
    });
    canvas.addEventListener("lostpointercapture", () => (grip = undefined));
}
