// The copies of the site that are kept for use offline.
//
// All files but the page itself are in a folder that is named for their contents. So a new version never mixes with an
// old one, and a tab that is still open goes on with its own.

/** @type {ServiceWorkerGlobalScope} */
const worker = /** @type {never} */ (self);
const PREFIX = `superstep ${worker.registration.scope} `;
const CACHE = PREFIX + SITE.folder;

const versions = async () => (await caches.keys()).filter((name) => name.startsWith(PREFIX));
const drop = (/** @type {string[]} */ names) => Promise.all(names.map((name) => caches.delete(name)));

export const keptPage = () => caches.match("./", { cacheName: CACHE });

export async function fill() {
  if (await keptPage()) return;
  const page = await fetch("./", { cache: "no-cache" });
  // A host that has moved on may answer for this version's files with anything.
  if (!page.ok || !(await page.clone().text()).includes(SITE.folder)) throw new Error("the host has another version");
  const cache = await caches.open(CACHE);
  await cache.addAll(SITE.files);
  // The page comes last, so that it is in a cache only if all that it needs is there too.
  await cache.put("./", page);
}

/** Keeps this version and the one before it. */
export async function prune() {
  await drop((await versions()).filter((name) => name !== CACHE).slice(0, -1));
}

export async function forget() {
  await drop(await versions());
}
