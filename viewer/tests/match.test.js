// People who play in a served match.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { dragnet, jsonLines, open, scene, scratch } from "./support.js";

const seated = (page, text) => page.locator(".seat", { hasText: text }).waitFor();
const moving = (page) => page.locator(".pockets", { hasText: /^([3-9]|\d\d) m\/s/ }).waitFor();
const status = () => JSON.parse(dragnet("ctl", "served", "status", "--json"));

async function startServer(t, ...words) {
    const child = spawn("dragnet", ["serve", ...words, "--out", "served", "--json"], {
        cwd: scratch,
        stdio: ["ignore", "pipe", "ignore"],
    });
    const exited = once(child, "exit");
    const stop = () => {
        child.kill("SIGTERM");
        return exited;
    };
    t.after(stop);
    const [line] = await Promise.race([once(createInterface(child.stdout), "line"), exited]);
    return { ...JSON.parse(line), stop };
}

test("two browsers play in one served match, which goes on through a reload and a new setting", async (t) => {
    const { play, stop } = await startServer(t, scene("kerbside"), "--matches", "2", "--seats", "2");
    const viewport = { width: 900, height: 500 };
    const thief = await open(t, `${play}&match=1`, { viewport });
    await seated(thief, "You are player 0");
    const runner = await open(t, play, { viewport });
    await seated(runner, "You are player 0");
    await runner.getByLabel("Match").selectOption("1");
    await seated(runner, "You are player 1");
    assert.deepEqual(
        status().matches.map((match) => match.clients),
        [0, 2],
    );
    assert.equal(await runner.getByRole("button", { name: "Pause" }).count(), 0);

    await runner.keyboard.down("w");
    await moving(runner);
    await runner.keyboard.up("w");
    await thief.keyboard.press("e");
    await thief.locator(".hud .lit", { hasText: "★" }).waitFor();
    await thief.keyboard.down("ArrowUp");
    await moving(thief);
    await runner.reload();
    await seated(runner, "You are player 1");
    dragnet("ctl", "served", "set", "police.sight_reach=77");
    await runner.getByText("Officers see 77 m").waitFor();
    await seated(runner, "You are player 1");

    const { run } = status().matches[1];
    assert.deepEqual(await stop(), [0, null]);
    await runner.locator("header .badge", { hasText: "ended" }).waitFor();
    const players = jsonLines(dragnet("trace", run)).filter((line) => line.kind === "player");
    const last = (player) => players.findLast((line) => line.player === player);
    assert.ok(last(0).x > 0.5, "the thief drove off");
    assert.ok(last(1).y > 8.2 && Math.abs(last(1).x + 400) < 1, "the runner went north, and only north");
    dragnet("replay", run);
});
