//! The form in which a teacher sets an exercise. The exercise is stored as it is typed.

use leptos::prelude::*;
use superstep_scenario::Exercise;
use superstep_wire::ProgramText;

use crate::browser::happened_in;
use crate::state::{App, ExerciseForm, spec_of};
use crate::store::Item;
use crate::views::debug::programs;
use crate::views::parts::select_field;
use crate::views::share::{full_scenario, link_and_file};

const USUAL_GRAPHS: &str = "detour line:8 star:7 random:40,weighted random:30,directed,weighted,seed=2";

/// It starts from the open exercise, so that a stored one can be changed.
fn new_form(open: Option<Exercise>) -> ExerciseForm {
    let Exercise { prompt, reference, graphs } = open.unwrap_or_default();
    let reference = reference.and_then(|spec| spec.resolve().ok()).map(|(file, text)| ProgramText { file, text });
    let graphs = if reference.is_some() { graphs.join(" ") } else { USUAL_GRAPHS.to_owned() };
    ExerciseForm { prompt, reference, graphs, item: None }
}

pub fn composer(app: App) -> impl IntoView {
    let remembered = app.teaching().exercise_form;
    let form = remembered.get_untracked().unwrap_or_else(|| new_form(app.teaching().exercise.get_untracked()));
    let (prompt, reference, graphs, item) = (
        RwSignal::new(form.prompt),
        RwSignal::new(form.reference),
        RwSignal::new(form.graphs),
        RwSignal::new(form.item),
    );
    Effect::new(move || {
        remembered.set(Some(ExerciseForm {
            prompt: prompt.get(),
            reference: reference.get(),
            graphs: graphs.get(),
            item: item.get(),
        }));
    });
    on_cleanup(move || remembered.set(None));

    let references = Signal::derive(move || {
        let mut programs = programs(app);
        programs.extend(reference.get().filter(|chosen| !programs.contains(chosen)));
        let titled = programs.into_iter().map(|program| (Some(program.clone()), program.file));
        [(None, "none: predict what comes".to_owned())].into_iter().chain(titled).collect()
    });
    let (saved, status) = full_scenario(app, move |saved| {
        let reference = reference.get().map(spec_of);
        let graphs = graphs.read().split_whitespace().filter(|_| reference.is_some()).map(str::to_owned).collect();
        // A program is marked from its start.
        saved.superstep.take_if(|_| reference.is_some());
        saved.exercise = Some(Exercise { prompt: prompt.get(), reference, graphs });
    });
    Effect::new(move || {
        let is_begun = !prompt.read().trim().is_empty() || reference.read().is_some();
        let Some(new) = saved.get().filter(|_| is_begun).and_then(|saved| Item::exercise(&saved)) else { return };
        if app.store().find(new.kind, &new.digest).is_none() {
            item.set(Some(app.store().replace(untrack(|| app.store().get(item.get()?)), new).id));
        }
    });
    // An exercise that has been passed on stays as it is, and further changes make another.
    let finish = move |event: web_sys::MouseEvent| {
        if happened_in(&event, "button, input") {
            item.set(None);
        }
    };
    view! {
        <p class="note">"Students get the scenario as it is now, with the text that is in the editor."</p>
        <label class="block"><span>"What to do"</span> <textarea rows="3" class="prose" bind:value=prompt /></label>
        {select_field("Reference", references, reference.into(), move |program| reference.set(program))}
        <Show when=move || reference.read().is_some()>
            <label class="block"><span>"Mark on this graph, and on"</span> <textarea rows="2" spellcheck="false" bind:value=graphs /></label>
            <p class="note">"The reference travels in the link, so it is no secret."</p>
        </Show>
        {status}
        <div on:click=finish>{move || saved.get().map(|saved| link_and_file(&saved, "exercise"))}</div>
    }
}
