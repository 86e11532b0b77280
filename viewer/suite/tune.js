// The page of `dragnet tune`: the settings, the conflicts, and which setting matters to which target.
import { pageData } from "viewer/page/data.js";
import { element, svg, table } from "viewer/page/dom.js";
import { aside, card, figure } from "viewer/answer/words.js";
import { casesCard, commandCard, headline, verdictCounts } from "viewer/suite/cases.js";

/** @typedef {{low: number | boolean, high: number | boolean, present: number | boolean}} Range */
/** @typedef {{matters: boolean, values: number[]}} Curve */
/** @typedef {{case: number, metric: string, bounds: number[], settings: Record<string, Curve>}} Effect */
/** @typedef {{checks: {case: number, expect: string}[], nearest: number | null}} Conflict */

const { answer, command } = pageData();
/** @type {import("viewer/suite/cases.js").Case[]} */
const cases = answer.cases;
/** @type {Record<string, Range>} */
const ranges = answer.varied;
const names = Object.keys(ranges);

function settingsCard() {
    const rows = names.map((name) => {
        const { low, high, present } = ranges[name];
        const value = answer.settings[name];
        return [
            element("code", {}, name),
            `${low} to ${high}`,
            String(present),
            value === present ? "unchanged" : element("b", {}, String(value)),
        ];
    });
    const yaml = names.map((name) => `${name}: ${answer.settings[name]}`).join("\n");
    return card(
        answer.met ? "The settings" : "The nearest settings",
        table(["Setting", "Range", "Was", "Now"], rows),
        aside("To paste into a scenario, or a suite's set:"),
        element("pre", {}, element("code", { class: "command" }, yaml)),
    );
}

/** @param {Conflict} conflict */
function conflictView({ checks, nearest }) {
    const lines = checks.map((check) =>
        element("li", {}, `${cases[check.case].name}: `, element("code", {}, check.expect)),
    );
    return element(
        "div",
        { class: "conflict" },
        checks.length === 1
            ? `Out of reach within these ranges. The nearest is about ${figure(nearest)}.`
            : "No settings in these ranges meet all of these:",
        element("ul", {}, ...lines),
    );
}

function conflictsCard() {
    return card(
        "What stands in the way",
        ...answer.conflicts.map(conflictView),
        aside(
            answer.conflicts.length > 0
                ? "This is what the curves below say. Widen a range or a target, or vary a setting that tells these cases apart."
                : "No conflict was found. More seeds may decide the checks, and a larger budget may come nearer.",
        ),
    );
}

/**
 * All the curves of a row have one scale.
 * @param {Effect} effect
 * @param {string} name
 */
function curveView({ bounds, settings }, name) {
    const [width, height, rim] = [104, 48, 4];
    const shown = [...bounds, ...names.flatMap((other) => settings[other].values)];
    const [least, most] = [Math.min(...shown), Math.max(...shown)];
    const x = (/** @type {number} */ place) => rim + (width - 2 * rim) * place;
    const y = (/** @type {number} */ value) =>
        height - rim - ((height - 2 * rim) * (value - least)) / (most - least || 1);
    const { matters, values } = settings[name];
    const [low, high] = [Number(ranges[name].low), Number(ranges[name].high)];
    const chosen = x((Number(answer.settings[name]) - low) / (high - low));
    const words = matters ? `${figure(values[0])} → ${figure(values[values.length - 1])}` : "no clear effect";
    return element(
        "div",
        { class: matters ? "curve matters" : "curve faint" },
        svg(
            "svg",
            { width, height, "aria-hidden": "true" },
            ...bounds.map((bound) =>
                svg("path", {
                    d: `M0 ${y(bound)}H${width}`,
                    stroke: "var(--faint)",
                    "stroke-dasharray": "2 3",
                }),
            ),
            svg("path", { d: `M${chosen} 0V${height}`, stroke: "var(--series-1)" }),
            svg("polyline", {
                points: values
                    .map((value, index) => `${x(index / (values.length - 1))},${y(value)}`)
                    .join(" "),
                fill: "none",
                stroke: matters ? "var(--accent)" : "var(--line)",
                "stroke-width": 2,
            }),
        ),
        element("div", {}, words),
    );
}

/** @param {Effect[]} effects */
function effectsCard(effects) {
    const headings = names.map((name) =>
        element("span", {}, ...name.split(/(?<=\.)/).flatMap((part) => [part, element("wbr")])),
    );
    const rows = effects.map((effect) => [
        element("div", {}, element("b", {}, cases[effect.case].name), element("div", {}, effect.metric)),
        ...names.map((name) => curveView(effect, name)),
    ]);
    return card(
        "Which settings matter to which target",
        aside(
            "Each curve is the metric as one setting goes from the low to the high end of its range, while the others keep their new values. Dashed lines are the target's bounds, and the upright line is the chosen value. The curves are fitted to the runs, and are truest near that line.",
        ),
        element("div", { class: "effects" }, table(["Target", ...headings], rows)),
    );
}

function summary() {
    const moved = names.filter((name) => answer.settings[name] !== ranges[name].present).length;
    if (!answer.met) {
        return headline(
            "bad",
            "not met",
            `No settings were found that pass the suite. ${verdictCounts(cases)}`,
        );
    }
    return headline(
        "good",
        "met",
        moved === 0
            ? "The suite passes with the present settings."
            : `The suite passes on fresh seeds, with ${moved} of ${names.length} settings changed.`,
    );
}

document.body.append(
    element(
        "main",
        { class: "document" },
        element("h1", {}, "Tuning"),
        aside(answer.suite),
        summary(),
        settingsCard(),
        !answer.met && conflictsCard(),
        casesCard("With these settings, on seeds that the search never saw", cases),
        answer.effects.length > 0 && effectsCard(answer.effects),
        commandCard(answer, command),
    ),
);
