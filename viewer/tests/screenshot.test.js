// The manual's command for a picture of a run.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { run, scratch } from "./support.js";

// A picture of one colour takes 6 kB.
const LEAST_BYTES = 50000;

test("the manual's screenshot shows the page, and not the blank before its data is inflated", () => {
    run("runs/first", "chase", "--duration", "5");
    const manual = readFileSync(join(process.env.DRAGNET_SOURCE, "docs/viewer.md"), "utf8");
    const [, flags] = manual.match(/^chromium (.+?)\n```/ms);
    const program = `"\${CHROMIUM:-/usr/bin/chromium}" ${process.getuid() === 0 ? "--no-sandbox" : ""}`;
    const apart = "--user-data-dir=profile --disable-background-networking --disable-component-update";
    execFileSync("sh", ["-c", `${program} ${apart} ${flags}`], { cwd: scratch, stdio: "pipe" });
    assert.ok(statSync(join(scratch, "chase.png")).size > LEAST_BYTES);
});
