// The fields of the body that was clicked.
/** @import {Body, Phrasebook, Row} from "viewer/data/types.js" */
/** @import {Scene} from "viewer/data/scene.js" */
import { Flag, KINDS, Kind, isCar, slotOf } from "viewer/data/game.js";
import { capitalised, valueText } from "viewer/data/words.js";
import { element, table } from "viewer/page/dom.js";

/**
 * @param {Body} body
 * @returns {[string, string | number][]}
 */
function ownFields(body) {
    const flags = Object.entries(Flag).filter(([, bit]) => body.flags & bit);
    return [
        ["id", body.id],
        ["x, y", `${body.x.toFixed(1)}, ${body.y.toFixed(1)}`],
        ["heading", `${((Math.atan2(body.headingY, body.headingX) * 180) / Math.PI).toFixed(0)}°`],
        ["speed", `${Math.hypot(body.vx, body.vy).toFixed(1)} m/s`],
        ["health", body.health],
        ["layer", body.layer],
        [isCar(body) ? "driver" : "car", body.link || "none"],
        ["flags", flags.map(([name]) => name.toLowerCase()).join(", ") || "none"],
    ];
}

/**
 * @param {Phrasebook} phrasebook
 * @param {Row} row
 */
function rowFields(phrasebook, row) {
    return Object.entries(row).map(([name, value]) => [
        name,
        name === "task" || name === "profile" ? valueText(phrasebook, name, value) : value,
    ]);
}

/**
 * What the other tables hold on a body; for a car, on its unit and its driver.
 * @param {Scene} scene
 * @param {Body} body
 * @returns {[string, Row | undefined][]}
 */
function relatedRows(scene, body) {
    const person = isCar(body) ? body.link : body.id;
    return [
        ["Unit", scene.table("units").find((unit) => unit.car === body.id)],
        ["Suspect", scene.row("suspects", person)],
        ["Brief", scene.row("briefs", person)],
        ["Pockets", scene.row("pockets", person)],
    ];
}

export class Inspector {
    #fields = element("div");
    #shown = "";

    /** @param {() => void} close */
    constructor(close) {
        const button = element("button", { class: "close", "aria-label": "Close", click: close }, "×");
        this.node = element(
            "section",
            { class: "inspector floating", "aria-label": "Body" },
            button,
            this.#fields,
        );
    }

    /**
     * @param {Scene} scene
     * @param {number} id
     */
    show(scene, id) {
        const body = scene.body(id);
        const showing = [id, Math.floor(scene.tick)].join();
        this.node.hidden = !body;
        if (!body || showing === this.#shown) {
            return;
        }
        this.#shown = showing;
        const isNumbered = body.kind === Kind.PLAYER || body.kind === Kind.OFFICER;
        this.#fields.replaceChildren(
            element("h2", {}, capitalised(KINDS[body.kind]), isNumbered && ` ${slotOf(id)}`),
            table([], ownFields(body)),
            ...relatedRows(scene, body).flatMap(([title, row]) =>
                row ? [element("h3", {}, title), table([], rowFields(scene.run.phrasebook, row))] : [],
            ),
        );
    }
}
