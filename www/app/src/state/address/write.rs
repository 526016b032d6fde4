//! Keeping the address true, so that a reload comes back to the same view.

use leptos::prelude::*;
use superstep_scenario::{GraphSpec, PartitionSpec, ProgramSpec, ScenarioFile};
use superstep_wire::query::ExportText;
use superstep_wire::{Export, GraphExport};
use web_sys::UrlSearchParams;

use super::{FRAGMENT, params, query};
use crate::browser::{debounce, now};
use crate::state::scenario_file::written;
use crate::state::{App, embed};
use crate::store::{Item, ItemId, ItemKind, SaveState, digest, drawing};

/// A file with more edges would not fit in a link, so it is not written out to try.
const MOST_LINKED_EDGES: usize = 5000;
/// Browsers allow only so many changes of address, and scrubbing makes more. After a burst, they are spaced out.
const BURST: f64 = 20.0;
const SPACING_MILLISECONDS: f64 = 400.0;

/// Where the parts of the scenario that have no short form have gone.
#[derive(Clone, Default, PartialEq)]
struct LongParts {
    /// The end of the address: `kept` parameters, a fragment, or both.
    ending: String,
    /// A scenario file with what is neither in the store nor small enough for the fragment.
    overflow: Option<String>,
    /// Whether the address alone, with the store, holds the whole scenario.
    is_complete: bool,
}

pub fn follow(app: App) {
    let draft = Memo::new(move |_| app.origin().get().draft().filter(|id| is_shared(app, *id)));
    let parts = long_parts(app, draft);
    let first = untrack(|| settings(app, draft.get()).to_string());
    let next_write = StoredValue::new(f64::NEG_INFINITY);
    Effect::new(move |has_changed: Option<bool>| {
        let (settings, parts, has_changed) = (settings(app, draft.get()), parts.get(), has_changed == Some(true));
        let search = settings.to_string();
        settings.delete("embed");
        let ending = match &parts {
            Some(parts) => parts.is_complete.then(|| parts.ending.clone()),
            None => window().location().hash().ok(),
        };
        app.full_page_address().set(ending.map(|ending| format!("?{}{ending}", settings.to_string())));
        let Some(parts) = parts else { return has_changed };

        // An address that nobody has changed is left as it was typed.
        let has_changed = has_changed || search != first || !parts.ending.is_empty() || parts.overflow.is_some();
        let (address, tab) = (has_changed.then(|| format!("?{search}{}", parts.ending)), app.tab_state(parts.overflow));
        let write = move || {
            next_write.update_value(|at| *at = at.max(now() - BURST * SPACING_MILLISECONDS) + SPACING_MILLISECONDS);
            tab.write(address.as_deref());
        };
        match next_write.get_value() - now() {
            wait if wait > 0.0 => debounce(wait, write),
            _ => write(),
        }
        has_changed
    });
    // Another link that differs only in its fragment does not load the page again by itself.
    window_event_listener(leptos::ev::hashchange, |_| {
        if window().location().hash().is_ok_and(|hash| hash.starts_with(FRAGMENT)) {
            _ = window().location().reload();
        }
    });
}

/// Whether another page load would find this item. A frame's storage may be apart from the site's.
fn is_shared(app: App, id: ItemId) -> bool {
    embed::host().is_none() && app.store().get(id).is_some_and(|item| item.saving == SaveState::Saved)
}

