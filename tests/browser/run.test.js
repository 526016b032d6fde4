// Watching a run: beats, going back, the table, the costs and the address.

import assert from "node:assert/strict";
import { test } from "node:test";
import { edgeList, file, native, visit } from "./harness.js";

test("the first screen is told beat by beat", async () => {
  const user = await visit();
  await user.says("All 6 vertices start active");
  await user.sees("total 159");
  assert.deepEqual(await user.page.locator(".chart .cost").allTextContents(), ["30", "40", "37", "29", "23"]);
  await user.press("Next", 7);
  await user.says("B, D, E and F ran while 2 others slept");
  await user.press("Next");
  await user.says("Every vertex has voted to halt, but 4 messages are in flight, so the run goes on.");
  await user.find("B");
  await user.sees("Woken by mail from C. Ran, and voted to halt.");
  assert.match(await user.page.getByLabel("Inspector", { exact: true }).innerText(), /7 → 5.*to D · worker 1\s+6/s);
  await user.press("Next");
  await user.says("D, E and F wake");
  await user.press("Run to end");
  await user.says("no mail waits, so the run ends after 5 supersteps");
  assert.ok(await user.button("Next").isDisabled());
});

test("keys step, and going back gives the same picture", async () => {
  const user = await visit("?program=wcc&graph=karate&workers=4&superstep=2");
  await user.sees("Superstep 2");
  const there = await user.picture();
  await user.page.keyboard.press("Shift+ArrowRight");
  await user.sees("Why superstep 3");
  assert.notEqual(await user.picture(), there);
  for (let beat = 0; beat < 3; beat++) await user.page.keyboard.press("PageUp");
  await user.sees("Why superstep 2");
  assert.equal(await user.picture(), there);
  await user.page.keyboard.press("Home");
  await user.says("All 34 vertices start active");
});

test("Play runs to the end by itself, and a reload comes back to the same beat", async () => {
  const user = await visit();
  await user.page.getByLabel("Speed").selectOption("30");
  await user.press("Play");
  await user.says("the run ends");
  await user.press("Back", 5);
  await user.page.waitForURL(/superstep=3&beat=compute/);
  const sentence = await user.page.getByRole("status").textContent();
  await user.page.reload();
  await user.says(sentence);
  await user.sees("total 159");
});

test("the cost chart is the timeline, and g and L are live", async () => {
  const user = await visit();
  await user.sees("total 159");
  await user.page.getByRole("slider", { name: "Timeline" }).click({ position: { x: 340, y: 60 } });
  await user.sees("Why superstep 3 costs 29");
  await user.page.getByLabel("L, per barrier").fill("100");
  await user.page.getByLabel("g, per message").fill("0.5");
  const { cost } = native(
    "run",
    "sssp",
    "detour",
    "--workers=2",
    "--partition=range",
    "--no-combiner",
    "--g=.5",
    "--L=100",
  );
  await user.sees(`total ${Math.round(cost)}`);
});

test("the table has a row for each vertex, and is windowed when long", async () => {
  const user = await visit();
  await user.tab("Table");
  await user.sees("After 4");
  const rows = await user.rows();
  assert.deepEqual([rows.length, rows[1]], [6, ["B", "∞", "∞", "7", "5", "5", "5"]]);

  const long = await visit("?program=bfs&graph=tree:20000");
  await long.tab("Table");
  assert.ok((await long.rows()).length < 300);
  await long.find("19999");
  const last = long.page.getByRole("row", { name: /^19999 / });
  await last.waitFor();
  await long.sees("· total");
  await long.page.getByRole("tabpanel").evaluate((sheet) => sheet.scrollBy(2000, 0));
  await last.getByRole("cell", { name: "14", exact: true }).first().waitFor();
});

test("a run that never ends can be stopped, and a long one keeps its bars wide", async () => {
  const user = await visit("?graph=ring:3000");
  await user.write("def compute(vertex, messages):\n    vertex.value = vertex.superstep\n");
  await user.sees("so far");
  await user.press("Run to end");
  await user.says(/Running: [\d,]{3,} supersteps/);
  await user.press("Stop");
  await user.says("3,000 vertices are active, so the run goes on");
  assert.ok((await user.page.locator(".chart rect.w").first().boundingBox()).width > 8);
});

test("a click selects a vertex, and a drag moves it", async () => {
  const user = await visit("?graph=star:7&workers=1");
  await user.says("All 7 vertices");
  const { x, y, width, height } = await user.page.locator("canvas").first().boundingBox();
  const [hub, aside] = [x + width / 2, x + width / 2 + 60];
  await user.picture();
  await user.page.mouse.move(hub, y + height / 2);
  await user.page.mouse.down();
  await user.page.mouse.move(aside, y + height / 2, { steps: 4 });
  await user.page.mouse.up();
  await user.picture();
  await user.page.mouse.click(aside, y + height / 2);
  await user.sees("Vertex 0 · start");
  await user.page.mouse.click(hub, y + height / 2);
  await user.sees("Click one to see");
});

const lane = (user, label) => user.page.getByRole("group", { name: label }).waitFor();

test("a student finds the straggler, and sees that a combiner leaves h as it was", async () => {
  const user = await visit("?program=pagerank&combiner=off");
  await user.openGraph(
    file(
      "star.txt",
      edgeList(63, (i) => [0, i + 1]),
    ),
  );
  await user.page.locator(".notice").getByLabel("Undirected").check();
  await user.sees("63 undirected edges");
  await user.press("Next", 5);
  for (const [worker, work] of [172, 48, 48, 48].entries()) await lane(user, `Worker ${worker}: work ${work},`);
  await user.sees("96 messages cross workers");
  await user.sees("h·g = 48 × 4");
  await user.page.getByLabel("combiner").check();
  await user.says("cuts those that cross workers from 96 to 51");
  await user.sees("h·g = 48 × 4");
});

test("a student changes a ring's partition, and sees h fall", async () => {
  const user = await visit("?program=pagerank&combiner=off");
  await user.openGraph(
    file(
      "ring.txt",
      edgeList(64, (i) => [i, (i + 1) % 64]),
    ),
  );
  await user.page.locator(".notice").getByLabel("Undirected").check();
  await user.sees("h·g = 32 × 4");
  await user.menu("Cluster");
  await user.page.getByLabel("Partition", { exact: true }).selectOption("range");
  await user.sees("h·g = 2 × 4");
});

test("nothing scrolls sideways, from a phone to a projector", async () => {
  for (const [width, height] of [
    [360, 740],
    [820, 1180],
    [1100, 700],
    [1280, 720],
    [1920, 1080],
  ]) {
    const { page } = await visit("?program=pagerank&superstep=3", { viewport: { width, height } });
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), width);
  }
});

test("the page follows the system into its dark theme", async () => {
  const user = await visit("", { colorScheme: "light" });
  await user.page.locator("html[data-theme=light]").waitFor();
  const light = await user.picture();
  await user.page.emulateMedia({ colorScheme: "dark" });
  await user.page.locator("html[data-theme=dark]").waitFor();
  await user.page.waitForTimeout(100);
  assert.notEqual(await user.picture(), light);
});
