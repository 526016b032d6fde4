// The `superstep` command, for the tests that compare the page with it or let it serve the page.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";

const BINARY = process.env.SUPERSTEP ?? "target/release/superstep";

export function native(...args) {
  return JSON.parse(execFileSync(BINARY, [...args, "--json"], { maxBuffer: 1 << 28, stdio: "pipe" }));
}

/** Runs `superstep serve` until it is stopped, or the test ends. */
export async function serveCommand(t) {
  const server = spawn(BINARY, ["serve", "--port", "0"], { stdio: ["ignore", "pipe", "inherit"] });
  const ended = once(server, "exit");
  const stop = () => {
    server.kill("SIGKILL");
    return ended;
  };
  t.after(stop);
  const failed = ended.then(() => Promise.reject(new Error(`${BINARY} did not serve`)));
  const [url] = String(await Promise.race([once(server.stdout, "data"), failed])).match(/http:\S+/);
  return { url, port: Number(new URL(url).port), server, stop };
}
