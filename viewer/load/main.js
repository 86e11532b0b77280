// The page of a load test.
import { pageData } from "viewer/page/data.js";
import { element, table } from "viewer/page/dom.js";
import { aside, card, commandText, figure, percentage } from "viewer/answer/words.js";
import { linePlot, shareBars } from "viewer/load/plots.js";

/** @typedef {Record<string, any>} Level as `dragnet load --json` gives it */

const { answer, command, measurements } = pageData();
/** @type {string} */
const kind = answer.capacity_of;
/** @type {Level[]} */
const levels = [...answer.levels].sort((a, b) => a[kind] - b[kind]);
const budget = 1000 / answer.tick_rate;
const KINDS = ["matches", "clients", "players", "cars", "pedestrians"].filter((key) => key in levels[0]);
const PLAYERS = answer.stock_players ? "bots" : "players";
const COSTS = ["sim", "police", "npc", "transport", "hashing", PLAYERS];

/** @param {number | null} value */
function count(value) {
    return value === null ? "unavailable" : Math.round(value).toLocaleString("en");
}

/** @param {Level} level */
function costsOf({ service_ms: services, transport_ms: transport, hashing_ms: hashing }) {
    return [services.sim, services.police, services.npc, transport, hashing, services.players];
}

/**
 * @param {string} name
 * @param {(level: Level) => number} valueOf
 */
function overLevels(name, valueOf) {
    return { name, points: levels.map((level) => [level[kind], valueOf(level)]) };
}

function capacitySentence() {
    if (answer.capacity === null) {
        return levels.some((level) => level.pass)
            ? "The capacity is unknown: dispatch is starved at each level that passes."
            : "No level passes.";
    }
    const next = levels.find((level) => level[kind] > answer.capacity);
    if (next?.pass) {
        return `At least ${count(answer.capacity)} ${kind} fit; at ${count(next[kind])} dispatch is starved.`;
    }
    return next
        ? `${count(answer.capacity)} ${kind} fit, and ${count(next[kind])} do not.`
        : `At least ${count(answer.capacity)} ${kind} fit, the most that was tried.`;
}

function slowestSentence() {
    const exception = answer.stock_players ? ", the bots aside" : "";
    return `At ${count(answer.limited_at)} ${kind}, the ${answer.limited_by} service takes the most time${exception}.`;
}

function capacityCard() {
    const notes = levels.flatMap((level) =>
        [level.shortage, level.restarts > 0 && "a service crashed, which fails the level"]
            .filter(Boolean)
            .map((note) => element("p", { class: "warn" }, `At ${count(level[kind])} ${kind}, ${note}.`)),
    );
    return card(
        "Capacity",
        element("p", { class: "verdict" }, capacitySentence()),
        aside(`A level passes if ${answer.thresholds.join(" and ")}. ${slowestSentence()}`),
        ...notes,
        levels.some((level) => level.cpu_share < 0.75) &&
            element(
                "p",
                { class: "warn" },
                "For over a quarter of the ticks' time the cluster was not running: the machine was busy, or a service waits.",
            ),
    );
}

/** @param {Level} level */
function verdictOf(level) {
    const broken = level.failed
        .map((/** @type {{threshold: string}} */ failure) => failure.threshold)
        .join(", ");
    if (level.pass && level.starved) {
        return element("span", { class: "badge warn", title: level.shortage }, "starved");
    }
    return element(
        "span",
        { class: `badge ${level.pass ? "good" : "bad"}`, title: broken },
        level.pass ? "pass" : "fail",
    );
}

function timesCard() {
    const rows = levels.map((level) => [
        ...[...KINDS, "bodies", "wanted", "units"].map((key) => count(level[key])),
        figure(level.ticks_per_second) +
            (level.spread ? ` ± ${figure(level.spread.ticks_per_second.sd)}` : ""),
        ...["mean", "p50", "p99", "max"].map((key) => figure(level.tick_ms[key])),
        percentage(level.late_share),
        verdictOf(level),
    ]);
    return card(
        answer.realtime ? "Tick times in ms, from when each tick was due" : "Tick times in ms, flat out",
        table(
            [...KINDS, "bodies", "wanted", "units", "ticks/s", "mean", "p50", "p99", "max", "late", ""],
            rows,
        ),
        aside(
            "The first columns are what was asked for; bodies, wanted and units are what was there, on average.",
        ),
    );
}

