// Gestures that the tests of the store, of Undo and of reloads share.

export const program = (mark) => `# ${mark}\ndef compute(vertex, messages):\n    vertex.vote_to_halt()\n`;
export const field = (user, label) => user.page.getByLabel(label, { exact: true });
export const shows = (user, text) => user.page.locator("header .choice", { hasText: text }).waitFor();
export const hasCode = (user, text) => user.page.locator(".cm-content", { hasText: text }).waitFor();
export const values = async (user) => JSON.parse(await user.save("values", "JSON"));

export const hasEdges = (user, text) =>
  user.page.waitForFunction((text) => document.querySelector("[aria-label='Edges as text']")?.value === text, text);

export async function pick(user, menu, name) {
  await user.menu(menu);
  await user.page.locator(".menu[open]").getByRole("button", { name }).first().click();
}

export async function draw(user, edges) {
  await pick(user, "Graph", "Draw a new one");
  await user.says("The one vertex");
  await field(user, "Edges as text").fill(edges);
  await field(user, "Edges as text").blur();
  await user.says(/^All \d+ vertices/);
}

export function paste(user, text) {
  return user.page.evaluate((text) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", text);
    document.body.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
  }, text);
}

/** The names in one of the menus' lists. */
export const listed = (user, title) => user.page.locator(`[aria-label="${title}"] b`).allTextContents();

export async function place(user, vertex, worker) {
  await user.find(vertex);
  await user.sees(`Vertex ${vertex}`);
  await field(user, "Worker").selectOption(String(worker));
  await shows(user, "your own");
}

/** Each vertex's worker, in the order of their names. */
export async function partition(user) {
  await user.menu("Share");
  const saved = JSON.parse(await user.download(() => user.press("Save as a file")));
  await user.menu("Share");
  return saved.partition;
}
