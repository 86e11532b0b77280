// The page of `dragnet gate`.
import { pageData } from "viewer/page/data.js";
import { element } from "viewer/page/dom.js";
import { aside } from "viewer/answer/words.js";
import { casesCard, commandCard, failedRunsCard, headline, verdictCounts } from "viewer/suite/cases.js";

const { answer, command } = pageData();
/** @type {import("viewer/suite/cases.js").Case[]} */
const cases = answer.cases;
const passing = cases.filter((entry) => entry.checks.every((check) => check.verdict === "pass"));
const others = cases.filter((entry) => !passing.includes(entry));

document.body.append(
    element(
        "main",
        { class: "document" },
        element("h1", {}, "Gate"),
        aside(answer.suite),
        answer.pass
            ? headline("good", "passes", `The suite passes. ${verdictCounts(cases)}`)
            : headline("bad", "does not pass", `The suite does not pass. ${verdictCounts(cases)}`),
        failedRunsCard(cases),
        casesCard(others.length > 0 ? "Cases, with those that do not pass first" : "Cases", [
            ...others,
            ...passing,
        ]),
        commandCard(answer, command),
    ),
);
