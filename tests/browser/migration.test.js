// Programs of format version 1 are rewritten as they open, whichever way they come.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { dirname } from "node:path";
import { test } from "node:test";
import { deflateSync } from "node:zlib";
import { serveFolder } from "../../scripts/browser.js";
import { file, visit } from "./harness.js";

const EXERCISE = readFileSync("tests/formats/exercise-1.json", "utf8");
const REWRITTEN = "letters = list(reversed(list(vertex.value)))";
const VALUES = { Basel: "l5", Bern: "n4" };

async function hasRewrittenProgram(user) {
  await user.page.locator(".cm-line", { hasText: REWRITTEN }).waitFor();
  assert.deepEqual(JSON.parse(await user.save("values", "JSON")), VALUES);
}

test("an exercise opens by its link and by its file, with both its programs rewritten", async () => {
  const byLink = await visit(`#scenario=${deflateSync(EXERCISE).toString("base64url")}`);
  const byFile = await visit();
  await byFile.page.getByLabel("Open graph").setInputFiles("tests/formats/exercise-1.json");
  for (const user of [byLink, byFile]) {
    await hasRewrittenProgram(user);
    await user.menu("Share");
    const saved = JSON.parse(await user.download(() => user.press("Save as a file")));
    assert.equal(saved["superstep-scenario"], 2);
    assert.ok(saved.exercise.reference.text.includes(REWRITTEN));
  }
});

test("a draft is rewritten once, and what is typed afterwards stays as it is", async () => {
  const user = await visit(`#scenario=${deflateSync('{"graph": {"text": "Bern Basel"}}').toString("base64url")}`);
  const stored = JSON.stringify({ version: 1, ...JSON.parse(EXERCISE).program });
  await user.page.evaluate((stored) => localStorage.setItem("superstep.draft.5", stored), stored);
  await user.page.reload();
  await user.page.getByLabel("Program", { exact: true }).selectOption({ label: "ends.py" });
  await hasRewrittenProgram(user);
  await user.write("def compute(vertex, messages):\n    vertex.value = next(reversed(vertex.id))\n");
  await user.page.waitForURL(/draft=5/);
  await user.page.reload();
  await user.page.locator(".cm-line", { hasText: "next(reversed(vertex.id))" }).waitFor();
});

test("a lesson opens with its program rewritten", async () => {
  const user = await visit();
  await user.menu("Lessons");
  await user.page.getByLabel("Open your own lesson").setInputFiles("tests/formats/lesson-1-programs.md");
  await hasRewrittenProgram(user);
});

test("a frame is given a scenario with no version, and obeys the next message after it", async () => {
  const user = await visit();
  const frame = `<!doctype html><iframe src="${new URL("?embed", user.page.url())}" width="900" height="600"></iframe>`;
  const course = await serveFolder(dirname(file("index.html", frame)), { isolated: false });
  await user.page.goto(course.url);
  await user.page.frameLocator("iframe").getByRole("status").filter({ hasText: "start active" }).waitFor();
  const { program, graph } = JSON.parse(EXERCISE);
  const state = await user.page.evaluate(
    (scenario) =>
      new Promise((done) => {
        addEventListener("message", ({ data }) => done(data), { once: true });
        frames[0].postMessage({ superstep: "load", scenario }, "*");
        frames[0].postMessage({ superstep: "step" }, "*");
      }),
    { program, graph },
  );
  course.close();
  assert.deepEqual([state.at, state.values], [0, VALUES]);
});
