// The Workers tab: partitions, failures, determinism and the cost lab.

import assert from "node:assert/strict";
import { test } from "node:test";
import { file, native, visit } from "./harness.js";

async function bench(user, name) {
  await user.tab("Workers");
  await user.press(name);
}

const number = (text) => Number(text.replaceAll(",", ""));

test("the Workers tab has each worker's load and queues, up to 64", async () => {
  const user = await visit("?superstep=2");
  await user.tab("Workers");
  await user.sees("finds 0 active vertices and 4 waiting messages at this barrier");
  const [first, second] = await user.rows();
  assert.deepEqual(first.slice(0, 7), ["0", "A, B and C", "1", "2", "4", "2", "0"]);
  assert.deepEqual(second.slice(0, 7), ["1", "D, E and F", "4", "2", "9", "0", "2"]);
  await user.page.getByRole("group", { name: "Lanes over the run" }).getByLabel("Superstep 3").click();
  await user.sees("Why superstep 3 costs");

  const many = await visit("?program=wcc&graph=grid:400&workers=64&superstep=1");
  await many.tab("Workers");
  await many.button("Kill worker 63").waitFor();
});

test("a click on a part of a bar lights the worker and the vertices that set it", async () => {
  const user = await visit("?program=pagerank&graph=star:64&combiner=off");
  const click = async (part) => {
    const { x, y, width, height } = await user.page.locator(`.chart rect.${part}`).nth(1).boundingBox();
    await user.page.mouse.click(x + width / 2, y + height / 2);
  };
  await click("w");
  await user.sees("Worker 0 does 172 units of work in 16 vertices: at most 127 in one, at 0.");
  await click("h");
  await user.sees("Worker 0 sends 48 messages across, from 1 vertex.");
  await click("l");
  await user.sees("No one worker sets L");
});

test("the table of partitions agrees with the command line", async () => {
  const user = await visit("?program=wcc&graph=clusters:200");
  await bench(user, "Partition");
  const rows = await user.rows();
  assert.equal(rows.length, 5);
  for (const [method, cut, , , cost] of rows) {
    const flags = ["clusters:200", "--workers", "4", "--partition", method.trim()];
    assert.equal(number(cut), native("partition", ...flags).cut);
    assert.equal(number(cost), native("run", "wcc", ...flags).cost);
  }
  await user.page.getByRole("radio", { name: "multilevel" }).check();
  await user.sees(`total ${rows[4][4]}`);
});

test("a METIS partition is opened, and a bad one is refused with its line", async () => {
  const user = await visit();
  await bench(user, "Partition");
  const input = user.page.getByLabel("Open a METIS partition");
  await input.setInputFiles(file("bad.part", "0\n1\nx\n"));
  await user.alerts("bad.part:3");
  await input.setInputFiles(file("detour.part.3", "0\n0\n1\n1\n2\n2\n"));
  await user.sees("3 workers · your own");
  await user.sees("It cuts 7 of 9 edges");
});

test("a vertex is dragged to another worker", async () => {
  const user = await visit("?graph=star:7&workers=2&partition=range");
  await user.menu("View");
  await user.page.getByLabel("Layout").selectOption({ label: "by worker" });
  await user.page.keyboard.press("Escape");
  await user.picture();
  const { x, y, width, height } = await user.page.locator("canvas").first().boundingBox();
  const { mouse } = user.page;
  // Feels about the first worker's box for a vertex.
  const places = Array.from({ length: 400 }, (_, i) => [
    x + (width * (i % 20)) / 45,
    y + (height * Math.floor(i / 20)) / 20,
  ]);
  for (const place of places) {
    await mouse.move(...place);
    if (await user.page.locator('canvas[style*="pointer"]').count()) break;
  }
  await mouse.down();
  await mouse.move(x + 0.75 * width, y + height / 2, { steps: 5 });
  await mouse.up();
  await user.sees("2 workers · your own");
  await user.tab("Workers");
  await user.page.getByRole("cell", { name: /^vertices \d, 4, 5 and 6$/ }).waitFor();
});

test("streaming placement and the coarsening levels are stepped through", async () => {
  const user = await visit("?program=wcc&graph=karate&workers=2&partition=ldg");
  await bench(user, "Partition");
  await user.press("Step through");
  await user.press("Next step", 2);
  await user.sees("Vertex 2 goes to worker 0");
  await user.page.getByLabel("Method").selectOption("multilevel");
  await user.sees("The graph itself has 34 vertices");
  await user.press("Next step");
  await user.sees("Coarsening, level 1");
  await user.page.getByLabel("Which step").press("End");
  const { cut } = native("partition", "karate", "--workers", "2", "--partition", "multilevel");
  await user.sees(new RegExp(`Refining, level 0.*cuts ${cut} edges`));
});

