// Turns bytes into text for the engine's host, with decoders that are not part of its download.

/** @type {typeof import("./workbook.js") | undefined} */
let workbook;

/**
 * A byte-order mark overrules the label. `undefined` if there is no such label.
 * @param {Uint8Array} bytes
 * @param {string} label
 */
export function textInEncoding(bytes, label) {
  try {
    new TextDecoder(label);
  } catch {
    return undefined;
  }
  // A blob takes no bytes that threads share.
  return new FileReaderSync().readAsText(new Blob([bytes.slice()]), label);
}

/**
 * Fetches the workbook reader, if the file may be a workbook: a zip archive, an OLE file, or anything gzipped.
 * @param {Uint8Array} bytes
 */
export async function prepareFor(bytes) {
  if (workbook || ![0x504b, 0xd0cf, 0x1f8b].includes(bytes[0] * 256 + bytes[1])) return;
  const module = await import("./workbook.js");
  await module.default();
  workbook = module;
}

/**
 * Names and texts, in turns. It throws the cause as text.
 * @param {Uint8Array} bytes
 * @param {number} mostBytes
 */
export function readSheets(bytes, mostBytes) {
  if (!workbook) throw "the reader of workbooks could not be fetched";
  return workbook.sheets(bytes, mostBytes);
}
