// All the JavaScript that the page's Rust calls.

export { Editor } from "./editor.js";
export { Engine } from "./engine.js";
export { deleteFile, deleteKept, readFile, readKept, writeFile } from "./storage.js";
export { paintInWorker } from "./workers.js";

/**
 * Offers something to the user as a file.
 * @param {string} name
 * @param {BlobPart} content
 */
export function download(name, content) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([content]));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/**
 * @param {string} name
 * @param {HTMLCanvasElement} canvas
 */
export function downloadCanvas(name, canvas) {
  canvas.toBlob((picture) => picture && download(name, picture));
}

/**
 * UTF-8, or UTF-16 behind a byte-order mark. A decoder in the page's own wasm would be a sixth of its download.
 * @param {Blob} blob
 * @returns {Promise<unknown>} The text, or null if the blob cannot be read.
 */
export function decode(blob) {
  const reader = new FileReader();
  reader.readAsText(blob, "utf-8");
  return new Promise((done) => reader.addEventListener("loadend", () => done(reader.result)));
}

/**
 * @param {FileSystemDirectoryEntry} folder
 * @returns {Promise<File[]>}
 */
async function filesIn(folder) {
  const reader = folder.createReader();
  /** @type {Promise<File>[]} */
  const files = [];
  // A reader gives a part of the entries at a time.
  for (;;) {
    /** @type {FileSystemEntry[]} */
    const entries = await new Promise((done, fail) => reader.readEntries(done, fail));
    if (entries.length === 0) return Promise.all(files);
    for (const entry of /** @type {FileSystemFileEntry[]} */ (entries)) {
      if (entry.isFile) files.push(new Promise((done, fail) => entry.file(done, fail)));
    }
  }
}

/**
 * The files of a drop, with those of its folders.
 * @param {DataTransfer} data
 */
export async function droppedFiles(data) {
  const files = [...data.items].map((item) => {
    const entry = item.webkitGetAsEntry();
    return entry?.isDirectory ? filesIn(/** @type {FileSystemDirectoryEntry} */ (entry)) : (item.getAsFile() ?? []);
  });
  return (await Promise.all(files)).flat();
}