/// `None` while the graph is on its way.
fn long_parts(app: App, draft: Memo<Option<ItemId>>) -> Memo<Option<LongParts>> {
    let graph = Memo::new(move |_| app.scenario().read().graph.clone());
    let is_loaded = move || {
        app.run().reading.read().is_none()
            && app.accepted().read().as_ref().is_some_and(|accepted| accepted.graph == graph.get())
    };
    let is_small = move || app.run().graph.get().is_some_and(|graph| graph.summary.graph.edges <= MOST_LINKED_EDGES);
    let file_text = app.live_query(move || {
        let is_wanted = graph.read().file.is_some() && is_loaded() && is_small();
        is_wanted.then_some(ExportText { export: Export::Loaded(GraphExport::Json) })
    });
    let drawn =
        Memo::new(move |_| graph.with(|graph| Some(written(&graph.name, &drawing::write(graph.drawn.as_ref()?)))));
    let long = Memo::new(move |_| {
        let (saved, mut long) = (app.scenario_file(), ScenarioFile::default());
        long.graph = drawn.get();
        if graph.read().file.is_some() {
            is_loaded().then_some(())?;
            long.graph = if is_small() { Some(written(&graph.read().name, &file_text.fresh()?)) } else { saved.graph };
        }
        // In another browser the draft is missing, and the program that would stand in for it may be the answer.
        let needs_text = draft.read().is_none() || saved.exercise.is_some();
        long.exercise = saved.exercise;
        long.against = saved.against.filter(|against| matches!(against, ProgramSpec::Written { .. }));
        if needs_text && matches!(saved.program, ProgramSpec::Written { .. }) {
            long.program = saved.program;
        }
        if matches!(saved.partition, PartitionSpec::Listed(_)) {
            long.partition = saved.partition;
        }
        Some(long)
    });
    Memo::new(move |_| {
        let mut long = long.get()?;
        let mut lacks_text = matches!(&long.graph, Some(GraphSpec::Written(graph)) if graph.text.is_empty());
        if let Some(ending) = (!lacks_text).then(|| fragment(&long)).flatten() {
            return Some(LongParts { ending, overflow: None, is_complete: true });
        }
        let kept: String = take_stored(app, &mut long).iter().map(|id| format!("&kept={id}")).collect();
        lacks_text = long.graph.take_if(|_| lacks_text).is_some();
        let fragment = fragment(&long);
        let (overflow, is_complete) = (fragment.is_none().then(|| long.write()), fragment.is_some() && !lacks_text);
        Some(LongParts { ending: kept + &fragment.unwrap_or_default(), overflow, is_complete })
    })
}

fn fragment(long: &ScenarioFile) -> Option<String> {
    if *long == ScenarioFile::default() { Some(String::new()) } else { Some(format!("{FRAGMENT}{}", long.to_link()?)) }
}

/// Takes the graph and the partition out of `long` if the store has them, and returns their ids.
fn take_stored(app: App, long: &mut ScenarioFile) -> Vec<ItemId> {
    let find = |kind: ItemKind, digest: String| {
        let same = app.store().list(|item| item.kind == kind && item.digest == digest);
        same.iter().map(|item| item.id).find(|id| is_shared(app, *id))
    };
    let graph = match (&long.graph, app.scenario().read_untracked().graph.file) {
        (_, Some(file)) => app.item_of_file(file).filter(|id| is_shared(app, *id)),
        (Some(GraphSpec::Written(graph)), None) => find(ItemKind::Drawing, digest(&graph.text)),
        _ => None,
    };
    let partition = match &long.partition {
        PartitionSpec::Listed(worker_of) => find(ItemKind::Partition, Item::partition("", worker_of, 0).digest),
        PartitionSpec::Named(_) => None,
    };
    long.graph.take_if(|_| graph.is_some());
    if partition.is_some() {
        long.partition = ScenarioFile::default().partition;
    }
    graph.into_iter().chain(partition).collect()
}

fn settings(app: App, draft: Option<ItemId>) -> UrlSearchParams {
    let (mut saved, all, old) = (app.scenario_file(), params(""), query());
    if let Some(id) = draft {
        saved.program = ProgramSpec::Written { file: String::new(), text: String::new() };
        all.append("draft", &id.to_string());
    }
    let unchanged = ["threads", "embed"].into_iter().filter_map(|key| Some((key, old.get(key)?)));
    for (key, value) in saved.settings().into_iter().chain(app.teaching().settings()).chain(unchanged) {
        all.append(key, &value);
    }
    all
}