test("an engineer checks that neither order nor combiner matters, and then kills a worker", async () => {
  const user = await visit("?program=pagerank&graph=karate&superstep=7");
  await user.menu("Debug");
  await user.page.getByRole("button", { name: "Check this program" }).click();
  await user.sees("Nothing wrong was found");
  await user.sees(/Reversing each inbox/);
  await user.page
    .getByRole("region", { name: "Diagnosis" })
    .getByText(/combiner/)
    .waitFor();

  await user.tab("Workers");
  await user.press("Kill worker 1");
  await user.page.getByLabel("Checkpoint every").fill("5");
  for (const recovery of ["full", "confined"]) {
    await user.page.getByLabel("Recovery").selectOption({ index: Number(recovery === "confined") });
    const flags = ["--checkpoint-every", "5", "--fail", "1@7", "--recovery", recovery];
    const [{ recomputed, cost }] = native("run", "pagerank", "karate", ...flags).recoveries;
    await user.sees(`checkpoint at 5, and ${recomputed} calls made again, for a cost of ${cost}.`);
    await user.sees("The same result as without failures");
    await user.sees(`+ ${cost} again`);
  }
  assert.equal(await user.page.locator(".chart rect.again").count(), 3);
  await user.sees(/K = \d+ is cheapest/);
  await user.page.waitForURL(/confined/);
  await user.page.reload();
  await user.says("in flight");
  await user.press("Compute");
  await user.says("Worker 1 dies before the barrier, so it alone goes back to the checkpoint at superstep 5");
});

test("mail arrives in other orders, and every fingerprint stays equal", async () => {
  const user = await visit("?program=pagerank&graph=karate&superstep=2");
  await bench(user, "Determinism");
  await user.press("Run it five other ways");
  await user.sees("The fingerprints are equal at all 31 barriers");
  const rows = (await user.rows()).slice(1);
  assert.ok(new Set(rows.map((row) => row[1])).size >= 4);
  assert.equal(new Set(rows.map((row) => row[3])).size, 1);
  await user.page.getByLabel("Sort inboxes").uncheck();
  await user.sees("The fingerprints differ");
});

test("a student compares a one-step broadcast with a tree, and finds where the winner changes", async () => {
  const user = await visit("?program=broadcast&graph=line:64&workers=64");
  await bench(user, "Cost lab");
  await user.press("Keep this one as A");
  await user.page.getByLabel("fanout").fill("63");
  await user.page.keyboard.press("Enter");
  const verdict = await user.page.getByText(/wins above L = /).innerText();
  const [g, L] = ["g", "L"].map((name) => number(verdict.match(`wins above ${name} = ([\\d.,]+\\d|\\d)`)[1]));
  const cost = (fanout, ...prices) =>
    native("run", "broadcast", "line:64", "--workers", "64", "--param", `fanout=${fanout}`, ...prices).cost;
  const lead = (...prices) => Math.sign(cost(2, ...prices.map(String)) - cost(63, ...prices.map(String)));
  assert.deepEqual([lead("--L", L * 0.98), lead("--L", L * 1.02)], [-1, 1]);
  assert.deepEqual([lead("--g", g * 0.98), lead("--g", g * 1.02)], [1, -1]);
  await user.sees("A wins by");
  await user.page.getByLabel("L, per barrier").fill(String(L + 1));
  await user.sees("B wins by");
});

test("a slow worker sets w, and this browser can be measured", async () => {
  const user = await visit("?program=pagerank&graph=ring:64&superstep=1&combiner=off&threads=2");
  await bench(user, "Cost lab");
  await user.sees("80 + 32·4 + 20 = 228");
  await user.page.getByLabel("Slow worker").selectOption({ label: "worker 2" });
  await user.sees("240 + 32·4 + 20 = 388");
  await user.page.getByLabel("Slow worker").selectOption({ label: "none" });
  await user.sees("80 + 32·4 + 20 = 228");
  await user.press("Measure this browser");
  await user.sees(/On 2 threads, g = .* ns and L = .* µs/);
  await user.sees(/the prediction is off by \d+%/);
});
