// The pages of `gate` and `tune`, against their JSON.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { dragnet, openFile, scratch } from "./support.js";

const name = "<img src=x onerror=alert(1)>";
const scenario = join(process.env.DRAGNET_SOURCE, "tests/orchestrator/studies/tune/alone.yaml");
const expect = ["wanted_seconds >= 3", "wanted_seconds <= 2", "time_to_arrest < 5"];
writeFileSync(
    join(scratch, "suite.yaml"),
    JSON.stringify({ seeds: 40, cases: [{ name, scenario, expect }] }),
);

async function pageOf(t, command, ...flags) {
    assert.throws(() => dragnet(command, "suite.yaml", "--out", command, ...flags), { status: 1 });
    const page = await openFile(t, `${command}/report.html`, "");
    assert.doesNotMatch(await page.locator("main").innerText(), /NaN|undefined|Infinity|null/);
    assert.equal(await page.locator(".checks b").innerText(), name);
    return page;
}

test("a gate's page has each check's verdict", async (t) => {
    const page = await pageOf(t, "gate");
    assert.deepEqual(await page.locator(".badge").allInnerTexts(), [
        "does not pass",
        "fail",
        "pass",
        "undecided",
    ]);
});

test("a tuning's page names the conflict, and the setting that matters", async (t) => {
    const page = await pageOf(t, "tune", "--vary=police.lose_one=0.5..5", "--vary=police.fine_one=0..900");
    assert.deepEqual(await page.locator(".conflict code").allInnerTexts(), expect.slice(0, 2));
    const curves = await page.locator(".curve").allInnerTexts();
    assert.match(curves[0], /→/);
    assert.match(curves[1], /no clear effect/);
    assert.match(await page.locator("pre").innerText(), /^police.lose_one: [\d.]+\npolice.fine_one: 100$/);
});
