// What each release has stored in a browser opens in this one. The samples are in tests/formats.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { field, hasCode, listed, partition, pick, shows, values } from "./gestures.js";
import { visit } from "./harness.js";

/** Puts a sample in the browser's storage, and then opens `query`. */
async function visitWith(sample, query = "") {
  const user = await visit();
  await user.page.evaluate(
    async ({ localStorage: keys = {}, indexedDB: base }) => {
      for (const [key, value] of Object.entries(keys)) localStorage.setItem(key, value);
      if (!base) return;
      const opening = indexedDB.open(base.database);
      opening.onupgradeneeded = () => opening.result.createObjectStore(base.store);
      await new Promise((done) => opening.addEventListener("success", done));
      const writing = opening.result.transaction(base.store, "readwrite");
      const asFile = ({ name, text }) => new File([text], name);
      for (const [key, entry] of Object.entries(base.entries)) {
        const value = entry.version ? { ...entry, file: entry.file && asFile(entry.file) } : asFile(entry);
        writing.objectStore(base.store).put(value, key);
      }
      await new Promise((done) => writing.addEventListener("complete", done));
    },
    JSON.parse(readFileSync(`tests/formats/${sample}`, "utf8")),
  );
  return visit(query, { beside: user });
}

const records = (user) =>
  user.page.evaluate(() => Object.entries(localStorage).filter(([key]) => /\.(item|draft)\./.test(key)));

test("a version-1 draft opens by itself and by its address, and is rewritten once", async () => {
  const user = await visitWith("draft-1.json");
  await hasCode(user, 'print("kept")');
  await user.page.goto(new URL("?draft=1700000000000&superstep=0", user.page.url()).href);
  await field(user, "Log").getByText("kept").first().waitFor();
  const [[key, json], ...others] = await records(user);
  assert.deepEqual([key, JSON.parse(json)["text-version"], others], ["superstep.item.1700000000000", undefined, []]);
});

test("a draft that a version-1 tab writes again is kept beside its migrated self", async () => {
  const user = await visitWith("draft-1.json");
  const later = '{"version":1,"file":"old.py","text":"# later"}';
  await user.page.evaluate((later) => localStorage.setItem("superstep.draft.1700000000000", later), later);
  await user.page.reload();
  await hasCode(user, 'print("kept")');
  await field(user, "Program").selectOption({ label: "old-2.py" });
  await hasCode(user, "# later");
});

test("version-1 kept scenarios open whole by their addresses, again and again, and are listed", async () => {
  const user = await visitWith("kept-1.json", "?program=sssp&kept=1700000001000");
  await shows(user, "trains.csv · 3 vertices");
  assert.deepEqual(await values(user), { A: 0, B: 1, C: 3 });

  const other = await visit("?workers=2&kept=1700000002000", { beside: user });
  await shows(other, "Drawing · 4 vertices");
  await hasCode(other, 'print("kept")');
  await other.page.locator(".prompt", { hasText: "Who is next?" }).waitFor();
  assert.deepEqual(await partition(other), [1, 0, 1, 1]);
  assert.deepEqual((await listed(other, "Your graphs")).sort(), ["Drawing", "trains.csv"]);
});

test("each kind of version-2 item opens, and one of a later version is left alone", async () => {
  const user = await visitWith("store-2.json");
  await pick(user, "Cluster", /^Halves/);
  await shows(user, "3 workers · your own");
  assert.deepEqual(await partition(user), [0, 1, 0, 1, 0, 1]);
  await pick(user, "Graph", /^Triangle/);
  await shows(user, "Triangle · 3 vertices");
  assert.deepEqual(await values(user), { A: 0, B: 2.5, C: 3.5 });
  await pick(user, "Graph", /^trains.csv/);
  await shows(user, "trains.csv");
  assert.deepEqual(await values(user), { A: 0, B: 1, C: 3 });
  await field(user, "Program").selectOption({ label: "mine.py" });
  await hasCode(user, 'print("kept")');
  await pick(user, "Lessons", /^Short \d/);
  await user.sees("Press Next.");
  await pick(user, "Lessons", /^Who is next/);
  await user.page.locator(".prompt", { hasText: "Who is next?" }).waitFor();

  await user.page.evaluate(() => localStorage.setItem("superstep.item.5", '{"version":99}'));
  await user.page.reload();
  await user.says("start active");
  assert.equal(Object.fromEntries(await records(user))["superstep.item.5"], '{"version":99}');
});