function delaysCard() {
    const keys = ["mean", "p50", "p99", "max"];
    const rows = levels
        .filter((level) => level.input_to_frame_ms)
        .map((level) => [
            count(level.matches),
            count(level.clients),
            ...keys.map((key) => figure(level.input_to_frame_ms[key])),
        ]);
    return (
        rows.length > 0 &&
        card(
            "From when a control was due to the view that shows it, in ms",
            table(["matches", "clients", ...keys], rows),
        )
    );
}

function baselineCard() {
    const rows = levels.flatMap((level) =>
        (level.baseline ?? []).map((/** @type {Level} */ compared) => [
            count(level[kind]),
            compared.figure,
            ...[compared.now, compared.before, compared.allowed].map(figure),
            element(
                "span",
                { class: `badge ${compared.regressed ? "bad" : "good"}` },
                compared.regressed ? "regressed" : "holds",
            ),
        ]),
    );
    return (
        rows.length > 0 &&
        card(`Against ${answer.baseline}`, table([kind, "figure", "is", "was", "may be", ""], rows))
    );
}

function costsCard() {
    const rows = levels.map((level) => [
        count(level[kind]),
        ...[...costsOf(level), level.server_ms, level.bytes_per_tick / 1000, level.rss_mb].map(figure),
    ]);
    return card(
        "Where a tick goes, in ms",
        table(
            [
                kind,
                ...COSTS.map((name) => (name === "players" ? "players service" : name)),
                "server",
                "kB a tick",
                "memory, MB",
            ],
            rows,
        ),
        aside("A real server does not run the bots: “server” is a tick's work without them."),
    );
}

/** @param {Level} level */
function courseOf(level) {
    /** @type {number[]} */
    const course = measurements.find((/** @type {Level} */ measurement) =>
        KINDS.every((key) => measurement[key] === level[key]),
    ).course_ms;
    return {
        name: `${count(level[kind])} ${kind}`,
        points: course.map((worst, index) => [(answer.hold * (index + 1)) / course.length, worst]),
    };
}

/** @param {string} name of a process */
function memoryOf(name) {
    return overLevels(name, (level) => level.process_rss_mb[name]);
}

function plotCards() {
    const plotCard = (
        /** @type {import("viewer/load/plots.js").Series[]} */ series,
        /** @type {import("viewer/load/plots.js").Axes} */ axes,
    ) => card(axes.title, ...linePlot(series, axes));
    const times = ["p50", "mean", "p99", "max"].map((key) => overLevels(key, (level) => level.tick_ms[key]));
    // A service has the colour here that it has among the shares of a tick.
    const memory = [
        ...["sim", "police", "npc", "orchestrator"].map(memoryOf),
        overLevels("all", (level) => level.rss_mb),
        { ...memoryOf("players"), name: PLAYERS },
    ];
    const shares = levels.map((level) => ({ name: count(level[kind]), parts: costsOf(level) }));
    return [
        plotCard(times, { title: "Tick time, ms", across: kind, budget }),
        plotCard(levels.slice(-6).map(courseOf), {
            title: "The worst ticks through the hold, ms",
            across: "simulated seconds",
            budget,
            dots: false,
        }),
        card(`Shares of a tick, by ${kind}`, ...shareBars(shares, COSTS)),
        plotCard(memory, {
            title: "Memory, MB",
            across: kind,
        }),
    ];
}

/** @param {Record<string, string | number>} machine */
function machineText(machine) {
    const cores = `${machine.cores_used} of ${machine.cores} cores`;
    return `${machine.processor}, ${cores}, ${machine.memory_gb} GB; ${machine.system}; Dragnet ${machine.dragnet}, built with ${machine.compiler}.`;
}

function originCard() {
    /** @type {Set<string>} */
    const machines = new Set(
        measurements.map((/** @type {Level} */ measurement) => machineText(measurement.machine)),
    );
    return card(
        "How it was run",
        element("p", {}, element("code", { class: "command" }, commandText(command))),
        ...[...machines].map((text) => element("p", {}, text)),
        aside(
            `Seed ${answer.seed}, ${answer.tick_rate} ticks a second, ${answer.hold} s at each level, hashes checked by ${answer.check}.`,
        ),
        answer.openstreetmap && aside("Map data © OpenStreetMap contributors, ODbL 1.0."),
    );
}

const grid = element(
    "div",
    { class: "columns", style: "grid-template-columns:repeat(auto-fit,minmax(min(420px,100%),1fr))" },
    ...plotCards(),
);
document.body.append(
    element(
        "main",
        { class: "document" },
        element("h1", {}, `Load test of ${answer.scenario}${answer.map ? ` on ${answer.map}` : ""}`),
        capacityCard(),
        timesCard(),
        delaysCard(),
        baselineCard(),
        grid,
        costsCard(),
        originCard(),
    ),
);
