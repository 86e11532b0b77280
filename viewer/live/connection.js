// The WebSocket to the run. The page asks for news, so a page that stalls is sent nothing.

/**
 * What orchestrator/web/live/room.c answers.
 * @typedef {object} News
 * @property {number} edition of the page's data, which a served match may change
 * @property {boolean} paused
 * @property {number} speed
 * @property {number} player the one that this browser plays, or -1
 * @property {number[]} taken
 * @property {number} guests
 * @property {number} hashesChecked
 * @property {number} milliseconds that the last tick took
 * @property {{role: string, milliseconds: number, hash: string}[]} services
 * @property {string[]} published
 * @property {import("viewer/data/types.js").GameEvent[]} events
 * @property {[player: number, tick: number, heat: number, stars: number, seen: number][]} heat
 * @property {number} eventsLost how many came before these, that the server no longer has
 * @property {number} heatLost
 */

/**
 * @typedef {object} Listener
 * @property {(bytes: Uint8Array) => void} frame
 * @property {(news: News) => void} news
 * @property {() => void} opened the news that follows starts from the beginning of the run
 * @property {() => void} dropped it goes on trying
 * @property {(state: "ended" | "refused", reason: string) => void} closed by the server, for good
 */

// Well within the server's limit on messages, on any display.
const POLL_MILLISECONDS = 10;
const RETRY_MILLISECONDS = 1000;
// So many of those without an answer, and the connection is taken for dead.
const MOST_UNANSWERED = 8;
/** @type {Record<number, "ended" | "refused" | undefined>} by the codes of orchestrator/web/live/server.c */
const CLOSINGS = { 1001: "ended", 1008: "refused", 1009: "refused" };

const PAGE_NUMBER = "page";

/** It outlasts a reload. It is in the tab's storage only meanwhile, so a copy of the tab has another. */
function pageNumber() {
    const page =
        Number(sessionStorage.getItem(PAGE_NUMBER)) || crypto.getRandomValues(new Uint32Array(1))[0] || 1;
    addEventListener("pagehide", () => sessionStorage.setItem(PAGE_NUMBER, String(page)));
    sessionStorage.removeItem(PAGE_NUMBER);
    return page;
}

export class Connection {
    /** @type {WebSocket | undefined} */
    #socket;
    #listening = new AbortController();
    #page = pageNumber();
    #awaited = false;
    #unanswered = 0;
    #polledAt = 0;
    #watch = setInterval(() => this.#check(), RETRY_MILLISECONDS);

    /** @param {Listener} listener */
    constructor(listener) {
        this.listener = listener;
        this.#open();
    }

    #open() {
        const { signal } = (this.#listening = new AbortController());
        const socket = (this.#socket = new WebSocket(`ws://${location.host}/socket${location.search}`));
        socket.binaryType = "arraybuffer";
        socket.addEventListener("open", () => this.#greet(), { signal });
        socket.addEventListener("message", ({ data }) => this.#hear(data), { signal });
        socket.addEventListener("close", (event) => this.#closed(event), { signal });
    }

    #greet() {
        this.#awaited = false;
        this.#unanswered = 0;
        this.send("page", this.#page);
        this.listener.opened();
    }

    /** @param {string | ArrayBuffer} data */
    #hear(data) {
        this.#unanswered = 0;
        if (typeof data === "string") {
            this.#awaited = false;
            this.listener.news(JSON.parse(data));
        } else {
            this.listener.frame(new Uint8Array(data));
        }
    }

    /** @param {CloseEvent} event */
    #closed({ code, reason }) {
        const state = CLOSINGS[code];
        if (state) {
            clearInterval(this.#watch);
            this.listener.closed(state, reason);
        } else {
            this.#drop();
        }
    }

    #drop() {
        this.#listening.abort();
        this.#socket?.close();
        this.#socket = undefined;
        this.#unanswered = 0;
        this.listener.dropped();
    }

    #check() {
        const waiting = this.#awaited || this.#socket?.readyState !== WebSocket.OPEN;
        if (!this.#socket) {
            this.#open();
        } else if (waiting && ++this.#unanswered > MOST_UNANSWERED) {
            this.#drop();
        }
    }

    /**
     * @param {"poll" | "take" | "keys" | "pause" | "step" | "speed" | "page"} kind
     * @returns {boolean} whether it went
     */
    send(kind, value = 0) {
        const open = this.#socket?.readyState === WebSocket.OPEN;
        if (open) {
            this.#socket?.send(JSON.stringify({ do: kind, value }));
        }
        return open;
    }

    poll() {
        if (!this.#awaited && performance.now() - this.#polledAt >= POLL_MILLISECONDS) {
            this.#polledAt = performance.now();
            this.#awaited = this.send("poll");
        }
    }
}
