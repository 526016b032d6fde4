// The part of the user's store that is in IndexedDB: the contents of items that are too large for localStorage.

import { createStore, del, entries, get, set } from "idb-keyval";

/** @typedef {{version: number, at: number, scenario: string, file?: Blob}} KeptScenario */

const files = createStore("superstep-files", "files");
/** Where version 1 kept scenarios that were too large for an address. */
const kept = createStore("superstep", "kept");

/** @type {Promise<unknown>} */
let lastWrite = Promise.resolve();

/**
 * Writes happen in the order of the calls.
 * @param {string} key
 * @param {File} file
 */
export function writeFile(key, file) {
  const write = lastWrite.then(async () => {
    // In a private window, Chromium would keep only a reference to the file on disk, so its bytes are copied.
    const bytes = await new Response(file.stream()).blob();
    await set(key, new File([bytes], file.name, { lastModified: file.lastModified }), files);
  });
  lastWrite = write.catch(() => {});
  return write;
}

/**
 * @param {string} key
 * @returns {Promise<File | undefined>}
 */
export async function readFile(key) {
  return await get(key, files);
}

/** @param {string} key */
export async function deleteFile(key) {
  await lastWrite;
  await del(key, files);
}

/** @returns {Promise<[key: string, at: number, scenario: string, file: Blob | undefined][]>} */
export async function readKept() {
  const all = /** @type {[string, KeptScenario][]} */ (await entries(kept));
  return all
    .filter(([, { version }]) => version === 1)
    .map(([key, { at, scenario, file }]) => [key, at, scenario, file]);
}

/** @param {string} key */
export async function deleteKept(key) {
  await del(key, kept);
}
