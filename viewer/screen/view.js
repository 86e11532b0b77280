// What the reader has chosen to look at, and its form in the page's address.
/** @import {Point, Run} from "viewer/data/types.js" */
import { chosenTheme } from "viewer/page/theme.js";

export const LAYERS = ["sight", "routes", "belief", "trails", "names"];
export const SPEEDS = [0.25, 0.5, 1, 2, 4, 8, 16];
const [USUAL_TRAIL, LONGEST_TRAIL] = [8, 30];
const [NEAREST, USUAL, FARTHEST] = [20, 200, 200000];

/**
 * @param {number} value
 * @param {number} least
 * @param {number} most
 */
export function clamp(value, least, most) {
    return Math.max(least, Math.min(value, most));
}

/**
 * @param {URLSearchParams} fragment
 * @param {string} name
 */
export function numberIn(fragment, name) {
    const value = Number.parseFloat(fragment.get(name) ?? "");
    return Number.isFinite(value) ? value : undefined;
}

export class View {
    tick = 0;
    player = 0;
    /** Metres across the picture. */
    across = USUAL;
    /** @type {Point | undefined} the middle of the picture, unless it follows the player */
    centre;
    /** The picture's width over its height. */
    aspect = 1.5;
    /** The body whose fields are shown, or 0. */
    selected = 0;
    layers = new Set(LAYERS);
    trailSeconds = USUAL_TRAIL;
    tab = "why";
    /** The tab that an address need not name. */
    firstTab = "why";

    /** @param {Run[]} runs */
    constructor(runs) {
        this.runs = runs;
        this.tickRate = runs[0].tickRate;
        this.players = Math.max(...runs.map((run) => run.players));
    }

    get seconds() {
        return this.tick / this.tickRate;
    }

    /**
     * Runs side by side share their seconds, but need not share their rate or their end.
     * @param {Run} run
     */
    tickIn(run) {
        return Math.min(this.tick * (run.tickRate / this.tickRate), run.ticks - 1);
    }

    /** @param {number} player */
    follow(player) {
        this.player = clamp(Math.floor(player), 0, Math.max(this.players - 1, 0));
        this.across = this.centre && this.across > 4 * USUAL ? USUAL : this.across;
        this.centre = undefined;
    }

    /** @param {number} factor above 1 to see more */
    zoom(factor) {
        this.across = clamp(this.across * factor, NEAREST, FARTHEST);
    }

    showWholeMap() {
        const { left, right, bottom, top } = this.runs[0].city.bounds;
        this.centre = { x: (left + right) / 2, y: (bottom + top) / 2 };
        this.across = clamp(1.06 * Math.max(right - left, (top - bottom) * this.aspect), USUAL, FARTHEST);
    }

    /** @param {string} layer */
    toggle(layer) {
        if (!this.layers.delete(layer)) {
            this.layers.add(layer);
        }
    }

    /**
     * All but the time, which is the clock's.
     * @param {URLSearchParams} fragment
     */
    read(fragment) {
        this.follow(numberIn(fragment, "player") ?? this.player);
        const [x, y, across] = ["x", "y", "zoom"].map((name) => numberIn(fragment, name));
        if (fragment.get("zoom") === "map" || this.players === 0) {
            this.showWholeMap();
        }
        this.across = clamp(across ?? this.across, NEAREST, FARTHEST);
        this.centre = x === undefined || y === undefined ? this.centre : { x, y };
        const hidden = fragment.get("hide")?.split(",") ?? [];
        this.layers = new Set(LAYERS.filter((layer) => !hidden.includes(layer)));
        this.trailSeconds = clamp(numberIn(fragment, "trails") ?? USUAL_TRAIL, 1, LONGEST_TRAIL);
        this.selected = numberIn(fragment, "body") ?? 0;
        this.tab = fragment.get("tab") ?? this.tab;
    }

    get fragment() {
        const hidden = LAYERS.filter((layer) => !this.layers.has(layer));
        const parts = [
            `t=${Number(this.seconds.toFixed(3))}&player=${this.player}&zoom=${Math.round(this.across)}`,
            this.centre && `x=${this.centre.x.toFixed(1)}&y=${this.centre.y.toFixed(1)}`,
            hidden.length > 0 && `hide=${hidden.join()}`,
            this.trailSeconds !== USUAL_TRAIL && `trails=${this.trailSeconds}`,
            this.selected && `body=${this.selected}`,
            ...this.#choices,
        ];
        return `#${parts.filter(Boolean).join("&")}`;
    }

    get #choices() {
        return [
            this.tab !== this.firstTab && `tab=${encodeURIComponent(this.tab)}`,
            chosenTheme() && `theme=${chosenTheme()}`,
        ];
    }

    /** Puts the tab and the theme in the address, and leaves the rest of it alone. */
    keepChoices() {
        const others = location.hash
            .slice(1)
            .split("&")
            .filter((part) => !/^(tab|theme)=/.test(part));
        const fragment = [...others, ...this.#choices].filter(Boolean).join("&");
        if (fragment !== location.hash.slice(1)) {
            history.replaceState(null, "", `#${fragment}`);
        }
    }
}
