// report.html, against what the commands say of the same run.
import assert from "node:assert/strict";
import { copyFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { dragnet, drawn, goTo, jsonLines, openFile, press, run, scene, scratch } from "./support.js";

const summary = run("downtown");
run("lookout", scene("lookout"));

const downtown = (t, fragment, options) => openFile(t, "downtown/report.html", fragment, options);
const lookout = (t, fragment, options) => openFile(t, "lookout/report.html", fragment, options);
const time = (page) => page.locator(".time").textContent();

// The colour at a place on the map, in a picture whose middle is the origin and which is 200 m across.
function colourAt(page, x, y) {
    return page.locator(".picture").evaluate(
        (canvas, [east, north]) => {
            const scale = canvas.width / 200;
            const at = [canvas.width / 2 + east * scale, canvas.height / 2 - north * scale];
            return [
                ...canvas
                    .getContext("2d")
                    .getImageData(...at, 1, 1)
                    .data.slice(0, 3),
            ];
        },
        [x, y],
    );
}

test("the default run's page is under 10 MB and leaves nothing out", async (t) => {
    assert.ok(statSync(join(scratch, "downtown/report.html")).size < 10e6);
    const page = await downtown(t, "t=0");
    assert.equal(await page.locator(".notes").count(), 0);
    assert.equal(await page.locator(".credit a").count(), 0);
});

test("every body is where the trace has it, in whatever order the frames are seen", async (t) => {
    const page = await downtown(t, "t=0");
    const frames = new Map();
    for (const line of jsonLines(dragnet("trace", "downtown", "--every", "13.3"))) {
        frames.set(line.tick, (frames.get(line.tick) ?? new Map()).set(line.id, line));
    }
    assert.ok(frames.size > 10);
    for (const [tick, traced] of [...frames].reverse()) {
        const shown = await page.evaluate(async (moment) => {
            const [{ runs }, { Scene }] = await Promise.all([
                import("viewer/replay/replay.js"),
                import("viewer/data/scene.js"),
            ]);
            return JSON.stringify(new Scene(runs[0], moment).bodies);
        }, tick);
        assert.equal(JSON.parse(shown).length, traced.size);
        for (const { id, x, y, headingX, headingY } of JSON.parse(shown)) {
            const line = traced.get(id);
            const angle = (line.heading * Math.PI) / 180;
            assert.ok(Math.hypot(x - line.x, y - line.y) < 0.02, `body ${id} at tick ${tick}`);
            assert.ok(Math.hypot(headingX - Math.cos(angle), headingY - Math.sin(angle)) < 0.01);
        }
    }
});

test("the page explains in the words of dragnet why", async (t) => {
    const page = await downtown(t, "t=0");
    for (let seconds = 9, player = 0; seconds < 180; seconds += 17, player = (player + 1) % 4) {
        await goTo(page, `t=${seconds}&player=${player}`);
        const { lines } = JSON.parse(
            dragnet("why", "downtown", "--player", `${player}`, "--at", `${seconds}`, "--json"),
        );
        assert.deepEqual(
            await page.locator(".sentence").allTextContents(),
            lines.map((line) => line.text),
        );
        const settings = (await page.locator(".why code").allTextContents()).map(
            (text) => text.split(" ")[0],
        );
        assert.deepEqual(new Set(settings), new Set(lines.flatMap((line) => Object.keys(line.settings))));
    }
});

test("the chases and the summary are the run's, and a chase plays when it is clicked", async (t) => {
    const page = await downtown(t, "t=0&tab=chases");
    assert.equal(await page.locator(".chase").count(), summary.metrics.chases);
    assert.equal(await page.locator(".chase [data-state=arrest]").count(), summary.metrics.arrests);
    const [, player] = (await page.locator(".chase").last().textContent()).match(/(Player \d+)/);
    await page.locator(".chase").last().click();
    await page.getByRole("button", { name: "Pause" }).waitFor();
    assert.equal(await page.locator(".hud strong").textContent(), player);
    await page.getByRole("tab", { name: "Summary" }).click();
    await page.getByRole("row", { name: `digest ${summary.digest}` }).waitFor();
    await page.getByRole("row", { name: `crimes ${summary.metrics.crimes}`, exact: true }).waitFor();
});

test("the whole default run plays through without an error", async (t) => {
    const page = await downtown(t, "t=0&zoom=300");
    await press(page, "]", "]", "]", "]", "b", " ");
    await page.locator(".time", { hasText: "2:59.9" }).waitFor();
    await page.getByRole("button", { name: "Play" }).waitFor();
});

test("it works from the keyboard", async (t) => {
    const page = await lookout(t, "t=0", { colorScheme: "light" });
    for (const [key, expected] of [
        ["PageDown", "0:01.0"],
        ["End", "0:19.9"],
        ["Home", "0:00.0"],
        ["ArrowRight", "0:05.0"],
        [".", "0:05.1"],
        [",", "0:05.0"],
        ["ArrowLeft", "0:00.0"],
    ]) {
        await press(page, key);
        assert.equal(await time(page), expected, key);
    }
    await press(page, "n", "-", "1", "ArrowRight");
    await page.waitForFunction(() => location.hash === "#t=5&player=1&zoom=280&hide=sight");
    await press(page, "b");
    assert.equal(await page.locator(".inspector h2").textContent(), "Player 1");
    await press(page, "Escape", "?");
    assert.ok((await page.locator("dialog").isVisible()) && !(await page.locator(".inspector").isVisible()));
});

test("the mouse scrubs, selects and drags", async (t) => {
    const page = await lookout(t, "t=0&x=0&y=0&zoom=200");
    await page.getByRole("slider").click();
    await page.locator(".picture").click();
    await drawn(page);
    assert.match(await time(page), /0:(09\.9|10\.0)/);
    assert.match(await page.locator(".inspector").innerText(), /Police car[^]*task\s+parked[^]*loaded\s+17/);
    const { width } = await page.locator(".picture").boundingBox();
    await page.mouse.move(400, 400);
    await page.mouse.down();
    await page.mouse.move(400 + width / 4, 400);
    await page.mouse.up();
    await page.waitForFunction(() => Math.round(new URLSearchParams(location.hash).get("x")) === -50);
});

test("sight stops at its reach, outside its cone and behind a building", async (t) => {
    const places = {
        ahead: [60, -30],
        near: [-15, 12],
        covered: [44, 50],
        behind: [-40, -20],
        far: [85, -25],
    };
    const page = await lookout(t, "t=5&x=0&y=0&zoom=200&hide=names");
    const colours = () =>
        Promise.all(Object.values(places).map(async (place) => `${await colourAt(page, ...place)}`));
    const shown = await colours();
    await press(page, "1");
    const hidden = await colours();
    assert.deepEqual(
        Object.keys(places).filter((_, index) => shown[index] !== hidden[index]),
        ["ahead", "near"],
    );
});

test("the believed position is drawn apart from the true one", async (t) => {
    const page = await lookout(t, "t=5&player=2&x=200&y=0&zoom=200&hide=names");
    const shown = await colourAt(page, 1, -1);
    await press(page, "3");
    assert.notDeepEqual(await colourAt(page, 1, -1), shown);
    assert.match(await page.locator(".hud").innerText(), /hidden[^]*Heat\s+200[^]*in 6\.0 s[^]*in 33\.5 s/);
});

test("it is light or dark as the system is, until told otherwise", async (t) => {
    const page = await lookout(t, "t=0&x=0&y=0", { colorScheme: "dark" });
    assert.ok(Math.max(...(await colourAt(page, -60, -40))) < 64);
    await press(page, "t");
    assert.ok(Math.min(...(await colourAt(page, -60, -40))) > 192);
});

test("a name with markup in it stays text", async (t) => {
    const name = `<img src=x onerror=alert(1)><!--<script>&amp;"'`;
    copyFileSync(scene("lookout"), join(scratch, `${name}.yaml`));
    run(name, `${name}.yaml`, "--duration", "1");
    dragnet("report", name, "lookout");
    const page = await openFile(t, "lookout/compare.html", "t=0");
    assert.ok((await page.locator("h1").textContent()).includes(name));
    assert.equal(await page.locator(".label").first().textContent(), name);
    assert.equal(await page.locator("img").count(), 0);
});

test("the Heat chart does not fall where a run ends with its player still wanted", async (t) => {
    const page = await lookout(t, "t=5&player=0");
    const [start, middle, end] = await page
        .locator(".curve")
        .evaluate((path) =>
            [0, 0.5, 1].map((share) => path.getPointAtLength(share * path.getTotalLength()).y),
        );
    assert.ok(middle < start);
    assert.equal(end, middle);
});

test("two runs play side by side on one timeline", async (t) => {
    run("short-sighted", scene("lookout"), "--set", "police.sight_reach=40", "--duration", "10");
    dragnet("report", "lookout", "short-sighted");
    const page = await openFile(t, "short-sighted/compare.html", "t=5");
    assert.deepEqual(await page.locator(".hud .badge").allTextContents(), ["seen", "hidden"]);
    assert.equal(await page.locator(".curve").count(), 2);
    await press(page, "End");
    assert.equal(await time(page), "0:19.9");
});

test("a map from OpenStreetMap is credited", async (t) => {
    writeFileSync(
        join(scratch, "street.osm"),
        `<osm version="0.6"><node id="1" lat="0" lon="0"/><node id="2" lat="0" lon="0.005"/>
        <way id="3"><nd ref="1"/><nd ref="2"/><tag k="highway" v="residential"/></way></osm>`,
    );
    writeFileSync(join(scratch, "street.yaml"), "map: street.osm\nduration: 1\n");
    run("street", "street.yaml");
    const page = await openFile(t, "street/report.html", "");
    assert.match(await page.locator(".credit a").innerText(), /© OpenStreetMap contributors/);
});

test("a run on another map is titled after it", async (t) => {
    writeFileSync(join(scratch, "lane.yaml"), "roads: [{points: [[-3000, 0], [3000, 0]]}]\n");
    run("lane", "--map", "lane.yaml", "--duration", "1");
    const page = await openFile(t, "lane/report.html", "");
    assert.equal(await page.locator("h1").textContent(), "lane.yaml");
    assert.equal(await page.title(), "lane.yaml, seed 1 · Dragnet");
});

test("a run with no frames says so, and still has its events", async (t) => {
    run("frameless", scene("lookout"), "--frame-rate", "0", "--duration", "3");
    const page = await openFile(t, "frameless/report.html", "t=2&tab=events");
    assert.match(await page.locator(".notes").innerText(), /no frames/);
    assert.match(await page.locator(".events").innerText(), /Player 0 commits a scripted crime/);
    await press(page, ".", "b", "n", "m");
});

test("at an arrest, the Why tab explains the arrest", async (t) => {
    const page = await downtown(t, "t=0");
    const arrests = jsonLines(dragnet("events", "downtown")).filter(({ type }) => type === "arrest");
    assert.ok(arrests.length > 0);
    for (const { player, time: at } of arrests) {
        await goTo(page, `t=${at}&player=${player}`);
        const { lines } = JSON.parse(
            dragnet("why", "downtown", "--player", `${player}`, "--at", `${at}`, "--json"),
        );
        const said = await page.locator(".sentence").allTextContents();
        assert.match(said[0], /^Stars at the arrest/);
        assert.deepEqual(
            said,
            lines.map((line) => line.text),
        );
    }
});

test("Events lists each shot once, and offers what it does not list", async (t) => {
    const script = Array.from({ length: 70 }, (_, second) => ({ time: second + 1, do: "heat", amount: 1 }));
    const players = [{ at: [0, 8], script: [{ time: 0.5, do: "shoot" }, ...script] }];
    const map = {
        roads: [
            {
                points: [
                    [-300, 0],
                    [300, 0],
                ],
            },
        ],
    };
    writeFileSync(join(scratch, "busy.yaml"), JSON.stringify({ duration: 72, map, players }));
    run("busy", "busy.yaml");
    const page = await openFile(t, "busy/report.html", "t=0&tab=events");
    await page.getByRole("button", { name: /\d+ later/ }).click();
    const lines = await page.locator(".events .line").allTextContents();
    assert.equal(lines.filter((line) => /shoots|opens fire/.test(line)).length, 1);
    assert.equal(lines.filter((line) => /scripted crime/.test(line)).length, script.length);
});

test("a link keeps the tab and the theme", async (t) => {
    const page = await lookout(t, "t=1&tab=events&theme=dark", { colorScheme: "light" });
    await page.waitForFunction(() => location.hash === "#t=1&player=0&zoom=200&tab=events&theme=dark");
    await page.getByRole("tab", { name: "Legend" }).click();
    await press(page, "t");
    await page.waitForFunction(() => location.hash.endsWith("tab=legend&theme=light"));
    await page.reload();
    await page.getByText("A garage, for a respray").waitFor();
});

test("a seed above 2^53 is exact in the page of an experiment", async (t) => {
    const seed = "9007199254740993";
    dragnet(
        "ab",
        scene("lookout"),
        "--duration=1",
        "--b-set=police.sight_reach=0",
        "--seeds=2",
        `--seed=${seed}`,
        "--out=large",
    );
    const page = await openFile(t, "large/report.html", "");
    assert.match(await page.locator("body").innerText(), new RegExp(`from seed ${seed}`));
});

test("keys go to the page whatever was clicked last", async (t) => {
    const page = await lookout(t, "t=0");
    await page.getByLabel("Player", { exact: true }).click();
    await press(page, "Escape", "ArrowRight");
    assert.equal(await time(page), "0:05.0");
    await page.getByRole("button", { name: "Names" }).click();
    await press(page, " ");
    assert.equal(await page.getByRole("button", { name: "Names" }).getAttribute("aria-pressed"), "false");
    assert.equal(await page.getByRole("button", { name: "Pause" }).count(), 1);
});

test("no panel covers the followed player", async (t) => {
    for (const [width, height] of [
        [1280, 800],
        [400, 400],
    ]) {
        const page = await lookout(t, "t=1.5", { viewport: { width, height } });
        const stage = await page.locator(".picture").boundingBox();
        for (const [across, down] of [
            [0.5, 0.5],
            [0.1, 0.1],
            [0.1, 0.9],
            [0.5, 0.92],
            [0.9, 0.1],
        ]) {
            const [x, y] = [50 - (across - 0.5) * 200, ((down - 0.5) * 200 * stage.height) / stage.width];
            await goTo(page, `t=1.5&player=0&zoom=200&x=${x}&y=${y}&body=${0x60000000}`);
            const at = { x: stage.x + across * stage.width, y: stage.y + down * stage.height };
            for (const panel of await page.locator(".floating:visible").all()) {
                const box = await panel.boundingBox();
                const covers =
                    box.x < at.x && at.x < box.x + box.width && box.y < at.y && at.y < box.y + box.height;
                assert.ok(!covers, `${await panel.getAttribute("class")} at ${across}, ${down} of ${width}`);
            }
        }
    }
});
