// Gather-Apply-Scatter, async and GraphX, and the contrasts between them.

import assert from "node:assert/strict";
import { test } from "node:test";
import { native, visit } from "./harness.js";

const lit = (user, text) => user.page.locator(".cm-line.running", { hasText: text }).waitFor();
const caption = (user, text) => user.page.locator("figcaption", { hasText: text }).waitFor();

async function contrast(title) {
  const user = await visit("?program=gas-wcc");
  await user.press("Run it under both schedules");
  await user.page.getByRole("button", { name: title }).click();
  return user;
}

test("a GAS superstep is told as gather, apply and scatter, each with its function lit", async () => {
  const user = await visit("?program=gas-sssp&vertex=B");
  for (const [name, sentence] of [
    ["gather", "All 6 vertices gather over 9 edges"],
    ["apply", "3 values changed"],
    ["scatter", /Scatter gives \d signals/],
  ]) {
    await user.press("Next");
    await user.says(sentence);
    await lit(user, `def ${name}`);
  }
  assert.match(
    await user.page.getByLabel("Inspector", { exact: true }).innerText(),
    /from A.*7.*from C.*∞.*merged into\s+7/s,
  );
  await user.press("Run to end");
  await user.says("Nothing is scheduled");
  await user.find("F");
  await user.press("Why this value?");
  await user.page.getByRole("button", { name: "E = 7" }).waitFor();
  await user.press("Step through code");
  await user.page
    .getByLabel("Step through code")
    .getByText(/Call of F|does not run/)
    .waitFor();
});

test("async is stepped an update at a time, both ways, with its queue and without costs", async () => {
  const user = await visit("?program=gas-coloring&graph=ring:8&schedule=async");
  const queue = () => user.page.locator(".queue button").allInnerTexts();
  await user.says("Every vertex starts in the queue");
  await user.press("Next", 4);
  await user.says("Vertex 1 gathers over 2 edges, from the newest values");
  assert.deepEqual(await queue(), ["1", "2", "3", "4", "5", "6", "7"]);
  const before = await user.picture();
  await user.press("Run to end");
  const { updates, values } = native("run", "gas-coloring", "ring:8", "--schedule", "async");
  await user.says(`the run ends after ${updates} updates`);
  assert.deepEqual(JSON.parse(await user.save("values", "JSON")), values);
  assert.equal(await user.page.locator(".chart rect:is(.w, .h, .l)").count(), 0);
  await user.press("Back", 3 * updates - 4);
  await user.says("Vertex 1 gathers");
  assert.equal(await user.picture(), before);
  await user.tab("Workers");
  await user.sees("An async run has no barriers");
});

test("async PageRank needs fewer updates", async () => {
  const user = await contrast("Async PageRank needs fewer updates");
  const [sync, other] = ["sync", "async"].map(
    (schedule) => native("run", "gas-pagerank", "web", "--param", "tolerance=1e-6", "--schedule", schedule).updates,
  );
  assert.ok(other < sync);
  await user.sees(`Sync settles after ${sync} updates, and async settles after ${other} updates`);
  await user.page.getByRole("img", { name: "Error against updates" }).waitFor();
  await user.press("Next", 3);
  await caption(user, /^async · 8 updates/);
});

test("colouring flips for ever in sync, and settles in async", async () => {
  const user = await contrast("Colouring flips for ever in sync");
  await user.sees(/Sync has not settled after \d+ updates, and async settles after 18 updates/);
  await user.press("Run to end");
  await user.says("stopped at the limit");
  await caption(user, "async · 18 updates, settled");
});

test("async's answer changes with the seed", async () => {
  const user = await contrast("Async's answer changes with the seed");
  await user.sees(/20 seeds give \d+ different results/);
  await user.press("Run to end");
  await caption(user, /^async.*settled/);
  const first = await user.picture(1);
  await user.page.getByRole("button", { name: /^Seed 2:/ }).click();
  const flags = ["--schedule", "async", "--order", "random", "--seed", "2"];
  await caption(user, `async · ${native("run", "gas-coloring", "karate", ...flags).updates} updates, settled`);
  assert.notEqual(await user.picture(1), first);
});

test("a GraphX program shows its triplets, and a vertex cut beside the edge cut", async () => {
  const user = await visit("?program=graphx-sssp&superstep=1");
  await user.says(/send_msg sees both ends of \d triplets/);
  await lit(user, "def send_msg");
  await user.press("See the vertex cut that GraphX would make");
  await caption(user, "Edge cut");
  await user.sees(`The edge cut splits ${native("partition", "detour", "--workers", "4").cut} of 9 edges`);
  await user.find("C");
  await user.sees("C (2) → B (7), weight 3: 1 message");
});

test("a student with numbers from Spark finds that the dialects differ, and how", async () => {
  const user = await visit("?program=pagerank");
  await user.page.getByRole("button", { name: "Other numbers in Spark" }).click();
  const rows = Object.fromEntries((await user.rows()).map(([name, ...ranks]) => [name, ranks]));
  const expected = ["pagerank", "pagerank-ldbc", "pagerank-graphx", "pagerank-networkx"].map(
    (name) => native("run", name, "web").values.done,
  );
  assert.deepEqual(
    rows["done sink"],
    expected.map((rank) => rank.toFixed(5)),
  );
  assert.deepEqual(rows["Sum of all"].slice(1), ["1.00000", "8.00000", "1.00000"]);
  await user.sees("scaled to sum to the number of vertices");
});
