// The colours of the map and of all that moves on it.
import { isDark } from "viewer/page/theme.js";

const LIGHT = {
    ground: "#e9e6dc",
    park: "#c5dcb0",
    pavement: "#dbd8cf",
    road: "#a9adb4",
    tunnel: "#cfcfcc",
    bridgeEdge: "#6f747d",
    barrier: "#b3261e",
    lane: "#f4f4f2",
    middle: "#f7e6a1",
    roofs: ["#f8f5ee", "#f3ebdf", "#efeeea", "#f1e3d8"],
    wall: "#c4bdae",
    shadow: "#3c342226",
    paints: ["#f7f7f4", "#5d6672", "#7f9cb5", "#b98a7c", "#8aa58c", "#d6c9a6", "#8f86a6", "#444a54"],
    outline: "#20242c",
    glass: "#27313f",
    wreck: "#4a4541",
    pedestrian: "#59616d",
    player: "#f08a00",
    playerText: "#a85a00",
    police: "#1f5fd6",
    seen: "#e0263c",
    hunting: "#1f6fe6",
    idle: "#5b7aa8",
    belief: "#a128c4",
    garage: "#0f8a55",
    spawn: "#0b7f94",
    shot: "#b34700",
    strip: "#ffd21f",
    label: "#ffffffe8",
    ink: "#1c2027",
    beam: "#ffffff00",
};

/** @type {typeof LIGHT} */
const DARK = {
    ground: "#11151c",
    park: "#14291f",
    pavement: "#1d232d",
    road: "#2d3441",
    tunnel: "#1a1f28",
    bridgeEdge: "#5b6678",
    barrier: "#ff8a75",
    lane: "#596377",
    middle: "#8a7a42",
    roofs: ["#1b2230", "#1e2533", "#1a202b", "#212636"],
    wall: "#364156",
    shadow: "#00000066",
    paints: ["#aeb5c0", "#76808f", "#6489ab", "#a5766b", "#6f9478", "#ab9f7d", "#8479a3", "#8d96a3"],
    outline: "#07090d",
    glass: "#141b26",
    wreck: "#4b4744",
    pedestrian: "#98a3b5",
    player: "#ffb020",
    playerText: "#ffb020",
    police: "#5c9dff",
    seen: "#ff4d61",
    hunting: "#4d94ff",
    idle: "#7f97bd",
    belief: "#e08bff",
    garage: "#3fd18d",
    spawn: "#45c8d6",
    shot: "#ffe9a3",
    strip: "#ffd21f",
    label: "#0d1015dd",
    ink: "#e6e9ef",
    beam: "#fff2c433",
};

/** @typedef {typeof LIGHT} Palette */

export function currentPalette() {
    return isDark() ? DARK : LIGHT;
}

/**
 * @param {string} colour as #rrggbb
 * @param {number} alpha
 */
export function faded(colour, alpha) {
    return (
        colour.slice(0, 7) +
        Math.round(alpha * 255)
            .toString(16)
            .padStart(2, "0")
    );
}
