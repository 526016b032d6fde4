//! Choosing the graph, and opening files of every kind.

use crate::migration::migrate_scenario;
use leptos::prelude::*;
use superstep_scenario::ScenarioFile;
use superstep_wire::{EXAMPLES, Error, GraphChoice, Result};
use web_sys::File;

use super::{App, Panel};
use crate::browser::{file_of, start_of, text_of};
use crate::bundle::bundle;
use crate::narration::capital;

/// The host keeps a file's bytes, its text and the graph within the 2 GB that wasm gives it.
const MAX_GRAPH_MEGABYTES: f64 = 500.0;
/// These are read on the page's own thread.
const MAX_SCENARIO_MEGABYTES: f64 = 100.0;
const MAX_TEXT_MEGABYTES: f64 = 1.0;

pub fn graph_title(graph: &GraphChoice) -> String {
    match EXAMPLES.iter().find(|example| example.name == graph.name) {
        _ if !graph.is_built_in() => graph.name.clone(),
        Some(example) => example.title.into(),
        None => capital(graph.name.split(':').next().unwrap_or_default()),
    }
}

impl App {
    pub fn choose_graph(self, graph: GraphChoice) {
        self.notice().set(None);
        self.refused_file().set(None);
        self.debug().close(Panel::Edit);
        self.change(|scenario| {
            if (&scenario.graph.name, scenario.graph.file) != (&graph.name, graph.file) {
                scenario.params.retain(|(name, _)| name != "source");
            }
        });
        self.swap_graph(graph);
    }

    /// Opens a graph that has the open one's source vertex, so the parameters stay.
    pub fn swap_graph(self, graph: GraphChoice) {
        self.chose_graph().set_value(true);
        self.change(|scenario| scenario.set_graph(graph));
    }

    /// Text that defines a function is a program, and any other a graph or a scenario.
    pub fn open_pasted(self, text: &str) {
        let is_program = text.lines().any(|line| line.starts_with("def ") && line.contains('(') && line.contains(':'));
        self.open_file(file_of(if is_program { "pasted.py" } else { "Pasted text" }, text));
    }

    /// Programs and lessons are opened one by one. The other files make one graph together.
    pub fn open_files(self, files: Vec<File>) {
        let is_own = |file: &File| [".py", ".md"].iter().any(|ending| file.name().to_lowercase().ends_with(ending));
        let (own, mut graph): (Vec<_>, Vec<_>) = files.into_iter().partition(is_own);
        if graph.len() > 1 {
            graph.retain(|file| !file.name().starts_with(['.', '_']));
            graph.sort_by_key(File::name);
        }
        match graph.len() {
            0 | 1 => graph.into_iter().for_each(|file| self.open_file(file)),
            _ => bundle(&graph).map_or_else(|error| self.notice().set(Some(error)), |file| self.open_file(file)),
        }
        own.into_iter().for_each(|file| self.open_file(file));
    }

    /// Opens a program, a lesson, a scenario or a graph.
    pub fn open_file(self, file: File) {
        leptos::task::spawn_local(async move {
            let opened = self
                .read_file(&file)
                .await
                .map_err(|error| error.with(|fault| _ = fault.file.get_or_insert(file.name())));
            opened.unwrap_or_else(|error| self.notice().set(Some(error)));
        });
    }

    async fn read_file(self, file: &File) -> Result<()> {
        let name = file.name();
        match name.to_lowercase().rsplit('.').next() {
            Some("py") => self.new_program(&name, &text_of(file, MAX_TEXT_MEGABYTES).await?),
            Some("md") => self.open_own_lesson(text_of(file, MAX_TEXT_MEGABYTES).await?),
            _ if ScenarioFile::is_one(&start_of(file).await) => {
                let saved =
                    migrate_scenario(ScenarioFile::read(&text_of(file, MAX_SCENARIO_MEGABYTES).await?)?).await?;
                self.notice().set(None);
                untrack(|| self.open_scenario_file(&saved, None))?;
                self.keep_parts_of(&saved);
                self.resume_lesson_of(&saved);
            }
            _ if file.size() > MAX_GRAPH_MEGABYTES * 1e6 => {
                return Err(Error::input(format!("the file is past the page's limit of {MAX_GRAPH_MEGABYTES} MB")));
            }
            _ => {
                let graph = self.attach(file.clone(), None);
                graph.file.into_iter().for_each(|key| self.keep_file_once_read(key));
                self.summarized_file().set(graph.file);
                self.choose_graph(graph);
            }
        }
        Ok(())
    }
}
