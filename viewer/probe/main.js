// The page of a probe: the map with its weak places, each of which leads to a chase that shows it.
import { pageData } from "viewer/page/data.js";
import { element, table } from "viewer/page/dom.js";
import { aside, card, commandText, scenarioText } from "viewer/answer/words.js";
import { probeMap } from "viewer/probe/map.js";

/** @typedef {{tactic: string, place: string, stars: number, x: number, y: number}} Attempt */
/** @typedef {Attempt & {kind: string, rate: number, seeds: number}} Lead */
/** @typedef {Lead & {text: string, likes: Attempt[], scenario: string, page: string}} Finding */

/** @type {Record<string, string>} */
const COLOURS = { stalemate: "var(--bad)", free_escape: "var(--warn)" };

const { answer, command, map: drawing, tried } = pageData();
/** @type {Finding[]} */
const findings = answer.findings;
/** @type {Lead[]} */
const unconfirmed = answer.unconfirmed;
/** @type {{seed: number, message: string}[]} */
const failures = answer.failures;

/** @param {string} name */
const spaced = (name) => name.replaceAll("_", " ");
/** @param {Lead} lead */
const rateText = ({ rate, seeds }) => `${Math.round(rate * seeds)} of ${seeds}`;

const map = probeMap(
    drawing,
    tried,
    findings.map((finding, index) => ({
        ...finding,
        colour: COLOURS[finding.kind],
        label: String(index + 1),
        title: `${finding.text}. Click to watch.`,
        href: finding.page,
    })),
);

function verdict() {
    const count = findings.length;
    const [look, badge, text] =
        count > 0
            ? [
                  "bad",
                  "beaten",
                  `There ${count > 1 ? `are ${count} cheap ways` : "is a cheap way"} to beat these police.`,
              ]
            : answer.failed > 0
              ? ["warn", "incomplete", "Nothing was found, but some chases failed."]
              : ["good", "nothing found", "No tactic that was tried beats these police cheaply."];
    return element("p", { class: "verdict" }, element("span", { class: `badge ${look}` }, badge), text);
}

function legend() {
    const entries = [
        [COLOURS.stalemate, "stalemate: the player stays within 40 m of one place for 90 s"],
        [COLOURS.free_escape, "free escape: it works nearly every time, and takes no skill"],
        ["var(--accent)", "tried"],
    ];
    return element(
        "p",
        { class: "legend" },
        ...entries.flatMap(([colour, text]) => [
            element("span", {}, element("b", { style: `color: ${colour}` }, "● "), text),
            " ",
        ]),
    );
}

/**
 * @param {Finding} finding
 * @param {number} index
 */
function findingRow(finding, index) {
    const stars = [...new Set([finding, ...finding.likes].map((attempt) => attempt.stars))].sort();
    return [
        element("b", { style: `color: ${COLOURS[finding.kind]}` }, index + 1),
        finding.text,
        rateText(finding),
        finding.likes.length > 0 && `${finding.likes.length}, with stars ${stars.join(", ")}`,
        element(
            "button",
            { click: () => map.show(finding), style: "white-space: nowrap" },
            `${Math.round(finding.x)}, ${Math.round(finding.y)}`,
        ),
        element("a", { href: finding.page }, "Watch"),
        element("a", { href: finding.scenario }, "Scenario"),
    ];
}

/**
 * @param {string} title
 * @param {string[]} headings
 * @param {import("viewer/page/dom.js").Child[][]} rows
 * @param {string} note
 */
function listCard(title, headings, rows, note) {
    return (
        rows.length > 0 &&
        card(title, element("div", { class: "failures" }, table(headings, rows)), aside(note))
    );
}

document.body.append(
    element(
        "main",
        { class: "document" },
        element("h1", {}, "Probe"),
        aside(
            `${answer.tried} of the ${answer.attempts} attempts that ${answer.places} places allow, on ${scenarioText(answer)}`,
        ),
        verdict(),
        card(
            findings.length > 0 ? "Weak places: click one to watch its chase" : "Where it looked",
            map.node,
            legend(),
            drawing.openstreetmap && aside("Map data © OpenStreetMap contributors, ODbL 1.0"),
        ),
        listCard(
            "Findings",
            ["", "What happens", "Fresh seeds", "Chases like it", "Place", "", ""],
            findings.map(findingRow),
            "A scenario stands alone, and its run exits 1 for as long as the weakness is there. Chases like a finding are the small dots of its colour, and were played once each.",
        ),
        listCard(
            "How each tactic ended",
            ["Tactic", ...Object.keys(answer.tactics.stand)],
            Object.entries(answer.tactics).map(([name, counts]) => [spaced(name), ...Object.values(counts)]),
            "Unless the probe is --uniform, these lean toward the attempts that the police find hard.",
        ),
        listCard(
            `Failed chases: ${answer.failed}`,
            ["Seed", "Cause"],
            failures.map(({ seed, message }) => [seed, message]),
            "A weakness may hide behind them.",
        ),
        listCard(
            "Not confirmed",
            ["Kind", "Tactic", "Kind of place", "Stars", "Fresh seeds", "Place"],
            unconfirmed.map((lead) => [
                spaced(lead.kind),
                spaced(lead.tactic),
                spaced(lead.place),
                lead.stars,
                rateText(lead),
                element(
                    "button",
                    { click: () => map.show(lead) },
                    `${Math.round(lead.x)}, ${Math.round(lead.y)}`,
                ),
            ]),
            "Each worked once, and then too seldom to be a finding.",
        ),
        card(
            "How it was run",
            element("p", {}, element("code", { class: "command" }, commandText(command))),
            aside(
                `${answer.chases} chases in ${answer.wall_seconds.toFixed(1)} s, from seed ${answer.seed}.`,
            ),
        ),
    ),
);
