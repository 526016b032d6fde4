// Measures the built page in Chromium, and leaves the figures as page.json in the folder that it is given.

import { readdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { brotliCompressSync, gzipSync } from "node:zlib";
import { launch, serveFolder } from "../scripts/browser.js";

/** @import { Page } from "playwright-core" */

const folder = process.argv[2];
// Frames then take as long as their work, and not until the next refresh of a screen.
const browser = await launch(["--enable-unsafe-swiftshader", "--disable-frame-rate-limit", "--disable-gpu-vsync"]);
const plain = await launch();
const [site, peers] = await Promise.all(["dist", folder].map((path) => serveFolder(path, { isolated: true })));
await writeFile(join(folder, "index.html"), "<!doctype html><title>Peers</title><div></div>");

/**
 * @param {string} url
 * @param {import("playwright-core").Browser} where
 */
async function open(url, where = plain) {
  const page = await where.newPage({ viewport: { width: 1440, height: 860 }, serviceWorkers: "block" });
  page.setDefaultTimeout(180_000);
  await page.addInitScript(() => {
    const note = (/** @type {PerformanceEntry} */ { duration }) => performance.mark("long", { detail: duration });
    new PerformanceObserver((tasks) => tasks.getEntries().forEach(note)).observe({ type: "longtask" });
  });
  await page.goto(url);
  return page;
}

/** @type {(page: Page, text: string | RegExp) => Promise<void>} */
const says = (page, text) => page.getByRole("status").filter({ hasText: text }).waitFor();
/** @type {(page: Page, name: string) => Promise<void>} */
const press = (page, name) => page.getByRole("button", { name, exact: true }).click();

/**
 * In the page: the mean milliseconds of a frame, while `pan` moves the picture to and fro in each.
 * @param {(pixels: number) => void} pan
 */
async function frameTime(pan) {
  const frame = () => new Promise(requestAnimationFrame);
  for (let i = 0; i < 3; i++) await frame();
  const started = performance.now();
  let frames = 0;
  for (; frames < 6 || performance.now() < started + 3000; frames++) {
    pan(frames % 120 < 60 ? 5 : -5);
    await frame();
  }
  return (performance.now() - started) / frames;
}

async function panning() {
  const page = await open(`${site.url}?program=pagerank&graph=power-law:25000,degree=8,directed&workers=1`, browser);
  await page.getByText("· total").waitFor();
  // The layout settles meanwhile.
  await page.waitForTimeout(30_000);
  await page.locator("summary", { hasText: "Export" }).click();
  const [download] = await Promise.all([page.waitForEvent("download"), press(page, "Save this graph as JSON")]);
  const drawing = JSON.parse(await readFile(await download.path(), "utf8"));
  const { x, y, width, height } = (await page.locator("canvas").first().boundingBox()) ?? process.exit(1);
  await page.mouse.move(x + 5, y + 5);
  await page.mouse.down();
  const drag = await page.evaluateHandle(
    ([clientX, clientY]) =>
      (/** @type {number} */ pixels) => {
        clientX += pixels;
        const move = new PointerEvent("pointermove", { pointerId: 1, buttons: 1, clientX, clientY, bubbles: true });
        document.querySelector("canvas")?.dispatchEvent(move);
      },
    [x + 5, y + 5],
  );
  /** @type {Record<string, number>} */
  const times = { edges: drawing.edges.length, ours: await page.evaluate(frameTime, drag) };
  await page.close();

  for (const name of ["floor", "sigma", "cytoscape"]) {
    const peer = await open(peers.url, browser);
    const pan = await peer.evaluateHandle(
      async ({ name, drawing, size, url }) => {
        const container = /** @type {HTMLElement} */ (document.querySelector("div"));
        container.style.cssText = size;
        return (await import(url)).PEERS[name](container, drawing);
      },
      { name, drawing, size: `width: ${width}px; height: ${height}px`, url: `${peers.url}peers.js` },
    );
    times[name] = await peer.evaluate(frameTime, pan);
    await peer.close();
  }
  return times;
}

/**
 * Uses the page as `use` says, once it has started. The longest task is 0 if none took 50 ms.
 * @param {string} query
 * @param {(page: Page) => Promise<void>} use
 */
async function visit(query, use) {
  const page = await open(site.url + query);
  await says(page, "start active");
  await page.evaluate(() => performance.clearMarks("long"));
  const started = Date.now();
  await use(page);
  const tasks = await page.evaluate(() =>
    performance.getEntriesByName("long").map((mark) => /** @type {PerformanceMark} */ (mark).detail),
  );
  await page.close();
  return { seconds: (Date.now() - started) / 1000, longest: Math.max(0, ...tasks) };
}

/**
 * Opens a file of edges with a few hubs.
 * @param {Page} page
 * @param {number} edges
 * @param {number} vertices
 */
async function openEdges(page, edges, vertices) {
  const path = join(folder, "page-edges.txt");
  const scatter = (/** @type {number} */ i) => ((Math.imul(i, 0x9e3779b1) >>> 0) / 2 ** 32) ** 3;
  await writeFile(
    path,
    Array.from({ length: edges }, (_, i) => `${i % vertices} ${Math.floor(vertices * scatter(i))}\n`).join(""),
  );
  await page.getByLabel("Open graph").setInputFiles(path);
  await says(page, `All ${vertices.toLocaleString("en")} vertices`);
}

/** @param {Page} page */
async function stepAndFinish(page) {
  for (const sentence of [/ran/, /in flight/, /At the barrier/, /ran/, /in flight/]) {
    await press(page, "Next");
    await says(page, sentence);
    await page.waitForTimeout(1000);
  }
  await page.getByLabel("Find a vertex").fill("17");
  await page.keyboard.press("Enter");
  await page.getByText("Vertex 17 ·").waitFor();
  await page.waitForTimeout(1000);
  await press(page, "Run to end");
  await says(page, "the run ends");
  await page.getByRole("tab", { name: "Table" }).click();
  await page.getByRole("columnheader", { name: "After 30" }).waitFor();
}

/** @type {(edges: number, vertices: number) => Promise<unknown>} */
const large = (edges, vertices) =>
  visit("?program=pagerank", (page) => openEdges(page, edges, vertices).then(() => stepAndFinish(page)));

/** @param {Page} page */
async function scrub(page) {
  await press(page, "Run to end");
  await says(page, "after 100,000 supersteps");
  const { x, y, width, height } =
    (await page.getByRole("slider", { name: "Timeline" }).boundingBox()) ?? process.exit(1);
  for (const share of [0.5, 0.13, 0.87]) {
    await page.mouse.click(x + share * width, y + height - 8);
    await page.getByText(new RegExp(`Why superstep (${share * 100 - 1}|${share * 100})\\d{3} costs`)).waitFor();
  }
}

async function download() {
  const names = await readdir("dist", { recursive: true, withFileTypes: true });
  const sizes = { page: { gzip: 0, brotli: 0 }, all: { gzip: 0, brotli: 0 } };
  // The reader of workbooks is fetched only for one.
  for (const entry of names.filter((entry) => entry.isFile() && !entry.name.startsWith("workbook"))) {
    const bytes = await readFile(join(entry.parentPath, entry.name));
    const [gzip, brotli] = [gzipSync(bytes, { level: 9 }).length, brotliCompressSync(bytes).length];
    for (const size of /host|worker|raster|painter/i.test(entry.name) ? [sizes.all] : [sizes.page, sizes.all]) {
      size.gzip += gzip;
      size.brotli += brotli;
    }
  }
  return sizes;
}

/** @type {Record<string, () => Promise<unknown>>} */
const measures = {
  panning,
  million: () => large(1e6, 125_000),
  sparseMillion: () => large(1e6, 500_000),
  tenMillion: () => large(1e7, 1_250_000),
  long: () => visit("?program=bfs&graph=line:100000,directed&max-supersteps=200000", scrub),
  download,
};
/** @type {Record<string, unknown>} */
const figures = {};
for (const [name, measure] of Object.entries(measures)) {
  if (process.argv.length > 3 && !process.argv.includes(name)) continue;
  figures[name] = await measure();
  console.error(name, figures[name]);
}
await writeFile(join(folder, "page.json"), JSON.stringify(figures));
await Promise.all([browser.close(), plain.close()]);
site.close();
peers.close();
