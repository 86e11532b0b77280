// The page of an A/B test.
import { pageData } from "viewer/page/data.js";
import { element, table } from "viewer/page/dom.js";
import { lengthsCard, lengthsNote } from "viewer/experiment/lengths.js";
import { amount, difference, phrase } from "viewer/experiment/metrics.js";
import { coursePlot, endsMap, outcomeLegend, whisker } from "viewer/experiment/plots.js";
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
/** @typedef {{seed: number, condition?: number, a: Record<string, number>, b: Record<string, number>}} Flip */

/**
 * The answer under one condition, or over all.
 * @typedef {object} Part
 * @property {string} label
 * @property {string} verdict
 * @property {Record<string, Effect>} metrics
 * @property {Record<string, import("viewer/experiment/lengths.js").Lengths>} chase_lengths
 */

const { answer, command, meanings, courses, maps, armMaps, ends } = pageData();
/** @type {Part[]} */
const conditions = answer.conditions;
/** @type {string} */
const metric = answer.metric;

function verdictSentence() {
    const { a, b, diff } = answer.metrics[metric];
    const values = `${amount(metric, a)} in A, ${amount(metric, b)} in B`;
    const overall = conditions.length > 1 ? ", on average over the conditions" : "";
    if (answer.verdict === "equivalent") {
        return `B changes ${phrase(metric)} by less than ${difference(metric, answer.margin).slice(1)}${overall}: ${values}.`;
    }
    if (answer.verdict !== "undecided") {
        const verb = answer.verdict === "higher" ? "raises" : "lowers";
        return `B ${verb} ${phrase(metric)} from ${amount(metric, a)} to ${amount(metric, b)}${overall}.`;
    }
    if (answer.verdict_withheld) {
        return "The pairs that failed could overturn what the others show.";
    }
    if (diff === null) {
        return `There is no value for ${phrase(metric)} in one arm or both.`;
    }
    const open = `These seeds cannot tell whether B changes ${phrase(metric)}${overall}: ${values}.`;
    if (answer.more_seeds !== null) {
        return `${open} If the difference is as estimated, about ${answer.more_seeds} more seeds would decide it.`;
    }
    return answer.margin === null ? `${open} To show that they are alike, give a --margin.` : open;
}

function exceptionsSentence() {
    const others = conditions.filter((condition) => condition.verdict !== answer.verdict);
    if (others.length === 0) {
        return " The verdict is the same under every condition.";
    }
    return others.length === 1
        ? ` Under ${others[0].label}, the verdict is ${others[0].verdict}.`
        : ` Under ${others.length} of the ${conditions.length} conditions, the verdict differs.`;
}

/** @param {string} verdict */
function badge(verdict) {
    return element("span", { class: `badge ${verdict === "undecided" ? "warn" : "good"}` }, verdict);
}

function verdictCard() {
    /** @type {Effect} */
    const { diff, low, high } = answer.metrics[metric];
    const gain =
        answer.pairing_gain === null
            ? ""
            : ` Without pairs, it would take ${answer.pairing_gain.toFixed(1)} times as many seeds.`;
    return element(
        "section",
        { class: "card" },
        element(
            "p",
            { class: "verdict" },
            badge(answer.verdict),
            verdictSentence(),
            conditions.length > 1 && exceptionsSentence(),
        ),
        element(
            "p",
            { class: "arm" },
            element("b", {}, "A"),
            answer.a,
            element("br"),
            element("b", {}, "B"),
            answer.b,
        ),
        low !== null &&
            element(
                "p",
                {},
                `The difference is ${difference(metric, diff)}. The true one most likely lies from ${difference(metric, low)} to ` +
                    `${difference(metric, high)}: this is its 95% interval, which misses in one experiment in twenty` +
                    `${answer.until_decided ? ", wherever the test stops" : ""}.`,
            ),
        aside(
            `${answer.pairs} pairs on ${scenarioText(answer)}, from seed ${answer.seed}. A pair is one seed, played once as A and once ` +
                `as B: the two arms. In ${answer.identical_pairs} of them the arms played exactly alike.${gain} Chases still on at the end: ` +
                `${percentage(answer.unfinished_share.a)} in A, ${percentage(answer.unfinished_share.b)} in B.`,
        ),
    );
}

function conditionsCard() {
    const parts = [...conditions, { ...answer, label: "Overall" }];
    const reach = Math.max(
        ...parts.flatMap(({ metrics }) => [-metrics[metric].low, metrics[metric].high ?? 0]),
    );
    const rows = parts.map(({ label, verdict, metrics: { [metric]: effect } }) => [
        label,
        amount(metric, effect.a),
        amount(metric, effect.b),
        difference(metric, effect.diff),
        `${difference(metric, effect.low).replace(" points", "")} to ${difference(metric, effect.high).replace(" points", "")}`,
        whisker(effect, reach),
        badge(verdict),
    ]);
    const list = table(["Condition", "A", "B", "B − A", "95% interval", "", "Verdict"], rows);
    list.className = "conditions";
    list.tBodies[0].rows[conditions.length].className = "primary";
    return card(
        "Under each condition",
        list,
        aside(
            "A condition, such as a map or a star level, is the same for both arms. Overall is their mean, in which each weighs " +
                "the same. A verdict is equivalent if the interval lies within the --margin; higher or lower if it lies clear of zero, " +
                "the dashed line; and otherwise undecided.",
        ),
    );
}

