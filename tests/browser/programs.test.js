// Writing a program in the page.

import assert from "node:assert/strict";
import { test } from "node:test";
import { file, visit } from "./harness.js";

const program = (...body) => `def compute(vertex, messages):\n${body.map((line) => `    ${line}\n`).join("")}`;
const underlined = (user) => user.page.locator(".cm-lintRange-error").allTextContents();

async function fromTemplate(user, title) {
  await user.menu("New");
  await user.page.getByRole("button", { name: title }).click();
}

test("a student starts from a template, makes mistakes, and mends them from the messages", async () => {
  const user = await visit();
  const { keyboard } = user.page;
  await fromTemplate(user, "Empty program");
  await user.page.getByText("vote_to_halt").click();
  await keyboard.press("End");
  await keyboard.type("\nvertex.value = len(vertex.egdes) ^^ 2");
  await user.alerts(/my-program\.py:10/);
  assert.match((await underlined(user)).join(""), /\^/);

  await keyboard.press("Shift+Home");
  await keyboard.type("vertex.value = len(vertex.egdes) ** 2");
  await user.alerts("Did you mean edges?");
  await keyboard.press("Shift+Home");
  await keyboard.type("vertex.value = len(vertex.edges) ** 2");
  await user.page.getByRole("alert").waitFor({ state: "detached" });
  assert.deepEqual(await underlined(user), []);
  assert.deepEqual(JSON.parse(await user.save("values", "JSON")), { A: 9, B: 4, C: 4, D: 1, E: 1, F: 0 });
});

test("the editor completes the API and explains it", async () => {
  const user = await visit();
  await user.page.getByText("vote_to_halt").hover();
  await user.page.locator(".help", { hasText: "vertex.vote_to_halt()" }).waitFor();
  await user.write(program("pass"));
  await user.page.keyboard.type("    vertex.send_to");
  await user.page.getByRole("option", { name: "send_to_neighbors" }).click();
  assert.match(await user.code(), /vertex\.send_to_neighbors\(\)/);
});

test("the editor completes modules and their names", async () => {
  const user = await visit();
  const { keyboard } = user.page;
  await user.write("");
  await keyboard.press("Delete");
  for (const [typed, name] of [
    ["imp", "import"],
    [" hea", "heapq"],
    [" as h\nfrom collections import deq", "deque"],
    ["\nx = h.nsm", "nsmallest"],
    [", math.sq", "sqrt"],
  ]) {
    await keyboard.type(typed);
    await user.page.getByRole("option", { name, exact: true }).click();
  }
  assert.equal(await user.code(), "import heapq as h\nfrom collections import deque\nx = h.nsmallest, math.sqrt");
});

const FIRST_DRAFT = `from dataclasses import dataclass
from enum import Enum

Parity = Enum("Parity", "EVEN ODD")

@dataclass
class Walk:
    start: int
    parity: Parity
    mean: float = 0.0

def collatz(n):
    while n != 1:
        n = n // 2 if n % 2 == 0 else 3 * n + 1
        yield n

def average(numbers):
    return sum(numbers) / len(numbers)

def init(vertex):
    return Walk(vertex.id + 2, Parity(1 + vertex.id % 2))

def compute(vertex, messages):
    seen = [n for n in collatz(vertex.value.start)]
    vertex.value.mean = average(seen)
    vertex.vote_to_halt()
`;

