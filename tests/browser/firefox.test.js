// The main job, the editor and the debugger in Firefox. Playwright drives only its own patched build, so Puppeteer drives the system's.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { setTimeout } from "node:timers/promises";
import puppeteer from "puppeteer-core";
import { serveFolder } from "../../scripts/browser.js";
import { native } from "./command.js";

let browser;

before(async () => {
  browser = await puppeteer.launch({ browser: "firefox", executablePath: process.env.FIREFOX, timeout: 90_000 });
});
after(() => browser.close());

async function visit(t, query, isolated) {
  const site = await serveFolder("dist", { isolated });
  const context = await browser.createBrowserContext();
  t.after(() => context.close().finally(site.close));
  const page = await context.newPage();
  page.setDefaultTimeout(Number(process.env.PATIENCE ?? 90) * 1000);
  await page.setViewport({ width: 1280, height: 720 });
  await page.goto(site.url + query);
  return {
    page,
    sees: (text) => page.waitForFunction((text) => document.body.textContent.includes(text), { polling: 100 }, text),
    press: (name) => page.locator(`::-p-xpath(//button[normalize-space()="${name}" or @aria-label="${name}"])`).click(),
  };
}

/** Asks again and again, since Puppeteer can lose a wait that is under way when the page reloads itself. */
async function started(page) {
  const state = () =>
    document.querySelector("[data-threads-used]") && {
      isIsolated: crossOriginIsolated,
      milliseconds: performance.now(),
    };
  for (const end = Date.now() + page.getDefaultTimeout(); Date.now() < end; await setTimeout(100)) {
    const found = await page.evaluate(state).catch(() => null);
    if (found) return found;
  }
  assert.fail("the page did not start");
}

test("Firefox: the first screen is told beat by beat", async (t) => {
  const user = await visit(t, "", true);
  await user.sees("total 159");
  const costs = await user.page.$$eval(".chart .cost", (labels) => labels.map((label) => label.textContent));
  assert.deepEqual(costs, ["30", "40", "37", "29", "23"]);
  for (let beat = 0; beat < 7; beat++) await user.press("Next");
  await user.sees("B, D, E and F ran while 2 others slept");
  await user.press("Next");
  await user.sees("Every vertex has voted to halt, but 4 messages are in flight");
  await user.press("Run to end");
  await user.sees("the run ends after 5 supersteps");
});

test("Firefox: a typed program fails with a traceback, is stepped through, and is mended", async (t) => {
  const { page, ...user } = await visit(t, "", true);
  const write = async (text) => {
    await page.locator(".cm-content").click();
    await page.keyboard.down("Control");
    await page.keyboard.press("a");
    await page.keyboard.up("Control");
    await page.keyboard.type(text);
  };
  await user.sees("total 159");
  await write("def compute(vertex, messages): share = 6 // vertex.out_degree; vertex.vote_to_halt()");
  await user.sees("ZeroDivisionError");
  await user.press("Step through the call");
  await user.sees("Call of F");
  await write("def compute(vertex, messages): vertex.value = 7 * vertex.out_degree; vertex.vote_to_halt()");
  await page.waitForFunction(() => !document.body.textContent.includes("ZeroDivisionError"), { polling: 100 });
  await user.press("Run to end");
  await user.sees("the run ends after 1 superstep");
});

test("Firefox: a value is traced back to its first cause", async (t) => {
  const user = await visit(t, "?superstep=4&beat=barrier&vertex=F", true);
  await user.press("Why this value?");
  await user.sees(native("why", "sssp", "detour", "--vertex=F").chain.at(-1).text);
});

test("Firefox: on a plain host, PageRank gets two threads and the native values, to the bit", async (t) => {
  // On a busy machine, a short run can be over before the second thread gets a turn.
  const graph = "power-law:80000,degree=10,seed=3,directed";
  const { page, ...user } = await visit(t, `?program=pagerank&graph=${graph}&threads=2`, false);
  const { isIsolated, milliseconds } = await started(page);
  if (!isIsolated) {
    assert.ok(milliseconds > 3000, "only a slow service worker may leave the threads to the next visit");
    await page.evaluate(() => navigator.serviceWorker.ready.then(() => {}));
    await page.reload();
  }
  await page.waitForSelector('[data-threads-used="2"]');
  // Puppeteer cannot receive Firefox's downloads, so the file is read on its way out.
  await page.evaluate(() => {
    const create = URL.createObjectURL;
    URL.createObjectURL = (blob) => {
      // Workers start from blobs too.
      if (blob.type !== "text/javascript") window.saved = blob;
      return create(blob);
    };
  });
  await page.locator("summary::-p-text(Export)").click();
  await user.press("Save values as JSON");
  const saved = await (await page.waitForFunction(() => window.saved?.text(), { polling: 100 })).jsonValue();
  assert.deepEqual(JSON.parse(saved), native("run", "pagerank", graph).values);
});
