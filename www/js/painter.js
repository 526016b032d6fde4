// The web worker that paints the bitmaps of a large graph.

import init, { paint } from "./raster.js";

/** @typedef {[width: number, height: number, lineColour: number | undefined, shapes: Float32Array]} Raster */

const ready = init();

self.onmessage = async (/** @type {MessageEvent<Raster>} */ { data, ports: [reply] }) => {
  const pixels = await ready.then(() => paint(...data)).catch(() => new Uint8Array());
  reply.postMessage(pixels, [pixels.buffer]);
};
