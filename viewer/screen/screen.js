// Puts the page together, and draws it again whenever what it shows has changed.
/** @import {Transport} from "viewer/screen/controls.js" */
/** @import {Panels} from "viewer/screen/panels.js" */
/** @import {Shortcut} from "viewer/screen/shortcuts.js" */
/** @import {View} from "viewer/screen/view.js" */
import { element } from "viewer/page/dom.js";
import { isDark, toggleTheme } from "viewer/page/theme.js";
import { Controls, iconButton } from "viewer/screen/controls.js";
import { legendPanel } from "viewer/screen/legend.js";
import { Tabs } from "viewer/screen/panels.js";
import { commonShortcuts, listenToKeys, shortcutTable } from "viewer/screen/shortcuts.js";
import { Stage } from "viewer/screen/stage.js";
import { Timeline } from "viewer/screen/timeline.js";

// Seconds. A tab that comes back from the background goes on from where it was.
const LONGEST_FRAME = 0.25;

/** @param {Shortcut[]} shortcuts */
function helpDialog(shortcuts) {
    return element(
        "dialog",
        { "aria-label": "Keys" },
        element("h2", {}, "Keys"),
        shortcutTable(shortcuts),
        element(
            "p",
            { class: "faint" },
            "Drag to move, turn the wheel to zoom, and click a body for its fields.",
        ),
        element("form", { method: "dialog" }, element("button", {}, "Close")),
    );
}

/**
 * @param {Stage} stage
 * @param {number} index
 */
function framed({ run, node, notes }, index) {
    return element(
        "section",
        { class: `run-${index}` },
        run.label && element("h2", { class: "label" }, run.label),
        notes,
        node,
    );
}

export class Screen {
    timeline = new Timeline();
    /** For what a page adds to the header. */
    status = element("div", { class: "status" });
    #shown = "";

    /**
     * @param {View} view
     * @param {Transport} transport
     * @param {Panels} panels
     * @param {Shortcut[]} shortcuts the page's own
     */
    constructor(view, transport, panels, shortcuts) {
        this.view = view;
        this.transport = transport;
        this.stages = view.runs.map((run) => new Stage(run, view));
        this.tabs = new Tabs(view, { ...panels, legend: [legendPanel()] });
        this.controls = new Controls(view, transport);
        const all = [...shortcuts, ...commonShortcuts(view, transport, this.stages[0])];
        const help = helpDialog(all);
        listenToKeys([...all, { keys: ["?"], meaning: "Keys", act: () => help.showModal() }]);
        document.title = `${view.runs[0].name}, seed ${view.runs[0].seed} · Dragnet`;
        document.body.className = view.runs.length > 1 ? "viewer pair" : "viewer";
        document.body.replaceChildren(
            this.#header(help),
            element("main", {}, ...this.stages.map(framed)),
            element("footer", {}, this.controls.node, this.timeline.node),
            this.tabs.node,
            help,
        );
        this.#measure();
    }

    /** @param {HTMLDialogElement} help */
    #header(help) {
        const [{ name, scenario, seed }] = this.view.runs;
        return element(
            "header",
            {},
            element("span", { class: "brand" }, element("i"), "Dragnet"),
            element("h1", {}, name),
            element("span", { class: "faint" }, scenario && `scenario ${scenario}, `, `seed ${seed}`),
            this.status,
            element("button", { click: () => help.showModal() }, "Keys"),
            iconButton("theme", "Light or dark", toggleTheme),
        );
    }

    #measure() {
        const { clientWidth, clientHeight } = this.stages[0].node;
        this.view.aspect = clientWidth / (clientHeight || 1);
    }

    #show() {
        const { view, transport } = this;
        const showing = [
            view.fragment,
            view.tick,
            view.tab,
            view.runs[0].ticks,
            view.runs[0].events.length,
            view.runs[0].heat[view.player]?.length,
            transport.playing,
            transport.speed,
            isDark(),
            innerWidth,
            innerHeight,
            devicePixelRatio,
        ].join();
        if (showing === this.#shown) {
            return;
        }
        this.#shown = showing;
        this.#measure();
        this.stages.forEach((stage) => stage.show());
        this.timeline.show(view, transport.length);
        this.tabs.show(this.stages.map((stage) => stage.scene));
        this.controls.show();
    }

    /** @param {() => void} [afterFrame] */
    start(afterFrame) {
        let before = performance.now();
        const frame = () => {
            const now = performance.now();
            this.transport.advance(Math.min((now - before) / 1000, LONGEST_FRAME));
            before = now;
            this.#show();
            afterFrame?.();
            requestAnimationFrame(frame);
        };
        frame();
    }
}
