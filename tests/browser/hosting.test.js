// The site on a plain static host, offline, and in another site's frame.

import assert from "node:assert/strict";
import { cpSync, mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { serveFolder } from "../../scripts/browser.js";
import { file, visit } from "./harness.js";
import { isKept } from "./offline.js";

test("a lecturer gets threads on a plain host, presents with a clicker and no network, and survives a reload", async () => {
  const host = await serveFolder("dist", { isolated: false });
  const user = await visit("?threads=2", { site: host.url, serviceWorkers: "allow" });
  await user.sees("2 threads.");
  await isKept(user.page);
  host.close();
  await user.page.context().setOffline(true);

  await user.menu("Lessons");
  await user.page.getByRole("button", { name: /^Present/ }).click();
  await user.page.waitForFunction(() => document.fullscreenElement);
  await user.page.locator(".cm-content").click();
  for (const key of [...Array(9).fill("PageDown"), "PageUp"]) await user.page.keyboard.press(key);
  await user.says("4 messages are in flight");
  await user.page.waitForURL(/superstep=2(&threads=2)?$/);
  await user.page.reload();
  await user.says("4 messages are in flight");
  await user.button("Stop presenting").waitFor();
  await user.page.getByText("2 threads.").waitFor({ state: "attached" });
  await user.page.keyboard.press("PageDown");
  await user.says("D, E and F wake");
});

test("a new version takes over, while a tab of the old one goes on", async () => {
  const site = join(dirname(file("unused", "")), "site");
  cpSync("dist", site, { recursive: true });
  const host = await serveFolder(site, { isolated: false });
  const user = await visit("?superstep=2", { site: host.url, serviceWorkers: "allow" });
  await isKept(user.page);

  const old = readdirSync(site).find((name) => name.startsWith("v-"));
  renameSync(join(site, old), join(site, "v-0123456789ab"));
  for (const name of ["index.html", "service.js"]) {
    writeFileSync(join(site, name), readFileSync(join(site, name), "utf8").replaceAll(old, "v-0123456789ab"));
  }
  await user.page.evaluate(async () => {
    const changed = new Promise((done) => navigator.serviceWorker.addEventListener("controllerchange", done));
    await (await navigator.serviceWorker.ready).update();
    await changed;
  });
  host.close();
  await user.page.workers()[0].evaluate(() => self.close());
  await user.alerts("was started again");
  await user.press("Next");
  await user.says("D, E and F wake");
  await user.page.reload();
  await user.page.locator('script[src^="v-0123456789ab/"]').waitFor({ state: "attached" });
  await user.says(/in flight|wake/);
});

test("no request leaves the site's origin, and the policy stops one that tries", async () => {
  const folder = join(dirname(file("unused", "")), "other");
  mkdirSync(folder);
  writeFileSync(join(folder, "index.html"), "other");
  const other = await serveFolder(folder, { isolated: false });
  const user = await visit("?lesson=supersteps", { isolated: false });
  const origins = new Set();
  user.page.on("request", (request) => origins.add(new URL(request.url()).origin));
  await user.page.reload();
  await user.sees("Think like a vertex");
  assert.deepEqual([...origins], [new URL(user.page.url()).origin]);
  const stopped = (url) =>
    new Promise((done) => {
      document.addEventListener("securitypolicyviolation", (event) => done(event.effectiveDirective));
      fetch(url, { mode: "no-cors" }).then(
        () => done("fetched"),
        () => {},
      );
    });
  assert.equal(await user.page.evaluate(stopped, other.url), "connect-src");
  other.close();
});

test("a course page on another origin embeds a scenario, and drives it by messages", async () => {
  const user = await visit("?superstep=1");
  await user.menu("Share");
  const snippet = await user.page.getByLabel("Snippet", { exact: true }).inputValue();
  const course = await serveFolder(dirname(file("index.html", `<!doctype html><h1>Course</h1>${snippet}`)), {
    isolated: false,
  });
  await user.page.goto(course.url);
  const frame = user.page.frameLocator("iframe");
  await frame.getByRole("status").filter({ hasText: "5 messages are in flight" }).waitFor();
  assert.equal(await user.page.frames()[1].evaluate(() => crossOriginIsolated), false);
  assert.equal(await frame.getByRole("banner").count(), 0);

  const ask = (message) =>
    user.page.evaluate(
      (message) =>
        new Promise((done) => {
          addEventListener("message", ({ data }) => done(data), { once: true });
          frames[0].postMessage(message, "*");
        }),
      message,
    );
  const values = { A: 0, B: 5, C: 2, D: 8, E: 9, F: 13 };
  const state = {
    superstep: "state",
    at: 2,
    beat: "send",
    ended: false,
    cut_off: false,
    cost: 37,
    values,
    error: null,
  };
  assert.deepEqual(await ask({ superstep: "step", beats: 3 }), state);
  const loaded = await ask({
    superstep: "load",
    scenario: { program: "wcc", graph: { text: "1 2\n3 4" }, superstep: 1 },
  });
  assert.deepEqual(loaded.values, { 1: 1, 2: 1, 3: 3, 4: 3 });
  assert.match((await ask({ superstep: "load", scenario: { program: "wc" } })).error, /Did you mean `wcc`/);
  await frame.getByRole("button", { name: "Back" }).click();
  await user.page.keyboard.press("PageUp");
  await frame.getByRole("status").filter({ hasText: "At the barrier" }).waitFor();
  assert.equal((await ask({ superstep: "state" })).at, 0);
  course.close();
});

test("the first screen's graph is drawn before the engine has arrived", async () => {
  const user = await visit();
  await user.page.context().route("**/host_bg.wasm", () => {});
  await user.page.reload();
  await user.sees("Starting the engine");
  const hasInk = () => {
    const canvas = document.querySelector("canvas");
    return canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data.some(Boolean);
  };
  await user.page.waitForFunction(hasInk);
  await user.says("Loading");
});
