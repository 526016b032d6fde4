// Lets any of the engine's threads tell the page directly that it has died. The host may be waiting for it.

import { connect } from "./channel.js";

/** @typedef {{kind: "died", cause: string}} Signal */

/** @type {BroadcastChannel | undefined} */
let channel;
let isOutOfMemory = false;

/**
 * Returns whether the browser allows it.
 * @param {string} name
 */
export function openChannel(name) {
  channel ??= connect(name);
  // A trap, such as running out of memory or stack, surfaces as one of these.
  self.onerror = (message) => died(String(message));
  self.onunhandledrejection = (event) => died(String(event.reason));
  return channel !== undefined;
}

/** An allocation has failed. The trap that follows would not say so. */
export function noteOutOfMemory() {
  isOutOfMemory = true;
}

/** @param {string} cause */
export function died(cause) {
  /** @type {Signal} */
  const signal = { kind: "died", cause: isOutOfMemory ? "it ran out of memory" : cause };
  // Without a channel there is only the host's own worker, whose messages go to the page.
  (channel ?? self).postMessage(signal);
}
