// Lets any of the engine's threads speak to the page directly. While one of them computes, the host is blocked.

import { connect } from "./channel.js";

/**
 * @typedef {{kind: "beat", at: number, superstep?: number} | {kind: "died", cause: string, error?: Uint8Array}} Signal
 */

const BEAT_MS = 200;

/** @type {BroadcastChannel | undefined} */
let channel;
/** @type {{at: number, superstep?: number}} */
let last = { at: 0 };
let isOutOfMemory = false;

/** Without a channel there is only the host's own worker, whose messages go to the page. */
const send = (/** @type {Signal} */ signal) => (channel ?? self).postMessage(signal);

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

/**
 * A script's call is starting.
 * @param {number} [superstep]
 */
export function heartbeat(superstep = last.superstep) {
  const at = Date.now();
  if (at - last.at < BEAT_MS && superstep === last.superstep) return;
  last = { at, superstep };
  send({ kind: "beat", ...last });
}

/** The call that the last beat was about has ended. */
export function endHeartbeat() {
  last = { at: 0 };
  send({ kind: "beat", ...last });
}

/** An allocation has failed. The trap that follows would not say so. */
export function noteOutOfMemory() {
  isOutOfMemory = true;
}

/**
 * @param {string} cause
 * @param {Uint8Array} [error] The program's error, encoded, if a program is to blame.
 */
export function died(cause, error) {
  // The call that asked for the last of the memory is not to blame.
  send({ kind: "died", ...(isOutOfMemory ? { cause: "it ran out of memory" } : { cause, error }) });
}
