//! What the debugger shows in the editor: how often each line ran, breakpoints, and the line in question.

use leptos::prelude::*;
use serde_json::json;
use superstep_wire::query::CountLines;
use superstep_wire::{Breakpoint, LineCount, counted};
use wasm_bindgen::prelude::*;

use crate::browser::Editor;
use crate::state::{App, Highlight};
use crate::views::parts::compact;

/// Counting makes every call again, so above this many vertices it waits to be asked for.
const MOST_COUNTED: usize = 1000;

pub fn is_counting(app: App) -> bool {
    let is_small = || app.run().graph.get().is_some_and(|graph| graph.summary.graph.vertices <= MOST_COUNTED);
    app.debug().counts_lines.get().unwrap_or_else(|| app.has_processors() || is_small())
}

fn line_of(breakpoint: &Breakpoint) -> Option<usize> {
    if let Breakpoint::Line(line) = breakpoint { Some(*line) } else { None }
}

/// The first and last line of the function that this beat runs.
fn function_shown(app: App) -> Option<[usize; 2]> {
    let name = app.playback().shown.get().beat()?.function(app.model())?;
    app.run().outline.read().function(name).map(|function| [function.first, function.last])
}

pub fn sync_editor_marks(app: App, editor: RwSignal<Option<Editor>, LocalStorage>) {
    let debug = app.debug();
    let is_current = move || app.run().not_started.read().is_none() && app.is_up_to_date();
    let counts = app.live_query(move || {
        app.playback()
            .shown
            .get()
            .superstep()
            .filter(|_| is_counting(app) && is_current())
            .map(|superstep| CountLines { superstep })
    });
    Effect::new(move || {
        let on_number = Closure::<dyn Fn(usize)>::new(move |line| debug.toggle_breakpoint(Breakpoint::Line(line)));
        let on_count = Closure::<dyn Fn(usize)>::new(move |line| debug.toggle_filter(Breakpoint::Line(line)));
        let on_move = Closure::<dyn Fn(Vec<usize>)>::new(move |lines: Vec<usize>| {
            debug.breakpoints.update(|all| {
                all.retain(|breakpoint| line_of(breakpoint).is_none());
                all.extend(lines.into_iter().map(Breakpoint::Line));
            });
        });
        if let Some(editor) = &*editor.read() {
            editor.listen(on_number.into_js_value(), on_count.into_js_value(), on_move.into_js_value());
        }
    });
    Effect::new(move || {
        app.opened().track();
        let count = |LineCount { line, times, vertices }: &LineCount| {
            let title = format!(
                "Ran {}, in {}. Click to light them",
                counted(*times, "time"),
                counted(*vertices, app.subject())
            );
            let lit = debug.highlight.get() == Some(Highlight::Matching(Breakpoint::Line(*line)));
            json!({"line": line, "text": compact(*times as f64), "title": title, "lit": lit})
        };
        // A slide has room for a few lines, so it goes to those that run.
        let body = || {
            let outline = app.run().outline.get();
            ["compute", "main", "gather", "vprog"].iter().find_map(|name| Some(outline.function(name)?.first + 1))
        };
        let rarest = || counts.answer.get()?.iter().min_by_key(|count| count.vertices).map(|count| count.line);
        let top = || function_shown(app).map(|[first, _]| first).or_else(rarest).or_else(body);
        let marks = json!({
            "top": app.teaching().presenting.get().then(top).flatten(),
            "counts": counts.answer.get().iter().flat_map(|all| all.iter()).map(count).collect::<Vec<_>>(),
            "breakpoints": debug.breakpoints.read().iter().filter_map(line_of).collect::<Vec<_>>(),
            "line": app.line_shown(),
            "function": function_shown(app).filter(|_| is_current()),
        });
        editor.read().iter().for_each(|editor| editor.mark(&marks.to_string()));
    });
}
