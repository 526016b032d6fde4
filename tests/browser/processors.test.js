// Processor programs in the page: the picture, the table of words, and the debugger.

import assert from "node:assert/strict";
import { test } from "node:test";
import { field, shows, values } from "./gestures.js";
import { native, visit } from "./harness.js";

const region = (user, name) => user.page.getByRole("region", { name, exact: true });
const inspected = (user, text) => region(user, "Inspector").getByText(text).first().waitFor();

test("the first screen leads to the inner product, whose beats tell its cost", async () => {
  const user = await visit();
  await user.press("Classic BSP: processors, put, get and sync");
  await user.says("4 processors stand at the start");
  await shows(user, "not used");
  const start = await user.picture(2);
  await user.press("Next");
  await user.says("Every processor does the same work, w = 8");
  await user.press("Next");
  await user.says("12 words cross in 12 puts. Each processor sends 3, so h = 3");
  assert.notEqual(await user.picture(2), start);
  await user.press("Next");
  await user.says("16 puts land, and all go on from line 20");
  await user.press("Run to end");
  await user.says("the run ends after 2 supersteps");
  assert.deepEqual(await values(user), native("run", "bsp-inner-product").values);
  await field(user, "Program").selectOption("wcc");
  await user.says(/All \d+ vertices start active/);
});

test("the table of words marks the row that sets h, and the picture is exported", async () => {
  const user = await visit("?program=bsp-broadcast&param=phases=1&param=n=5&workers=3&superstep=0");
  await user.sees("Row 0 sets h: processor 0 sends 10 words.");
  assert.deepEqual(await user.rows(), [
    ["0", "", "5", "5", "10"],
    ["1", "", "", "", ""],
    ["2", "", "", "", ""],
  ]);
  assert.match(await user.save("the picture", "SVG"), /h = 10<\/text>/);
});

test("a cell tells who wrote it, and each processor has its own locals and log", async () => {
  const user = await visit("?program=bsp-inner-product&workers=3");
  await user.write(`def main(bsp):
    left = bsp.register("left", [None])
    secret = 10 * bsp.pid
    print("I am", bsp.pid)
    bsp.put((bsp.pid + 1) % bsp.nprocs, "left", secret)
    bsp.sync()
    return left[0]
`);
  await shows(user, "my-bsp-inner-product.py");
  await user.press("Next", 3);
  await user.says("3 puts land, and all go on from line 6");
  await field(user, "Find a processor").fill("2");
  await user.page.keyboard.press("Enter");
  await inspected(user, "I am 2");
  assert.match(await region(user, "Inspector").locator(".locals").innerText(), /secret\s+20/);
  await user.press("left[0] = 10");
  await inspected(user, "Processor 1 wrote it in superstep 0, with the put to left[0] on line 5.");
  await user.press("Back");
  await inspected(user, "Nobody has written it since processor 2 set it up");
  await user.press("Step through code");
  await user.sees("Processor 2 · superstep 0");
  await region(user, "Step through code").getByText("sent so far").waitFor();
});

test("an error marks its processors and lines in the picture", async () => {
  const user = await visit("?program=bsp-inner-product&workers=3");
  await user.write("def main(bsp):\n    if bsp.pid > 0:\n        bsp.sync()\n    return 1\n");
  await user.alerts("while processors 1 and 2 wait at sync() on line 3");
  await user.sees("returns on line 4");
  const svg = await user.save("the picture", "SVG");
  const inRed = [...svg.matchAll(/fill="#b42318">(.*?)</g)].map(([, text]) => text);
  assert.deepEqual(inRed.slice(0, 5), ["superstep 0 fails", "P0", "returns on line 4", "P1", "sync() on line 3"]);
});

test("a breakpoint stops the run, a reload comes back to it, and a worker can die", async () => {
  const user = await visit("?program=bsp-sample-sort&workers=4&checkpoint-every=1&fail=2@1", {
    viewport: { width: 1440, height: 1200 },
  });
  await user.page.locator(".cm-lineNumbers").getByText("30", { exact: true }).click();
  await user.press("Run to end");
  await user.says("Worker 2 dies");
  await user.page.reload();
  await user.says("Worker 2 dies");
});

test("Predict asks for each processor's work and words", async () => {
  const user = await visit("?program=bsp-inner-product&workers=2");
  await user.menu("Lessons");
  await user.page.getByRole("button", { name: "Predict, then reveal" }).click();
  await field(user, "Work of processor 0").fill("16");
  await field(user, "Work of processor 1").fill("15");
  await user.press("Reveal");
  await user.sees("You had 1 of 2 answers right.");
});

test("sixty-four processors get shades in place of numbers", async () => {
  const user = await visit("?program=bsp-inner-product&workers=64&superstep=0");
  await user.says("4,032 words cross");
  assert.equal(await region(user, "Words").locator("rect:not(.marked)").count(), 64 * 63);
});
