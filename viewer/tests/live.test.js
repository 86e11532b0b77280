// The live view, and play from the keyboard.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { dragnet, drawn, jsonLines, open, press, scene, scratch, serve } from "./support.js";

const seated = (page, text) => page.locator(".seat", { hasText: text }).waitFor();
const moving = (page) => page.locator(".pockets", { hasText: /^([3-9]|\d\d) m\/s/ }).waitFor();
const state = (page, text) => page.locator("header .badge", { hasText: text }).waitFor();
const tickOf = (page) =>
    page.evaluate(async () => (await import("viewer/live/live.js")).view.runs[0].ticks - 1);

async function tickAtRest(page) {
    for (let before, now; ; before = now) {
        await page.waitForTimeout(300);
        now = await tickOf(page);
        if (now === before) {
            return now;
        }
    }
}

test("stealing a car by keyboard gets a star and a pursuer, and the run replays and forks", async (t) => {
    const { address, stop } = await serve(t, "theft", scene("kerbside"));
    const page = await open(t, address);
    await seated(page, "You are player 0");
    await page.locator(".time", { hasText: /^0:(0[1-9]|[1-5])/ }).waitFor();
    await page.keyboard.press("e");
    await page.keyboard.down("ArrowUp");
    await page.locator(".hud .lit", { hasText: "★" }).waitFor();
    await moving(page);
    await page.getByRole("tab", { name: "Why" }).click();
    await page.getByText(/Unit \d+ \(tail\) is/).waitFor();
    assert.deepEqual(await stop(), [130, null]);
    await state(page, "ended");

    const events = jsonLines(dragnet("events", "theft")).filter((event) => event.player === 0);
    assert.equal(events.find((event) => event.type === "crime").kind, "steal_car");
    assert.equal(events.find((event) => event.type === "stars").to, 1);
    assert.ok(events.some((event) => event.type === "recruit" || event.type === "dispatch"));
    await page.goto(`file://${scratch}/theft/report.html#t=0&tab=summary`);
    const replayed = JSON.parse(dragnet("replay", "theft", "--json"));
    await page.getByRole("row", { name: `digest ${replayed.digest}` }).waitFor();
    const seconds = `${replayed.ticks / 30}`;
    const forked = JSON.parse(
        dragnet("fork", "theft", "--at", "0.5", "--duration", seconds, "--out", "forked", "--json"),
    );
    assert.equal(forked.digest, replayed.digest);
});

test("several browsers play several players, and one more watches", async (t) => {
    const { address, stop } = await serve(t, "party", scene("kerbside"));
    const pages = [];
    for (const seat of ["You are player 0", "You are player 1", "every human player is taken"]) {
        pages.push(await open(t, address, { viewport: { width: 900, height: 500 } }));
        await seated(pages.at(-1), seat);
    }
    await pages[2].keyboard.down("w");
    await pages[1].keyboard.down("w");
    await moving(pages[1]);
    await pages[1].waitForTimeout(500);
    await pages[0].close();
    await seated(pages[2], "You are player 0");
    await stop();
    const last = (player) =>
        jsonLines(dragnet("trace", "party")).findLast(
            (line) => line.kind === "player" && line.player === player,
        );
    assert.deepEqual([last(0).x, last(0).y], [0, -5]);
    assert.ok(last(1).y > 8.5);
});

test("a viewer pauses, steps and changes the speed, and sees each service's time and hash", async (t) => {
    const { address, stop } = await serve(t, "watched", scene("lookout"), "--duration", "600");
    const page = await open(t, `${address}#tab=cluster`);
    await state(page, "live");
    await page.getByRole("button", { name: "Pause" }).click();
    await state(page, "paused");
    const paused = await tickAtRest(page);
    await page.getByRole("button", { name: "Step" }).click();
    await page.getByText(`${4 * (paused + 2)} checked`).waitFor();
    assert.equal(await tickAtRest(page), paused + 1);
    await page.keyboard.press("]");
    await page.waitForFunction(() => document.querySelector("[aria-label=Speed]").value === "2");
    await drawn(page);
    const panel = await page.locator(".cluster").innerText();
    await stop();
    const hashes = jsonLines(dragnet("hashes", "watched")).at(-1);
    assert.equal(hashes.tick, paused + 1);
    for (const role of ["sim", "police", "npc", "players"]) {
        assert.match(panel, new RegExp(`${role}\\s+\\d+\\.\\d\\d[^]*${role}\\s+${hashes[role]}`));
    }
});

const heatChart = (page) =>
    page.evaluate(async () => (await import("viewer/live/live.js")).view.runs[0].heat[0]?.join());

test("a reload keeps the pause, the Heat chart, the tab and the theme", async (t) => {
    const { address } = await serve(t, "reloaded", scene("lookout"), "--duration", "600");
    const page = await open(t, address, { colorScheme: "light" });
    await page.locator(".hud .lit", { hasText: "★" }).waitFor();
    await page.getByRole("tab", { name: "Events" }).click();
    await press(page, "t", " ");
    await state(page, "paused");
    const [tick, chart] = [await tickAtRest(page), await heatChart(page)];
    await page.waitForFunction(() => location.hash === "#tab=events&theme=dark");
    await page.reload();
    await state(page, "paused");
    assert.deepEqual([await tickAtRest(page), await heatChart(page)], [tick, chart]);
    assert.ok((await page.locator(".curve").boundingBox()).height > 20);
    await page.locator(".events", { hasText: "scripted crime" }).waitFor();
});

test("a dropped connection says so, and the page comes back to its player", async (t) => {
    const { address, stop } = await serve(t, "dropped", scene("kerbside"));
    const page = await open(t, address);
    await page.addInitScript(() => {
        const { send } = WebSocket.prototype;
        WebSocket.prototype.send = function (text) {
            return globalThis.lineIsDown ? this.close(4000) : send.call(this, text);
        };
    });
    await page.reload();
    await seated(page, "You are player 0");
    await page.evaluate(() => (globalThis.lineIsDown = true));
    await state(page, "reconnecting");
    assert.doesNotMatch(await page.locator("header").innerText(), /is over/);
    await page.evaluate(() => (globalThis.lineIsDown = false));
    await state(page, "live");
    await seated(page, "You are player 0");
    await page.keyboard.down("a");
    await moving(page);
    await stop();
    await state(page, "ended");
});

test("the Play tab gives the run's own rules, and says how the chase ended", async (t) => {
    const settings = [
        "police.two_stars=222",
        "police.fine_one=77",
        "police.arrest_time=1",
        "npc.profiles.ram.shoots=true",
    ];
    writeFileSync(
        join(scratch, "caught.yaml"),
        readFileSync(scene("kerbside"), "utf8").replace("[-40, -6]", "[-12, -6]"),
    );
    const { address } = await serve(t, "caught", "caught.yaml", ...settings.flatMap((one) => ["--set", one]));
    const page = await open(t, address);
    await seated(page, "You are player 0");
    assert.match(
        await page.locator(".rules").innerText(),
        /222\s+2 cars to ram you, run you down and shoot[^]*still for 1 s/,
    );
    await page.getByLabel("Speed").selectOption("4");
    await page.getByRole("button", { name: "Names" }).click();
    await page.keyboard.press("x");
    await page
        .locator(".ending", { hasText: /The chase ended at .* arrested at one star, and fined 77/ })
        .waitFor();
});
