// Light or dark: as the system has it, until the reader or `#theme=` says otherwise. Every page runs this.

const systemIsDark = matchMedia("(prefers-color-scheme: dark)");

/** @param {boolean} dark */
function setDark(dark) {
    document.documentElement.dataset.theme = dark ? "dark" : "light";
}

export function isDark() {
    return document.documentElement.dataset.theme === "dark";
}

export function toggleTheme() {
    setDark(!isDark());
}

const asked = new URLSearchParams(location.hash.slice(1)).get("theme");
setDark(asked ? asked === "dark" : systemIsDark.matches);
systemIsDark.addEventListener("change", () => setDark(systemIsDark.matches));
