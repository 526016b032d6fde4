// Starts the page's web workers.

/**
 * Firefox refuses a worker from an address if the service worker came after the page, as it does on a first visit. So
 * this gives the address of a script in memory that imports the site's.
 * @param {string} name
 */
export function workerUrl(name) {
  const source = `import ${JSON.stringify(new URL(name, import.meta.url))};`;
  return URL.createObjectURL(new Blob([source], { type: "text/javascript" }));
}

/** @type {Worker | undefined} */
let painter;

/**
 * @param {number} width
 * @param {number} height
 * @param {number | undefined} lineColour
 * @param {Float32Array<ArrayBuffer>} shapes
 * @returns {Promise<Uint8Array>} Its pixels, or none if it could not be painted.
 */
export function paintInWorker(width, height, lineColour, shapes) {
  painter ??= new Worker(workerUrl("./painter.js"), { type: "module" });
  const { port1, port2 } = new MessageChannel();
  painter.postMessage([width, height, lineColour, shapes], [port2, shapes.buffer]);
  return new Promise((done) => {
    port1.onmessage = ({ data }) => {
      port1.close();
      done(data);
    };
  });
}
