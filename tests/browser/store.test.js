// What the user makes is kept: through other choices, reloads, other tabs, and storage that fails.

import assert from "node:assert/strict";
import { readFileSync, rmSync } from "node:fs";
import { test } from "node:test";
import {
  draw,
  field,
  hasCode,
  hasEdges,
  listed,
  partition,
  paste,
  pick,
  place,
  program,
  shows,
  values,
} from "./gestures.js";
import { edgeList, file, visit } from "./harness.js";

const large = (vertices) => edgeList(6000, (i) => [i % vertices, (i * 7919 + 1) % vertices]);

test("a drawn, a pasted and an opened graph outlast an example, a paste, a lesson and a reload", async () => {
  const user = await visit();
  await draw(user, "A B 7\nB C 2");
  await pick(user, "Graph", /Karate/);
  await shows(user, "34 vertices");
  await paste(user, "hello world");
  await shows(user, "Pasted text · 2 vertices");
  const path = file("roads.csv", "from,to,km,minutes\na,b,1,30\nb,c,2,40\nc,d,3,5\n");
  await user.openGraph(path);
  await user.press("Change…");
  await field(user, "Weight").selectOption({ label: "minutes" });
  await user.sees(/weights from column “minutes”/);
  rmSync(path);
  await pick(user, "Lessons", /halt/i);
  await user.page.waitForURL(/(?=.*lesson=halting)(?=.*program=max-value)/);
  await user.page.reload();
  await user.sees("Who votes in superstep 1?");
  await shows(user, "4 vertices");
  await draw(user, "X Y");
  assert.deepEqual(await listed(user, "Your graphs"), ["Drawing 2", "roads.csv", "Pasted text", "Drawing"]);

  await field(user, "Program").selectOption("sssp");
  await pick(user, "Graph", /^roads.csv/);
  await shows(user, "roads.csv · 4 vertices");
  assert.equal((await values(user)).d, 75);
  await pick(user, "Graph", /^Drawing 3 vertices/);
  await shows(user, "Drawing · 3 vertices");
  assert.deepEqual(await values(user), { A: 0, B: 7, C: 9 });
});

test("a drawing stays one item through reloads, can be saved as a file, and goes only when it is deleted", async () => {
  const user = await visit();
  await draw(user, "A B 7");
  await user.page.reload();
  await hasEdges(user, "A B 7\n");
  await user.press("Add vertex");
  await shows(user, "Drawing · 3 vertices");
  assert.deepEqual(await listed(user, "Your graphs"), ["Drawing"]);

  await user.menu("Graph");
  const saved = await user.download(() => user.press("Download Drawing"));
  user.page.once("dialog", (dialog) => dialog.dismiss());
  await user.press("Delete Drawing");
  assert.deepEqual(await listed(user, "Your graphs"), ["Drawing"]);
  user.page.once("dialog", (dialog) => dialog.accept());
  await user.press("Delete Drawing");
  await user.page.reload();
  await shows(user, "Drawing · 3 vertices");
  assert.deepEqual(await listed(user, "Your graphs"), []);
  await user.openGraph(file("again.json", saved));
  assert.deepEqual(await values(user), { A: 0, B: 7, C: "inf" });
});

test("a graph is still there after its smallest form and another panel", async () => {
  const user = await visit();
  await draw(user, "A B\nB A\nB C\nC D\nD E");
  await user.write(readFileSync("tests/programs/bugs/always-sends.py", "utf8"));
  await pick(user, "Debug", "Check this program");
  await user.press("Shrink the graph");
  await user.press("Open the smallest graph");
  await shows(user, "Smallest");
  await pick(user, "Debug", "Breakpoints and filters");
  await pick(user, "Graph", /^Drawing/);
  await shows(user, "Drawing · 5 vertices");
});

test("a file that is refused is not kept, and one that is opened twice is kept once", async () => {
  const user = await visit();
  await field(user, "Open graph").setInputFiles(file("bad.csv", "source,target,weight\na,b,1\nb,c,heavy\n"));
  await user.alerts("bad.csv:3");
  for (const name of ["good.txt", "other.txt", "good.txt", "last.txt"]) await user.openGraph(file(name, "a b"));
  await user.page.locator('[aria-label="Your graphs"] b', { hasText: "last.txt" }).waitFor({ state: "attached" });
  assert.deepEqual((await listed(user, "Your graphs")).sort(), ["good.txt", "last.txt", "other.txt"]);
});

for (const opensLate of [false, true]) {
  test(`two tabs on one draft both keep their text, if the second opens ${opensLate ? "after" : "before"} the first types`, async () => {
    const a = await visit();
    await a.write(program("start"));
    await a.page.waitForURL(/draft=/);
    const open = () => visit(new URL(a.page.url()).search, { beside: a });
    let b = opensLate ? undefined : await open();
    await a.write(program("from A"));
    b ??= await open();
    await b.write(program("from B"));
    await (opensLate ? a : b).sees("Another tab has changed my-sssp.py");
    for (const [user, text] of [
      [a, "from A"],
      [b, "from B"],
    ]) {
      await user.page.reload();
      await hasCode(user, text);
      assert.deepEqual(await user.page.locator('[label="Your programs"] option').allTextContents(), [
        "my-sssp.py",
        "my-sssp-2.py",
      ]);
    }
  });
}

