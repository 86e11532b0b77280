// Runs dragnet in a scratch folder, and opens its pages in headless Chromium.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { after } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const PATIENCE = 120000;

export const scratch = mkdtempSync(join(tmpdir(), "dragnet-browser-"));
const browser = await chromium.launch({ executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium" });
after(async () => {
    await browser.close();
    rmSync(scratch, { recursive: true });
});

export function scene(name) {
    return join(process.env.DRAGNET_SOURCE, "tests/orchestrator/web/scenes", `${name}.yaml`);
}

export function dragnet(...words) {
    return execFileSync("dragnet", words, {
        cwd: scratch,
        encoding: "utf8",
        maxBuffer: 1 << 28,
        stdio: "pipe",
    });
}

export function jsonLines(text) {
    return text
        .trim()
        .split("\n")
        .map((line) => JSON.parse(line));
}

// Stores a run, and gives its summary.
export function run(folder, ...words) {
    return JSON.parse(dragnet("run", ...words, "--check", "chain", "--out", folder, "--json"));
}

// The test fails if the page reports an error, or asks for anything but itself.
export async function open(test, address, options = {}) {
    const page = await browser.newPage({ viewport: { width: 1280, height: 800 }, ...options });
    const faults = [];
    page.setDefaultTimeout(PATIENCE);
    page.on("pageerror", (error) => faults.push(error.stack));
    page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
    page.on(
        "request",
        (request) =>
            request.isNavigationRequest() || request.url().startsWith("data:") || faults.push(request.url()),
    );
    test.after(() => page.close());
    test.after(() => assert.deepEqual(faults, []));
    await page.goto(address);
    // A page inflates its data after it has loaded.
    await page.evaluate(async () => {
        const imports = document.querySelector("script[type=module]")?.textContent ?? "";
        await Promise.all([...imports.matchAll(/"(.+?)"/g)].map(([, path]) => import(path)));
    });
    assert.deepEqual(faults, []);
    await drawn(page);
    return page;
}

export function openFile(test, path, fragment, options) {
    return open(test, `${pathToFileURL(join(scratch, path))}#${fragment}`, options);
}

export function drawn(page) {
    return page.evaluate(
        () => new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve))),
    );
}

export async function press(page, ...keys) {
    for (const key of keys) {
        await page.keyboard.press(key);
    }
    await drawn(page);
}

export async function goTo(page, fragment) {
    await page.evaluate((hash) => {
        history.replaceState(null, "", `#${hash}`);
        dispatchEvent(new Event("hashchange"));
    }, fragment);
    await drawn(page);
}

// Starts a served run. `stop` interrupts it.
export async function serve(test, folder, ...words) {
    const child = spawn("dragnet", ["run", ...words, "--serve", "--out", folder], {
        cwd: scratch,
        stdio: ["ignore", "pipe", "ignore"],
    });
    const exited = once(child, "exit");
    const stop = () => {
        child.kill("SIGINT");
        return exited;
    };
    test.after(stop);
    const address = await new Promise((resolve, reject) => {
        createInterface(child.stdout).on(
            "line",
            (line) => line.startsWith("Live view: ") && resolve(line.split(" ")[2]),
        );
        exited.then(() => reject(new Error("dragnet printed no address")));
    });
    return { address, stop };
}
