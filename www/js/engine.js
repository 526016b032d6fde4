// Owns the engine's web workers: starts them, passes messages, and notices when one has died.

import { connect, whenReleased } from "./channel.js";
import { workerUrl } from "./workers.js";

/** @import { ThreadStart } from "./pool.js" */
/** @import { Signal } from "./signals.js" */
/** @import { FromWorker, ToWorker } from "./worker.js" */

/** A slice of work that has taken this long is not waited for, once its result is no longer wanted. */
const LONG_SLICE_MS = 5000;
const WORKER_URL = workerUrl("./worker.js");

export class Engine {
  /** @type {ToWorker | undefined} */
  #file;
  /** @type {((message: ToWorker) => void) | undefined} */
  #post;
  #stop = () => {};
  /** When the worker last spoke, unless it is idle. */
  #busySince = Infinity;

  /**
   * @param {number} threads
   * @param {(threads: number) => void} onReady
   * @param {(bytes: Uint8Array) => boolean} onReply Returns false to be called again with the same, in a later task.
   * @param {(cause: string) => void} onDeath
   */
  constructor(threads, onReady, onReply, onDeath) {
    this.settings = { threads, onReady, onReply, onDeath };
  }

  /** Ends the worker, if there is one. The next message starts another. */
  stop() {
    this.#stop();
    this.#post = undefined;
    this.#busySince = Infinity;
  }

  /** The worker reads no message in the middle of a superstep, which a slow program can make last for hours. */
  stopIfUnresponsive() {
    if (performance.now() - this.#busySince > LONG_SLICE_MS) this.stop();
  }

  /** @param {Uint8Array} bytes */
  send(bytes) {
    this.#post ??= this.#start();
    this.#post({ kind: "request", bytes });
  }

  /**
   * Hands over a graph's file, in place of the last.
   * @param {number} key
   * @param {Blob} file
   */
  attach(key, file) {
    this.#file = { kind: "file", key, file };
    this.#post?.(this.#file);
  }

  #start() {
    const { threads, onReady, onReply, onDeath } = this.settings;
    const name = `superstep-${Math.random()}`;
    const worker = new Worker(WORKER_URL, { type: "module" });
    const workers = [worker];
    const channel = connect(name);
    const ended = new AbortController();

    /** @type {typeof onDeath} */
    const die = (cause) => {
      if (ended.signal.aborted) return;
      this.stop();
      onDeath(cause);
    };
    this.#stop = () => {
      ended.abort();
      channel?.close();
      for (const each of workers) each.terminate();
    };

    const startThread = (/** @type {ThreadStart} */ start) => {
      const thread = new Worker(workerUrl(start.script), { type: "module" });
      thread.onerror = worker.onerror;
      thread.postMessage(start, [start.port]);
      workers.push(thread);
    };

    let replies = Promise.resolve();
    const deliver = async (/** @type {Uint8Array} */ bytes) => {
      while (!ended.signal.aborted && !onReply(bytes)) await new Promise((later) => setTimeout(later));
    };

    channel?.addEventListener("message", (/** @type {MessageEvent<Signal>} */ { data }) => die(data.cause));

    // A signal with the real cause may be on its way.
    worker.onerror = (event) => setTimeout(() => die(event.message || "its worker did not load"), 200);
    worker.onmessage = (/** @type {MessageEvent<FromWorker | Signal | ThreadStart>} */ { data }) => {
      if (ended.signal.aborted) return;
      if (data.kind === "thread") return startThread(data);
      if (data.kind !== "ready") this.#busySince = data.kind === "idle" ? Infinity : performance.now();
      if (data.kind === "reply") replies = replies.then(() => deliver(data.bytes));
      else if (data.kind === "died") die(data.cause);
      else if (data.kind === "ready") {
        whenReleased(name, () => die("its worker was ended"));
        onReady(data.threads);
      }
    };

    const post = (/** @type {ToWorker} */ message) => worker.postMessage(message);
    post({ kind: "start", channel: name, threads });
    if (this.#file) post(this.#file);
    return post;
  }
}