test("a tab lists what another makes, and keeps the text of a draft that another deletes", async () => {
  const a = await visit();
  const b = await visit("", { beside: a });
  await a.write(program("from A"));
  await draw(a, "A B\nB C");
  await pick(b, "Graph", /^Drawing/);
  await shows(b, "Drawing · 3 vertices");
  await field(b, "Program").selectOption({ label: "my-sssp.py" });
  await hasCode(b, "from A");
  await b.page.waitForURL(/draft=/);

  a.page.once("dialog", (dialog) => dialog.accept());
  await pick(a, "File", "Delete this draft");
  await b.page.waitForURL((url) => !url.searchParams.has("draft"));
  await b.page.reload();
  await hasCode(b, "from A");
});

test("two tabs that edit one drawing each get their own", async () => {
  const a = await visit();
  await draw(a, "A B");
  const b = await visit(a.page.url().replace(/^[^?]*/, ""), { beside: a });
  await pick(b, "Graph", "Edit");
  await hasEdges(b, "A B\n");
  await field(a, "Edges as text").fill("A B\nB C");
  await shows(a, "Drawing · 3 vertices");
  await b.page.locator('[aria-label="Your graphs"]', { hasText: "3 vertices" }).waitFor({ state: "attached" });
  await field(b, "Edges as text").fill("A B\nC D");
  await shows(b, "Drawing 2 · 4 vertices");
  await pick(b, "Graph", /^Drawing 3 vertices/);
  await shows(b, "Drawing · 3 vertices");
});

test("a hand-made partition outlasts typing 16 workers, another method, Step through and an edit of the graph", async () => {
  const user = await visit("?graph=detour&workers=4&partition=range");
  await place(user, "A", 3);
  await place(user, "F", 0);
  const made = await partition(user);
  assert.deepEqual([made[0], made[5]], [3, 0]);
  await user.menu("Cluster");
  await field(user, "Workers").selectText();
  await user.page.keyboard.type("16", { delay: 100 });
  await shows(user, "16 workers · your own");
  assert.deepEqual(await partition(user), made);

  await pick(user, "Cluster", "Compare partitions");
  await user.press("Step through");
  await shows(user, "ldg");
  await user.page.reload();
  await user.menu("Cluster");
  await field(user, "Partition").selectOption("hash");
  assert.deepEqual(await listed(user, "Your partitions"), ["Detour"]);
  await user.page.getByRole("button", { name: /^Detour 4 workers/ }).click();
  await shows(user, "4 workers · your own");
  assert.deepEqual(await partition(user), made);

  await pick(user, "Graph", "Edit");
  await field(user, "Vertex").selectOption("A");
  await field(user, "Name").fill("Z");
  await user.page.keyboard.press("Enter");
  await user.sees("Z → B");
  assert.deepEqual(await partition(user), [...made.slice(1), 3]);
});

test("each large file has an address of its own, and none is evicted", async () => {
  const user = await visit("?program=wcc");
  const addresses = [];
  for (let i = 0; i < 7; i++) {
    await user.openGraph(file(`large-${i}.txt`, large(100 + i)));
    await user.page.waitForURL((url) => url.searchParams.has("kept") && !addresses.includes(url.href));
    addresses.push(user.page.url());
  }
  for (const i of [0, 1]) {
    await user.page.goto(addresses[i]);
    await shows(user, `large-${i}.txt · ${100 + i} vertices`);
  }
  assert.equal((await listed(user, "Your graphs")).length, 7);
});

test("an exercise is kept as it is typed, and a lesson once it is opened", async () => {
  const user = await visit("?program=wcc");
  await pick(user, "Lessons", "Make an exercise");
  await field(user, "What to do").pressSequentially("Who wins?");
  await user.page.waitForFunction(() => history.state.includes("Who wins?"));
  await user.page.reload();
  await field(user, "What to do").press("End");
  await field(user, "What to do").pressSequentially(" Why?");
  await user.page.getByLabel("Open your own lesson").setInputFiles("tests/formats/lesson-1.md");
  await user.sees("What does B hold");

  const later = await visit("", { beside: user });
  assert.deepEqual(await listed(later, "Your exercises"), ["Who wins? Why?"]);
  await pick(later, "Lessons", /^Two roads/);
  await later.sees("What does B hold");
  await pick(later, "Lessons", /^Who wins/);
  await later.page.locator(".prompt", { hasText: "Who wins? Why?" }).waitFor();
  await shows(later, /components/i);
});

function fillStorage() {
  if (localStorage.length > 0) return;
  for (let size = 1 << 20, i = 0; size >= 1; i++) {
    try {
      localStorage.setItem(`filler${i}`, "x".repeat(size));
    } catch {
      size >>= 1;
    }
  }
}

function blockStorage() {
  const get = () => {
    throw new DOMException("Access is denied", "SecurityError");
  };
  for (const name of ["localStorage", "sessionStorage", "indexedDB"]) Object.defineProperty(window, name, { get });
}

for (const [script, message] of [
  [fillStorage, "storage is full"],
  [blockStorage, "blocks the page's storage"],
]) {
  test(`when the browser says "${message}", the page offers files, asks before it is left, and survives a reload`, async () => {
    const user = await visit("", { prepare: (page) => page.addInitScript(script) });
    await user.write(program("at risk"));
    await user.alerts(message);
    await user.openGraph(file("small.txt", "a b\nb c"));
    assert.equal(await user.download(() => user.press("Save small.txt as a file")), "a b\nb c");

    const asked = user.page.waitForEvent("dialog").then((dialog) => dialog.accept().then(() => dialog.type()));
    await user.page.reload();
    assert.equal(await asked, "beforeunload");
    await hasCode(user, "at risk");
    await shows(user, "small.txt · 3 vertices");
    await user.write(program("again"));
    assert.equal(await user.download(() => user.press("Save my-sssp.py as a file")), program("again"));
    await user.page.getByRole("alert").waitFor({ state: "detached" });
  });
}
