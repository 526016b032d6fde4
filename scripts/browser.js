// Chromium and a static server, for the browser tests, the benchmark and the README's picture.

import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join, normalize } from "node:path";
import { chromium } from "playwright-core";

/** @import { RequestListener } from "node:http" */

/** @type {Record<string, string>} */
const TYPES = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};
const ISOLATION = { "Cross-Origin-Opener-Policy": "same-origin", "Cross-Origin-Embedder-Policy": "require-corp" };

/** @param {string[]} more */
export function launchOptions(more = []) {
  const args = ["--disable-background-networking", "--disable-component-update", "--disable-quic", ...more];
  return { executablePath: process.env.CHROMIUM, args };
}

/** @param {string[]} more */
export const launch = (more = []) => chromium.launch(launchOptions(more));

/**
 * Answers as a plain web host would that has the folder under `/site/`.
 * @param {string} folder
 * @param {{isolated: boolean}} options
 * @returns {RequestListener}
 */
export function staticHost(folder, { isolated }) {
  return async (request, response) => {
    const path = normalize(new URL(request.url ?? "", "http://localhost").pathname);
    const name = path.replace(/^\/site\//, "") || "index.html";
    const body = path.startsWith("/site/") && (await readFile(join(folder, name)).catch(() => null));
    const headers = { "Content-Type": TYPES[extname(name)] ?? "application/octet-stream", ...(isolated && ISOLATION) };
    response.writeHead(body ? 200 : 404, headers).end(body || "");
  };
}

/**
 * @param {RequestListener} answer
 * @param {number} wanted The port, or 0 for a free one.
 * @returns {Promise<{url: string, close: () => void}>}
 */
export async function listen(answer, wanted = 0) {
  const server = createServer(answer).listen(wanted, "127.0.0.1");
  await once(server, "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  return { url: `http://127.0.0.1:${port}/site/`, close: () => server.close().closeAllConnections() };
}

/**
 * @param {string} folder
 * @param {{isolated: boolean}} options
 */
export const serveFolder = (folder, options) => listen(staticHost(folder, options));
