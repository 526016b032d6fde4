// Asking why, stepping, breakpoints, diagnosis and shrinking, through the page.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { edgeList, file, native, visit } from "./harness.js";

const BUGS = "tests/programs/bugs";
const bug = (name) => readFileSync(`${BUGS}/${name}.py`, "utf8");
const chain = async (user) => {
  await user.page.locator(".stop").first().waitFor();
  return user.page.locator(".stop b").allInnerTexts();
};
const marked = (user, text) => user.page.locator(".cm-line.marked", { hasText: text }).waitFor();

async function debug(user, topic) {
  await user.menu("Debug");
  await user.page.getByRole("button", { name: topic }).click();
}

// Each with its graph, the finding, and the line that is to blame.
const FAULTS = {
  "forgets-to-halt": ["line:5", "Never halts", "if vertex.superstep == 0 or"],
  "always-sends": ["line:5", "The mail never stops", "send_to_neighbors"],
  "swaps-labels": ["line:5", "Oscillates", "vertex.value = min(messages)"],
  "first-message-wins": ["detour", "Depends on order", "(messages + [inf])[0]"],
  "counts-combined-mail": ["detour", "The combiner changes the result", "len(messages)"],
  "settles-too-early": ["detour", "The results differ", "vertex.value == inf", "sssp.py"],
  "writes-to-nobody": ["detour", "Program error", '"nobody"'],
  "shares-memory": ["detour", "Program error", "seen.append"],
  spins: ["detour", "Program error", "for j in"],
};

test("each known bug has a test", () => {
  const tested = [...Object.keys(FAULTS), "opens-a-file"].map((name) => `${name}.py`);
  assert.deepEqual(readdirSync(BUGS).sort(), tested.sort());
});

for (const [name, [graph, finding, line, against]] of Object.entries(FAULTS)) {
  test(`the page finds the fault in ${name}`, async () => {
    const user = await visit(`?graph=${graph}`);
    await user.write(bug(name));
    await debug(user, "Check this program");
    if (against) await user.page.getByLabel("Against").selectOption({ label: against });
    const found = user.page.getByRole("article").filter({ hasText: finding });
    await found.getByRole("button", { name: /Show line/ }).click();
    await marked(user, line);
  });
}

test("the page finds the fault in opens-a-file", async () => {
  const user = await visit();
  await user.write(bug("opens-a-file"));
  await user.alerts(/:4.*open/s);
});

test("mail for nobody is laid at the line that sent it", async () => {
  const user = await visit();
  await user.write(bug("writes-to-nobody"));
  await user.alerts(/my-sssp\.py:4.*nobody/s);
});

test("a sound program has no finding, even one that idles for a while", async () => {
  const user = await visit();
  await user.write("def compute(vertex, messages):\n    if vertex.superstep >= 50:\n        vertex.vote_to_halt()\n");
  await user.page.waitForURL(/draft=/);
  await debug(user, "Check this program");
  await user.sees("The run halts after 51 supersteps");
  await user.sees("Nothing wrong was found");
});

test("an engineer is told who keeps a run alive and by which line, and shrinks the graph", async () => {
  const user = await visit("?graph=random:250,degree=8");
  await user.write(bug("always-sends"));
  await user.press("Find out why");
  await user.press("Show line 9");
  await user.sees(/The mail never stops: \d+ vertices/);
  await user.press("Shrink the graph");
  await user.press("Open the smallest graph");
  await user.sees(/Smallest · [12] vert/);
  await user.page.getByRole("article").filter({ hasText: "The mail never stops" }).waitFor();
  await user.press("← Back to the whole graph");
  await user.sees("Random · 250 vertices");
});

test("why follows the shortest path, and each link leads to its call", async () => {
  const user = await visit("?superstep=4");
  await user.find("F");
  await user.press("Why this value?");
  assert.deepEqual(await chain(user), ["F = 8", "E = 7", "B = 5", "C = 2", "A = 0"]);
  assert.deepEqual(await user.page.locator(".links text").allTextContents(), ["A", "C", "B", "E", "F"]);
  await user.page.getByRole("button", { name: "C = 2" }).click();
  await user.sees("Vertex C · superstep 1");
  await marked(user, "vertex.send");

  const { x, y } = await user.page.locator(".links text", { hasText: "E" }).boundingBox();
  await user.page.mouse.click(x + 3, y + 5);
  await user.sees("Vertex E · superstep 3");
});

test("PageRank's messages are ranked, and each can be opened", async () => {
  const user = await visit("?program=pagerank&graph=karate&superstep=3");
  await user.find("1");
  await user.press("Why this value?");
  await user.press("Rank more messages");
  await user.page.locator(".causes i").nth(15).waitFor();
  const widths = await user.page.locator(".causes i").evaluateAll((all) => all.map((bar) => bar.offsetWidth));
  assert.deepEqual(
    widths,
    widths.toSorted((a, b) => b - a),
  );
  await user.button("Why?").nth(2).click();
  await user.press("← Back to the earlier question");
  await user.page.getByRole("button", { name: /^1 = .*superstep 3/ }).waitFor();
});

