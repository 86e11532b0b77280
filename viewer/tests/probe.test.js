// The page of a probe, against its JSON.
import assert from "node:assert/strict";
import { copyFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { dragnet, openFile, scratch } from "./support.js";

const name = "<img src=x onerror=alert(1)>.yaml";
copyFileSync(
    join(process.env.DRAGNET_SOURCE, "tests/orchestrator/studies/probe/maze.yaml"),
    join(scratch, name),
);

test("a probe's map has a marker on each finding, and a click plays its chase", async (t) => {
    let findings = [];
    assert.throws(
        () => dragnet("probe", name, "--budget=2", "--out=probe", "--json"),
        ({ status, stdout }) => status === 1 && (findings = JSON.parse(stdout).findings).length > 0,
    );
    const page = await openFile(t, "probe/report.html", "");
    assert.doesNotMatch(await page.locator("main").innerText(), /NaN|undefined|Infinity/);
    assert.equal(await page.locator("img").count(), 0);
    assert.equal(await page.locator(".marker").count(), findings.length);

    await page.locator("td button").first().click();
    const [map, marker] = [
        await page.locator(".map").boundingBox(),
        await page.locator(".marker").first().boundingBox(),
    ];
    assert.ok(Math.abs(map.x + map.width / 2 - marker.x - marker.width / 2) < 2);
    assert.ok(Math.abs(map.y + map.height / 2 - marker.y - marker.height / 2) < 2);

    await page.locator(".marker").first().click();
    await page.locator("canvas").first().waitFor();
    assert.ok(page.url().includes(findings[0].page));
});
