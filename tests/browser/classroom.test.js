// Lessons, predictions, exercises, and saving and sharing.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { edgeList, file, native, visit } from "./harness.js";

const sample = (name) => readFileSync(`tests/formats/${name}`, "utf8");
const fragment = (link) => link.slice(link.indexOf("#"));

async function teach(user, item) {
  await user.menu("Lessons");
  await user.page.getByRole("button", { name: item }).click();
}

for (const name of readdirSync("www/lessons")) {
  test(`the lesson ${name} plays to its end`, async () => {
    const titles = [...readFileSync(`www/lessons/${name}`, "utf8").matchAll(/^## (.*)/gm)].map(([, title]) => title);
    const user = await visit(`?lesson=${name.replace(".md", "")}`);
    const lesson = user.page.getByRole("region", { name: "Lesson" });
    for (const title of titles) {
      await lesson.getByRole("heading", { name: title, exact: true }).waitFor();
      await lesson.getByRole("button", { name: /Show the answer|Do it for me/ }).waitFor();
      await user.page.keyboard.press("PageDown");
      await lesson.getByRole("button", { name: /Continue|following lesson|Finish/ }).waitFor();
      assert.doesNotMatch(await lesson.innerText(), /\{\{/);
      assert.equal(await user.page.getByRole("alert").count(), 0);
      if (title !== titles.at(-1)) await user.page.keyboard.press("PageDown");
    }
    await lesson.getByText(`${titles.length} of ${titles.length}`).waitFor();
  });
}

test("a teacher's own lesson marks a typed answer, a choice and an action, and outlasts a reload", async () => {
  const user = await visit();
  await user.page.getByLabel("Open your own lesson").setInputFiles("tests/formats/lesson-1.md");
  await user.sees("What does B hold after superstep 2?");
  assert.ok(await user.page.getByLabel("Inspector", { exact: true }).isHidden());
  await user.page.getByLabel("Your answer").fill("3");
  await user.press("Check");
  await user.sees("✓ Right.");
  await user.sees("Vertex B · superstep 2");
  await user.press("Continue");
  await user.press("Never");
  await user.sees("✗ Not quite.");
  await user.press("Continue");
  await user.page.waitForURL(/step=3/);
  await user.page.reload();
  await user.sees("Put every vertex on one worker");
  await user.menu("Cluster");
  await user.page.getByLabel("Workers", { exact: true }).fill("1");
  await user.sees("Now 0 cross, in place of 2");
});

test("a lecturer asks what the next superstep holds, and reveals it with the clicker", async () => {
  const user = await visit("?superstep=1&beat=barrier");
  await teach(user, "Predict, then reveal");
  await user.sees("What will superstep 2 leave?");
  assert.equal(await user.page.locator(".chart rect.w").filter({ visible: true }).count(), 2);
  await user.page.getByLabel("Value of B").fill("5");
  await user.page.getByLabel("Value of D").fill("6");
  await user.page.getByLabel("Cost", { exact: true }).fill("37");
  await user.page.keyboard.press("PageDown");
  await user.sees("You had 4 of 7 answers right");
  assert.deepEqual((await user.rows())[3], ["D", "9", "6 8", "yes"]);
  await user.press("Ask about the following one");
  await user.sees("What will superstep 3 leave?");
});

test("a teacher sets a find-the-bug exercise by link, and a student is shown a counterexample and mends it", async () => {
  const teacher = await visit();
  const buggy = readFileSync("tests/programs/bugs/settles-too-early.py", "utf8");
  await teacher.write(buggy);
  await teach(teacher, "Make an exercise");
  await teacher.page.getByLabel("What to do").fill("Find the <b>bug</b>.");
  await teacher.page.getByLabel("Reference").selectOption({ label: "sssp.py" });
  await teacher.page.getByText("no secret").waitFor();

  const student = await visit(fragment(await teacher.page.getByLabel("Link", { exact: true }).inputValue()));
  await student.sees("Find the <b>bug</b>.");
  await student.press("Mark my program");
  await student.sees(/right on [0-5] of 6 graphs/);
  await student.press("Open the counterexample");
  await student.sees("Smallest · 3 vertices");
  await student.write(buggy.replace("vertex.value == inf and best < inf", "best < vertex.value"));
  await student.page.waitForURL(/draft=.*#scenario=/);
  await student.page.reload();
  await student.press("Mark my program");
  await student.sees("right on 6 of 6 graphs");
});

test("a link holds the scenario and the beat, and leaves the reader's own draft alone", async () => {
  const author = await visit("?program=wcc&graph=kite&workers=3&g=9&superstep=1&beat=barrier");
  await author.write(`# theirs\n${await author.code()}`);
  await author.page.waitForURL(/draft=/);
  await author.menu("Share");
  const link = await author.page.getByLabel("Link", { exact: true }).inputValue();
  const saved = file("scenario.json", await author.download(() => author.press("Save as a file")));
  const { cost } = native("run", saved);
  assert.equal(cost, native("run", "wcc", "kite", "--workers", "3", "--g", "9").cost);

  const reader = await visit("?program=wcc");
  await reader.write("# mine");
  await reader.page.waitForURL(/draft=/);
  await reader.page.goto(link);
  await reader.says("At the barrier");
  await reader.sees(`total ${cost}`);
  await reader.write("# changed");
  await reader.page.getByLabel("Program", { exact: true }).selectOption({ label: "my-wcc.py" });
  await reader.page.locator(".cm-content", { hasText: "# mine" }).waitFor();
});

test("a file and a link of version 1 open", async () => {
  const [byFile, byLink] = [await visit(), await visit(`#scenario=${sample("link-1.txt").trim()}`)];
  await byFile.page.getByLabel("Open graph").setInputFiles("tests/formats/scenario-1.json");
  for (const user of [byFile, byLink]) {
    await user.sees("Vertex Bern · superstep 1");
    await user.sees("Who is next?");
    await user.sees("Worker 1 is 2 times as slow");
    await user.says(/At the barrier.*A checkpoint/);
  }
});

test("a damaged, oversized or newer link gets a message, and the page opens", async () => {
  const { deflateSync } = await import("node:zlib");
  const link = (text) => deflateSync(text).toString("base64url");
  for (const [end, message] of [
    [sample("link-1.txt").slice(0, 200), "The link is damaged"],
    [link(" ".repeat(5_000_000)), "past the limit"],
    [link('{"superstep-scenario": 99}'), "of version 99"],
  ]) {
    const user = await visit(`#scenario=${end}`);
    await user.alerts(message);
    await user.says("All 6 vertices");
  }
});

test("a scenario too large for a link is offered as a file, and a reload still comes back to its beat", async () => {
  const user = await visit("?program=wcc");
  const path = file(
    "large.txt",
    edgeList(20_000, (i) => [i % 5003, (i * 7919) % 4999]),
  );
  await user.openGraph(path);
  await user.press("Next", 5);
  await user.page.waitForURL(/superstep=1.*kept=/);
  await user.menu("Share");
  await user.sees("too large for a link");
  const saved = file("large.json", await user.download(() => user.press("Save as a file")));
  assert.deepEqual(native("run", saved).steps, native("run", "wcc", path).steps);
  await user.page.reload();
  await user.says(`${native("run", saved).steps[1].sent.toLocaleString("en")} messages are in flight`);
});
