// Starts the page, and the service worker that keeps it for use offline.

import init from "./app.js";

/** After this long, the page starts without threads. */
const PATIENCE_MS = 3000;
const RELOADED = "superstep.reloaded-at";
/** A load that began this soon after the page asked for one is that very load, and must not ask again. */
const REPEAT_MS = 1000;
const SCRIPT = new URL("service.js", document.baseURI).href;

/**
 * Resolves when the service worker can serve pages.
 * @returns {Promise<ServiceWorker>}
 */
async function register() {
  const registration = await navigator.serviceWorker.register(SCRIPT);
  while (registration.active?.scriptURL !== SCRIPT) {
    await new Promise((resolve) => navigator.serviceWorker.addEventListener("controllerchange", resolve));
  }
  return registration.active;
}

/**
 * A plain host sends no isolation headers. The service worker adds them, but only to a page that it has served, which
 * it has not on the first visit or after Shift+reload. Returns whether the page is about to be loaded again.
 * @param {Promise<ServiceWorker>} service
 */
async function reloadForThreads(service) {
  // A time, since a flag could not be cleared: Chromium gives the isolated page a copy of the storage.
  const isRepeat = performance.timeOrigin - Number(sessionStorage.getItem(RELOADED)) < REPEAT_MS;
  if (crossOriginIsolated || isRepeat || navigator.serviceWorker.controller?.scriptURL === SCRIPT) return false;
  if (!(await Promise.race([service, new Promise((resolve) => setTimeout(resolve, PATIENCE_MS))]))) return false;
  sessionStorage.setItem(RELOADED, String(performance.timeOrigin + performance.now()));
  location.reload();
  return true;
}

// This fails where site data is blocked, or the host is not on HTTPS. The page works without it.
const service = window === parent ? register() : undefined;
service?.catch(() => {});
if (!(service && (await reloadForThreads(service).catch(() => false)))) {
  await init();
  service?.then((worker) => worker.postMessage("fill"), console.warn);
}
