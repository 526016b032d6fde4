//! The page's address, which names the view. It comes from anyone, so each part is checked.
//!
//! Short settings are in the query. What has no short form is a scenario in the fragment, or in storage if it is too large.

use leptos::prelude::*;
use superstep_scenario::{GraphSpec, PartitionSpec, ProgramSpec, ScenarioFile};
use superstep_wire::query::ExportText;
use superstep_wire::{Error, Export, GraphExport, abridged};
use wasm_bindgen::JsValue;
use web_sys::{File, UrlSearchParams};

use super::drafts::{self, ProgramDraft};
use super::scenario_file::{check_for_page, written};
use super::{App, ProgramOrigin};
use crate::browser::{debounce, recall};

const FRAGMENT: &str = "#scenario=";
/// More threads than this rarely help, and each takes memory.
const USUAL_THREADS: u32 = 8;
/// A file with more edges would not fit in a link, so it is not written out to try.
const MOST_LINKED_EDGES: usize = 5000;

pub struct Address {
    pub saved: ScenarioFile,
    /// The graph's file, if it was in storage.
    pub file: Option<File>,
    pub draft: Option<u64>,
    /// Whether it has a scenario of its own, and not just a lesson's name.
    pub names_scenario: bool,
    pub threads: u32,
    /// The first part that was bad. Its default is used.
    pub problem: Option<Error>,
}

fn params(search: &str) -> UrlSearchParams {
    UrlSearchParams::new_with_str(search).expect("any text is a query")
}

pub fn query() -> UrlSearchParams {
    params(&window().location().search().unwrap_or_default())
}

/// Of this page, with nothing after the path.
pub fn home() -> String {
    let location = window().location();
    location.origin().unwrap_or_default() + &location.pathname().unwrap_or_default()
}

/// `None` if the scenario is too large for one.
pub fn link_to(saved: &ScenarioFile, query: &str) -> Option<String> {
    Some(format!("{}{query}{FRAGMENT}{}", home(), saved.to_link()?))
}

async fn long_parts() -> superstep_wire::Result<Option<(ScenarioFile, Option<File>)>> {
    if let Some(link) = window().location().hash().unwrap_or_default().strip_prefix(FRAGMENT) {
        return ScenarioFile::from_link(link).and_then(|saved| check_for_page(&saved).map(|()| Some((saved, None))));
    }
    let Some(key) = query().get("kept") else { return Ok(None) };
    let (json, file) = recall(&key).await.ok_or_else(|| {
        Error::input("this address names a graph that is not kept in this browser")
            .hint("To pass a large scenario on, save it as a file under Share.".to_owned())
    })?;
    Ok(Some((ScenarioFile::read(&json)?, file)))
}

pub async fn read(drafts: &[ProgramDraft]) -> Address {
    let (query, long) = (query(), long_parts().await);
    let (mut problem, long) = (long.as_ref().err().cloned(), long.ok().flatten());
    let names_scenario = long.is_some() || ["program", "draft", "graph"].iter().any(|name| query.has(name));
    let (mut saved, file) = long.unwrap_or_default();
    if !names_scenario {
        (saved.workers, saved.partition, saved.combiner) = (2, PartitionSpec::Named("range".into()), false);
    }
    let mut reject = |key: &str, value: &str, error: Error| {
        let message = format!("the address has `{key}={}`, but {}", abridged(value, 40), error.fault().message);
        problem.get_or_insert(Error::input(message).hint(error.fault().hint.clone()));
    };
    for pair in query.entries().into_iter().flatten().take(2000).map(|pair| js_sys::Array::from(&pair)) {
        let ([key, value], mut changed) = ([0, 1].map(|i| pair.get(i).as_string().unwrap_or_default()), saved.clone());
        match changed.set(&key, &value).and_then(|()| check_for_page(&changed)) {
            Ok(()) => saved = changed,
            Err(error) => reject(&key, &value, error),
        }
    }
    let mut checked = |key: &str, cause: &str, read: &dyn Fn(u64) -> bool| {
        let text = query.get(key)?;
        text.parse().ok().filter(|number| read(*number)).or_else(|| {
            reject(key, &text, Error::input(cause));
            None
        })
    };
    let is_kept = |id: u64| drafts.iter().any(|draft| draft.id == id);
    let draft = checked("draft", "no such program is kept in this browser", &is_kept);
    let threads = checked("threads", "it is not from 1 to 32", &|threads| (1..=32).contains(&threads));
    let cores = window().navigator().hardware_concurrency() as u32;
    Address {
        draft: draft.or(drafts::last_open().filter(|id| !names_scenario && is_kept(*id))),
        threads: threads.map_or(cores.clamp(1, USUAL_THREADS), |threads| threads as u32),
        saved,
        file,
        names_scenario,
        problem,
    }
}

