// What a reload brings back, what an embedded page passes on, and clicks that come before the engine.

import assert from "node:assert/strict";
import { dirname } from "node:path";
import { test } from "node:test";
import { serveFolder } from "../../scripts/browser.js";
import { field, hasCode, pick, program, shows } from "./gestures.js";
import { file, visit } from "./harness.js";

test("a reload keeps the theme, the layout, breakpoints, Against, the cost lab's A, Predict and Present", async () => {
  const user = await visit("?superstep=1");
  await user.press("Dark theme");
  await user.menu("View");
  await field(user, "Layout").selectOption({ label: "circle" });
  await field(user, "Speed").selectOption("4");
  await pick(user, "Debug", "Breakpoints and filters");
  for (const condition of ["vertex.value > 5", "9"]) {
    await field(user, "Condition").fill(condition);
    await user.press("Add");
  }
  await pick(user, "Debug", "Check this program");
  await field(user, "Against").selectOption({ label: "bfs.py" });
  await pick(user, "Cluster", "Compare two scenarios' costs");
  await user.press("Keep this one as A");
  await pick(user, "Lessons", "Predict, then reveal");
  await pick(user, "Lessons", /^Present/);
  await user.button("Stop presenting").waitFor();

  await user.page.reload();
  await user.sees("What will superstep 2 leave?");
  await user.press("Stop presenting");
  await user.press("Close Predict");
  await user.button("Keep B as A").waitFor();
  assert.equal(await user.page.locator("html").getAttribute("data-theme"), "dark");
  assert.equal(await field(user, "Speed").inputValue(), "4");
  assert.equal(await field(user, "Layout").count(), 0);
  await user.tab("Graph");
  assert.equal(await field(user, "Layout").inputValue(), "circle");
  await pick(user, "Debug", "Breakpoints and filters");
  await user.sees("vertex.value > 5");
  await user.sees("Line 9");
  await pick(user, "Debug", "Check this program");
  assert.equal(await field(user, "Against").inputValue(), "bfs.py");

  const other = await visit("?panel=check", { beside: user });
  assert.equal(await other.page.locator("html").getAttribute("data-theme"), "dark");
  assert.equal(await field(other, "Against").inputValue(), "no other program");
});

test("a reload straight after a keystroke keeps it", async () => {
  const user = await visit();
  await user.press("Next", 3);
  await user.write(program("just typed"));
  await Promise.all([user.page.waitForEvent("load"), user.page.evaluate(() => location.reload())]);
  await hasCode(user, "just typed");
});

test("Open in Superstep is a plain link to the frame's scenario, whatever else says embed", async (t) => {
  const user = await visit();
  const source = `${user.page.url()}?program=wcc&param=note%3Dembed&embed&graph=kite`;
  const course = await serveFolder(
    dirname(file("index.html", `<iframe width=800 height=560 src="${source}"></iframe>`)),
    { isolated: false },
  );
  t.after(course.close);
  await user.page.goto(course.url);
  const frame = user.page.frameLocator("iframe");
  await frame.getByRole("button", { name: "Next", exact: true }).click();
  await frame.getByRole("status").filter({ hasText: "ran" }).waitFor();
  const { searchParams } = new URL(
    await frame.getByRole("link", { name: "Open in Superstep" }).evaluate((link) => link.href),
  );
  const expected = { program: "wcc", graph: "kite", superstep: "0", beat: "compute", param: "note=embed" };
  assert.deepEqual(Object.fromEntries(searchParams), expected);
});

for (const [name, act, outcome] of [
  ["Next", (user) => user.press("Next", 5), (user) => user.says("5 messages are in flight")],
  ["Run to end", (user) => user.press("Run to end"), (user) => user.says("the run ends after")],
  ["Play", (user) => user.press("Play"), (user) => user.sees(/^Superstep 1$/)],
  ["Find", (user) => user.find("D"), (user) => user.sees("Vertex D · start")],
  ["an example", (user) => pick(user, "Graph", /Karate/), (user) => shows(user, "34 vertices")],
]) {
  test(`${name} works before the engine has arrived`, async () => {
    let arrive;
    const arrival = new Promise((resolve) => {
      arrive = resolve;
    });
    const prepare = (page) => page.context().route("**/host_bg.wasm", (route) => arrival.then(() => route.continue()));
    const user = await visit("", { prepare, waits: false });
    await user.sees("Starting the engine");
    await act(user);
    await user.sees("Starting the engine");
    arrive();
    await outcome(user);
  });
}
