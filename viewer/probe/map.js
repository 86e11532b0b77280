// The map of a probe, with a marker for each finding. The wheel and the buttons zoom it, and a drag moves it.
import { element, svg } from "viewer/page/dom.js";

/** @typedef {[number, number]} Point */
/** @typedef {{points: Point[], lanes: number, oneway: boolean, layer: number}} Road */
/** @typedef {{roads: Road[], buildings: (Point[] | {outline: Point[], holes: Point[][]})[], garages: {at: Point, radius: number}[], barriers?: Point[]}} Drawing */
/** @typedef {{x: number, y: number, colour: string, label: string, title: string, href: string, likes: {x: number, y: number}[]}} Marker */

const LANE_WIDTH = 3.5;
const TALLEST = 0.8; // of the map's width
const CLOSEST = 60; // metres across
const MARKER_RADIUS = 1 / 70; // of the map's width

/** @param {Point[]} points */
function line(points) {
    return `M${points.map(([x, y]) => `${x} ${-y}`).join(" ")}`;
}

/** @param {Drawing} drawing */
function cityShapes({ roads, buildings, garages }) {
    const rings = buildings.flatMap((one) => (Array.isArray(one) ? [one] : [one.outline, ...one.holes]));
    /** @type {Record<string, Road[]>} */
    const styles = {};
    for (const road of roads) {
        (styles[`${road.layer !== 0} ${road.lanes} ${road.oneway}`] ??= []).push(road);
    }
    return [
        svg("path", {
            d: rings.map((ring) => `${line(ring)}Z`).join(""),
            fill: "var(--faint)",
            opacity: 0.35,
            "fill-rule": "evenodd",
        }),
        ...Object.values(styles).map((alike) =>
            svg("path", {
                d: alike.map((road) => line(road.points)).join(""),
                fill: "none",
                stroke: alike[0].layer === 0 ? "var(--card)" : "var(--series-4)",
                opacity: alike[0].layer === 0 ? 1 : 0.35,
                "stroke-width": LANE_WIDTH * alike[0].lanes * (alike[0].oneway ? 1 : 2),
                "stroke-linecap": "round",
                "stroke-linejoin": "round",
            }),
        ),
        ...garages.map(({ at, radius }) =>
            svg("circle", { cx: at[0], cy: -at[1], r: radius, fill: "var(--good)", opacity: 0.4 }),
        ),
    ];
}

/**
 * Dots that keep their size on the screen.
 * @param {Point[]} points
 * @param {string} colour
 * @param {number} pixels
 */
function dots(points, colour, pixels) {
    return svg("path", {
        d: points.map((point) => `${line([point])}h0`).join(""),
        stroke: colour,
        "stroke-width": pixels,
        "stroke-linecap": "round",
        "vector-effect": "non-scaling-stroke",
    });
}

/** @param {Marker} marker */
function markerLink({ colour, label, title, href }) {
    return svg(
        "a",
        { href, class: "marker", "aria-label": title },
        svg("title", {}, title),
        svg("circle", { r: 10, fill: colour, stroke: "var(--card)", "stroke-width": 1.5 }),
        svg(
            "text",
            { y: 4, "text-anchor": "middle", style: "fill: var(--card); font: 700 11px sans-serif" },
            label,
        ),
    );
}

/** @param {Point[]} points */
function wholeView(points) {
    const [xs, ys] = [points.map(([x]) => x), points.map(([, y]) => -y)];
    const [west, east, north, south] = [xs, ys].flatMap((values) => [
        values.reduce((a, b) => Math.min(a, b)),
        values.reduce((a, b) => Math.max(a, b)),
    ]);
    const width = 1.1 * Math.max(east - west, (south - north) / TALLEST, CLOSEST);
    const shape = Math.min(Math.max((1.1 * (south - north)) / width, 0.4), TALLEST);
    return { x: (west + east) / 2, y: (north + south) / 2, width, shape };
}

/**
 * @param {Drawing} drawing
 * @param {Point[]} tried
 * @param {Marker[]} markers
 */
export function probeMap(drawing, tried, markers) {
    const whole = wholeView([...drawing.roads.flatMap((road) => road.points), ...tried]);
    const view = { ...whole };
    const links = markers.map(markerLink);
    const picture = svg(
        "svg",
        {
            class: "plot map",
            role: "group",
            "aria-label": "The weak places",
            style: "touch-action: none; cursor: grab",
        },
        ...cityShapes(drawing),
        dots(tried, "var(--accent)", 3),
        ...markers.map(({ likes, colour }) =>
            dots(
                likes.map(({ x, y }) => [x, y]),
                colour,
                7,
            ),
        ),
        ...links,
    );

    // A marker that would cover an earlier one moves east until it is free.
    function draw() {
        const [height, radius] = [view.width * view.shape, view.width * MARKER_RADIUS];
        picture.setAttribute(
            "viewBox",
            `${view.x - view.width / 2} ${view.y - height / 2} ${view.width} ${height}`,
        );
        /** @type {Point[]} */
        const taken = [];
        markers.forEach(({ x, y }, index) => {
            while (taken.some(([east, north]) => Math.hypot(east - x, north - y) < 1.8 * radius)) {
                x += radius / 2;
            }
            taken.push([x, y]);
            links[index].setAttribute("transform", `translate(${x} ${-y}) scale(${radius / 10})`);
        });
    }

    /**
     * @param {number} factor
     * @param {{x: number, y: number}} fixed
     */
    function zoom(factor, fixed = view) {
        const scale = Math.min(Math.max(view.width * factor, CLOSEST), whole.width) / view.width;
        view.x = fixed.x + (view.x - fixed.x) * scale;
        view.y = fixed.y + (view.y - fixed.y) * scale;
        view.width *= scale;
        draw();
    }

    picture.addEventListener("wheel", (event) => {
        event.preventDefault();
        const pointer = new DOMPoint(event.clientX, event.clientY);
        zoom(Math.exp(event.deltaY / 400), pointer.matrixTransform(picture.getScreenCTM()?.inverse()));
    });
    picture.addEventListener("pointermove", (event) => {
        if (event.buttons === 1) {
            view.x -= (event.movementX * view.width) / picture.clientWidth;
            view.y -= (event.movementY * view.width) / picture.clientWidth;
            draw();
        }
    });
    /** @param {{x: number, y: number, width: number}} wanted */
    const look = (wanted) => {
        Object.assign(view, wanted);
        draw();
    };
    const buttons = element(
        "p",
        { style: "display: flex; gap: 6px; margin-top: 8px" },
        element("button", { click: () => zoom(0.5) }, "Zoom in"),
        element("button", { click: () => zoom(2) }, "Zoom out"),
        element("button", { click: () => look(whole) }, "Whole map"),
    );
    draw();
    return {
        node: element("div", {}, picture, buttons),
        /** @param {{x: number, y: number}} place */
        show({ x, y }) {
            look({ x, y: -y, width: Math.min(4 * CLOSEST, whole.width) });
            picture.scrollIntoView({ block: "nearest" });
        },
    };
}
