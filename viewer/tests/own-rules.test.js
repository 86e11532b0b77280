// A game's own crimes, events and metrics on a page.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { openFile, run, scratch } from "./support.js";

const BANK = `
map: {roads: [{points: [[-900, 0], [900, 0]]}], spawns: [[-500, -8]]}
duration: 3
crimes: {bank_job: {heat: 600, words: robs a <img src=x> bank}}
metrics: {heists: {count: crime, where: {kind: bank_job}}}
players: [{at: [0, 0], script: [{time: 1, do: crime, kind: bank_job}]}]
`;

// Every JavaScript object has a member of this event's name.
const POLICE = `
from dragnet import *
class Mine(StockPolice):
    constructor = OwnEvent("a builder </script> sees {player}")
    def crimes(self, frame):
        super().crimes(frame)
        if frame.tick == 58:
            self.report(player_id(0), self.constructor)
serve(Mine)
`;

test("declared crimes, events and metrics are shown, and their words stay text", async (t) => {
    writeFileSync(join(scratch, "bank.yaml"), BANK);
    writeFileSync(join(scratch, "mine.py"), POLICE);
    run("bank", "bank.yaml", "--service", "police=dragnet-python mine.py");
    const page = await openFile(t, "bank/report.html", "t=2&tab=events");
    await page.getByRole("button", { name: "Player 0 robs a <img src=x> bank" }).first().waitFor();
    await page.getByRole("button", { name: "A builder </script> sees player 0" }).first().waitFor();
    assert.equal(await page.locator("img").count(), 0);
    await page.getByRole("tab", { name: "Why" }).click();
    await page.getByText("+600 Heat for bank_job").waitFor();
    await page.getByRole("tab", { name: "Summary" }).click();
    await page.getByRole("row", { name: "heists 1", exact: true }).waitFor();
});
