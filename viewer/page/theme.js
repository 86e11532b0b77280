// Light or dark: as the system has it, until the reader or `#theme=` says otherwise. Every page runs this.

const systemIsDark = matchMedia("(prefers-color-scheme: dark)");
/** @type {"light" | "dark" | undefined} */
let chosen;

function apply() {
    document.documentElement.dataset.theme = chosen ?? (systemIsDark.matches ? "dark" : "light");
}

function readAddress() {
    const asked = new URLSearchParams(location.hash.slice(1)).get("theme");
    chosen = asked === "light" || asked === "dark" ? asked : chosen;
    apply();
}

export function isDark() {
    return document.documentElement.dataset.theme === "dark";
}

/** Nothing while the page follows the system. */
export function chosenTheme() {
    return chosen;
}

export function toggleTheme() {
    chosen = isDark() ? "light" : "dark";
    apply();
}

readAddress();
addEventListener("hashchange", readAddress);
systemIsDark.addEventListener("change", apply);
