// Drives the built site in Chromium, on a host that isolates it or on a plain one.

import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, afterEach, before } from "node:test";
import { launch, serveFolder } from "../../scripts/browser.js";

export { native } from "./command.js";

const PATIENCE_MS = Number(process.env.PATIENCE ?? 90) * 1000;
const folder = mkdtempSync(join(tmpdir(), "superstep-"));
const visits = [];
let browser, isolatingHost, plainHost;

before(async () => {
  const hosts = [true, false].map((isolated) => serveFolder("dist", { isolated }));
  [browser, isolatingHost, plainHost] = await Promise.all([launch(), ...hosts]);
});

afterEach(async () => {
  for (const { page, errors } of visits.splice(0)) {
    await page.context().close();
    assert.deepEqual(errors, []);
  }
});

after(async () => {
  isolatingHost.close();
  plainHost.close();
  await browser.close();
  rmSync(folder, { recursive: true });
});

/** Writes a file that both the page and the command can open. */
export function file(name, text) {
  writeFileSync(join(folder, name), text);
  return join(folder, name);
}

/**
 * Opens the page, and returns it with the gestures that tests share. It is a new browser's, or a new tab `beside` another
 * user's. `prepare` gets the tab before it loads.
 */
export async function visit(query = "", { isolated = true, site, beside, prepare, waits = true, ...options } = {}) {
  const context =
    beside?.page.context() ??
    (await browser.newContext({ viewport: { width: 1280, height: 720 }, serviceWorkers: "block", ...options }));
  const page = await context.newPage();
  await prepare?.(page);
  const errors = [];
  visits.push({ page, errors });
  page.setDefaultTimeout(PATIENCE_MS);
  // A trap in the engine is the page's to handle, but one in the page itself is a bug.
  page.on("console", (message) => message.text().includes("www/app") && errors.push(message.text()));
  page.on("pageerror", (error) => /app(_bg)?\.|bridge/.test(error.stack) && errors.push(error.stack));
  await page.goto((site ?? (isolated ? isolatingHost : plainHost).url) + query);

  const button = (name) => page.getByRole("button", { name, exact: true });
  const user = {
    page,
    button,
    says: (text) => page.getByRole("status").filter({ hasText: text }).waitFor(),
    sees: (text) => page.getByText(text).filter({ visible: true }).first().waitFor(),
    alerts: (text) => page.getByRole("alert").filter({ hasText: text }).waitFor(),
    menu: (text) => page.locator("summary", { hasText: text }).first().click(),
    tab: (name) => page.getByRole("tab", { name }).click(),
    code: () => page.locator(".cm-content").innerText(),
    async press(name, times = 1) {
      for (let i = 0; i < times; i++) await button(name).click();
    },
    async find(name) {
      await page.getByLabel("Find a vertex").fill(name);
      await page.keyboard.press("Enter");
    },
    async openGraph(path) {
      await page.getByLabel("Open graph").setInputFiles(path);
      await page.locator("summary", { hasText: path.split("/").pop() }).waitFor();
    },
    async write(program) {
      await page.locator(".cm-content").click();
      await page.keyboard.press("ControlOrMeta+a");
      await page.keyboard.insertText(program);
    },
    async download(act) {
      const [download] = await Promise.all([page.waitForEvent("download"), act()]);
      return readFileSync(await download.path(), "utf8");
    },
    async save(what, kind) {
      await user.menu("Export");
      return user.download(() => button(`Save ${what} as ${kind}`).click());
    },
    /** The table's rows, as text. */
    async rows() {
      await page.getByRole("rowheader").first().waitFor();
      return page
        .locator("tbody tr")
        .evaluateAll((rows) => rows.map((row) => [...row.cells].map((c) => c.textContent)));
    },
    /** The canvas, once it has stopped moving. */
    async picture(nth = 0) {
      const look = () =>
        page
          .locator("canvas")
          .nth(nth)
          .evaluate((canvas) => canvas.toDataURL());
      for (let last, now = await look(); ; now = await look()) {
        if (now === last) return now;
        last = now;
        await page.waitForTimeout(200);
      }
    },
  };
  if (waits) await page.getByRole("status").filter({ hasNotText: "Loading" }).waitFor();
  return user;
}

export const edgeList = (count, edge) => Array.from({ length: count }, (_, i) => edge(i).join(" ")).join("\n");
