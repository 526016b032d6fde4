// The widget in JupyterLab, which must be on the path with the wheel installed.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { launch } from "../../scripts/browser.js";

const CALL = JSON.stringify(JSON.parse(readFileSync("tests/formats/call-2.json", "utf8")));
const CELLS = [
  "import superstep",
  `%%superstep nearest
def init(vertex):
    return 0 if vertex.id == "A" else inf

def compute(vertex, messages):
    best = min(messages, default=inf)
    if best < vertex.value or vertex.superstep == 0:
        vertex.value = min(best, vertex.value)
        for edge in vertex.edges:
            vertex.send(edge.target, vertex.value + edge.value)
    vertex.vote_to_halt()`,
  `run = superstep.run(nearest, [("A", "B", 7), ("B", "<b>C", 2), ("A", "<b>C", 12)], workers=2)\nrun.show()`,
  `open("call.json", "w").write(${JSON.stringify(CALL)})
try:
    superstep.run("call.json")
except superstep.ProgramError as error:
    error.show()`,
];
const folder = mkdtempSync(join(tmpdir(), "superstep-"));
const env = { ...process.env, JUPYTER_CONFIG_DIR: join(folder, ".config"), JUPYTER_DATA_DIR: join(folder, ".data") };
let browser, server, address;

before(async () => {
  const cell = (source, id) => ({
    cell_type: "code",
    id: `c${id}`,
    source,
    metadata: {},
    outputs: [],
    execution_count: null,
  });
  const metadata = { kernelspec: { name: "python3", display_name: "Python" } };
  writeFileSync(
    join(folder, "lab.ipynb"),
    JSON.stringify({ cells: CELLS.map(cell), metadata, nbformat: 4, nbformat_minor: 5 }),
  );
  const offline = ["--LabApp.news_url=None", "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"];
  const flags = ["--no-browser", "--allow-root", "--ip=127.0.0.1", "--port=0", "--LabApp.extension_manager=readonly"];
  server = spawn("jupyter-lab", [...flags, ...offline], { cwd: folder, env });
  address = await new Promise((found, failed) => {
    let log = "";
    server.on("exit", () => failed(new Error(log)));
    server.stderr.on("data", (text) => {
      log += text;
      const match = log.match(/http:\/\/127\.0\.0\.1:[1-9]\d*\/lab\?token=\w+/);
      if (match) found(new URL(match[0]));
    });
  });
  browser = await launch();
});

after(async () => {
  await browser?.close();
  await new Promise((ended) => server.on("exit", ended).kill());
  rmSync(folder, { recursive: true });
});

test("a student steps, inspects and asks why in a notebook, with no request for the page", async () => {
  const page = await browser.newPage({ viewport: { width: 1400, height: 1900 } });
  page.setDefaultTimeout(Number(process.env.PATIENCE ?? 90) * 1000);
  const fetched = [];
  page.on("request", (request) => request.frame() !== page.mainFrame() && fetched.push(request.url()));
  await page.goto(`${address.origin}/lab/tree/lab.ipynb${address.search}`);
  await page.getByText(/\| Idle/).waitFor();
  await page.getByRole("menuitem", { name: "Run", exact: true }).click();
  await page.locator(".lm-Menu").getByText("Run All Cells", { exact: true }).click();

  const [run, replay] = [0, 1].map((nth) => page.locator("iframe[title=Superstep]").nth(nth).contentFrame());
  const says = (text) => run.getByRole("status").filter({ hasText: text }).waitFor();
  await says("All 3 vertices start active");
  await run.getByRole("button", { name: "Next", exact: true }).click();
  await says("All 3 vertices ran");
  await run.getByRole("button", { name: "Run to end" }).click();
  await says("the run ends");
  await run.getByLabel("Find a vertex").fill("<b>C");
  await page.keyboard.press("Enter");
  await run.getByRole("button", { name: /^Why/ }).first().click();
  await run
    .getByText(/B sent 9/)
    .first()
    .waitFor();

  await replay.getByText("ZeroDivisionError").first().waitFor();
  await replay.getByText("This replays superstep 57").first().waitFor();
  await replay.getByRole("button", { name: "Step through the call" }).click();
  await replay.getByRole("heading", { name: "Call of 0" }).waitFor();
  assert.equal(await page.locator("iframe[title=Superstep]").count(), 2);
  assert.deepEqual(
    fetched.filter((url) => !/^(blob|data):/.test(url)),
    [],
  );
});

test("an export of the notebook has the cost chart, and none of the page's files", () => {
  const convert = (...flags) => execFileSync("jupyter-nbconvert", flags, { cwd: folder, env, stdio: "pipe" });
  convert("--execute", "--to=notebook", "--output=done", "lab.ipynb");
  const done = readFileSync(join(folder, "done.ipynb"), "utf8");
  assert.match(JSON.parse(done).cells[2].outputs[0].data["image/svg+xml"].join(""), /<svg/);
  assert.ok(done.length < 100_000, `${done.length} characters`);
  assert.match(String(convert("--to=markdown", "--stdout", "done.ipynb")), /!\[svg\]/);
});
