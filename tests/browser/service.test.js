// The service worker does no harm: to the page, to its host, or to what comes to live at its address.

import assert from "node:assert/strict";
import { test } from "node:test";
import { listen, staticHost } from "../../scripts/browser.js";
import { visit } from "./harness.js";
import { isKept, isRemoved } from "./offline.js";

const HTML = { "Content-Type": "text/html" };
const SHOP = "<h1>Shop</h1><script>document.title = 'ran'</script>";

/** Visits the site until it is kept. What the host answers from then on is up to the test. */
async function visited(t, { isolated = false, hostname = "127.0.0.1" } = {}) {
  const site = staticHost("dist", { isolated });
  const host = { site, answer: site };
  const server = await listen((request, response) => host.answer(request, response));
  t.after(server.close);
  const url = server.url.replace("127.0.0.1", hostname);
  const user = await visit("?threads=2", { site: url, serviceWorkers: "allow" });
  await isKept(user.page);
  return { host, url, user, page: user.page };
}

test("a host that sends the isolation headers itself keeps its threads on later visits", async (t) => {
  const { user, page } = await visited(t, { isolated: true });
  assert.ok((await page.reload()).fromServiceWorker());
  await user.sees("2 threads.");
});

test("Shift+reload keeps the threads on a plain host, time after time", async (t) => {
  const { user, page } = await visited(t);
  const devtools = await page.context().newCDPSession(page);
  for (let i = 0; i < 2; i++) {
    await user.sees("2 threads.");
    // Any sooner, and the page would take it for the reload that it has asked for itself.
    await page.waitForFunction(() => performance.now() > 1000);
    const bypassed = page.waitForResponse((response) => response.request().isNavigationRequest());
    await devtools.send("Page.reload", { ignoreCache: true });
    assert.equal((await bypassed).fromServiceWorker(), false);
    await page.waitForFunction(() => crossOriginIsolated && navigator.serviceWorker.controller);
  }
  await user.sees("2 threads.");
});

test("a browser that always bypasses the worker reloads once, and then runs on one thread", async (t) => {
  const { user, page } = await visited(t);
  await page.waitForFunction(() => performance.now() > 1000);
  const devtools = await page.context().newCDPSession(page);
  await devtools.send("Network.enable");
  await devtools.send("Network.setBypassServiceWorker", { bypass: true });
  let loads = 0;
  page.on("request", (request) => request.isNavigationRequest() && loads++);
  await page.reload({ waitUntil: "commit" });
  await user.sees("not cross-origin isolated");
  assert.equal(loads, 2);
});

const NEXT_PROGRAMS = {
  "a page at every path": [200, (_, response) => response.writeHead(200, HTML).end(SHOP)],
  "a 404": [404, (_, response) => response.writeHead(404, HTML).end(SHOP)],
  "a redirect": [
    200,
    ({ url }, response) =>
      url === "/login"
        ? response.writeHead(200, HTML).end(SHOP)
        : response.writeHead(302, { Location: "/login" }).end(),
  ],
  "a slow start": [200, (_, response) => setTimeout(() => response.writeHead(200, HTML).end(SHOP), 2500)],
};

for (const [what, [status, answer]] of Object.entries(NEXT_PROGRAMS)) {
  test(`the next program, with ${what}, is shown as it is, and the worker removes itself`, async (t) => {
    const { host, url, page } = await visited(t);
    host.answer = answer;
    const response = await page.goto(url);
    assert.equal(response.status(), status);
    assert.equal(await page.title(), "ran");
    assert.equal(await page.evaluate(() => crossOriginIsolated), false);
    await isRemoved(page);
  });
}

test("the next program gets its own forms, and the worker leaves whichever of its pages is opened", async (t) => {
  const { host, url, page } = await visited(t);
  const form = '<form method="post" action="./"><button>Buy</button></form>';
  host.answer = ({ method }, response) => response.writeHead(200, HTML).end(method === "POST" ? "Bought" : form);
  await page.goto(`${url}basket`);
  await page.getByRole("button").click();
  await page.getByText("Bought").waitFor();
  await isRemoved(page);
});

test("a host's redirect or error is passed on, and the copy stays while the site is still there", async (t) => {
  const { host, url, user, page } = await visited(t);
  host.answer = (request, response) =>
    request.url.includes("index.html")
      ? response.writeHead(308, { Location: "./?threads=2" }).end()
      : host.site(request, response);
  await page.goto(`${url}index.html`);
  assert.doesNotMatch(page.url(), /index\.html/);
  await user.sees("2 threads.");

  host.answer = (_, response) => response.writeHead(503, HTML).end("Back soon");
  assert.equal((await page.goto(url)).status(), 503);

  host.answer = (request) => request.socket.destroy();
  await page.goto(`${url}?threads=2`);
  await user.sees("2 threads.");
});

test("a network that never answers counts as none", async (t) => {
  // To the worker, this name is another machine's.
  const { host, user, page } = await visited(t, { hostname: "lecture.localhost" });
  host.answer = () => {};
  await page.reload();
  await user.sees("2 threads.");
});
