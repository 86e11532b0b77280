// The panel that says what each thing on the map and on the timeline is.
/** @import {Palette} from "viewer/draw/palette.js" */
/** @import {Panel} from "viewer/screen/panels.js" */
import { currentPalette, faded } from "viewer/draw/palette.js";
import { element, svg, table } from "viewer/page/dom.js";

const CAR = "M4 3h20v10H4z";
const CONE = "M2 8L26 1v14z";
const LINE = "M2 8h24";
const RING = "M8 8a6 6 0 1012 0A6 6 0 108 8";
const DOT = "M11 8a3 3 0 106 0 3 3 0 10-6 0";

/** @param {Record<string, string | number>[]} paths */
function sample(...paths) {
    const attributes = { width: 28, height: 16, fill: "none", "stroke-width": 2, "aria-hidden": "true" };
    return svg("svg", attributes, ...paths.map((path) => svg("path", path)));
}

/** @param {Palette} palette */
function mapRows(palette) {
    const outlined = { stroke: palette.outline, "stroke-width": 1 };
    return [
        [
            sample({ d: RING, fill: palette.player, ...outlined }),
            "A player, named P0, P1 and so on; a bright car when driving",
        ],
        [
            sample(
                { d: CAR, fill: "#14171c", stroke: palette.pedestrian, "stroke-width": 1 },
                { d: "M10 3h8v10h-8z", fill: "#fff" },
            ),
            "A police car, with its unit's number and task",
        ],
        [sample({ d: DOT, fill: palette.police }), "An officer on foot"],
        [sample({ d: CAR, fill: palette.paints[2], ...outlined }), "Traffic"],
        [sample({ d: DOT, fill: palette.pedestrian }), "A pedestrian"],
        [sample({ d: CONE, fill: faded(palette.seen, 0.4) }), "Sight of an officer who sees a wanted player"],
        [sample({ d: CONE, fill: faded(palette.hunting, 0.4) }), "Sight of one who is after a player"],
        [sample({ d: CONE, fill: faded(palette.idle, 0.25) }), "Sight of any other"],
        [
            sample({ d: LINE, stroke: palette.hunting, "stroke-dasharray": "5 3" }),
            "A unit's route, to its goal",
        ],
        [
            sample({ d: RING, stroke: palette.belief, "stroke-dasharray": "3 2" }),
            "Where the police think that the player is",
        ],
        [sample({ d: LINE, stroke: faded(palette.player, 0.6) }), "The last seconds of a path"],
        [
            sample(
                { d: LINE, stroke: palette.strip, "stroke-width": 5 },
                { d: LINE, stroke: palette.outline, "stroke-width": 5, "stroke-dasharray": "3 3" },
            ),
            "A nail strip; a punctured car has red wheels",
        ],
        [
            sample(
                { d: LINE, stroke: palette.outline, "stroke-width": 5 },
                { d: LINE, stroke: palette.seen, "stroke-width": 4, "stroke-dasharray": "4 4" },
            ),
            "A roadblock",
        ],
        [sample({ d: RING, stroke: palette.hunting, "stroke-dasharray": "4 2" }), "What a helicopter sees"],
        [sample({ d: LINE, stroke: palette.barrier, "stroke-width": 3 }), "A barrier, which stops only cars"],
        [sample({ d: RING, stroke: palette.garage }), "A garage, for a respray"],
        [sample({ d: "M10 8h8M14 4v8", stroke: palette.spawn }), "A spawn, where a player starts again"],
    ];
}

function timelineRows() {
    return [
        [sample({ d: "M2 13h8V4h16", stroke: "var(--star)" }), "The followed player's Heat"],
        [sample({ d: LINE, stroke: "var(--bad)", "stroke-width": 3 }), "Time in an officer's sight"],
        [sample({ d: DOT, class: "mark crime" }), "A crime, or a change of stars"],
        [sample({ d: DOT, class: "mark police" }), "A unit is sent"],
        [sample({ d: DOT, class: "mark force" }), "A ram, a shot, a strip or a roadblock"],
        [sample({ d: RING, class: "mark arrest" }), "An arrest"],
        [sample({ d: RING, class: "mark escape" }), "An escape or a respray"],
    ];
}

/** @returns {Panel} */
export function legendPanel() {
    const node = element("div", { class: "map-legend" });
    /** @type {Palette | undefined} */
    let shown;
    return {
        node,
        show() {
            if (shown !== currentPalette()) {
                shown = currentPalette();
                node.replaceChildren(
                    element("h3", {}, "On the map"),
                    table([], mapRows(shown)),
                    element("h3", {}, "On the timeline"),
                    table([], timelineRows()),
                );
            }
        },
    };
}
