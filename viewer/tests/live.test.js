// The live view, and play from the keyboard.
import assert from "node:assert/strict";
import { test } from "node:test";
import { dragnet, drawn, jsonLines, open, scene, scratch, serve } from "./support.js";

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
