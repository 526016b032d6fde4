// One Undo for any change of scenario, and what follows a vertex through an edit.

import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { test } from "node:test";
import { draw, field, hasCode, hasEdges, listed, paste, pick, place, program, shows, values } from "./gestures.js";
import { file, visit } from "./harness.js";

async function scenario(user) {
  await user.menu("Share");
  const saved = await user.download(() => user.press("Save as a file"));
  await user.menu("Share");
  return JSON.parse(saved);
}

test("each kind of change is one step, back and forth", async () => {
  const user = await visit();
  const path = file("roads.txt", "A B 1\nB C 2");
  const changes = [
    () => draw(user, "A B 7\nB C 2\nC D").then(() => user.press("Close Edit the graph")),
    () => user.openGraph(path),
    () => paste(user, "hello world").then(() => shows(user, "Pasted text")),
    () => user.openGraph(file("more.txt", "A B\nB C\nC D\nD E")).then(() => rmSync(path)),
    () => place(user, "A", 1).then(() => user.press("Close the inspector")),
    () => user.menu("Cluster").then(() => field(user, "Workers").pressSequentially("1")),
    () =>
      field(user, "source")
        .fill("B")
        .then(() => user.page.keyboard.press("Enter")),
    () => field(user, "g, per message").pressSequentially("12"),
    () => field(user, "Program").selectOption("wcc"),
    () => user.write(program("mine")),
    () =>
      pick(user, "Lessons", /halt/i).then(() =>
        user.page.getByRole("button", { name: /Show the answer|Do it for me/ }).waitFor(),
      ),
  ];
  const states = [];
  for (const change of changes) {
    await change();
    states.push(await scenario(user));
  }
  const setup = ({ superstep, beat, vertex, tab, lesson, ...rest }) => rest;
  for (const state of states.slice(0, -1).reverse()) {
    await user.press("Undo");
    assert.deepEqual(setup(await scenario(user)), setup(state));
  }
  assert.equal(await user.page.getByRole("region", { name: "Lesson" }).count(), 0);
  for (const state of states.slice(1)) {
    await user.page.keyboard.press("ControlOrMeta+Shift+z");
    assert.deepEqual(setup(await scenario(user)), setup(state));
  }
});

test("a refused file is no step, and Undo comes back to the beat", async () => {
  const user = await visit("?superstep=2");
  await pick(user, "Graph", /Karate/);
  await shows(user, "34 vertices");
  await field(user, "Open graph").setInputFiles(file("bad.csv", "source,target,weight\na,b,1\nb,c,heavy\n"));
  await user.alerts("bad.csv:3");
  await user.page.keyboard.press("ControlOrMeta+z");
  await shows(user, "Detour");
  await user.sees("Superstep 2");
  assert.equal(await user.button("Undo").getAttribute("aria-disabled"), "true");
});

test("an edit that is undone is undone in the store, and typing that is undone stays as a draft", async () => {
  const user = await visit();
  await draw(user, "A B\nB C");
  await field(user, "Vertex").selectOption("B");
  await user.press("Delete vertex");
  await shows(user, "2 vertices");
  await user.press("Undo");
  await hasEdges(user, "A B\nB C\n");
  await user.write(program("first"));
  await user.press("Next");
  await user.write(program("second"));
  await user.press("Undo");
  await hasCode(user, "first");
  await pick(user, "Graph", /Karate/);

  const later = await visit("", { beside: user });
  await hasCode(later, "first");
  await field(later, "Program").selectOption({ label: "my-sssp-undone.py" });
  await hasCode(later, "second");
  assert.deepEqual(await listed(later, "Your graphs"), ["Drawing"]);
  await pick(later, "Graph", /^Drawing/);
  await shows(later, "Drawing · 3 vertices");
});

test("the default source and a watch follow their vertex when it is renamed, or another comes before it", async () => {
  const user = await visit();
  const rename = async (from, to) => {
    await field(user, "Vertex").selectOption(from);
    await field(user, "Name").fill(to);
    await user.page.keyboard.press("Enter");
    await user.sees(new RegExp(`${to} → |→ ${to}`));
  };
  await user.find("C");
  await user.press("Watch");
  await pick(user, "Graph", "Edit");
  await rename("A", "Z");
  assert.deepEqual(await values(user), { B: 5, C: 2, D: 6, E: 7, F: 8, Z: 0 });
  await user.press("Undo");
  await rename("F", "0");
  assert.equal((await values(user)).A, 0);
  await pick(user, "Debug", "Breakpoints and filters");
  await user.sees("C changes");
});
