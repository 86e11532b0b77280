// The pages of an A/B test and of a sweep, against their JSON.
import assert from "node:assert/strict";
import { execSync } from "node:child_process";
import { copyFileSync, existsSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { dragnet, openFile, press, scratch } from "./support.js";

const name = "<img src=x onerror=alert(1)> it's.yaml";
copyFileSync(
    join(process.env.DRAGNET_SOURCE, "tests/orchestrator/studies/experiments/quick.yaml"),
    join(scratch, name),
);

async function assertClean(page) {
    assert.doesNotMatch(await page.locator("main").innerText(), /NaN|undefined|Infinity/);
    assert.equal(await page.locator("img").count(), 0);
}

test("an A/B page has the verdict, a dot for each ending, and a command that shows a flipped seed", async (t) => {
    const answer = JSON.parse(
        dragnet("ab", name, "--b-set=police.sight_reach=0", "--seeds=8", "--out=ab", "--json"),
    );
    const page = await openFile(t, "ab/report.html", "");
    await assertClean(page);
    assert.equal(await page.locator(".verdict .badge").innerText(), answer.verdict);
    const { chases, unfinished } = answer.metrics;
    assert.equal(
        await page.locator(".map circle").count(),
        8 * (chases.a - unfinished.a + chases.b - unfinished.b),
    );

    await page.locator(".flips button").last().click();
    execSync(await page.locator(".command").first().innerText(), { cwd: scratch, stdio: "pipe" });
    assert.ok(existsSync(join(scratch, `ab/seed-${answer.flips.at(-1).seed}/compare.html`)));
});

test("a sweep's heat map has each cell in its place, for the metric that is chosen", async (t) => {
    const grid = ["--vary=duration=2,3", "--vary=traffic.cars=0,2,4", "--target=wanted_seconds=2.5..3.5"];
    const answer = JSON.parse(dragnet("sweep", name, ...grid, "--seeds=2", "--out=sweep", "--json"));
    const page = await openFile(t, "sweep/report.html", "");
    await assertClean(page);
    assert.equal(await page.locator(".heat tr:last-child .best").count(), 1);
    await page.locator("select").selectOption("one_star_seconds");
    assert.deepEqual(
        await page.locator(".heat b").allInnerTexts(),
        answer.cells.map((cell) => cell.metrics.one_star_seconds.value.toFixed(3)),
    );
});

test("an undecided A/B page claims no likeness, and lists the seeds that break an expectation", async (t) => {
    const flags = ["--seeds=2", "--set=expect=[chases > 5]", "--out=open"];
    assert.throws(() => dragnet("ab", name, ...flags), { status: 1 });
    const page = await openFile(t, "open/report.html", "");
    await assertClean(page);
    assert.match(await page.locator(".verdict").innerText(), /^undecided\s*These seeds cannot tell/);
    assert.equal(await page.locator(".failures tbody tr").count(), 4);
});

test("an A/B page has a verdict for each condition, and the chase lengths and map of the chosen one", async (t) => {
    const flags = ["--b-set=duration=2", "--under=city.seed=1,2", "--metric=wanted_seconds", "--seeds=3"];
    const answer = JSON.parse(dragnet("ab", name, ...flags, "--out=both", "--json"));
    const page = await openFile(t, "both/report.html", "");
    await assertClean(page);
    assert.deepEqual(
        await page.locator(".conditions .badge").allInnerTexts(),
        [...answer.conditions, answer].map(({ verdict }) => verdict),
    );
    const chases = () =>
        page
            .locator(".lengths rect")
            .evaluateAll((bars) => bars.reduce((sum, bar) => sum + Number(bar.dataset.count), 0));
    assert.equal(await chases(), 12);
    await page.locator("select").selectOption("city.seed=2");
    await assertClean(page);
    assert.equal(await chases(), 6);
    assert.equal(await page.locator(".map").count(), 2);
});

test("a side-by-side page marks where the arms part, and an arm that has ended", async (t) => {
    dragnet(
        "ab",
        name,
        "--duration=4",
        "--b-set=duration=2",
        "--b-set=traffic.cars=3",
        "--show=1",
        "--out=parted",
    );
    const page = await openFile(t, "parted/compare.html", "t=1");
    assert.equal(await page.locator(".parting").innerText(), "The arms part at 0:00.0");
    assert.equal(await page.locator(".ended:visible").count(), 0);
    await press(page, "End");
    assert.deepEqual(await page.locator(".run-1 .ended:visible").allInnerTexts(), ["Ended at 0:01.9"]);
    assert.equal(await page.locator(".ended:visible").count(), 1);
});
