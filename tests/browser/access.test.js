// axe-core on each view, in both themes.

import assert from "node:assert/strict";
import { test } from "node:test";
import axe from "axe-core";
import { visit } from "./harness.js";

const choose = async (user, menu, name) => {
  await user.menu(menu);
  await user.page.getByRole("button", { name }).click();
};

async function audit({ page }, view) {
  const found = [];
  await page.evaluate(`globalThis.axe || (() => { ${axe.source} })()`);
  for (const theme of ["light", "dark"]) {
    await page.evaluate((theme) => document.documentElement.setAttribute("data-theme", theme), theme);
    // Colours are judged once their transitions have ended.
    await page.waitForTimeout(500);
    const { violations } = await page.evaluate(() => axe.run({ resultTypes: ["violations"] }));
    for (const { id, impact, nodes } of violations) {
      if (impact !== "serious" && impact !== "critical") continue;
      const describe = ({ html, any }) => `${view}, ${theme}: ${id} ${html.slice(0, 120)} ${any[0]?.message}`;
      found.push(...nodes.slice(0, 3).map(describe));
    }
  }
  return found;
}

/** Opens an address, and audits the page after each of the steps. */
function views(name, query, steps) {
  test(`axe-core finds nothing serious in ${name}`, async () => {
    const user = await visit(query, { reducedMotion: "reduce" });
    const found = await audit(user, name);
    for (const [view, step] of Object.entries(steps)) {
      await step(user);
      found.push(...(await audit(user, view)));
    }
    assert.equal(found.length, 0, found.join("\n"));
  });
}

const each = (names, step) => Object.fromEntries(names.map((name) => [name, (user) => step(user, name)]));

views(
  "the menus",
  "",
  each(["Graph", "Cluster", "Lessons", "Export", "Share", "View", "File", "Debug"], async (user, name) => {
    await user.page.keyboard.press("Escape");
    await user.menu(name);
  }),
);

views("the debugger", "?superstep=2&vertex=B", {
  why: (user) => user.press("Why this value?"),
  stepping: (user) => user.press("Step through code"),
  diagnosis: (user) => choose(user, "Debug", "Check this program"),
  comparison: (user) => choose(user, "Debug", "Compare two runs"),
  table: (user) => user.tab("Table"),
  error: (user) => user.write("def compute(:").then(() => user.alerts(".py:1")),
});

views("the cluster", "?superstep=2&tab=workers&checkpoint-every=2&fail=1@3", {
  ...each(["Partition", "Failures", "Determinism", "Cost lab", "Scaling"], (user, name) => user.press(name)),
});

views("a lesson and the exercises", "?lesson=supersteps", {
  prediction: (user) => choose(user, "Lessons", "Predict, then reveal"),
  exercise: (user) => choose(user, "Lessons", /exercise/i),
  presenting: (user) => choose(user, "Lessons", /^Present/),
});

views("drawing", "", { drawing: (user) => choose(user, "Graph", /^Edit/) });
views("an async run", "?program=gas-pagerank&schedule=async&superstep=2&panel=schedules", {});
views("the dialects", "?program=pagerank&panel=dialects", {});
views("the embedded view", "?embed&superstep=1", {});
