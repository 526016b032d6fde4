//! Two programs on one graph: where they first part, and whether they end alike.

use leptos::prelude::*;
use superstep_scenario::CATALOGUE;
use superstep_wire::{Comparison, Divergence, Inquiry, ProgramText, counted};

use crate::state::{App, Origin, Spotlight};
use crate::views::parts::{chooser, waiting};

/// The text as it was opened, once it has been edited.
fn before_edits(app: App) -> Option<ProgramText> {
    let ProgramText { text, .. } = app.as_opened.get();
    (text != app.scenario.read().program.text).then(|| ProgramText { file: "before your edits".into(), text })
}

/// All but the one in the editor.
pub fn programs(app: App) -> Vec<ProgramText> {
    let drafts = app.drafts.get();
    let origins = drafts.iter().map(|draft| Origin::Draft(draft.id)).chain((0..CATALOGUE.len()).map(Origin::Catalogue));
    let others = origins.filter(|origin| *origin != app.origin.get()).filter_map(|origin| origin.program(&drafts));
    before_edits(app).into_iter().chain(others).collect()
}

pub fn against(app: App) -> impl IntoView {
    let choices = Memo::new(move |_| {
        let mut programs = programs(app);
        programs.extend(app.debug.against.get().filter(|chosen| !programs.contains(chosen)));
        let titled = programs.into_iter().map(|program| (Some(program.clone()), program.file));
        [(None, "no other program".to_owned())].into_iter().chain(titled).collect::<Vec<_>>()
    });
    chooser("Against", choices.into(), app.debug.against.into(), move |program| app.debug.against.set(program))
}

pub fn compare(app: App) -> impl IntoView {
    app.debug.against.update(|against| *against = against.take().or_else(|| untrack(|| before_edits(app))));
    let asking = app.ask::<Comparison>(move || app.debug.against.get().map(Inquiry::Compare));
    let parting = move |Divergence { superstep, vertex, text }: Divergence| {
        view! { <p>{text} " " <button class="link" on:click=move |_| app.show_call(Some(&vertex), superstep, None)>"Go there"</button></p> }
    };
    let told = move || {
        let Comparison { parting: values, waking, differing, text, .. } = Comparison::clone(&*asking.answer.get()?);
        let any = !differing.is_empty();
        // Each parting gets a paragraph of its own.
        let text = values.iter().chain(&waking).fold(text, |text, parting| text.replace(&parting.text, ""));
        let light = move |_| {
            let text = format!("The last values differ at {}", counted(differing.len(), "vertex"));
            app.debug.spotlight.set(Some(Spotlight::on(&differing, text)));
            app.run_to_end();
        };
        Some(view! {
            <p>{text} " " {any.then(|| view! { <button class="link" on:click=light>"Show them"</button> })}</p>
            {waking.map(parting)}
            {values.map(parting)}
        })
    };
    view! {
        {against(app)}
        <Show when=move || app.debug.against.read().is_none()>
            <p class="note">"Pick a program to run beside this one, or edit this one and compare it with its old self."</p>
        </Show>
        {waiting(asking.mailbox, move || app.debug.against.set(None))}
        {told}
    }
}
