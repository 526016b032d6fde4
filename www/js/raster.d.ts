// wasm-bindgen writes raster.js into the built site, from crates/raster.
export default function init(): Promise<unknown>;
export function paint(
  width: number,
  height: number,
  lineColour: number | undefined,
  shapes: Float32Array,
): Uint8Array<ArrayBuffer>;
