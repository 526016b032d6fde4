// The browser's half of `./x bench`. Runs the cases of native.json again in Chromium, and leaves browser.json beside it.

import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { launch, serveFolder } from "../scripts/browser.js";

/**
 * Runs in the page.
 * @param {Record<string, {recipe: string, digest: string}>} native
 */
async function measure(native) {
  /** A pool's size is fixed for the life of its worker. */
  async function start(/** @type {number} */ threads) {
    const worker = new Worker("worker.js", { type: "module" });
    const ask = (/** @type {unknown[]} */ ...request) =>
      new Promise((resolve, reject) => {
        worker.onerror = (event) => reject(new Error(event.message));
        worker.onmessage = ({ data }) => (data.error ? reject(new Error(data.error)) : resolve(data.answer));
        worker.postMessage(request);
      });
    await ask("start", threads);
    return ask;
  }
  const [one, two] = [await start(1), await start(2)];

  /** The best time of each. They take turns, so that a busy moment does not fall on one alone. */
  async function best(/** @type {boolean} */ general, /** @type {number} */ rounds) {
    const times = { one: Infinity, two: Infinity, batches: Infinity };
    for (let round = 0; round < rounds; round++) {
      times.one = Math.min(times.one, await one("seconds", general));
      times.two = Math.min(times.two, await two("seconds", general));
      if (general) times.batches = Math.min(times.batches, await one("seconds", false));
    }
    return times;
  }

  async function timeCase(/** @type {string} */ name, /** @type {boolean} */ general, /** @type {number} */ rounds) {
    const { recipe, digest } = native[name];
    for (const ask of [one, two]) {
      if ((await ask("load", "pagerank", recipe)) !== digest) throw new Error(`${name} differs from the native run`);
    }
    const times = await best(general, rounds);
    console.info(name, JSON.stringify(times));
    return times;
  }
  const figures = {
    "power-law.pagerank": await timeCase("power-law.pagerank", false, 10),
    "grid.pagerank": await timeCase("grid.pagerank", false, 10),
    "general.pagerank": await timeCase("general.pagerank", true, 4),
  };
  await one("checkGraphology", native["general.pagerank"].recipe);
  // graphology takes minutes over 4 million edges, so both sides get a graph of 1 million, and it gets one round.
  for (const ask of [one, two]) await ask("load", "pagerank", "power-law:65536,degree=32,directed");
  const million = await best(false, 10);
  return { ...figures, million: { ...million, graphology: await one("timeGraphology") } };
}

const folder = process.argv[2];
await writeFile(join(folder, "index.html"), "<!doctype html><title>Benchmarks</title>");
const [browser, site] = await Promise.all([launch(), serveFolder(folder, { isolated: true })]);
try {
  const page = await browser.newPage();
  page.on("console", (message) => message.type() === "info" && console.error(message.text()));
  await page.goto(site.url);
  const figures = await page.evaluate(measure, JSON.parse(await readFile(join(folder, "native.json"), "utf8")));
  await writeFile(join(folder, "browser.json"), JSON.stringify({ ...figures, version: browser.version() }));
} finally {
  await browser.close();
  site.close();
}
