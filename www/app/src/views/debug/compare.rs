//! Two programs on one graph: where they first differ, and whether they end alike.

use leptos::prelude::*;
use superstep_scenario::CATALOGUE;
use superstep_wire::query::CompareProgram;
use superstep_wire::{Comparison, Divergence, ProgramText, counted};

use crate::state::{App, Highlight, ProgramOrigin};
use crate::store::ItemKind;
use crate::views::parts::{query_status, select_field};

/// The text as it was opened, once it has been edited.
fn before_edits(app: App) -> Option<ProgramText> {
    let ProgramText { text, .. } = app.as_opened().get();
    (text != app.scenario().read().program.text).then(|| ProgramText { file: "before your edits".into(), text })
}

/// All but the one in the editor.
pub fn programs(app: App) -> Vec<ProgramText> {
    let drafts = app.store().list(|item| item.kind == ItemKind::Program);
    let origins = drafts
        .iter()
        .map(|draft| ProgramOrigin::Draft(draft.id))
        .chain((0..CATALOGUE.len()).map(ProgramOrigin::Catalogue));
    let others =
        origins.filter(|origin| *origin != app.origin().get()).filter_map(|origin| origin.program(app.store()));
    before_edits(app).into_iter().chain(others).filter(|program| !app.is_reference(&program.text)).collect()
}

pub fn against(app: App) -> impl IntoView {
    let choices = Memo::new(move |_| {
        let mut programs = programs(app);
        programs.extend(app.debug().against.get().filter(|chosen| !programs.contains(chosen)));
        let titled = programs.into_iter().map(|program| (Some(program.clone()), program.file));
        [(None, "no other program".to_owned())].into_iter().chain(titled).collect::<Vec<_>>()
    });
    select_field("Against", choices.into(), app.debug().against.into(), move |program| app.debug().against.set(program))
}

pub fn compare(app: App) -> impl IntoView {
    app.debug().against.update(|against| *against = against.take().or_else(|| untrack(|| before_edits(app))));
    let query = app.live_query(move || app.debug().against.get().map(|against| CompareProgram { against }));
    let divergence = move |Divergence { superstep, vertex, text }: Divergence| {
        view! { <p>{text} " " <button class="link" on:click=move |_| app.show_call(Some(&vertex), superstep, None)>"Go there"</button></p> }
    };
    let shown = move || {
        let Comparison { divergence: values, waking, differing, text, .. } = Comparison::clone(&*query.fresh()?);
        let any = !differing.is_empty();
        // Each divergence gets a paragraph of its own.
        let text = values.iter().chain(&waking).fold(text, |text, divergence| text.replace(&divergence.text, ""));
        let light = move |_| {
            let text = format!("The last values differ at {}", counted(differing.len(), "vertex"));
            app.debug().highlight.set(Some(Highlight::on(&differing, text)));
            app.playback().to_end.set(true);
        };
        Some(view! {
            <p>{text} " " {any.then(|| view! { <button class="link" on:click=light>"Show them"</button> })}</p>
            {waking.map(divergence)}
            {values.map(divergence)}
        })
    };
    view! {
        {against(app)}
        <Show when=move || app.debug().against.read().is_none()>
            <p class="note">"Pick a program to run beside this one, or edit this one and compare it with its old self."</p>
        </Show>
        {query_status(query.status, move || app.debug().against.set(None))}
        {shown}
    }
}