test("a first draft in ordinary Python runs, fails with a traceback, and is stepped through", async () => {
  const user = await visit("?graph=line:3");
  await user.write(FIRST_DRAFT);
  await user.page.getByLabel("Field").selectOption("parity");
  assert.deepEqual(JSON.parse(await user.save("values", "JSON"))[2], { start: 4, parity: "EVEN", mean: 1.5 });
  await user.page.keyboard.press("Escape");
  await user.find("1");
  await user.page
    .getByLabel("Inspector", { exact: true })
    .getByText("Walk(start=3, parity=Parity.ODD")
    .first()
    .waitFor();
  await user.tab("Table");
  await user.page.getByRole("row", { name: /^1 Parity.ODD/ }).waitFor();

  await user.write(FIRST_DRAFT.replace("len(numbers)", "(len(numbers) - 2)"));
  await user.alerts(/:18.*ZeroDivisionError: division by zero.*vertex 2, superstep 0/s);
  const frames = await user.page.getByLabel("Traceback").getByRole("listitem").allInnerTexts();
  assert.equal(frames.length, 2);
  assert.match(frames[0], /^Line 25, in compute\s+vertex.value.mean = average\(seen\).*seen\s+\[2, 1\]/s);
  assert.match(frames[1], /^Line 18, in average\s+return sum.*numbers\s+\[2, 1\]/s);

  await user.press("Step through the call");
  await user.sees("Call of 2");
  const lines = [];
  for (const next = user.button("Next line"); await next.isEnabled(); await next.click()) {
    lines.push((await user.page.locator(".cm-line.marked").innerText()).trim());
  }
  assert.equal(lines.filter((line) => line === "yield n").length, 2);
  assert.match(lines.at(-1), /^return sum/);
});

test("an edit ends a superstep that would take hours", async () => {
  const user = await visit("?graph=ring:20000");
  await user.write(program("for i in range(9000000):", "    pass"));
  await user.page.waitForTimeout(7000);
  await user.write(program("vertex.value = 7", "vertex.vote_to_halt()"));
  await user.press("Run to end");
  await user.says("the run ends");
});

test("an edit reruns to the same superstep, even by way of a broken text", async () => {
  const user = await visit("?superstep=2");
  await user.find("B");
  await user.sees("7 → 5");
  const text = await user.code();
  await user.write(text.replace("def compute", "df compute"));
  await user.says("does not start");
  await user.write(text.replace("best, edge.value", "best, 10 * edge.value"));
  await user.sees("70 → 50");
  await user.sees("Vertex B · superstep 2");
});

test("a failure names the vertex, superstep and inbox, and the run before it can be seen", async () => {
  const user = await visit();
  await user.write(program("vertex.send_to_neighbors(vertex.superstep)", "if 1 in messages:", "    vertex.value += 1"));
  await user.alerts(/my-sssp\.py:4.*vertex B, superstep 2, inbox \[1, 1\]/s);
  await user.press("Go to just before it");
  await user.says("Superstep 2 fails");
  await user.press("Back");
  await user.says("9 messages are in flight");
});

test("a draft survives a reload and another program, and can be saved and opened", async () => {
  const user = await visit("?program=wcc");
  const text = `PARAMS = {"größe": 7}\n${program('vertex.value = PARAMS["größe"]', "vertex.vote_to_halt()")}`;
  await user.write(text);
  await user.page.waitForURL(/draft=/);
  await user.page.reload();
  await user.page.getByLabel("größe").fill("8");
  await user.page.keyboard.press("Enter");
  assert.equal(JSON.parse(await user.save("values", "JSON"))[1], 8);

  const picker = user.page.getByLabel("Program", { exact: true });
  await picker.selectOption("pagerank");
  await user.write("# another draft");
  await picker.selectOption({ label: "my-wcc.py" });
  await user.menu("File");
  assert.equal(await user.download(() => user.press("Save as a .py file")), text);

  await user.page
    .getByLabel("Open a .py file")
    .setInputFiles(file("windows.py", `\ufeff${text.replaceAll("\n", "\r\n")}`));
  await user.page.locator(".choice", { hasText: "windows.py" }).waitFor();
  assert.equal(JSON.parse(await user.save("values", "JSON"))[1], 7);
});

