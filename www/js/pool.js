// Starts the engine's thread pool, and is also the script of each thread. It takes the place of wasm-bindgen-rayon's own
// helper, in which the host's worker starts the others: Firefox now and then freezes a worker that does so. Here the
// page starts them.

/**
 * @typedef {{numThreads(): number, receiver(): number, mainJS(): string, build(): void}} PoolBuilder
 * @typedef {object} ThreadStart The host sends it to the page, which hands it on to a new worker.
 * @property {"thread"} kind
 * @property {string} script This file.
 * @property {string} main The host's module.
 * @property {WebAssembly.Module} module
 * @property {WebAssembly.Memory} memory
 * @property {number} receiver
 * @property {MessagePort} port Gets `null` once the thread is ready, or else what went wrong.
 */

/**
 * @param {WebAssembly.Module} module
 * @param {WebAssembly.Memory} memory
 * @param {PoolBuilder} builder
 */
export async function startWorkers(module, memory, builder) {
  const shared = { script: import.meta.url, main: builder.mainJS(), module, memory, receiver: builder.receiver() };
  const startOne = () =>
    new Promise((ready, failed) => {
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = ({ data }) => (data === null ? ready(port1) : failed(data));
      /** @type {ThreadStart} */
      const start = { kind: "thread", ...shared, port: port2 };
      postMessage(start, { transfer: [port2] });
    });
  await Promise.all(Array.from({ length: builder.numThreads() }, startOne));
  builder.build();
}

self.addEventListener("message", async (/** @type {MessageEvent<ThreadStart>} */ { data }) => {
  if (data.kind !== "thread") return;
  const loading = import(data.main).then(async (host) => {
    await host.default({ module_or_path: data.module, memory: data.memory });
    return host;
  });
  const host = await loading.catch((error) => data.port.postMessage(String(error)));
  if (!host) return;
  data.port.postMessage(null);
  host.wbg_rayon_start_worker(data.receiver);
});
