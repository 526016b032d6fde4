// Keeps the site for use offline, and adds the headers that a plain host does not send.
//
// It outlives the site, above all on localhost, where the next thing on the same port is some other program. So
// whatever the host answers is passed on as it is unless it is Superstep's, and the worker then removes itself.

import { fill, forget, keptPage, prune } from "./cache.js";
import { isOurs } from "./recognise.js";

/** @type {ServiceWorkerGlobalScope} */
const worker = /** @type {never} */ (self);
const { registration, location } = worker;
/** A network that takes longer than this for the page counts as none. */
const PATIENCE_MS = 2000;
/** On this machine there is no network to be slow, so a late answer is one from some other program. */
const IS_LOCAL = ["localhost", "127.0.0.1", "[::1]"].includes(location.hostname);

// The first one starts at once, since the page waits for it. A later one first fetches all of its version.
worker.addEventListener("install", (event) => {
  event.waitUntil((registration.active ? fill() : Promise.resolve()).then(() => worker.skipWaiting()));
});

worker.addEventListener("activate", (event) => event.waitUntil(prune().then(() => worker.clients.claim())));

worker.addEventListener("message", (event) => event.data === "fill" && event.waitUntil(fill()));

/** The site is gone when its host no longer has this script. A host that is down or in trouble proves nothing. */
async function leaveIfGone() {
  const script = await fetch(location.href, { cache: "no-store", redirect: "manual" }).catch(() => null);
  if (!script || script.status >= 500 || (await isOurs(script, Infinity))) return;
  await forget();
  // The next program may have put a worker of its own into this registration.
  const newest = registration.installing ?? registration.waiting ?? registration.active;
  if (newest?.scriptURL === location.href) await registration.unregister();
}

/** @param {Response} response */
function isolated({ body, status, statusText, headers: sent }) {
  const headers = new Headers(sent);
  for (const [name, value] of Object.entries(SITE.headers)) headers.set(name, value);
  return new Response(body, { status, statusText, headers });
}

/** @param {FetchEvent} event */
async function fromHost(event) {
  const response = await fetch(event.request, { cache: "no-cache" });
  if (await isOurs(response)) return isolated(response);
  event.waitUntil(leaveIfGone());
  return response;
}

/** @param {FetchEvent} event */
async function page(event) {
  const fresh = fromHost(event);
  event.waitUntil(fresh.catch(() => {}));
  const kept = await keptPage();
  if (!kept) return fresh;
  const late = new Promise((resolve) => IS_LOCAL || setTimeout(resolve, PATIENCE_MS));
  return (await Promise.race([fresh.catch(() => null), late])) ?? isolated(kept);
}

/** @param {Request} request */
async function versionedFile(request) {
  const response = (await caches.match(request)) ?? (await fetch(request));
  return response.ok && !response.redirected ? isolated(response) : response;
}

worker.addEventListener("fetch", (event) => {
  const { url, method, mode } = event.request;
  if (method !== "GET" || !url.startsWith(registration.scope)) return;
  const [path] = url.slice(registration.scope.length).split(/[?#]/);
  if (/^v-[0-9a-f]{12}\//.test(path)) event.respondWith(versionedFile(event.request));
  else if (mode === "navigate" && ["", "index.html"].includes(path)) event.respondWith(page(event));
  else if (mode === "navigate") event.waitUntil(leaveIfGone());
});
