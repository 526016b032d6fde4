// Stopping at breakpoints, and the names that the debugger uses.

import assert from "node:assert/strict";
import { test } from "node:test";
import { file, visit } from "./harness.js";

const marked = (user, text) => user.page.locator(".cm-line.marked", { hasText: text }).waitFor();

async function debug(user, panel) {
  await user.menu("Debug");
  await user.page.getByRole("button", { name: panel }).click();
}

async function addCondition(user, text) {
  await user.page.getByLabel("Condition").fill(text);
  await user.page.keyboard.press("Enter");
}

/** Clicks the number of the first line that holds `text`. */
async function breakAt(user, text) {
  const lines = await user.page.locator(".cm-line").allTextContents();
  const number = 1 + lines.findIndex((line) => line.includes(text));
  await user.page.locator(".cm-lineNumbers").getByText(String(number), { exact: true }).click();
}

test("Run to end stops in init, at a send and in combine, and stepping starts at the hit", async () => {
  const user = await visit();
  await user.page.getByLabel("combiner", { exact: true }).check();
  for (const text of ["return inf", "vertex.send(", "def combine"]) await breakAt(user, text);
  await user.press("Run to end");
  await user.sees(/Before superstep 0, vertices A, B, C, D, E and F took line/);
  await marked(user, "return inf");
  await user.press("Step from here");
  await user.sees("Init of A");

  await user.press("Run to end");
  await user.sees("Call of A · superstep 0");
  await marked(user, "vertex.send(");

  await user.press("Run to end");
  await user.sees(/In superstep 1, vertices B, C and D took line/);
  await user.page
    .getByRole("button", { name: /^Remove Line/ })
    .nth(1)
    .click();
  await user.press("Run to end");
  await user.sees(/combining the mail for/);
  await user.page.getByRole("heading", { name: /Combining for/ }).waitFor();
  await marked(user, "min(a, b)");
});

test("Play stops at a hit and goes on from it, and all hits of the superstep are listed", async () => {
  const user = await visit();
  await debug(user, "Breakpoints");
  await addCondition(user, "not ran");
  await addCondition(user, "vertex.value == 2");
  await user.press("Play");
  await user.sees("Vertex A · superstep 1");
  await user.sees("not ran holds for vertices A, E and F");
  await user.sees("vertex.value == 2 holds for vertex C");
  await user.press("Play");
  await user.sees(/In superstep 2, not ran holds/);
  await user.button("Play").waitFor();
});

test("a breakpoint that cannot hit says why, and the run goes to its end", async () => {
  const user = await visit("?combiner=off");
  await breakAt(user, "min(a, b)");
  await user.sees("Cannot hit: the combiner is switched off");
  await addCondition(user, "vertex.value < 0");
  await user.press("Run to end");
  await user.says("the run ends");
  await user.sees("Cannot hit: it never holds");
});

test("answers, the editor and the smallest graph use labels", async () => {
  const nodes = ["Lyon", "Bern", "Zurich", "Geneva"].map((label, i) => `node [ id ${i + 1} label "${label}" ]`);
  const edges = ["3 4 8", "3 2 2", "2 4 4", "4 1 1"].map((edge) =>
    edge.replace(/(.) (.) (.)/, "edge [ source $1 target $2 weight $3 ]"),
  );
  const user = await visit();
  await user.openGraph(file("cities.gml", `graph [ directed 1 ${[...nodes, ...edges].join(" ")} ]`));
  await user.page.getByLabel("source", { exact: true }).fill("Zurich");
  await user.page.keyboard.press("Enter");
  await user.press("Run to end");
  await user.says("the run ends after 4");
  await user.find("Geneva");
  await user.press("Why this value?");
  await user.sees(/Geneva went from 8 to 6.*the 6 from Bern/);
  assert.deepEqual(await user.page.locator(".stop b").allInnerTexts(), ["Geneva = 6", "Bern = 2", "Zurich = 0"]);

  await user.write((await user.code()).replace("best < vertex.value", "best < inf and vertex.value == inf"));
  await debug(user, "Check this program");
  await user.page.getByLabel("Against").selectOption({ label: "sssp.py" });
  await user.sees(/Geneva has 8/);
  await user.press("Shrink the graph");
  await user.press("Open the smallest graph");
  await user.sees("Smallest · 3 vertices");
  assert.equal(await user.page.getByLabel("source", { exact: true }).inputValue(), "Zurich");
  await user.sees(/Geneva has 8/);

  await user.menu("Smallest");
  await user.page.getByRole("button", { name: /^Edit/ }).click();
  assert.match(await user.page.getByLabel("Edges as text").inputValue(), /Zurich Bern 2/);
});
