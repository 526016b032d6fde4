// Setting, solving and marking an exercise, and passing lessons on.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { dirname } from "node:path";
import { test } from "node:test";
import { serveFolder } from "../../scripts/browser.js";
import { field, hasCode, pick, shows } from "./gestures.js";
import { file, visit } from "./harness.js";

const tail = (link) => link.slice(link.search(/[?#]/));
const SECRET = `def compute(vertex, messages):
    vertex.value = secret = 2 * vertex.out_degree
    vertex.vote_to_halt()
`;

async function setParam(user, name, value) {
  await field(user, name).fill(value);
  await field(user, name).blur();
}

test("the teacher's settings decide, and a mark goes stale with its program", async () => {
  const user = await visit();
  await pick(user, "Lessons", "Write PageRank");
  await hasCode(user, "Your code goes here");
  await setParam(user, "iterations", "0");
  await pick(user, "Graph", /Karate/);
  await user.press("Mark my program");
  await user.sees("right on 0 of 4 graphs");
  await user.write(readFileSync("crates/catalogue/programs/pagerank.py", "utf8"));
  await user.sees("mark it again");
  await user.page.waitForURL(/draft=/);
  await user.page.reload();
  await user.press("Mark my program");
  await user.sees("right on 4 of 4 graphs");
  await user.press("← Back to the exercise's graph and settings");
  await shows(user, "8 vertices");
  await user.press("Restore the starting text");
  await hasCode(user, "Your code goes here");
});

test("an address that is copied after an edit opens the student's text, and the reference is not on offer", async () => {
  const student = await visit();
  await pick(student, "Lessons", /Find the bug/);
  await hasCode(student, "It has a bug");
  await student.write(`# my try\n${SECRET}`);
  await student.page.waitForURL(/draft=.*#scenario=/);
  await student.says("Press Next");
  await student.page.waitForTimeout(1000);
  const friend = await visit(tail(student.page.url()));
  await hasCode(friend, "# my try");
  assert.equal(await friend.page.getByRole("alert").count(), 0);
  assert.equal(await field(friend, "Program").locator("option[value=sssp]").count(), 0);
  await friend.press("Mark my program");
  await friend.sees("right on 0 of 5 graphs");
  await friend.press("Leave the exercise");
  await field(friend, "Program").selectOption("sssp");
});

test("an exercise is tried before it has a link, which holds results in place of the teacher's program", async () => {
  const teacher = await visit();
  await teacher.write(SECRET);
  await shows(teacher, "my-sssp.py");
  await field(teacher, "Program").selectOption("bfs");
  await pick(teacher, "Lessons", "Make an exercise");
  await field(teacher, "What to do").fill("Twice the degree.");
  await teacher.press("Close Make an exercise");
  await pick(teacher, "Lessons", "Make an exercise");
  assert.equal(await field(teacher, "What to do").inputValue(), "Twice the degree.");
  await field(teacher, "Reference").selectOption({ label: "my-sssp.py" });
  await field(teacher, "Mark on this graph, and on").fill("detuor");
  await teacher.alerts("Did you mean detour");
  assert.equal(await field(teacher, "Link").count(), 0);
  await field(teacher, "Mark on this graph, and on").fill("ring:5 ".repeat(21));
  await teacher.sees("The starting text is right on 0 of 22 graphs");
  assert.doesNotMatch(await teacher.download(() => teacher.press("Save as a file")), /secret/);

  const student = await visit(tail(await field(teacher, "Link").inputValue()));
  await student.write(SECRET.replace("2 * vertex.out_degree", "len(vertex.edges) * 2.0"));
  await student.press("Mark my program");
  await student.sees("right on 22 of 22 graphs");
});

test("a framed exercise has its editor, and posts its mark to the course page", async () => {
  const user = await visit();
  const scenario = JSON.parse(readFileSync("crates/scenario/exercises/late-shortcut.json", "utf8"));
  const src = new URL("?embed", user.page.url()).href;
  const course = await serveFolder(dirname(file("index.html", "<!doctype html><body>")), { isolated: false });
  await user.page.goto(course.url);
  await user.page.evaluate(
    ([scenario, src]) => {
      const frame = Object.assign(document.createElement("iframe"), { src, width: 800, height: 560 });
      addEventListener("message", ({ data }) => {
        if (data.superstep === "ready") frame.contentWindow.postMessage({ superstep: "load", scenario }, "*");
        if (data.superstep === "mark") window.mark = data;
      });
      document.body.prepend(frame);
    },
    [scenario, src],
  );
  const frame = user.page.frameLocator("iframe");
  await frame.getByText("It has a bug").waitFor();
  await frame.getByRole("button", { name: "Mark my program" }).click();
  const mark = await (await user.page.waitForFunction(() => window.mark)).jsonValue();
  assert.deepEqual([mark.passed, mark.score, mark.graphs[0].rule], [false, 0.4, "differs"]);
  course.close();
});

test("a link holds the teacher's own lesson at its step", async () => {
  const teacher = await visit();
  await teacher.page.getByLabel("Open your own lesson").setInputFiles("tests/formats/lesson-1.md");
  await teacher.press("Show the answer");
  await teacher.press("Continue");
  await teacher.menu("Share");
  const link = tail(await field(teacher, "Link").inputValue());
  for (const student of [await visit(link), await visit(`?embed${link}`)]) {
    await student.sees("2 of 3");
    await student.press("Never");
    await student.sees("Not quite");
  }
});

test("what is to be predicted is not in the page, and a guess is read kindly", async () => {
  const user = await visit("?program=pagerank&graph=web&tab=table");
  await user.sees("After 1");
  await pick(user, "Lessons", "Predict, then reveal");
  await user.sees("What will superstep 0 leave?");
  assert.deepEqual((await user.rows())[0].slice(1, 4), ["0.125", "", ""]);
  assert.doesNotMatch(await user.page.locator(".costs").textContent(), /total|costs \d/i);
  await user.tab("Workers");
  await user.sees("would give the answer away");
  const guesses = user.page.getByLabel(/^Value of/);
  for (const [nth, guess] of [".13", "1/8", "0.5"].entries()) await guesses.nth(nth).fill(guess);
  await user.press("Reveal");
  await user.sees("You had 7 of 8 answers right");
  assert.match(await user.page.locator(".guesses tbody tr").nth(2).innerText(), /0\.5\s+0\.125/);
});
