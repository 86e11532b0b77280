// The panel of the cluster: each service's tick time, and its hash.
/** @import {News} from "viewer/live/connection.js" */
import { element, table } from "viewer/page/dom.js";

const REFRESH_MILLISECONDS = 500;

/** @type {Record<string, string>} */
const CHECKS = {
    twin: "Each agreed with a second process of its service, and with what its readers decoded.",
    chain: "Each agreed with the state as the next tick began, and with what its readers decoded.",
};

/** @param {number[]} samples */
function meanAndMost(samples) {
    const mean = samples.reduce((sum, sample) => sum + sample) / samples.length;
    return [mean, Math.max(...samples)].map((milliseconds) => milliseconds.toFixed(2));
}

export class ClusterPanel {
    node = element("div", { class: "summary cluster" });
    /** @type {News[]} of each tick that was seen since the last refresh */
    #heard = [];
    #hashesChecked = 0;
    #refreshedAt = -Infinity;

    /**
     * @param {string} check
     * @param {number} tickRate
     */
    constructor(check, tickRate) {
        this.check = check;
        this.tickRate = tickRate;
    }

    /** @param {News} news */
    hear(news) {
        if (news.hashesChecked !== this.#hashesChecked) {
            this.#hashesChecked = news.hashesChecked;
            this.#heard.push(news);
        }
        if (
            this.#heard.length > 0 &&
            (news.paused || performance.now() - this.#refreshedAt > REFRESH_MILLISECONDS)
        ) {
            this.#refresh(news);
            this.#heard = [];
            this.#refreshedAt = performance.now();
        }
    }

    /** @param {News} latest */
    #refresh({ services, hashesChecked }) {
        const times = services.map(({ role }, index) => [
            role,
            ...meanAndMost(this.#heard.map((news) => news.services[index].milliseconds)),
        ]);
        const whole = ["whole tick", ...meanAndMost(this.#heard.map((news) => news.milliseconds))];
        const passed = () => element("span", { class: "good" }, "✓");
        this.node.replaceChildren(
            element("h3", {}, `Tick time, of ${(1000 / this.tickRate).toFixed(1)} ms`),
            table(["Service", "Mean, ms", "Most, ms"], [...times, whole]),
            element("h3", {}, `Hashes: ${this.check} check`),
            table(
                [],
                services.map(({ role, hash }) => [role, element("code", {}, hash), passed()]),
            ),
            element(
                "p",
                { class: "faint" },
                `${hashesChecked} checked. ${CHECKS[this.check]} A mismatch ends the run.`,
            ),
        );
    }
}
