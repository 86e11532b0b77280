// The WebSocket to the run. The page asks for news, so a page that stalls is sent nothing.

/**
 * What orchestrator/live/room.c answers.
 * @typedef {object} News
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
 */

/**
 * @typedef {object} Listener
 * @property {(bytes: Uint8Array) => void} frame
 * @property {(news: News) => void} news
 * @property {(reason: string) => void} closed
 */

// Well within the server's limit on messages, on any display.
const POLL_MILLISECONDS = 10;

export class Connection {
    #socket = new WebSocket(`ws://${location.host}/socket${location.search}`);
    #awaited = false;
    #polledAt = 0;

    /** @param {Listener} listener */
    constructor(listener) {
        this.#socket.binaryType = "arraybuffer";
        this.#socket.addEventListener("close", ({ reason }) => listener.closed(reason));
        this.#socket.addEventListener("message", ({ data }) => {
            if (typeof data === "string") {
                this.#awaited = false;
                listener.news(JSON.parse(data));
            } else {
                listener.frame(new Uint8Array(data));
            }
        });
    }

    /**
     * @param {"poll" | "take" | "keys" | "pause" | "step" | "speed"} kind
     * @returns {boolean} whether it went
     */
    send(kind, value = 0) {
        const open = this.#socket.readyState === WebSocket.OPEN;
        if (open) {
            this.#socket.send(JSON.stringify({ do: kind, value }));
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
