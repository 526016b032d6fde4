// What the service worker has left in the browser.

async function until(page, holds) {
  const deadline = Date.now() + Number(process.env.PATIENCE ?? 90) * 1000;
  while (!(await page.evaluate(holds))) {
    if (Date.now() > deadline) throw new Error(`never true: ${holds}`);
    await page.waitForTimeout(100);
  }
}

/** Waits until the service worker has all of the site. */
export const isKept = (page) => until(page, async () => Boolean(await caches.match("./")));

/** Waits until there is no service worker, and no cache. */
export const isRemoved = (page) =>
  until(page, async () => (await caches.keys()).length + (await navigator.serviceWorker.getRegistrations()).length < 1);
