// The page of a run that is still going.
/** @import {RunData} from "viewer/data/types.js" */
/** @import {News} from "viewer/live/connection.js" */
/** @import {Transport} from "viewer/screen/controls.js" */
import { City } from "viewer/data/city.js";
import { ClusterPanel } from "viewer/live/cluster.js";
import { Connection } from "viewer/live/connection.js";
import { Feed } from "viewer/live/feed.js";
import { PLAYING_KEYS, Seat } from "viewer/live/seat.js";
import { pageBlob, pageData } from "viewer/page/data.js";
import { element, setText } from "viewer/page/dom.js";
import { eventsPanel } from "viewer/screen/events.js";
import { whyPanel } from "viewer/screen/panels.js";
import { Screen } from "viewer/screen/screen.js";
import { View, clamp } from "viewer/screen/view.js";

// The picture may run this many ticks behind the latest, which evens out their arrival.
const MOST_LAG = 2;
const TIMELINE_GROWTH = 60;

/**
 * `matches` is 0 for a run, and otherwise the count that the server holds.
 * @type {{run: RunData, humans: number[], check: string, featured: number, matches: number, edition: number}}
 */
const data = pageData();
const notes =
    data.run.players > data.featured
        ? [
              `Events, Heat charts and reasons are shown for the first ${data.featured} players, and any who are played.`,
          ]
        : [];
const feed = new Feed(data.run, new City(await pageBlob(0), data.run.citySchemas), notes);
export const view = new View([feed.run]);
const badge = element("span", { class: "badge", role: "status" }, "connecting");
const remark = element("span", { class: "faint" });

/** @type {Transport} */
const transport = {
    isFixed: data.matches > 0,
    playing: true,
    speed: 1,
    length: TIMELINE_GROWTH,
    play: (playing) => connection.send("pause", playing ? 0 : 1),
    setSpeed: (speed) => connection.send("speed", speed),
    step: () => connection.send("step"),
    advance(seconds) {
        const latest = feed.run.ticks - 1;
        const lag = this.playing ? MOST_LAG * Math.max(this.speed, 1) : 0;
        const earliest = Math.max(latest - lag, feed.run.frames.ticks[0] ?? 0);
        view.tick = clamp(view.tick + seconds * this.speed * view.tickRate, earliest, latest);
        const grown = TIMELINE_GROWTH * (Math.floor(view.seconds / TIMELINE_GROWTH) + 1);
        this.length = Math.min(grown, data.run.ticks / view.tickRate);
        connection.poll();
    },
};

/**
 * @param {string} state
 * @param {string} text
 */
function showState(state, text) {
    badge.dataset.state = state;
    setText(badge, state);
    setText(remark, text);
}

/** @param {News} news */
function hear(news) {
    if (news.edition !== data.edition) {
        data.edition = news.edition;
        location.reload();
    }
    transport.playing = !news.paused;
    transport.speed = news.speed;
    feed.run.published = news.published;
    feed.addHistory(news);
    seat?.hear(news);
    cluster.hear(news);
    showState(news.paused ? "paused" : "live", news.guests > 1 ? `${news.guests} browsers` : "");
}

function matchMenu() {
    const query = new URLSearchParams(location.search);
    const menu = element(
        "select",
        { "aria-label": "Match" },
        ...Array.from({ length: data.matches }, (_, match) =>
            element("option", { value: match }, `Match ${match}`),
        ),
    );
    menu.value = query.get("match") ?? "0";
    menu.addEventListener("change", () => {
        connection.send("take", -1);
        query.set("match", menu.value);
        location.assign(`?${query}`);
    });
    return menu;
}

const connection = new Connection({
    frame: (bytes) => feed.addFrame(bytes),
    news: hear,
    opened() {
        feed.forgetHistory();
        seat?.rejoin();
    },
    dropped() {
        transport.playing = false;
        showState("reconnecting", "The connection was lost. The run may still be going: see its terminal.");
    },
    closed(state, reason) {
        transport.playing = false;
        showState(state, reason);
    },
});
const seat = data.humans.length > 0 ? new Seat(connection, view, data.humans) : undefined;
const cluster = new ClusterPanel(data.check, view.tickRate);
const panels = {
    ...(seat && { play: [seat] }),
    why: [whyPanel()],
    events: [eventsPanel()],
    cluster: [cluster],
};
const pause = { keys: [" "], meaning: "Play or pause", act: () => transport.play(!transport.playing) };
const screen = new Screen(view, transport, panels, seat ? PLAYING_KEYS : transport.isFixed ? [] : [pause]);
screen.status.append(...(data.matches > 1 ? [matchMenu()] : []), badge, remark);
view.tab = view.firstTab = seat ? "play" : "why";
view.read(new URLSearchParams(location.hash.slice(1)));
setInterval(() => view.keepChoices(), 500);
screen.start();
