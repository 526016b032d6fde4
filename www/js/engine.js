// Owns the engine's web worker: starts it, passes messages, and notices when it has died or hangs.

import { connect, whenReleased } from "./channel.js";
import { keep } from "./storage.js";

/** @import { Signal } from "./signals.js" */
/** @import { FromWorker, ToWorker } from "./worker.js" */

/** Work other than a script's call may be silent for this long, as when a huge graph is laid out. */
const SILENT_SECONDS = 90;
// Firefox refuses a worker from an address if the service worker came after the page, as it does on a first visit.
const WORKER_SOURCE = `import ${JSON.stringify(new URL("./worker.js", import.meta.url))};`;
const WORKER_URL = URL.createObjectURL(new Blob([WORKER_SOURCE], { type: "text/javascript" }));
/** Beats are thinned out, so one that is this much older than a slice of work can still belong to it. */
const BEAT_SLACK_MS = 250;

export class Engine {
  /** @type {Map<number, Blob>} */
  #files = new Map();
  /** @type {((message: ToWorker) => void) | undefined} */
  #post;
  #stop = () => {};

  /**
   * @param {number} threads
   * @param {number} callSeconds How long one call of a script may take.
   * @param {(threads: number) => void} onReady
   * @param {(bytes: Uint8Array) => boolean} onReply Returns false to be called again with the same, in a later task.
   * @param {(cause: string, error?: Uint8Array, superstep?: number) => void} onDeath The cause is empty if a call hung.
   */
  constructor(threads, callSeconds, onReady, onReply, onDeath) {
    this.settings = { threads, callSeconds, onReady, onReply, onDeath };
  }

  /** Ends the worker, if there is one. The next message starts another. */
  stop() {
    this.#stop();
    this.#post = undefined;
  }

  /** @param {Uint8Array} bytes */
  send(bytes) {
    this.#post ??= this.#start();
    this.#post({ kind: "request", bytes });
  }

  /**
   * Hands over a file, and forgets all others but the one that is open.
   * @param {number} key
   * @param {Blob} file
   * @param {number} [open]
   */
  attach(key, file, open) {
    this.#files = new Map([...this.#files].filter(([other]) => other === open)).set(key, file);
    this.#post?.({ kind: "file", key, file });
  }

  /**
   * Stores a scenario, with the file that holds its graph.
   * @param {string} key
   * @param {string} scenario
   * @param {number} [file]
   */
  keep(key, scenario, file) {
    keep(key, scenario, this.#files.get(file ?? -1));
  }

  #start() {
    const { threads, callSeconds, onReady, onReply, onDeath } = this.settings;
    const name = `superstep-${Math.random()}`;
    const worker = new Worker(WORKER_URL, { type: "module" });
    const channel = connect(name);
    const ended = new AbortController();
    /** @type {{at: number, superstep?: number}} */
    let beat = { at: 0 };
    let busySince = Infinity;
    // Counted in ticks and not by the clock, which also runs while a laptop sleeps.
    let silentSeconds = 0;

    /** @type {typeof onDeath} */
    const die = (cause, error, superstep) => {
      if (ended.signal.aborted) return;
      this.stop();
      onDeath(cause, error, superstep);
    };
    const watch = setInterval(() => {
      silentSeconds = busySince === Infinity ? 0 : silentSeconds + 1;
      if (silentSeconds > callSeconds && beat.at > busySince - BEAT_SLACK_MS) die("", undefined, beat.superstep);
      else if (silentSeconds > SILENT_SECONDS) die(`it gave no answer in ${SILENT_SECONDS} seconds`);
    }, 1000);
    this.#stop = () => {
      ended.abort();
      clearInterval(watch);
      channel?.close();
      worker.terminate();
    };

    let replies = Promise.resolve();
    const deliver = async (/** @type {Uint8Array} */ bytes) => {
      while (!ended.signal.aborted && !onReply(bytes)) await new Promise((later) => setTimeout(later));
    };

    const hear = (/** @type {Signal} */ signal) => {
      silentSeconds = 0;
      if (signal.kind === "beat") beat = signal;
      else die(signal.cause, signal.error);
    };
    channel?.addEventListener("message", ({ data }) => hear(data));

    // A signal with the real cause may be on its way.
    worker.onerror = (event) => setTimeout(() => die(event.message || "its worker did not load"), 200);
    worker.onmessage = (/** @type {MessageEvent<FromWorker | Signal>} */ { data }) => {
      silentSeconds = 0;
      if (ended.signal.aborted) return;
      if (data.kind === "reply") replies = replies.then(() => deliver(data.bytes));
      else if (data.kind === "beat" || data.kind === "died") hear(data);
      else if (data.kind !== "ready") busySince = data.kind === "busy" ? data.at : Infinity;
      else {
        whenReleased(name, () => die("its worker was ended"));
        onReady(data.threads);
      }
    };

    const post = (/** @type {ToWorker} */ message) => worker.postMessage(message);
    post({ kind: "start", channel: name, threads });
    for (const [key, file] of this.#files) post({ kind: "file", key, file });
    return post;
  }
}
