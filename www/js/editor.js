// The code editor: CodeMirror, with the program's errors in it.

import { autocompletion, closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { localCompletionSource, pythonLanguage } from "@codemirror/lang-python";
import { bracketMatching, indentOnInput, indentUnit, syntaxHighlighting } from "@codemirror/language";
import { setDiagnostics } from "@codemirror/lint";
import { EditorSelection, EditorState } from "@codemirror/state";
import { EditorView, keymap, tooltips } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import { completions, hoverHelp } from "./help.js";
import { gutters, marksOf, setMarks } from "./marks.js";
import { hangingIndent } from "./wrap.js";

/** @import { Listener, Marks } from "./marks.js" */

/**
 * An import's half-typed name would be offered as its own completion.
 * @type {import("@codemirror/autocomplete").CompletionSource}
 */
const ownNames = (context) => (context.matchBefore(/^\s*(import|from)\s.*/) ? null : localCompletionSource(context));

export class Editor {
  #view;
  #extensions;
  /** @type {Listener | undefined} */
  #listener;
  /** @type {((modules: import("./imports.js").Modules) => void) | undefined} */
  #resolveModules;

  /**
   * @param {HTMLElement} parent
   * @param {string} words The language's words, as JSON.
   * @param {(text: string) => void} onEdit
   */
  constructor(parent, words, onEdit) {
    const known = JSON.parse(words);
    const modules = new Promise((resolve) => {
      this.#resolveModules = resolve;
    });
    this.#extensions = [
      gutters(() => this.#listener),
      history(),
      pythonLanguage,
      indentUnit.of("    "),
      indentOnInput(),
      bracketMatching(),
      closeBrackets(),
      syntaxHighlighting(classHighlighter),
      autocompletion({ override: [completions(known, modules), ownNames], icons: false }),
      hoverHelp(known),
      tooltips({ parent: document.body }),
      keymap.of([
        ...closeBracketsKeymap,
        ...defaultKeymap.filter(({ key }) => !key?.startsWith("Page")),
        ...historyKeymap,
        indentWithTab,
      ]),
      hangingIndent,
      EditorView.contentAttributes.of({ "aria-label": "Program text", tabindex: "0" }),
      EditorView.updateListener.of((update) => update.docChanged && onEdit(update.state.doc.toString())),
    ];
    const view = new EditorView({ parent, extensions: this.#extensions });
    this.#view = view;
    // An error's message takes room from the editor, and must not hide the line that is being typed.
    // Nor must a change of layout lose the line that is pointed at.
    new ResizeObserver(() => {
      const { line } = marksOf(view.state);
      if (view.hasFocus) view.dispatch({ scrollIntoView: true });
      else if (line && line <= view.state.doc.lines && view.scrollDOM.scrollHeight > view.scrollDOM.clientHeight + 1) {
        view.dispatch({ effects: EditorView.scrollIntoView(view.state.doc.line(line).from, { yMargin: 22 }) });
      }
    }).observe(parent);
  }

  /**
   * Shows another program. Undo does not reach back into the one before.
   * @param {string} text
   */
  open(text) {
    this.#view.setState(EditorState.create({ doc: text, extensions: this.#extensions }));
  }

  /** @param {string} json A list of pairs: a module, and its names. */
  setModules(json) {
    this.#resolveModules?.(new Map(JSON.parse(json)));
  }

  focus() {
    this.#view.focus();
  }

  /** @param {number} number From 1. */
  goToLine(number) {
    const { doc } = this.#view.state;
    const line = doc.line(Math.min(number, doc.lines));
    this.#view.dispatch({
      selection: { anchor: line.to },
      effects: EditorView.scrollIntoView(line.from, { y: "center" }),
    });
    this.#view.focus();
  }

  /**
   * @param {Listener["onNumber"]} onNumber
   * @param {Listener["onCount"]} onCount
   * @param {Listener["onMove"]} onMove
   */
  listen(onNumber, onCount, onMove) {
    this.#listener = { onNumber, onCount, onMove };
  }

  /** @param {string} json The debugger's {@link Marks}. */
  mark(json) {
    const [marks, { state }] = [JSON.parse(json), this.#view];
    const focus = (/** @type {Marks} */ { line, function: lines }) => line ?? lines?.[1];
    const line = focus(marks);
    // An editor that shows all its lines would scroll the whole page.
    const { scrollHeight, clientHeight } = this.#view.scrollDOM;
    const isNew = scrollHeight > clientHeight + 1 && line && line !== focus(marksOf(state)) && line <= state.doc.lines;
    const lines = () =>
      EditorSelection.range(state.doc.line(marks.line ?? marks.function[0]).from, state.doc.line(line ?? 1).to);
    const scroll = isNew ? [EditorView.scrollIntoView(lines(), { yMargin: 30 })] : [];
    if (marks.top && !marks.line && marks.top <= state.doc.lines) {
      scroll.splice(0, 1, EditorView.scrollIntoView(state.doc.line(marks.top).from, { y: "start", yMargin: 2 }));
    }
    this.#view.dispatch({ effects: [setMarks.of(marks), ...scroll] });
  }

  /**
   * Underlines an error, or with no message clears it. Without columns, the whole line is meant.
   * @param {string} [message]
   * @param {number} [number] Of the line, from 1.
   * @param {number} [begin]
   * @param {number} [end]
   */
  underline(message, number, begin, end) {
    const { state } = this.#view;
    /** @type {import("@codemirror/lint").Diagnostic[]} */
    const diagnostics = [];
    if (message && number && number <= state.doc.lines) {
      const line = state.doc.line(number);
      // The engine counts code points, and CodeMirror UTF-16 units.
      const at = (/** @type {number} */ column) => line.from + [...line.text].slice(0, column).join("").length;
      const [from, to] = [at(begin ?? 0), at(end ?? 0)];
      const whole = { from: line.to - line.text.trimStart().length, to: line.to };
      diagnostics.push({ ...(from < to ? { from, to } : whole), severity: "error", message });
      if (!this.#view.hasFocus) this.#view.dispatch({ effects: EditorView.scrollIntoView(line.from, { y: "center" }) });
    }
    this.#view.dispatch(setDiagnostics(state, diagnostics));
  }
}
