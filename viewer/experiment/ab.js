// The page of an A/B test.
import { pageData } from "viewer/page/data.js";
import { element, table } from "viewer/page/dom.js";
import { OUTCOME_COLOURS, coursePlot, endsMap, whisker } from "viewer/experiment/plots.js";
import {
    aside,
    card,
    commandText,
    failuresCard,
    figure,
    originCard,
    percentage,
    scenarioText,
    signed,
    unmetCard,
} from "viewer/answer/words.js";

/** @typedef {import("viewer/answer/words.js").Value} Value */
/** @typedef {{a: Value, b: Value, diff: Value, low: Value, high: Value, p_corrected: Value, differs: boolean}} Effect */
/** @typedef {{seed: number, a: Record<string, number>, b: Record<string, number>}} Flip */

const { answer, command, meanings, course, maps, ends } = pageData();

function verdictSentence() {
    if (answer.verdict === "equivalent") {
        return `B's ${answer.metric} is within ${answer.margin} of A's.`;
    }
    if (answer.verdict !== "undecided") {
        return `B's ${answer.metric} is ${answer.verdict} than A's.`;
    }
    if (answer.verdict_withheld) {
        return "The pairs that failed could overturn what the others show.";
    }
    if (answer.metrics[answer.metric].diff === null) {
        return `${answer.metric} has no value in one arm or both.`;
    }
    const open = `These seeds cannot tell whether B's ${answer.metric} differs from A's.`;
    if (answer.more_seeds !== null) {
        return `${open} If the difference is as estimated, about ${answer.more_seeds} more seeds would decide it.`;
    }
    return answer.margin === null ? `${open} To show that they are alike, give a --margin.` : open;
}

function verdictCard() {
    /** @type {Effect} */
    const effect = answer.metrics[answer.metric];
    const interval = `95% interval ${signed(effect.low)} to ${signed(effect.high)}${answer.until_decided ? ", always valid" : ""}`;
    const gain =
        answer.pairing_gain === null
            ? ""
            : ` Unpaired arms would need ${answer.pairing_gain.toFixed(1)} times as many seeds.`;
    return element(
        "section",
        { class: "card" },
        element(
            "p",
            { class: "verdict" },
            element(
                "span",
                { class: `badge ${answer.verdict === "undecided" ? "warn" : "good"}` },
                answer.verdict,
            ),
            verdictSentence(),
        ),
        element(
            "p",
            {},
            `From ${figure(effect.a)} in A to ${figure(effect.b)} in B: ${signed(effect.diff)} (${interval}).`,
        ),
        aside(
            `Chases still on at the end: ${percentage(answer.unfinished_share.a)} in A, ${percentage(answer.unfinished_share.b)} in B. ` +
                `Identical pairs: ${answer.identical_pairs}.${gain}`,
        ),
        coursePlot(course, answer.margin),
    );
}

/** @param {string} name */
function metricRow(name) {
    /** @type {Effect} */
    const effect = answer.metrics[name];
    const p =
        effect.p_corrected !== null && effect.p_corrected < 0.001 ? "< 0.001" : figure(effect.p_corrected);
    return [
        element("span", { title: meanings[name] }, name),
        figure(effect.a),
        figure(effect.b),
        signed(effect.diff),
        `${signed(effect.low)} to ${signed(effect.high)}`,
        whisker(effect),
        p,
    ];
}

function metricsCard() {
    const names = [answer.metric, ...Object.keys(answer.metrics).filter((name) => name !== answer.metric)];
    const metrics = table(["Metric", "A", "B", "B − A", "95% interval", "", "p"], names.map(metricRow));
    metrics.tBodies[0].rows[0].className = "primary";
    return card(
        "Metrics",
        metrics,
        aside(
            "Below the first row, p has Holm's correction for the number of metrics. A coloured interval differs from zero even so.",
        ),
    );
}

function mapsCard() {
    const legend = [...Object.entries(OUTCOME_COLOURS), ["other", "var(--faint)"]].map(([outcome, colour]) =>
        element("span", {}, element("b", { style: `color: ${colour}` }, "● "), outcome),
    );
    const arms = ["A", "B"].map((name, arm) =>
        element(
            "div",
            {},
            element("h3", {}, `${name}: ${ends[arm].length} chases`),
            endsMap(maps[arm] ?? maps[0], ends[arm]),
        ),
    );
    return card(
        "Where the chases ended",
        element("p", { class: "legend" }, ...legend),
        element("div", { class: "columns" }, ...arms),
        maps.some((/** @type {{from_osm: boolean}} */ map) => map.from_osm) &&
            aside("Map data © OpenStreetMap contributors, under the Open Database License."),
    );
}

/** @param {Record<string, number>} endings */
function endingsText(endings) {
    const parts = Object.entries(endings).map(([outcome, count]) =>
        count === 1 ? outcome : `${outcome} × ${count}`,
    );
    return parts.join(", ") || "no chase";
}

function flipsCard() {
    /** @type {Flip[]} */
    const flips = answer.flips;
    const words = command.filter((/** @type {string} */ word) => word !== "--json");
    const showing = (/** @type {number} */ seed) => commandText([...words, "--show", String(seed)]);
    const line = element("code", { class: "command", "aria-live": "polite" }, showing(flips[0].seed));
    const rows = flips.map(({ seed, a, b }) => [
        element("button", { click: () => (line.textContent = showing(seed)) }, seed),
        endingsText(a),
        endingsText(b),
    ]);
    return card(
        `Seeds whose outcome flipped: ${answer.flipped}${answer.flipped > flips.length ? ` (the first ${flips.length})` : ""}`,
        element("div", { class: "flips" }, table(["Seed", "A", "B"], rows)),
        aside("Choose a seed, and run this to watch both arms side by side from the moment that they part:"),
        line,
    );
}

document.body.append(
    element(
        "main",
        { class: "document" },
        element("h1", {}, "A/B test"),
        aside(`${answer.pairs} pairs on ${scenarioText(answer)}, from seed ${answer.seed}`),
        element("div", { class: "arm" }, element("b", {}, "A"), answer.a),
        element("div", { class: "arm" }, element("b", {}, "B"), answer.b),
        verdictCard(),
        failuresCard(answer, ["A", "B"]),
        unmetCard(answer, ["A", "B"]),
        metricsCard(),
        maps?.length > 0 && mapsCard(),
        answer.flipped > 0 && flipsCard(),
        originCard(answer, command),
    ),
);
