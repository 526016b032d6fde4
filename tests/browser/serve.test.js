// `superstep serve`, as a browser meets it.

import assert from "node:assert/strict";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { connect } from "node:net";
import { test } from "node:test";
import { listen } from "../../scripts/browser.js";
import { serveCommand } from "./command.js";
import { visit } from "./harness.js";
import { isKept, isRemoved } from "./offline.js";

test("six connections that arrive at once, and stay open, are each answered", { timeout: 60_000 }, async (t) => {
  const { server, port } = await serveCommand(t);
  server.kill("SIGSTOP");
  const sockets = Array.from({ length: 6 }, () => connect(port, "127.0.0.1"));
  await Promise.all(sockets.map((socket) => once(socket, "connect")));
  server.kill("SIGCONT");
  for (const socket of sockets) socket.write("GET / HTTP/1.1\r\nHost: localhost\r\n\r\n");
  const answers = await Promise.all(sockets.map((socket) => once(socket, "data")));
  for (const socket of sockets) socket.destroy();
  for (const answer of answers) assert.match(String(answer), /^HTTP\/1.1 200 OK/);
});

test("it serves the built files with their types and headers, and nothing else", async (t) => {
  const { url } = await serveCommand(t);
  const page = await fetch(`${url}?program=wcc`);
  assert.equal(await page.text(), readFileSync("dist/index.html", "utf8"));
  assert.match(page.headers.get("content-security-policy"), /default-src 'none'/);
  const path = `${readdirSync("dist").find((name) => name.startsWith("v-"))}/host_bg.wasm`;
  const head = await fetch(url + path, { method: "HEAD" });
  assert.equal(head.headers.get("content-type"), "application/wasm");
  assert.equal(Number(head.headers.get("content-length")), readFileSync(`dist/${path}`).length);
  for (const other of ["Cargo.toml", "..%2FCargo.toml", path.split("/")[0]]) {
    assert.equal((await fetch(url + other)).status, 404, other);
  }
  assert.equal((await fetch(url, { method: "POST" })).status, 405);
});

test("every visit has threads, and the next program on the port is left alone", async (t) => {
  const { url, port, stop } = await serveCommand(t);
  const user = await visit("?threads=2", { site: url, serviceWorkers: "allow" });
  await user.sees("2 threads.");
  await isKept(user.page);
  assert.ok((await user.page.reload()).fromServiceWorker());
  await user.sees("2 threads.");

  await stop();
  const html = "<h1>Shop</h1><script>document.title = 'ran'</script>";
  const next = await listen((_, response) => response.writeHead(200, { "Content-Type": "text/html" }).end(html), port);
  t.after(next.close);
  await user.page.goto(url);
  assert.equal(await user.page.title(), "ran");
  await isRemoved(user.page);
});
