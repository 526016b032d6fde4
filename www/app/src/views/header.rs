//! The pickers of program, graph and cluster, and the ways in and out for files.

use leptos::prelude::*;
use superstep_scenario::CATALOGUE;
use superstep_wire::Model;

use super::cluster::cluster_menu;
use super::export::export_menu;
use super::graph::graph_menu;
use super::share::share_menu;
use super::teach::{leave_button, teach_menu};
use crate::browser::{all_picked, follow_media, media};
use crate::state::{App, Panel, ProgramOrigin};
use crate::store::{ItemKind, preference, set_preference};

const THEME_KEY: &str = "superstep.theme";
const PREFERS_DARK: &str = "(prefers-color-scheme: dark)";

pub fn header(app: App) -> impl IntoView {
    view! {
        <header>
            <h1>"Superstep"</h1>
            {program_picker(app)}
            {graph_menu(app)}
            {cluster_menu(app)}
            {undo_buttons(app)}
            <span class="gap" />
            <button hidden=move || app.teaching().exercise.read().as_ref().is_none_or(|it| !it.is_marked()) || app.debug().is_on(Panel::Task) on:click=move |_| app.debug().panel.set(Some(Panel::Task))>"Exercise"</button>
            {teach_menu(app)}
            <label class="button">
                "Open graph"
                <input class="unseen" type="file" multiple aria-label="Open graph" on:change=move |event| app.open_files(all_picked(&event)) />
            </label>
            {export_menu(app)}
            {share_menu(app)}
            {leave_button(app)}
            {theme_button(app)}
        </header>
    }
}

fn undo_buttons(app: App) -> impl IntoView {
    let history = app.undo_history();
    let hint = |verb: &str, step: Option<&str>, keys: &str| {
        step.map_or(format!("Nothing to {}", verb.to_lowercase()), |step| format!("{verb} {step} ({keys})"))
    };
    view! {
        <div class="undo-buttons">
            <button class="icon undo" aria-label="Undo" title=move || hint("Undo", history.undo_title(), "Ctrl+Z") aria-disabled=move || history.undo_title().is_none().to_string() on:click=move |_| app.undo() />
            <button class="icon redo" aria-label="Redo" title=move || hint("Redo", history.redo_title(), "Ctrl+Y") aria-disabled=move || history.redo_title().is_none().to_string() on:click=move |_| app.redo() />
        </div>
    }
}

/// The theme follows the system's until the user picks the other one.
fn theme_button(app: App) -> impl IntoView {
    let dark = app.display().dark;
    follow_media(PREFERS_DARK, move |is_dark| dark.set(preference(THEME_KEY).map_or(is_dark, |theme| theme == "dark")));
    let toggle = move |_| {
        let is_dark = !dark.get_untracked();
        dark.set(is_dark);
        _ = set_preference(
            THEME_KEY,
            (is_dark != media(PREFERS_DARK)).then_some(if is_dark { "dark" } else { "light" }),
        );
    };
    view! { <button class="theme" aria-label="Dark theme" title="Dark theme" aria-pressed=move || dark.get().to_string() on:click=toggle /> }
}

fn program_picker(app: App) -> impl IntoView {
    let option = move |origin: ProgramOrigin, value: String, title: String| {
        view! { <option value=value prop:selected=move || app.origin().get() == origin>{title}</option> }
    };
    let drafts = Memo::new(move |_| {
        let mut drafts: Vec<_> = app
            .store()
            .list(|item| item.kind == ItemKind::Program)
            .into_iter()
            .map(|item| (item.id, item.name))
            .collect();
        drafts.sort();
        drafts
    });
    let own = move || {
        let options: Vec<_> =
            drafts.get().into_iter().map(|(id, file)| option(ProgramOrigin::Draft(id), id.to_string(), file)).collect();
        (!options.is_empty()).then(|| view! { <optgroup label="Your programs">{options}</optgroup> })
    };
    let model = |name: &str| {
        [("gas-", Model::Gas), ("graphx-", Model::Graphx), ("bsp-", Model::Processors)]
            .into_iter()
            .find(|(start, _)| name.starts_with(start))
            .map_or(Model::Pregel, |(_, model)| model)
    };
    let group = move |(wanted, label): (Model, &'static str)| {
        let entries = CATALOGUE
            .iter()
            .enumerate()
            .filter(|(_, entry)| model(entry.name) == wanted && !app.is_reference(entry.text));
        view! { <optgroup label=label>{entries.map(|(i, entry)| option(ProgramOrigin::Catalogue(i), entry.name.into(), entry.title.into())).collect_view()}</optgroup> }
    };
    let groups = move || {
        [
            (Model::Pregel, "Pregel"),
            (Model::Gas, "Gather-Apply-Scatter"),
            (Model::Graphx, "GraphX"),
            (Model::Processors, "Classic BSP, on processors"),
        ]
        .map(group)
    };
    let given = move || {
        (app.origin().get() == ProgramOrigin::Given)
            .then(|| option(ProgramOrigin::Given, String::new(), app.scenario().read().program.file.clone()))
    };
    let choose = move |event| {
        let value = event_target_value(&event);
        let origin = CATALOGUE.iter().position(|entry| entry.name == value).map(ProgramOrigin::Catalogue);
        origin
            .or(value.parse().ok().map(ProgramOrigin::Draft))
            .into_iter()
            .for_each(|origin| app.choose_program(origin));
    };
    let title = move || {
        app.origin()
            .get()
            .entry()
            .map_or_else(|| app.scenario().read().program.file.clone(), |entry| entry.title.into())
    };
    view! {
        <div class="button picker">
            <span class="kind" aria-hidden="true">"Program"</span>
            <span class="choice" aria-hidden="true">{title}</span>
            <select aria-label="Program" on:change=choose>{given} {own} {groups}</select>
        </div>
    }
}
