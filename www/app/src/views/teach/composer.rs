//! The form in which a teacher sets an exercise. The exercise is stored as it is typed, and tried before it has a link.

use leptos::prelude::*;
use superstep_scenario::{Budget, Exercise, ProgramSpec, ScenarioFile};
use superstep_wire::query::TryExercise;
use superstep_wire::{Error, ProgramText, Result, TriedExercise, counted};

use crate::browser::happened_in;
use crate::state::{App, ExerciseForm, spec_of};
use crate::store::Item;
use crate::views::debug::programs;
use crate::views::parts::{problem, query_status, select_field, switch};
use crate::views::share::{full_scenario, link_and_file};

const USUAL_GRAPHS: &str = "detour line:8 star:7 random:40,weighted random:30,directed,weighted,seed=2";
const USUAL_CHANGES: &str = "workers=1 workers=16";

/// It starts from the open exercise, so that a stored one can be changed.
fn new_form(app: App) -> ExerciseForm {
    let open = app.teaching().exercise.get().unwrap_or_default();
    let (budget, text) =
        (open.budget.unwrap_or_default(), |it: Option<f64>| it.map(|it| it.to_string()).unwrap_or_default());
    let usual = if app.has_processors() { USUAL_CHANGES } else { USUAL_GRAPHS };
    ExerciseForm {
        graphs: if open.is_marked() { open.graphs.join(" ") } else { usual.to_owned() },
        prompt: open.prompt,
        reference: open.reference.and_then(|spec| spec.resolve().ok()).map(|(file, text)| ProgramText { file, text }),
        groups: open.compare.as_deref() == Some("groups"),
        numbers: [open.tolerance, budget.supersteps, budget.cost].map(text),
        verify: open.verify.unwrap_or_default(),
        ..ExerciseForm::default()
    }
}

const NUMBERS: [(&str, &str); 3] =
    [("Tolerance", "1e-9"), ("Supersteps, × the reference's", "any"), ("Cost, × the reference's", "any")];

fn exercise(form: &ExerciseForm) -> Result<Exercise> {
    let number = |nth: usize| {
        let typed = Some(form.numbers[nth].trim()).filter(|typed| !typed.is_empty() && form.reference.is_some());
        let refusal = |_| Error::input(format!("“{}” must be a number", NUMBERS[nth].0));
        typed.map(|typed| typed.replace(',', ".").parse::<f64>().map_err(refusal)).transpose()
    };
    let mut exercise = Exercise {
        prompt: form.prompt.clone(),
        reference: form.reference.clone().map(spec_of),
        compare: form.groups.then(|| "groups".into()),
        tolerance: number(0)?,
        verify: Some(form.verify.clone()).filter(|text| !text.trim().is_empty()),
        budget: Some(Budget { supersteps: number(1)?, cost: number(2)? }).filter(|it| *it != Budget::default()),
        ..Exercise::default()
    };
    exercise.graphs = form.graphs.split_whitespace().filter(|_| exercise.is_marked()).map(str::to_owned).collect();
    Ok(exercise)
}

