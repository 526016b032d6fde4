//! The program: its editor, and what is wrong with it.

use leptos::html::Div;
use leptos::prelude::*;
use superstep_scenario::WORDS;
use superstep_wire::Request;
use superstep_wire::query::CheckProgram;
use wasm_bindgen::prelude::*;

use super::debug::{debug_menu, stepper, sync_editor_marks};
use super::items::confirm_deletion;
use super::params::params;
use super::parts::{close_menus, fault, menu, with_code};
use super::traceback::traceback;
use crate::browser::{Editor, download, picked};
use crate::narration::capital;
use crate::state::{App, Position, ProgramOrigin, TEMPLATES};

pub fn code(app: App) -> impl IntoView {
    let (parent, editor) = (NodeRef::<Div>::new(), RwSignal::new_local(None::<Editor>));
    Effect::new(move || {
        let words = serde_json::to_string(WORDS).expect("words are plain text");
        let on_edit = Closure::<dyn Fn(String)>::new(move |text| app.edit(text)).into_js_value();
        editor.set(parent.get().map(|parent| Editor::new(&parent, &words, on_edit)));
    });
    Effect::new(move || {
        app.opened().track();
        editor.read().iter().for_each(|editor| editor.open(&app.scenario().read_untracked().program.text));
    });
    let focus = move || editor.read_untracked().iter().for_each(Editor::focus);
    Effect::watch(move || app.focus_editor().track(), move |(), _, _| request_animation_frame(focus), false);
    sync_editor_marks(app, editor);
    // Listing the modules compiles them all, so it waits until someone is about to type.
    let list_modules = move |_| {
        if app.modules().read_untracked().is_empty() {
            app.send(Request::ListModules);
        }
    };
    Effect::new(move || {
        let modules = app.modules().read();
        if let Some(editor) = editor.read().as_ref().filter(|_| !modules.is_empty()) {
            editor.set_modules(&serde_json::to_string(&*modules).expect("names are plain text"));
        }
    });
    let go_to_line = move |line| editor.read_untracked().iter().for_each(|editor| editor.go_to_line(line));
    // Mail for nobody fails at the barrier, where no line is running. The debugger finds the line that sent it.
    let is_unplaced =
        move || app.run().problem().is_some_and(|error| error.fault().line.is_none() && error.fault().vertex.is_some());
    let diagnosis = app.live_query(move || is_unplaced().then_some(CheckProgram { against: None }));
    let problem = Memo::new(move |_| {
        let (error, line) = (app.run().problem()?, diagnosis.fresh().and_then(|found| found.findings.first()?.line));
        let file = Some(app.scenario().read_untracked().program.file.clone());
        Some(if line.is_some() { error.with(|fault| (fault.file, fault.line) = (file, line)) } else { error })
    });
    Effect::new(move || {
        // The same error may be about a new text.
        app.accepted().track();
        let fault = problem.get().map(|error| error.fault().clone()).unwrap_or_default();
        let (message, (begin, end)) = (Some(&*fault.message).filter(|text| !text.is_empty()), fault.columns.unzip());
        editor.read().iter().for_each(|editor| editor.underline(message, fault.line, begin, end));
    });
    let shown = move |error: superstep_wire::Error| {
        let last = error.fault().superstep.map(|superstep| Position::after(superstep as usize));
        let elsewhere = move || last.filter(|last| *last != app.playback().target.get());
        let vertex = StoredValue::new(error.fault().vertex.clone());
        let go = move |stepping: bool| {
            last.into_iter().for_each(|last| app.go(last));
            app.display().selected.set(vertex.get_value().and_then(|name| app.run().find(&name)));
            app.debug().stepping.set(stepping);
        };
        view! {
            <div class="problem" role="alert" hidden=move || app.debug().stepping.get() && last.is_some()>
                {fault(&error)}
                <div class="actions" hidden=last.is_none()>
                    <button hidden=move || elsewhere().is_none() on:click=move |_| go(false)>"Go to just before it"</button>
                    <button hidden=vertex.read_value().is_none() on:click=move |_| go(true)>"Step through the call"</button>
                </div>
                {traceback(&error.fault().traceback, go_to_line)}
            </div>
        }
    };
    view! {
        <section class="code" aria-label="Code">
            <div class="heading">
                <h2>"Each " {move || app.subject()} " runs"</h2>
                {menu("quiet right", "New", templates(app))}
                {menu("quiet right", "File", file_menu(app))}
                {debug_menu(app)}
            </div>
            <div class="editor" node_ref=parent on:focusin=list_modules />
            {move || problem.get().map(shown)}
            {move || app.run().interpreter_note.get().filter(|_| app.run().problem().is_none()).map(|text| view! { <p class="note speed">{with_code(&capital(&text))} "."</p> })}
            <Show when=move || app.debug().stepping.get() fallback=move || params(app)>{stepper(app)}</Show>
        </section>
    }
}

fn templates(app: App) -> impl IntoView {
    TEMPLATES.map(|(title, file, text)| {
        let start = move |_| {
            app.new_program(file, text);
            close_menus();
        };
        view! { <button class="item" on:click=start><b>{title}</b> <small>{text.split("\"\"\"").nth(1)}</small></button> }
    })
}

fn file_menu(app: App) -> impl IntoView {
    let program = move || app.scenario().get_untracked().program;
    let open = move |event| {
        picked(&event).into_iter().for_each(|file| app.open_file(file));
        close_menus();
    };
    let save = move |_| {
        download(&program().file, &program().text);
        close_menus();
    };
    let delete = move |_| {
        if let ProgramOrigin::Draft(id) = app.origin().get_untracked()
            && confirm_deletion(&program().file)
        {
            app.delete_draft(id);
        }
        close_menus();
    };
    view! {
        <label class="button item">"Open a .py file" <input class="unseen" type="file" accept=".py" on:change=open /></label>
        <button class="item" on:click=save>"Save as a .py file"</button>
        <Show when=move || matches!(app.origin().get(), ProgramOrigin::Draft(_))>
            <button class="item" on:click=delete>"Delete this draft"</button>
        </Show>
        <p class="note">"Your edits are kept in this browser, under Program."</p>
    }
}
