// The followed player's stars, Heat and clocks, over the picture.
/** @import {Row} from "viewer/data/types.js" */
/** @import {Scene} from "viewer/data/scene.js" */
import { topStar } from "viewer/data/ladder.js";
import { starsText } from "viewer/data/words.js";
import { element, setText } from "viewer/page/dom.js";
import { clamp } from "viewer/screen/view.js";

class Gauge {
    #value = element("span", { class: "value" });
    #bar = element("i");

    /**
     * @param {string} name
     * @param {string} kind its class
     */
    constructor(name, kind) {
        const track = element("div", { class: "track" }, this.#bar);
        this.node = element("div", { class: `gauge ${kind}` }, element("span", {}, name), this.#value, track);
    }

    /**
     * @param {string} text
     * @param {number} share
     */
    show(text, share) {
        setText(this.#value, text);
        this.#bar.style.width = `${100 * clamp(share || 0, 0, 1)}%`;
    }
}

export class Hud {
    #name = element("strong");
    #lit = element("span", { class: "lit" });
    #unlit = element("span");
    #state = element("span", { class: "badge" });
    #heat = new Gauge("Heat", "heat");
    #cooling = new Gauge("Cooling down", "cooling");
    #losing = new Gauge("Losing the police", "losing");
    #pockets = element("div", { class: "pockets faint" });

    node = element(
        "div",
        { class: "hud floating" },
        element(
            "div",
            { class: "top" },
            this.#name,
            element("span", { class: "stars" }, this.#lit, this.#unlit),
            this.#state,
        ),
        this.#heat.node,
        this.#cooling.node,
        this.#losing.node,
        this.#pockets,
    );

    /**
     * @param {Scene} scene
     * @param {number} player
     */
    show(scene, player) {
        const body = scene.player(player);
        const suspect = scene.row("suspects", body?.id);
        const stars = suspect?.stars ?? 0;
        this.node.hidden = scene.run.players === 0 || scene.index < 0;
        setText(this.#name, `Player ${player}`);
        this.node.style.setProperty("--stars", String(Math.max(topStar(scene.run.settings), stars)));
        setText(this.#lit, starsText(stars));
        setText(this.#unlit, starsText(Math.max(topStar(scene.run.settings) - stars, 0)));
        const known = scene.run.published.includes("police.suspects");
        const state = !body
            ? "absent"
            : !known
              ? "unavailable"
              : !stars
                ? "clean"
                : suspect?.seen
                  ? "seen"
                  : "hidden";
        setText(this.#state, state);
        this.#state.dataset.state = state;
        const heat = suspect?.heat ?? 0;
        this.#heat.show(
            known ? heat.toFixed(0) : "unavailable",
            heat / (scene.run.settings["police.heat_max"] ?? 1000),
        );
        this.#showClocks(scene, stars > 0 ? suspect : undefined);
        const money = scene.row("pockets", body?.id)?.money ?? "unavailable";
        const speed = body && Math.hypot(body.vx, body.vy).toFixed(0);
        setText(this.#pockets, body ? `${speed} m/s · health ${body.health} · money ${money}` : "");
    }

    /**
     * @param {Scene} scene
     * @param {Row | undefined} suspect
     */
    #showClocks({ run }, suspect) {
        if (!suspect) {
            this.#cooling.show("–", 0);
            this.#losing.show("–", 0);
            return;
        }
        const unseen = suspect.unseen_ticks;
        /** @param {number} ticks */
        const left = (ticks) => `in ${(Math.max(ticks - unseen, 0) / run.tickRate).toFixed(1)} s`;
        const cooled = suspect.heat <= (run.settings["police.one_star"] ?? 0) ? "done" : "falling";
        this.#cooling.show(
            unseen < suspect.cool_ticks ? left(suspect.cool_ticks) : cooled,
            unseen / suspect.cool_ticks,
        );
        this.#losing.show(left(suspect.lose_ticks), unseen / suspect.lose_ticks);
    }
}
