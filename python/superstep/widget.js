// Shows the page in a notebook. Each of its files becomes a blob, so it needs no server.

/**
 * @typedef {{view: string, names: string[]}} Answer
 * @typedef {(answer: Answer, buffers: DataView<ArrayBuffer>[]) => void} Listener
 * @typedef {{get(key: string): any, send(message: object): void, on(event: string, listener: Listener): void,
 *   off(event: string, listener: Listener): void}} Model
 */

/** @type {Record<string, string>} */
const TYPES = { js: "text/javascript", css: "text/css", wasm: "application/wasm", svg: "image/svg+xml" };
/** A file's name in quotes, or in the brackets of `url()`. Before a colon it is a key among wasm's imports. */
const REFERENCE = /(?<=["'(])[\w./-]+\.(?:js|wasm|woff2|svg|css)(?=["')][^:])/g;
const PAGES = Symbol.for("superstep.pages");

/** Each widget has a copy of this module, and all share the pages. @type {Map<string, string>} */
const pages = Reflect.get(globalThis, PAGES) ?? new Map();
Reflect.set(globalThis, PAGES, pages);

/** @param {DataView<ArrayBuffer>} packed */
function unpack(packed) {
  return new Response(new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
}

/**
 * The page's HTML, in which each file's name has become the address of a blob.
 * @param {Map<string, ArrayBuffer>} files
 */
function link(files) {
  /** @type {Map<string, string>} */
  const addresses = new Map();
  /** @type {(name: string) => string} */
  const linked = (name) =>
    new TextDecoder().decode(files.get(name)).replace(REFERENCE, (reference) => {
      const target = new URL(reference, `site:/${name}`).pathname.slice(1);
      return files.has(target) && target !== name ? address(target) : reference;
    });
  /** @type {(name: string) => string} */
  const address = (name) => {
    const ending = name.slice(name.lastIndexOf(".") + 1);
    const contents = () => (["js", "css"].includes(ending) ? linked(name) : (files.get(name) ?? ""));
    const found = addresses.get(name) ?? URL.createObjectURL(new Blob([contents()], { type: TYPES[ending] }));
    addresses.set(name, found);
    return found;
  };
  return linked("index.html").replaceAll("'self'", "blob:").replace("<html", "<html data-notebook");
}

/** What stands there until the kernel answers. @param {string} chart */
function placeholder(chart) {
  const box = document.createElement("div");
  const note = document.createElement("p");
  note.textContent = "The page opens here once the notebook's kernel is running and idle.";
  if (chart) {
    const src = `data:image/svg+xml,${encodeURIComponent(chart)}`;
    box.append(Object.assign(new Image(), { src, alt: "The cost of each superstep" }));
  }
  box.append(note);
  return box;
}

/** @param {{model: Model, el: HTMLElement}} widget */
function render({ model, el }) {
  const [view, site] = [String(Math.random()), model.get("site")];
  const frame = Object.assign(document.createElement("iframe"), { title: "Superstep" });
  const scheme = { true: "light", false: "dark" }[document.body.dataset.jpThemeLight ?? ""] ?? "normal";
  frame.style.cssText = `width: 100%; height: ${model.get("height")}px; box-sizing: border-box; display: block;
    border: 1px solid #8884; border-radius: 8px; color-scheme: ${scheme}`;
  /** @type {unknown} */
  let scenario;

  /** @type {Listener} */
  const open = async (answer, buffers) => {
    if (answer.view !== view) return;
    const [text, ...contents] = await Promise.all(buffers.map(unpack));
    if (!pages.has(site)) pages.set(site, link(new Map(answer.names.map((name, i) => [name, contents[i]]))));
    scenario = JSON.parse(new TextDecoder().decode(text));
    frame.srcdoc = pages.get(site) ?? "";
    el.replaceChildren(frame);
  };
  // A frame starts again whenever its cell is moved, and says so each time.
  const load = (/** @type {MessageEvent} */ { source, data }) => {
    if (source !== frame.contentWindow || data?.superstep !== "ready") return;
    frame.contentWindow?.postMessage({ superstep: "load", scenario }, "*");
  };

  el.replaceChildren(placeholder(model.get("chart")));
  addEventListener("message", load);
  model.on("msg:custom", open);
  model.send({ view, wants_site: !pages.has(site) });
  return () => {
    removeEventListener("message", load);
    model.off("msg:custom", open);
  };
}

export default { render };