test("among 100,000 edges, an engineer asks why vertex 17 has its value, woke and slept", async () => {
  const path = file(
    "big.txt",
    edgeList(100_000, (i) => [i % 19997, (i * 7919 + 1) % 20011]),
  );
  const expected = native("why", "bfs", path, "--vertex", "17").chain;
  const user = await visit("?program=bfs");
  await user.openGraph(path);
  await user.press("Run to end");
  await user.says("the run ends");
  await user.find("17");
  await user.press("Why this value?");
  assert.deepEqual(await chain(user), expected.map(({ vertex, value }) => `${vertex} = ${value}`).reverse());
  await user.page.locator(".stop").first().click();
  await user.press("Why awake?");
  await user.sees(/17 voted to halt in superstep 0.*woke it/);
  await user.page.keyboard.press("Shift+ArrowLeft");
  await user.button("Why asleep?").waitFor();
  await user.sees(/17 voted to halt in superstep 0.*has had no mail since/);
});

test("a call is stepped through both ways, with its locals and its mail", async () => {
  const user = await visit("?superstep=2");
  const moment = (text) => user.page.locator(".moment", { hasText: text }).waitFor();
  await user.find("B");
  await user.press("Step through code");
  await marked(user, "best = min(");
  await user.press("Next line");
  await moment(/best\s*5/);
  let lines = 0;
  for (; lines < 20 && /nothing/.test(await user.page.locator(".moment").innerText()); lines++) {
    await user.press("Next line");
  }
  await moment(/sent so far\s*6.0 to D$/);
  await user.press("Previous line", lines);
  await moment(/sent so far\s*nothing/);
  await user.find("A");
  await user.sees("This vertex does not run in superstep 2");
});

test("the gutter counts lines, and a click picks out the vertices that took one", async () => {
  const user = await visit("?superstep=3");
  const count = (line, text) => user.page.locator(`.count [data-line="${line}"]`, { hasText: text });
  await count(8, "3").waitFor();
  await count(16, "2").click();
  await user.sees("In superstep 3, vertices D and E took line 16");
  await user.tab("Table");
  await user.page.locator('[aria-rowcount="3"]').waitFor();
  assert.deepEqual(
    (await user.rows()).map((row) => row[0]),
    ["D", "E"],
  );
});

test("breakpoints are run to, forwards and backwards", async () => {
  const user = await visit();
  await debug(user, "Breakpoints");
  const add = async (text) => {
    await user.page.getByLabel("Condition").fill(text);
    await user.page.keyboard.press("Enter");
  };
  await add("vertex.value == 13");
  await user.press("Next hit");
  await user.sees("Vertex F · superstep 2");
  await user.press("Next hit");
  await user.sees("No later superstep has a hit");

  await user.find("C");
  await user.press("Watch");
  await user.press("Previous hit");
  await user.sees("Vertex C · superstep 1");

  await user.page.locator(".cm-lineNumbers").getByText("14", { exact: true }).click();
  await user.page.getByText('"""Shortest').click();
  await user.page.keyboard.press("End");
  await user.page.keyboard.press("Enter");
  await user.button("Remove Line 15").waitFor();

  await add("vertex.valeu > 1");
  await user.press("Next hit");
  await user.sees(/Cannot hit: in the condition.*valeu/);
  await user.button("Filter").last().click();
  await user.page.locator(".highlight", { hasText: "valeu" }).waitFor();
});

test("a condition that hangs is stopped, and the run stays", async () => {
  const user = await visit("?superstep=1");
  await debug(user, "Breakpoints");
  await user.page.getByLabel("Condition").fill("len(list(range(2000000000))) > 0");
  await user.page.keyboard.press("Enter");
  await user.press("Next hit");
  await user.sees("Cannot hit: in the condition: this line took the call past the limit");
  await user.press("Run to end");
  await user.says("the run ends after 5 supersteps");
});

test("an edit is compared with the text before it, in step", async () => {
  const user = await visit();
  await user.write((await user.code()).replace("best < vertex.value", "best + 1 < vertex.value"));
  await user.page.waitForURL(/draft=/);
  await debug(user, "Compare two runs");
  await user.page.locator("figcaption", { hasText: "before your edits" }).waitFor();
  await user.page.locator("p", { hasText: "values first part" }).getByRole("button", { name: "Go there" }).click();
  await user.sees("Vertex D · superstep 2");
  const [own, other] = [await user.picture(0), await user.picture(1)];
  assert.notEqual(own, other);
});

test("a long check can be cancelled", async () => {
  const user = await visit("?graph=ring:20000");
  await user.write("def compute(vertex, messages):\n    vertex.value = vertex.superstep\n");
  await user.page.waitForURL(/draft=/);
  await debug(user, "Check this program");
  await user.page.getByRole("progressbar", { name: "Working" }).waitFor();
  await user.press("Next");
  await user.says("All 20,000 vertices ran");
  await user.press("Cancel");
  await user.page.getByRole("region", { name: "Diagnosis" }).waitFor({ state: "detached" });
});

test("a program that adds vertices is compared with one that does not", async () => {
  const user = await visit();
  await user.menu("New");
  await user.page.getByRole("button", { name: "Change the graph" }).click();
  await debug(user, "Compare two runs");
  await user.page.getByLabel("Against").selectOption({ label: "max-value.py" });
  await user.press("Run to end");
  await user.page.locator("figcaption", { hasText: /max-value.py · ends after/ }).waitFor();
  assert.equal(await user.page.getByRole("alert").count(), 0);
});