pub fn composer(app: App) -> impl IntoView {
    let remembered = app.teaching().exercise_form;
    let form = RwSignal::new(untrack(|| remembered.get().unwrap_or_else(|| new_form(app))));
    Effect::new(move || remembered.set(Some(form.get())));
    let (wanted, reference) = (Memo::new(move |_| exercise(&form.read())), Memo::new(move |_| form.get().reference));
    let references = Signal::derive(move || {
        let mut programs = programs(app);
        programs.extend(reference.get().filter(|chosen| !programs.contains(chosen)));
        let titled = programs.into_iter().map(|program| (Some(program.clone()), program.file));
        [(None, "none: predict what comes".to_owned())].into_iter().chain(titled).collect()
    });
    let (saved, status) = full_scenario(app, move |saved| {
        // What is typed so far is stored even while a number is faulty.
        let plain = || exercise(&ExerciseForm { numbers: Default::default(), ..form.get_untracked() });
        saved.exercise = wanted.get().or_else(|_| plain()).ok();
        // A program is marked from its start.
        saved.superstep.take_if(|_| saved.exercise.as_ref().is_some_and(Exercise::is_marked));
    });
    let saved = Memo::new(move |_| saved.get());
    Effect::new(move || {
        let is_begun = |it: &Exercise| !it.prompt.trim().is_empty() || it.is_marked();
        let begun = saved.get().filter(|saved| saved.exercise.as_ref().is_some_and(is_begun) && saved.check().is_ok());
        let Some(new) = begun.and_then(|saved| Item::exercise(&saved)) else { return };
        if app.store().find(new.kind, &new.digest).is_none() {
            let old = untrack(|| app.store().get(form.read().item?));
            let id = app.store().replace(old, new).id;
            form.write().item = Some(id);
        }
    });
    // An exercise that has been passed on stays as it is, and further changes make another.
    let finish = move |event: web_sys::MouseEvent| {
        if happened_in(&event, "button, input") {
            form.write().item = None;
        }
    };
    let text_area = move |label: &'static str,
                          class: &'static str,
                          hint: &'static str,
                          part: fn(&mut ExerciseForm) -> &mut String| {
        let typed = move |event| *part(&mut form.write()) = event_target_value(&event);
        view! { <label class="block"><span>{label}</span> <textarea rows="3" class=class spellcheck=(class == "prose").to_string() placeholder=hint prop:value=part(&mut form.get_untracked()).clone() on:input=typed /></label> }
    };
    let number = move |nth: usize| {
        let typed = move |event| form.write().numbers[nth] = event_target_value(&event);
        view! { <label class="field"><span>{NUMBERS[nth].0}</span> <input type="text" inputmode="decimal" placeholder=NUMBERS[nth].1 prop:value=form.get_untracked().numbers[nth].clone() on:input=typed /></label> }
    };
    let is_own = move || matches!(reference.get().map(spec_of), Some(ProgramSpec::Written { .. }));
    view! {
        <p class="note">"Students get the scenario as it is now, with the text that is in the editor."</p>
        {text_area("What to do", "prose", "", |form| &mut form.prompt)}
        {select_field("Reference", references, reference.into(), move |program| form.write().reference = program)}
        <Show when=move || reference.read().is_some() || !form.read().verify.trim().is_empty()>
            {text_area("Mark on this graph, and on", "", "", |form| &mut form.graphs)}
        </Show>
        <details class="rules">
            <summary>"Rules"</summary>
            <Show when=move || reference.read().is_some()>
                {switch("Compare groups only", Signal::derive(move || form.read().groups), move |on| form.write().groups = on)}
                {[0, 1, 2].map(number)}
            </Show>
            {text_area("Also accept what this does", "", "def verify(graph, values):", |form| &mut form.verify)}
        </details>
        <Show when=is_own>
            {switch("Put my program in the link", Signal::derive(move || form.read().shares_reference), move |on| form.write().shares_reference = on)}
        </Show>
        {status}
        {move || wanted.get().err().map(|error| problem(&error))}
        <div on:click=finish>{link(app, Memo::new(move |_| saved.get().filter(|_| wanted.read().is_ok())), Signal::derive(move || is_own() && !form.read().shares_reference))}</div>
    }
}

/// With `hides_reference`, its results stand in its place.
fn link(app: App, saved: Memo<Option<ScenarioFile>>, hides_reference: Signal<bool>) -> impl IntoView {
    let is_marked = |saved: &ScenarioFile| saved.exercise.as_ref().is_some_and(Exercise::is_marked);
    let query = app.live_query(move || {
        let mut saved = saved.get().filter(is_marked)?;
        // The prompt changes with each key, and decides nothing.
        saved.exercise.as_mut()?.prompt.clear();
        Some(TryExercise { exercise: saved.write() })
    });
    let shown = move || {
        let mut saved = saved.get()?;
        let mut note = None;
        if is_marked(&saved) {
            let (TriedExercise { start, results }, exercise) = (&*query.fresh()?, saved.exercise.as_mut()?);
            if start.is_full() {
                let text = "The text in the editor already gets full marks, so there is no link yet. Put there what students should start from.";
                return Some(view! { <p class="doubt">{text}</p> }.into_any());
            }
            let held = match () {
                () if hides_reference.get() => "The link holds the reference's results and costs, and not its text.",
                () if exercise.reference.is_some() => "The reference travels in the link, so it is no secret.",
                () => "",
            };
            if hides_reference.get() {
                (exercise.reference, exercise.results) = (None, serde_json::from_str(results).ok()?);
            }
            note = Some(format!(
                "The starting text is right on {} of {}. {held}",
                start.passed(),
                counted(start.graphs.len(), "graph")
            ));
        }
        Some(view! { <p class="note">{note}</p> {link_and_file(&saved, app.file_stem("exercise"))} }.into_any())
    };
    view! { {query_status(query.status, move || app.debug().panel.set(None))} {shown} }
}
