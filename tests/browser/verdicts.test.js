// A run that failed, was cut off or is out of date yields no verdict.

import assert from "node:assert/strict";
import { test } from "node:test";
import { visit } from "./harness.js";

const CRASH = "def compute(vertex, messages):\n    vertex.value = 1 // 0\n";
const gone = (user, text) => user.page.getByText(text).filter({ visible: true }).first().waitFor({ state: "detached" });

async function set(user, label, text) {
  await user.page.getByLabel(label, { exact: true }).fill(text);
  await user.page.keyboard.press("Enter");
}

async function debug(user, panel) {
  await user.menu("Debug");
  await user.page.getByRole("button", { name: panel }).click();
}

test("a run that fails wins nothing, and has no equal fingerprints", async () => {
  const user = await visit("?tab=cost-lab");
  await user.press("Keep this one as A");
  await user.sees("They cost the same");
  await user.write(CRASH);
  await user.sees("The run fails in superstep 0. Only a whole run can be compared");
  await gone(user, /wins|cost the same/);
  await user.press("Determinism");
  await user.press("Run it five other ways");
  await user.sees("The run fails after 0 supersteps, so it has no result to compare");
  assert.equal(await user.page.locator(".sound").count(), 0);
});

test("a run that is cut off says so beside its values, and yields no verdict", async () => {
  const user = await visit("?program=pagerank&graph=karate&max-supersteps=3&fail=1@1&tab=table");
  await user.sees("Cut off after 3 supersteps: the values are not final");
  await user.tab("Workers");
  await user.press("Cost lab");
  await user.sees("The run is cut off after 3 supersteps. Only a whole run can be compared");
  await user.press("Scaling");
  await user.press("Run them all to the end");
  await user.alerts("it has no total cost");
  await gone(user, /is cheapest/);
  await user.press("Failures");
  await user.sees("So it has no result to compare");
  await gone(user, /The same result|is cheapest/);
});

test("the Cost lab counts recovery, and charges a slow worker to both for as long as it exists", async () => {
  const user = await visit("?program=pagerank&graph=karate&tab=cost-lab");
  await user.press("Keep this one as A");
  await user.page.getByLabel("Slow worker").selectOption({ label: "worker 3" });
  await user.sees("Worker 3 is 3 times as slow");
  await user.sees("They cost the same");
  await user.press("Failures");
  await set(user, "Plan", "1@20");
  const recovery = (await user.page.getByText(/for a cost of/).innerText()).match(/for a cost of ([\d,]+)/)[1];
  await user.press("Cost lab");
  await user.sees(`A wins by ${recovery}.`);
  await user.menu("4 workers");
  await user.page.getByRole("spinbutton", { name: "Workers" }).fill("2");
  await user.page.keyboard.press("Enter");
  await gone(user, "Worker 3 is 3 times as slow");
});

test("with an invalid source there are no answers and no values to save", async () => {
  const user = await visit("?superstep=4");
  await user.find("F");
  await user.press("Why this value?");
  await user.sees("F = 8");
  await set(user, "source", "nobody");
  await gone(user, "F = 8");
  await user.menu("Export");
  await user.sees("there are no values to save");
  assert.equal(await user.button("Save values as CSV").count(), 0);
  await user.menu("Export");
  await set(user, "source", "B");
  await user.sees("F = 3");
});

test("an error notice goes when it stops being true", async () => {
  const user = await visit("?tab=failures");
  await set(user, "Plan", "oops");
  await user.alerts("WORKER@SUPERSTEP");
  await user.press("Kill worker 1");
  await gone(user, "WORKER@SUPERSTEP, such as");
});

test("Against goes with its program, and an all-clear says what it leaves out", async () => {
  const user = await visit();
  await debug(user, "Check this program");
  await user.page.getByLabel("Against").selectOption({ label: "bfs.py" });
  await user.sees("The results differ");
  await user.page.getByLabel("Program", { exact: true }).selectOption("pagerank");
  await user.sees("The run halts after 31 supersteps");
  await user.sees("Whether its results are right was not checked");
  await gone(user, "The results differ");
});

test("a run that ends short of its tolerance says so", async () => {
  const user = await visit("?program=pagerank&graph=karate");
  await set(user, "tolerance", "1e-9");
  await set(user, "iterations", "3");
  await user.sees(/The tolerance of .* was not met/);
});
