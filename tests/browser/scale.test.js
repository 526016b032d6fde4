// Large graphs, long runs and the end of memory. Times are the benchmarks' business.

import assert from "node:assert/strict";
import { test } from "node:test";
import { edgeList, file, native, visit } from "./harness.js";

/** A visit whose engine has 128 MB in place of 2 GB. */
async function visitWithLittleMemory(query) {
  const user = await visit(query);
  await user.page.context().route("**/host.js", async (route) => {
    const response = await route.fetch();
    await route.fulfill({ response, body: (await response.text()).replace("maximum:32768", "maximum:2048") });
  });
  await user.page.reload();
  await user.says("start active");
  return user;
}

test("a graph that memory cannot hold gives a message, and the scenario stays", async () => {
  const user = await visitWithLittleMemory("?program=wcc&graph=karate");
  const edges = edgeList(3e6, (i) => [i, i + 1]);
  await user.page.getByLabel("Open graph").setInputFiles(file("large.txt", edges));
  await user.alerts("stopped on this graph (it ran out of memory)");
  await user.press("Next");
  await user.says("All 34 vertices ran");
});

test("a run that memory cannot hold gives a message, and keeps its program and graph", async () => {
  const user = await visitWithLittleMemory("?graph=ring:3000");
  await user.write('def compute(vertex, messages):\n    vertex.value = "x" * (8000 * vertex.superstep)\n');
  await user.press("Run to end");
  await user.says(/Superstep \d fails/);
  await user.sees("cut short, because the engine stopped (it ran out of memory)");
  assert.match(await user.code(), /8000/);
  await user.write("def compute(vertex, messages):\n    vertex.value = 7\n    vertex.vote_to_halt()\n");
  await user.tab("Table");
  await user.page.getByRole("cell", { name: "7", exact: true }).first().waitFor();
  await user.sees("3,000 vertices");
});

test("a large table has only the cells near the view, and they follow the scroll bars", async () => {
  const user = await visit("?program=bfs&graph=line:300");
  await user.press("Run to end");
  await user.says("the run ends");
  await user.tab("Table");
  await user.sees("After 300");
  const sheet = user.page.getByRole("tabpanel");
  for (const vertex of [200, 207, 40]) {
    await sheet.evaluate((sheet, vertex) => sheet.scrollTo(108 * vertex, 30 * vertex), vertex);
    const row = user.page.getByRole("row", { name: new RegExp(`^${vertex} .*∞ ${vertex} `) });
    await row.waitFor();
    const [frame, box] = [await sheet.boundingBox(), await row.boundingBox()];
    assert.ok(Math.abs(box.y - frame.y - 30) < 5, `row ${vertex} is ${box.y - frame.y} pixels down`);
    assert.ok((await user.page.getByRole("cell").count()) < 600);
  }
});

test("a large graph follows a drag, and is painted where it comes to rest", async () => {
  const user = await visit("?program=wcc&graph=grid:10000&workers=1");
  await user.says("start active");
  const canvas = user.page.locator("canvas").first();
  const leftEdge = async () => {
    await user.picture();
    return canvas.evaluate((canvas) => {
      const { data, width } = canvas.getContext("2d").getImageData(0, canvas.height / 2, canvas.width, 8);
      const columns = Array.from({ length: width }, (_, x) => x);
      const first = columns.find((x) => [0, 1, 2, 3, 4, 5, 6, 7].some((y) => data[4 * (y * width + x) + 3] > 0));
      return first + canvas.getBoundingClientRect().left;
    });
  };
  const [before, { x, y }] = [await leftEdge(), await canvas.boundingBox()];
  await user.page.mouse.move(x + 10, y + 10);
  await user.page.mouse.down();
  await user.page.mouse.move(x + 70, y + 10, { steps: 6 });
  await user.page.mouse.up();
  assert.ok(Math.abs((await leftEdge()) - before - 60) <= 2);
  assert.equal((await canvas.boundingBox()).x, x);
});

test("the vertices that stand for a large graph come from every worker", async () => {
  // One in four is drawn, and one in four is on each worker.
  const user = await visit("?program=pagerank&graph=ring:80000&workers=4");
  await user.says("start active");
  await user.picture();
  const blueByQuarter = await user.page
    .locator("canvas")
    .first()
    .evaluate((canvas) => {
      const [width, height] = [canvas.width / 2, canvas.height / 2];
      return [0, 1, 2, 3].map((i) => {
        const { data } = canvas.getContext("2d").getImageData((i % 2) * width, (i >> 1) * height, width, height);
        return data.filter((red, at) => at % 4 === 0 && data[at + 2] > red + 60 && data[at + 3] > 0).length;
      });
    });
  assert.ok(Math.min(...blueByQuarter) > 0.5 * Math.max(...blueByQuarter), `${blueByQuarter}`);
});

test("a graph past the drawing's limit runs to the end with a summary by worker", async () => {
  const graph = "tree:500001";
  const user = await visit(`?program=bfs&graph=${graph}`);
  await user.press("Run to end");
  await user.says("the run ends");
  await user.sees(`total ${native("run", "bfs", graph).cost.toLocaleString("en")}`);
  await user.sees("125,001");
});

test("a run of 100,000 supersteps can be scrubbed", async () => {
  const user = await visit("?program=bfs&graph=line:100000,directed&max-supersteps=200000");
  await user.press("Run to end");
  await user.says("after 100,000 supersteps");
  const { x, y, width, height } = await user.page.getByRole("slider", { name: "Timeline" }).boundingBox();
  await user.page.mouse.click(x + 0.135 * width, y + height - 8);
  await user.sees(/Why superstep 13,?\d{3} costs/);
});
