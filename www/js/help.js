// Completion and hover help, for the vertex-program API and for Python's own names.

import { snippetCompletion } from "@codemirror/autocomplete";
import { syntaxTree } from "@codemirror/language";
import { hoverTooltip } from "@codemirror/view";
import { moduleNamesAfter } from "./imports.js";

/** @import { Modules } from "./imports.js" */
/** @typedef {{owner: string, usage: string, help: string}} Word */

/** What Python provides needs no help of ours, only completion. @type {Record<string, string>} */
const PLAIN = {
  file: "class from import",
  global: `abs all any bool chr dict divmod enumerate filter float frozenset getattr hasattr hash import int isinstance
    iter len list map max min next ord pow range repr reversed round sorted str sum super tuple type zip True False None
    Exception IndexError KeyError StopIteration TypeError ValueError ZeroDivisionError`,
};

/** @param {Word} word */
const nameOf = (word) => word.usage.split("(")[0];

/**
 * Whose words can follow this text.
 * @param {string} before The line, up to the start of a name.
 * @param {import("@codemirror/state").Text} doc
 */
function ownersAfter(before, doc) {
  if (/\bdef\s+$/.test(before) || before === "") return ["file"];
  if (!before.endsWith(".")) return ["global"];
  const object = before.match(/(\w+)\.$/)?.[1] ?? "";
  if (object === "master") return [object];
  if (/^v(ertex)?$/.test(object)) return ["vertex"];
  if (/^t(riplet)?$/.test(object)) return ["triplet"];
  if (/^e(dge)?$/.test(object)) return [/^def gather\b/m.test(doc.toString()) ? "gas_edge" : "edge"];
  return /edges\[[^\]]*\]\.$/.test(before) ? ["edge"] : [];
}

/**
 * @param {Word[]} words
 * @param {Promise<Modules>} modules
 * @returns {import("@codemirror/autocomplete").CompletionSource}
 */
export function completions(words, modules) {
  return async (context) => {
    const typed = context.matchBefore(/\w*/);
    if (!typed || /String|Comment|Number/.test(syntaxTree(context.state).resolveInner(context.pos, -1).name))
      return null;
    const before = context.state.sliceDoc(context.state.doc.lineAt(typed.from).from, typed.from);
    if (!typed.text && !/(\.|\bimport )$/.test(before) && !context.explicit) return null;
    const ofModules = await moduleNamesAfter(before, context.state.doc.toString(), modules);
    const owners = ofModules ? [] : ownersAfter(before, context.state.doc);
    const own = words.filter((word) => owners.includes(word.owner));
    const options = own.map((word) => {
      const label = nameOf(word);
      const option = { label, detail: word.usage.slice(label.length), info: word.help };
      if (!option.detail) return option;
      if (word.owner === "file") return snippetCompletion(`${before ? "" : "def "}${word.usage}:\n\t\${}`, option);
      return snippetCompletion(option.detail === "()" ? word.usage : `${label}(\${})`, option);
    });
    const plain = ofModules ?? owners.flatMap((owner) => PLAIN[owner]?.split(/\s+/) ?? []);
    // After a name that is complete, Enter starts a new line.
    if (plain.includes(typed.text)) return null;
    const validFor = (/** @type {string} */ text) => /^\w*$/.test(text) && !plain.includes(text);
    return { from: typed.from, options: [...options, ...plain.map((label) => ({ label }))], validFor };
  };
}

/** @param {Word[]} words */
export function hoverHelp(words) {
  return hoverTooltip(({ state }, at) => {
    const range = state.wordAt(at);
    if (!range) return null;
    const name = state.sliceDoc(range.from, range.to);
    const owners = ownersAfter(state.sliceDoc(state.doc.lineAt(at).from, range.from), state.doc);
    const word = words.find((word) => nameOf(word) === name && (owners.includes(word.owner) || name === "PARAMS"));
    if (!word) return null;
    const dom = Object.assign(document.createElement("div"), { className: "help" });
    const usage = ["file", "global"].includes(word.owner) ? word.usage : `${word.owner}.${word.usage}`;
    dom.append(Object.assign(document.createElement("code"), { textContent: usage }), word.help);
    return { pos: range.from, end: range.to, above: true, create: () => ({ dom }) };
  });
}
