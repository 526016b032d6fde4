// The web worker that holds the engine. It hands messages to the host, and gives it time between them.

import { hold } from "./channel.js";
import { prepareFor } from "./decoders.js";
import init, { EngineHost, initThreadPool } from "./host.js";
import { died, openChannel } from "./signals.js";

/**
 * @typedef {{kind: "start", channel: string, threads: number} | {kind: "file", key: number, file: Blob}
 *   | {kind: "request", bytes: Uint8Array}} ToWorker
 * @typedef {{kind: "ready", threads: number} | {kind: "reply", bytes: Uint8Array}
 *   | {kind: "busy" | "idle"}} FromWorker
 */

/** @type {(message: FromWorker, transfer?: Transferable[]) => void} */
const post = (message, transfer = []) => postMessage(message, { transfer });

/** Unlike a timer, a message to oneself is not delayed, even in a background tab. */
const wakeUp = new MessageChannel();
let awake = false;

/** @type {Promise<EngineHost>} */
let ready;

/**
 * @param {string} channel
 * @param {number} threads
 */
async function start(channel, threads) {
  const hasChannel = openChannel(channel);
  await hold(channel);
  await init().catch((error) => {
    if (!(error instanceof RangeError)) throw error;
    // Phones refuse to reserve 2 GB of shared memory.
    return init({ memory: new WebAssembly.Memory({ initial: 512, maximum: 8192, shared: true }) });
  });
  // Without the channel, the page would not hear of a death on one of the pool's threads.
  const pooled = crossOriginIsolated && hasChannel && threads > 1;
  if (pooled) await initThreadPool(threads);
  const host = new EngineHost(channel, (/** @type {Uint8Array<ArrayBuffer>} */ bytes) =>
    post({ kind: "reply", bytes }, [bytes.buffer]),
  );
  wakeUp.port1.onmessage = () => {
    post({ kind: "busy" });
    awake = host.work();
    if (awake) wakeUp.port2.postMessage(null);
    else post({ kind: "idle" });
  };
  post({ kind: "ready", threads: pooled ? threads : 1 });
  return host;
}

/**
 * @param {EngineHost} host
 * @param {ToWorker} message
 */
async function handle(host, message) {
  if (message.kind === "file") {
    // If the file has gone, the host says so when it is asked for it.
    const bytes = await message.file.arrayBuffer().catch(() => null);
    if (!bytes) return host;
    // The same goes for a workbook whose reader cannot be fetched.
    await prepareFor(new Uint8Array(bytes)).catch(() => {});
    host.attach(message.key, new Uint8Array(bytes));
  } else if (message.kind === "request") {
    host.receive(message.bytes);
    if (!awake) wakeUp.port2.postMessage(null);
    awake = true;
  }
  return host;
}

self.onmessage = (/** @type {MessageEvent<ToWorker>} */ { data }) => {
  ready = data.kind === "start" ? start(data.channel, data.threads) : ready.then((host) => handle(host, data));
  ready.catch((error) => died(String(error)));
};
