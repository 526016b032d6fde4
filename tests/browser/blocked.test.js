// The page in browsers whose settings block all site data: no storage, locks, channels or service worker.

import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { chromium } from "playwright-core";
import puppeteer from "puppeteer-core";
import { launchOptions, serveFolder } from "../../scripts/browser.js";

const BLOCK = 2;

const BROWSERS = {
  async Chromium(profile) {
    const preferences = { profile: { default_content_setting_values: { cookies: BLOCK } } };
    mkdirSync(join(profile, "Default"));
    writeFileSync(join(profile, "Default", "Preferences"), JSON.stringify(preferences));
    return chromium.launchPersistentContext(profile, launchOptions());
  },
  Firefox: (userDataDir) =>
    puppeteer.launch({
      browser: "firefox",
      executablePath: process.env.FIREFOX,
      timeout: 90_000,
      userDataDir,
      extraPrefsFirefox: { "network.cookie.cookieBehavior": BLOCK },
    }),
};

for (const [name, launch] of Object.entries(BROWSERS)) {
  test(`${name} with site data blocked runs the first screen, on a plain host and on one that isolates it`, async (t) => {
    const profile = mkdtempSync(join(tmpdir(), "superstep-"));
    const browser = await launch(profile);
    t.after(() => browser.close().finally(() => rmSync(profile, { recursive: true, maxRetries: 5 })));
    const page = await browser.newPage();
    page.setDefaultTimeout(Number(process.env.PATIENCE ?? 90) * 1000);
    for (const isolated of [false, true]) {
      const site = await serveFolder("dist", { isolated });
      t.after(site.close);
      await page.goto(`${site.url}?threads=2`);
      await assert.rejects(
        page.evaluate(() => localStorage.length),
        /SecurityError|insecure/,
      );
      await page.waitForFunction(() => document.body.textContent.includes("total 159"));
    }
  });
}
