// Writes a line of JSON for each test that is found or has ended, and for each error outside a test.

const fs = require("node:fs");
const path = require("node:path");
const { stripVTControlCharacters } = require("node:util");

const { events, root } = JSON.parse(fs.readFileSync(process.env.JUDGEFARM_SPECS, "utf8"));
const write = (event) => fs.appendFileSync(events, `${JSON.stringify(event)}\n`);
const textOf = (error) => stripVTControlCharacters(error.message ?? error.value ?? "").replaceAll(`${root}/`, "").toWellFormed();

function specOf(test) {
  const [, project, , ...titles] = test.titlePath();
  let file = test.parent;
  while (file.parent.parent.parent) file = file.parent;
  return { project, file: path.relative(root, file.location.file), titles };
}

const SHOWN = ["pw:api", "expect", "test.step"];

// What hooks do counts, and what fixtures do to start and end the browser does not.
function stepsIn(steps, began) {
  return steps.filter((step) => step.category !== "fixture").flatMap((step) => {
    const own = { seconds: Math.max(0, step.startTime - began) / 1000, text: [step.title, step.subtitle].join(" ").trim().toWellFormed() };
    const problem = step.error && step.category !== "test.step" ? textOf(step.error) : null;
    return [...(SHOWN.includes(step.category) ? [{ ...own, problem }] : []), ...stepsIn(step.steps, began)];
  });
}

module.exports = class {
  constructor({ supporting }) {
    this.isSupporting = (test) => supporting.includes(specOf(test).project);
  }

  onBegin(_, suite) {
    const counts = (test) => test.expectedStatus !== "skipped" && !this.isSupporting(test);
    for (const test of suite.allTests().filter(counts)) write({ kind: "found", spec: specOf(test) });
  }

  onTestEnd(test, { status, errors, attachments, steps, startTime }) {
    const isMet = status === test.expectedStatus && status !== "skipped";
    const message = errors.map(textOf).join("\n\n") || `its status is "${status}"`;
    const files = Object.fromEntries(attachments.filter((each) => each.path).map((each) => [each.name, each.path]));
    if (isMet && this.isSupporting(test)) return;
    const failure = { files, steps: isMet ? [] : stepsIn(steps, startTime), timed_out: status === "timedOut" };
    write({ kind: isMet ? "passed" : "failed", spec: specOf(test), message, ...failure });
  }

  onError(error) {
    write({ kind: "error", message: textOf(error) });
  }

  printsToStdio() {
    return true;
  }
};
