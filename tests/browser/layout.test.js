// The table, the panes, Present, small screens, and habits.

import assert from "node:assert/strict";
import { test } from "node:test";
import { field, hasCode, paste, pick, program, shows } from "./gestures.js";
import { file, visit } from "./harness.js";

const box = (user, selector) => user.page.locator(selector).first().boundingBox();
const firstCells = async (user) => (await user.rows()).map(([name]) => name);

test("the table sorts, filters and copies, and Find ignores case and accents", async () => {
  const user = await visit("?program=bfs&tab=table", { permissions: ["clipboard-read", "clipboard-write"] });
  await user.openGraph(file("names.csv", "from,to\nAda,v10\nv10,Zoë\nZoë,v2\n"));
  await user.sees("Zoë");
  assert.deepEqual(await firstCells(user), ["Ada", "v2", "v10", "Zoë"]);
  await user.press("After 3");
  await user.page.locator("[aria-sort=descending]", { hasText: "After 3" }).waitFor();
  await user.page.locator("tbody tr:first-child", { hasText: "v2" }).waitFor();
  await field(user, "Filter the rows").fill("V");
  await user.sees("2 rows");
  await user.press("Copy");
  await user.button("Copied").waitFor();
  const copied = await user.page.evaluate(() => navigator.clipboard.readText());
  assert.match(copied, /^vertex\tstart\tafter 0.*\nv2\t.*\t3\nv10\t.*\t1\n$/);
  await user.find("ZOE");
  await user.sees("Vertex Zoë");
});

test("the selection is in view on the tab that is opened", async () => {
  const user = await visit("?program=bfs&graph=grid:2500");
  await user.find("2400");
  await user.tab("Table");
  await user.page.waitForFunction(() => {
    const row = document.querySelector("tr.selected")?.getBoundingClientRect();
    return row && document.elementFromPoint(row.x + 20, row.y + 10)?.textContent === "2400";
  });
  assert.match(await user.save("the picture", "SVG"), />2400<\/text>/);
});

test("panes fold and resize, and stay so after a reload", async () => {
  const user = await visit();
  const before = await box(user, ".stage");
  await user.press("Hide the details");
  const handle = await box(user, "[aria-label='Size of the code']");
  await user.page.mouse.move(handle.x + 3, handle.y + 30);
  await user.page.mouse.down();
  await user.page.mouse.move(200, handle.y + 30);
  await user.page.mouse.up();
  await user.page.reload();
  await user.says("Press Next");
  const after = await box(user, ".stage");
  assert.deepEqual([after.x, after.width, before.width < 700], [200, 1080, true]);
  await pick(user, "Debug", "Check this program");
  await user.sees("Nothing wrong was found");
});

for (const [width, height] of [
  [360, 560],
  [1024, 768],
  [1280, 720],
  [1920, 1080],
]) {
  test(`at ${width} pixels nothing sticks out, and a lesson's question is in view`, async () => {
    const user = await visit("?lesson=cost", { viewport: { width, height } });
    await user.sees("How long does that take?");
    const question = await field(user, "Your answer").boundingBox();
    assert.ok(question.y + question.height <= height);
    await user.press("Close the lesson");
    await user.tab("Workers");
    for (const name of ["Load", "Partition"]) {
      await user.press(name);
      await user.page.locator(".workers table").first().waitFor();
      const rights = await user.page
        .locator(".workers table")
        .evaluateAll((all) => all.map((it) => it.getBoundingClientRect().right));
      assert.ok(Math.max(...rights) <= width, `${name}: ${rights}`);
    }
    assert.equal(await user.page.evaluate(() => document.documentElement.scrollWidth), width);
  });
}

test("no line of the catalogue wraps", async () => {
  const user = await visit("", { viewport: { width: 1440, height: 860 } });
  const names = await field(user, "Program").evaluate((select) => [...select.options].map(({ value }) => value));
  for (const name of names) {
    await field(user, "Program").selectOption(name);
    await user.page.waitForFunction(
      () => [...document.querySelectorAll(".cm-line")].every((it) => it.offsetHeight < 25),
      null,
      { timeout: 5000 },
    );
  }
});

test("a slide has the graph beside a lesson, in large type, and the clicker goes on to the next lesson", async () => {
  const user = await visit("?lesson=halting&step=4&answered=on");
  await user.sees("4 of 4");
  await pick(user, "Lessons", /^Present/);
  await user.button("Stop presenting").waitFor();
  const smallest = await user.page.evaluate(() => {
    const hasText = (it) => [...it.childNodes].some((node) => node.nodeType === 3 && node.data.trim());
    const shown = [...document.querySelectorAll(".page *")].filter((it) => hasText(it) && it.checkVisibility());
    return Math.min(...shown.map((it) => Number.parseFloat(getComputedStyle(it).fontSize) * it.currentCSSZoom));
  });
  assert.ok(smallest >= 22, String(smallest));
  assert.ok((await box(user, ".drawing")).width > 700);
  await user.page.keyboard.press("PageDown");
  await user.page.waitForURL(/lesson=shortest-paths/);
});

test("Space plays after a click, pasted Python is a program, and exports are named apart", async () => {
  const user = await visit();
  await user.tab("Graph");
  await user.page.keyboard.press("Space");
  await user.press("Pause");
  await paste(user, program("pasted"));
  await shows(user, "pasted.py");
  await hasCode(user, "# pasted");
  await user.page.locator(".cm-focused").waitFor();
  await user.menu("Export");
  const [download] = await Promise.all([user.page.waitForEvent("download"), user.press("Save values as CSV")]);
  assert.equal(download.suggestedFilename(), "pasted-detour-values.csv");
});
