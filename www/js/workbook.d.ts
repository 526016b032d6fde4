// wasm-bindgen writes workbook.js into the built site, from crates/workbook.
export default function init(): Promise<unknown>;
export function sheets(bytes: Uint8Array, mostBytes: number): string[];

// Only workers have it, and the page's types leave theirs out.
declare global {
  class FileReaderSync {
    readAsText(blob: Blob, label: string): string;
  }
}
