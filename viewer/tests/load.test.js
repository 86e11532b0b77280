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