test("a program's file may be UTF-16, and one in an older encoding is refused with its line", async () => {
  const user = await visit();
  const open = (name, bytes) => user.page.getByLabel("Open a .py file").setInputFiles(file(name, bytes));
  const text = "def compute(vertex, messages):\n    vertex.vote_to_halt()  # café\n";
  await open("latin.py", Buffer.from(text, "latin1"));
  await user.alerts(/latin\.py:2.*not UTF-8/);
  await open("wide.py", Buffer.from(`\ufeff${text}`, "utf16le"));
  await user.sees("# café");
});

test("every template runs to its end", async () => {
  const user = await visit();
  await fromTemplate(user, "Send and count");
  assert.deepEqual(JSON.parse(await user.save("values", "JSON")), { A: 0, B: 2, C: 1, D: 2, E: 2, F: 2 });

  await fromTemplate(user, "Aggregator and master");
  await user.press("Run to end");
  await user.says("The master ends the run");
  await user.page.getByLabel("Log", { exact: true }).getByText("heard by").waitFor();
  assert.match(await user.page.getByLabel("Aggregators").innerText(), /heard\s+[56]/);
  await user.page.getByLabel("Field").selectOption("heard");
  await user.tab("Table");
  await user.page.getByRole("row", { name: /^A True/ }).waitFor();

  await fromTemplate(user, "Change the graph");
  await user.press("Next", 3);
  await user.says("F' appears");
  assert.match(await user.save("graph", "CSV"), /^F',F,/m);
});

test("every program of the catalogue runs on its own graph", async () => {
  const user = await visit();
  const picker = user.page.getByLabel("Program", { exact: true });
  for (const name of await picker.locator("option").evaluateAll((all) => all.map((option) => option.value))) {
    await picker.selectOption(name);
    if (name === "gas-coloring") await user.page.getByLabel("schedule").selectOption("async");
    await user.says(/start active|in the queue|start of main/);
    await user.press("Next", 3);
    await user.press("Run to end");
    await user.says(/ends (the run )?after/);
  }
});

test("PageRank converges by tolerance, and vertices vanish at a barrier", async () => {
  const user = await visit("?program=pagerank");
  await user.page.getByLabel("tolerance").fill("0.01");
  await user.press("Run to end");
  await user.says(/The master ends the run after 1\d supersteps/);
  const core = await visit("?program=k-core&superstep=1&beat=barrier");
  await core.says("vertex 6 vanishes");
});

const RUNAWAYS = [
  ["loop", /:2.*while loop.*limit of 10,000,000 steps/s, "while True:", "    vertex.value = 1"],
  ["memory", /limit of 128 MB/, "text = 'x'", "for i in range(60):", "    text += text"],
  ["single huge value", /limit of 128 MB/, "vertex.value = [0] * 10 ** 10"],
  ["power", /limit of/, "vertex.value = 2 ** 10 ** 9"],
  ["recursion in a method", /limit of/, "class A:", "    def __repr__(self): return repr(self)", "repr(A())"],
  ["single slow operation", /limit of 10,000,000 steps/, "vertex.value = max(range(2000000000))"],
  ["nesting", /nest/, "for i in range(100000):", "    vertex.value = [vertex.value]"],
  ["recursion", /limit of 1,000 open calls/, "compute(vertex, messages)"],
  ["recursion through a generator", /limit of 1,000 open calls/, "def f(): return sum(f() for _ in 'a')", "f()"],
  ["comparison of cycles", /500 levels of nesting/, "a, b = [], []", "a.append(a); b.append(b)", "print(a == b)"],
  ["flood", /limit of 5,000,000 messages/, "for i in range(900000):", "    vertex.send('A', 0)"],
];

for (const [name, message, ...body] of RUNAWAYS) {
  test(`a runaway ${name} hits a limit, with the tab alive and the code kept`, async () => {
    const user = await visit();
    await user.write(program(...body));
    await user.press("Run to end");
    await user.alerts(message);
    assert.ok((await user.code()).includes(body[0]));
    await user.page.getByLabel("Program", { exact: true }).selectOption("sssp");
    await user.sees("total 159");
  });
}
