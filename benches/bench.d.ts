// wasm-bindgen writes bench.js from benches/src/lib.rs.
export default function init(): Promise<unknown>;
export function initThreadPool(threads: number): Promise<void>;
export class EngineHost {
  constructor(channel: string, send: () => void);
}
export class BenchCase {
  static generated(program: string, recipe: string): BenchCase;
  seconds(general: boolean): number;
  values(): Float64Array;
  ends(): Uint32Array;
  digest(): string;
}