/// Keeps the address true, so that a reload comes back to the same beat.
pub fn follow(app: App) {
    let is_small = move || app.run().graph.get().is_some_and(|graph| graph.summary.graph.edges <= MOST_LINKED_EDGES);
    let graph = Memo::new(move |_| app.scenario().read().graph.clone());
    let is_loaded = move || {
        app.run().reading.read().is_none() && app.accepted().get().is_some_and(|accepted| accepted.graph == graph.get())
    };
    let is_written = move || graph.read().drawn.is_some() || graph.read().file.is_some() && is_small();
    let text = app.live_query(move || {
        (is_loaded() && is_written()).then_some(ExportText { export: Export::Loaded(GraphExport::Json) })
    });
    // `None` while the graph is on its way.
    let long = Memo::new(move |_| {
        let (saved, mut long) = (app.scenario_file(), ScenarioFile::default());
        if !graph.read().is_built_in() {
            is_loaded().then_some(())?;
            long.graph = if is_written() { Some(written(&graph.read().name, &text.fresh()?)) } else { saved.graph };
        }
        long.exercise = saved.exercise;
        if app.origin().get() == ProgramOrigin::Given {
            long.program = saved.program;
        }
        if matches!(saved.partition, PartitionSpec::Listed(_)) {
            long.partition = saved.partition;
        }
        Some(long)
    });
    let key = query().get("kept").unwrap_or_else(|| js_sys::Date::now().to_string());
    // The end of the address: a last part of the query, or a fragment.
    let ending = Memo::new(move |_| {
        let long = long.get()?;
        let file = graph
            .get_untracked()
            .file
            .filter(|_| matches!(&long.graph, Some(GraphSpec::Written(graph)) if graph.text.is_empty()));
        Some(match long.to_link().filter(|_| file.is_none()) {
            _ if long == ScenarioFile::default() => String::new(),
            Some(link) => format!("{FRAGMENT}{link}"),
            None => {
                app.connection()
                    .engine
                    .with_value(|engine| engine.iter().for_each(|engine| engine.keep(&key, &long.write(), file)));
                format!("&kept={}", js_sys::encode_uri_component(&key))
            }
        })
    });
    let first = untrack(|| settings(app));
    Effect::new(move |was_written: Option<bool>| {
        let (settings, Some(ending)) = (settings(app), ending.get()) else { return was_written == Some(true) };
        // An address that nobody has changed is left as it was typed.
        if was_written != Some(true) && settings == first && ending.is_empty() {
            return false;
        }
        let write = move || {
            _ = window()
                .history()
                .and_then(|all| all.replace_state_with_url(&JsValue::NULL, "", Some(&format!("?{settings}{ending}"))))
        };
        // Browsers allow only so many changes a second, and scrubbing makes more.
        let (now, last) = (js_sys::Date::now(), app.connection().address_written);
        if now - last.get_value() > 400.0 {
            last.set_value(now);
            write();
        } else {
            debounce(100.0, write);
        }
        true
    });
    // Another link that differs only in its fragment does not load the page again by itself.
    window_event_listener(leptos::ev::hashchange, |_| {
        if window().location().hash().is_ok_and(|hash| hash.starts_with(FRAGMENT)) {
            _ = window().location().reload();
        }
    });
}

fn settings(app: App) -> String {
    let (mut saved, all, old) = (app.scenario_file(), params(""), query());
    if let ProgramOrigin::Draft(id) = app.origin().get() {
        saved.program = ProgramSpec::Written { file: String::new(), text: String::new() };
        all.append("draft", &id.to_string());
    }
    saved.settings().into_iter().chain(app.teaching().settings()).for_each(|(key, value)| all.append(key, &value));
    ["threads", "embed"]
        .into_iter()
        .filter_map(|key| Some((key, old.get(key)?)))
        .for_each(|(key, value)| all.append(key, &value));
    all.to_string().into()
}