/** @param {number} condition */
function courseCard(condition) {
    const plot = coursePlot(courses[condition], answer.margin);
    const margin =
        answer.margin === null ? "" : " Between the dashed lines, the margin, a difference counts as none.";
    return (
        plot &&
        card(
            "The difference as the seeds came in",
            plot,
            aside(`The line is B − A in ${metric}, and the band is its 95% interval.${margin}`),
        )
    );
}

/**
 * @param {string} name
 * @param {Effect} effect
 */
function metricRow(name, effect) {
    const p =
        effect.p_corrected !== null && effect.p_corrected < 0.001 ? "< 0.001" : figure(effect.p_corrected);
    return [
        element("span", {}, name, element("br"), element("small", { class: "faint" }, meanings[name])),
        figure(effect.a),
        figure(effect.b),
        signed(effect.diff),
        `${signed(effect.low)} to ${signed(effect.high)}`,
        whisker(effect),
        p,
    ];
}

/** @param {Part} part */
function metricsCard({ metrics }) {
    const others = Object.keys(metrics).filter((name) => name !== metric);
    const zero = others.filter((name) => metrics[name].a === 0 && metrics[name].b === 0);
    const names = [metric, ...others.filter((name) => !zero.includes(name))];
    const list = table(
        ["Metric", "A", "B", "B − A", "95% interval", "", "p"],
        names.map((name) => metricRow(name, metrics[name])),
    );
    list.tBodies[0].rows[0].className = "primary";
    return card(
        "Metrics",
        list,
        aside(
            "The verdict is on the first row. p is how often chance alone gives so large a difference. Among many metrics some " +
                "differ by chance, so below the first row p is raised to allow for their number (Holm's correction). An interval is " +
                "coloured if p is under 0.05 even so.",
        ),
        zero.length > 0 && aside(`Zero in both arms: ${zero.join(", ")}.`),
    );
}

/** @param {number} condition */
function mapsCard(condition) {
    const arms = ["A", "B"].map((name, side) => {
        const arm = 2 * condition + side;
        return element(
            "div",
            {},
            element("h3", {}, `${name}: ${ends[arm].length} chases`),
            endsMap(maps[armMaps?.[arm] ?? arm] ?? maps[0], ends[arm]),
        );
    });
    return card(
        "Where the chases ended",
        outcomeLegend(["arrest", "escape", "respray", "death"]),
        element("div", { class: "columns" }, ...arms),
        maps.some((/** @type {{from_osm: boolean}} */ map) => map.from_osm) &&
            aside("Map data © OpenStreetMap contributors, under the Open Database License."),
    );
}

/** @param {number} condition -1 for all together */
function details(condition) {
    /** @type {Part} */
    const part = conditions[condition] ?? answer;
    const lengths = /** @type {const} */ (["a", "b"]).map((arm) => ({
        name: arm.toUpperCase(),
        note:
            lengthsNote((name) => part.metrics[name][arm]) +
            (condition < 0 ? " Each is the mean of the conditions' own." : ""),
        lengths: part.chase_lengths[arm],
    }));
    return element(
        "div",
        {},
        lengthsCard(lengths),
        condition >= 0 && courseCard(condition),
        metricsCard(part),
        condition >= 0 && maps?.length > 0 && mapsCard(condition),
    );
}

function detailsByChoice() {
    const view = element("div", {}, details(-1));
    const choice = element(
        "select",
        { change: () => view.replaceChildren(details(choice.selectedIndex - 1)) },
        ...["all conditions", ...conditions.map(({ label }) => label)].map((label) =>
            element("option", {}, label),
        ),
    );
    const hint = element("span", { class: "faint" }, " Choose one to see its map too.");
    return element("div", {}, element("label", {}, "Details for ", choice), hint, view);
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
    const rows = flips.map(({ seed, condition, a, b }) => [
        element("button", { click: () => (line.textContent = showing(seed)) }, seed),
        ...(condition === undefined ? [] : [conditions[condition].label]),
        endingsText(a),
        endingsText(b),
    ]);
    return card(
        `Seeds whose outcome flipped: ${answer.flipped}${answer.flipped > flips.length ? ` (the first ${flips.length})` : ""}`,
        element(
            "div",
            { class: "flips" },
            table(["Seed", ...(conditions.length > 0 ? ["Condition"] : []), "A", "B"], rows),
        ),
        aside(
            "These ended one way in A and another in B. Choose a seed, and run this to watch both arms side by side from the moment that they part:",
        ),
        line,
    );
}

const armNames =
    conditions.length > 0
        ? conditions.flatMap(({ label }) => [`A under ${label}`, `B under ${label}`])
        : ["A", "B"];
document.body.append(
    element(
        "main",
        { class: "document" },
        element("h1", {}, "A/B test"),
        verdictCard(),
        conditions.length > 0 && conditionsCard(),
        failuresCard(answer, armNames),
        unmetCard(answer, armNames),
        conditions.length > 0 ? detailsByChoice() : details(0),
        answer.flipped > 0 && flipsCard(),
        originCard(answer, command),
    ),
);
