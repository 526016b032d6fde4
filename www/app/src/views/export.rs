//! Files to take away: the graph, the table, the pictures and the results.

use leptos::prelude::*;
use superstep_wire::query::ExportText;
use superstep_wire::{Export, Format, GraphExport, Table, WorksheetExport};

use super::parts::{close_menus, menu, query_status, switch};
use crate::browser::download;
use crate::draw::save_cost_chart;
use crate::narration::capital;
use crate::state::{App, PrintAs};

fn row(title: impl IntoView + 'static, buttons: impl IntoView + 'static) -> impl IntoView {
    view! { <div class="field"><span>{title}</span> {buttons}</div> }
}

fn button<F: Fn() + 'static>(what: &str, kind: &str, save: F) -> impl IntoView + use<F> {
    view! { <button aria-label=format!("Save {what} as {kind}") on:click=move |_| untrack(&save)>{kind.to_owned()}</button> }
}

pub fn export_menu(app: App) -> impl IntoView {
    let (name, blank) = (StoredValue::new(String::new()), RwSignal::new(false));
    let query = app.manual_query::<ExportText>(move |_, text| {
        app.notice().set(text.map(|text| download(&name.get_value(), &text)).err());
        close_menus();
    });
    let has_no_run = move || app.run().not_started.read().is_some();
    let save = move |stem: &str, extension: &str, export: Export| {
        let is_at_beat = matches!(export, Export::Graph { .. });
        let stem = if is_at_beat { app.file_stem_at_beat(stem) } else { app.file_stem(stem) };
        name.set_value(format!("{stem}.{extension}"));
        query.start(ExportText { export });
    };
    let graph = move |format: GraphExport| {
        button("this graph", format.title(), move || {
            let points = app.run().arrangement.get().map(|arrangement| arrangement.points.clone()).unwrap_or_default();
            let has_values = !has_no_run() && !app.has_processors();
            let with_values = Export::Graph { after: app.playback().shown.get().superstep(), format, points };
            save("graph", format.extension(), if has_values { with_values } else { Export::Loaded(format) });
        })
    };
    let table = move |format: WorksheetExport| {
        button("the table", format.title(), move || {
            let (blank, field) =
                (blank.get(), app.run().frame.get().map(|frame| frame.field.clone()).unwrap_or_default());
            save(
                if blank { "table-blank" } else { "table" },
                format.extension(),
                Export::Worksheet { format, blank, field },
            );
        })
    };
    let pictures = move |what: &'static str, print: fn(App, PrintAs)| {
        [(PrintAs::Svg, "SVG"), (PrintAs::Png, "PNG")].map(|(kind, title)| {
            button(what, title, move || {
                print(app, kind);
                close_menus();
            })
        })
    };
    let results = move |table: Table| {
        let button = move |format: Format| {
            button(table.name(), &format.extension().to_uppercase(), move || {
                save(table.name(), format.extension(), Export::Results(table, format, app.machine().get()));
            })
        };
        row(capital(table.name()), Format::ALL.map(button))
    };
    let panel = view! {
        <h2>"As on the screen"</h2>
        {row("Graph", GraphExport::ALL.map(graph))}
        <p class="doubt" hidden=move || !has_no_run()>"The program does not start, so there are no values to save. The graph is saved without them."</p>
        <div hidden=has_no_run>
            {row("Picture", pictures("the picture", |app, kind| app.display().print.set(Some(kind))))}
            <div hidden=move || app.is_async()>{row("Cost chart", pictures("the cost chart", save_cost_chart))}</div>
            <h2>"Values by superstep"</h2>
            {row("Table", WorksheetExport::ALL.map(table))}
            {switch("Blank, for an exam", blank.into(), move |on| blank.set(on))}
            <h2>"At the end of the run"</h2>
            {Table::ALL.map(results)}
        </div>
        {query_status(query.status, move || query.cancel())}
    };
    menu("right roomy", "Export", panel)
}
