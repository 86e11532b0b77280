// The page of a load test, against its JSON.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { dragnet, openFile, scratch } from "./support.js";

test("a load test's page has its capacity, levels, plots and machine, and a name stays text", async (t) => {
    const name = "<img src=x onerror=alert(1)>.yaml";
    writeFileSync(join(scratch, name), "city: {size: 400}\n");
    const search = ["--find-max=cars", "--cars=10", "--threshold=bodies<=20", "--repeat=2"];
    const answer = JSON.parse(
        dragnet("load", name, ...search, "--warm-up=0.2", "--hold=0.2", "--out=load", "--json"),
    );
    const page = await openFile(t, "load/report.html", "");
    assert.equal(await page.locator(".verdict").innerText(), "20 cars fit, and 22 do not.");
    assert.deepEqual(
        await page.locator(".badge").allInnerTexts(),
        answer.levels.map((level) => (level.pass ? "pass" : "fail")),
    );
    assert.equal(await page.locator("svg.plot").count(), 4);
    assert.doesNotMatch(await page.locator("main").innerText(), /NaN|undefined|Infinity/);
    assert.ok((await page.locator("main").innerText()).includes(answer.machine.processor));
    assert.equal(await page.locator("img").count(), 0);
});

test("a starved level is not the capacity, a swapped `players` is named, and colours hold", async (t) => {
    const small = ["--set=city.size=400", "--cars=0", "--pedestrians=0", "--warm-up=0", "--hold=0.2"];
    const slow = ["--service=players=faulty players slow@2", "--threshold=p99<100s"];
    dragnet("load", ...small, ...slow, "--players=0,1", "--out=starved");
    const page = await openFile(t, "starved/report.html", "");
    assert.equal(
        await page.locator(".verdict").innerText(),
        "At least 0 players fit; at 1 dispatch is starved.",
    );
    assert.deepEqual(await page.locator(".badge").allInnerTexts(), ["pass", "starved"]);
    assert.match(await page.locator("main").innerText(), /At 1 players, the players service takes the most/);
    for (const name of ["sim", "police", "npc", "players"]) {
        const entries = page.locator(".legend span", { hasText: new RegExp(`^■ ${name}$`) }).locator("b");
        const colours = await entries.evaluateAll((marks) => marks.map((mark) => mark.style.color));
        assert.deepEqual(colours, [colours[0], colours[0]], name);
    }
});
