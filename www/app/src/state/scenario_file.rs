//! The page's state as a scenario file, and back.

use leptos::prelude::*;
use superstep_scenario::{BEATS, CATALOGUE, GraphSpec, GraphText, PANELS, ProgramSpec, ScenarioFile, TABS};
use superstep_wire::{
    Error, GraphChoice, GraphFormat, MAX_WORKERS, ProgramText, ReadOptions, Result, Scenario, grouped,
};
use web_sys::File;

use super::{App, Beat, Panel, Position, ProgramOrigin, ScalingForm, StageTab, WorkersPage};
use crate::browser::file_of;
use crate::store::{ItemId, drawing};

/// The page keeps every superstep's counts, so their number is limited.
pub const MOST_SUPERSTEPS: u32 = 1_000_000;

/// In the order of [`TABS`].
const PAGES: [(StageTab, WorkersPage); 8] = [
    (StageTab::Graph, WorkersPage::Load),
    (StageTab::Table, WorkersPage::Load),
    (StageTab::Workers, WorkersPage::Load),
    (StageTab::Workers, WorkersPage::Partition),
    (StageTab::Workers, WorkersPage::Failures),
    (StageTab::Workers, WorkersPage::Determinism),
    (StageTab::Workers, WorkersPage::CostLab),
    (StageTab::Workers, WorkersPage::Scaling),
];
/// In the order of [`PANELS`].
const STORED_PANELS: [Panel; 3] = [Panel::Check, Panel::Schedules, Panel::Dialects];

/// Says that the graph that is loading comes with a view of its own, so that the run does not go back to its start.
pub(super) struct PendingView {
    /// To be selected. Its slot is not known until then.
    vertex: Option<String>,
    /// Whether it is an edited form of the open graph, so that watches and questions still apply.
    pub is_same_graph: bool,
}

pub fn check_for_page(saved: &ScenarioFile) -> Result<()> {
    let past = |limit: String| Err(Error::input(format!("the page takes at most {limit}")));
    match saved {
        _ if saved.workers > MAX_WORKERS => past(format!("{MAX_WORKERS} workers")),
        _ if saved.max_supersteps > MOST_SUPERSTEPS => past(format!("{} supersteps", grouped(MOST_SUPERSTEPS))),
        _ => saved.check(),
    }
}

pub fn position_in(saved: &ScenarioFile) -> Position {
    let beat = BEATS.iter().position(|name| *name == saved.beat).map_or(Beat::Send, |index| Beat::ALL[index]);
    saved.superstep.map_or(Position::START, |superstep| Position::at(superstep, beat))
}

/// By name, if it is a catalogue program's text.
pub fn spec_of(ProgramText { file, text }: ProgramText) -> ProgramSpec {
    let entry = CATALOGUE.iter().find(|entry| entry.text == text);
    entry.map_or(ProgramSpec::Written { file, text }, |entry| ProgramSpec::Named(entry.name.into()))
}

/// A graph that has been written out as node-link JSON.
pub fn written(name: &str, json: &str) -> GraphSpec {
    let mut options = ReadOptions::default();
    options.format = Some(GraphFormat::NodeLinkJson);
    GraphSpec::Written(GraphText::new(name.to_owned(), json.to_owned(), &options))
}

impl App {
    /// A graph that is not built in comes without its text, which only the host can write.
    pub fn scenario_file(self) -> ScenarioFile {
        let (Scenario { graph, program, params, options }, mut saved) =
            (self.scenario().get(), ScenarioFile::default());
        saved.program = spec_of(program);
        saved.params = params.into_iter().map(|(name, value)| (name, value.into())).collect();
        saved.undirected = graph.is_built_in() && graph.read.directed == Some(false);
        saved.graph = Some(match graph.is_built_in() {
            true => GraphSpec::Named(graph.name),
            false => GraphSpec::Written(GraphText::new(graph.name, String::new(), &graph.read)),
        });
        saved.set_options(&options);
        let (machine, plan) = (self.machine().get(), self.cluster().plan.get());
        (saved.g, saved.l, saved.checkpoint_every) = (machine.g, machine.l, plan.checkpoint_every);
        (saved.fail, saved.recovery) =
            (plan.failures.iter().map(ToString::to_string).collect(), plan.recovery.name().into());
        saved.slow = self.run().slow.get().map(|slow| format!("{}x{}", slow.worker, slow.factor));
        let ScalingForm { vary, against, against_params, formula } = self.cluster().scaling.get();
        [saved.vary, saved.formula] = [vary, formula].map(|text| Some(text).filter(|text| !text.is_empty()));
        saved.against = against.map(spec_of);
        saved.against_params = against_params.into_iter().map(|(name, value)| (name, value.into())).collect();

        let position = self.playback().target.get();
        (saved.superstep, saved.beat) =
            (position.superstep(), BEATS[position.beat().unwrap_or(Beat::Send) as usize].into());
        saved.vertex = self.display().selected.get().map(|vertex| self.run().name(vertex));
        let (tab, page) = (self.display().tab.get(), self.cluster().page.get());
        saved.tab = TABS[PAGES
            .iter()
            .position(|other| other.0 == tab && (tab != StageTab::Workers || other.1 == page))
            .unwrap_or(0)]
        .into();
        saved.panel =
            STORED_PANELS.iter().position(|panel| self.debug().is_on(*panel)).map(|index| PANELS[index].into());
        saved.exercise = self.teaching().exercise.get();
        saved
    }

    /// `file` stands in for the graph's text. No draft is touched, and on an error nothing else is.
    pub fn open_scenario_file(self, saved: &ScenarioFile, file: Option<(File, ItemId)>) -> Result<()> {
        check_for_page(saved)?;
        let ((name, text), options, plan, slow) =
            (saved.program.resolve()?, saved.options()?, saved.plan()?, saved.slow()?);
        let exercise = saved.pinned_exercise();
        let mut graph = match saved.graph() {
            GraphSpec::Named(name) => GraphChoice::built_in(&name),
            GraphSpec::Written(graph) => self.attach_text(graph, file)?,
        };
        graph.read.directed = graph.read.directed.filter(|_| !saved.undirected).or(saved.undirected.then_some(false));
        let program = ProgramText { file: name, text };
        let origin = CATALOGUE
            .iter()
            .position(|entry| entry.text == program.text)
            .map_or(ProgramOrigin::Given, ProgramOrigin::Catalogue);
        self.chose_graph().set_value(graph.name != origin.default_graph());
        if self.scenario().read_untracked().program != program || self.origin().get_untracked() != origin {
            self.show_program(origin, program.clone());
        }
        self.scenario().set(Scenario { graph, program, params: saved.params(), options });
        self.machine().set(saved.machine());
        self.cluster().plan.set(plan);
        self.run().set_slow(slow);
        let against = saved.against.as_ref().and_then(|against| against.resolve().ok());
        self.cluster().scaling.set(ScalingForm {
            vary: saved.vary.clone().unwrap_or_default(),
            against: against.map(|(file, text)| ProgramText { file, text }),
            against_params: saved.against_params(),
            formula: saved.formula.clone().unwrap_or_default(),
        });

        let (tab, page) = PAGES[TABS.iter().position(|name| *name == saved.tab).unwrap_or(0)];
        self.display().tab.set(tab);
        self.cluster().page.set(page);
        self.debug().highlight.set(None);
        self.debug().panel.set(match &saved.exercise {
            Some(exercise) => Some(if exercise.is_marked() { Panel::Task } else { Panel::Predict }),
            None => {
                PANELS.iter().position(|name| saved.panel.as_deref() == Some(name)).map(|index| STORED_PANELS[index])
            }
        });
        self.teaching().exercise.set(exercise);
        self.display().selected.set(None);
        self.expect_view(saved.vertex.clone());
        self.go(position_in(saved));
        if self.connection().accepted.get_untracked() == Some(self.scenario().get_untracked()) {
            self.apply_pending_view();
        }
        Ok(())
    }

    /// Keeps the beat and the selection through the change of graph that comes next.
    pub fn keep_view(self) {
        let vertex = self.display().selected.get().map(|vertex| self.run().name(vertex));
        self.connection().pending_view.set_value(Some(PendingView { vertex, is_same_graph: true }));
    }

    pub(super) fn expect_view(self, vertex: Option<String>) {
        self.connection().pending_view.set_value(Some(PendingView { vertex, is_same_graph: false }));
    }

    /// Selects a vertex as soon as the graph that is loading has come. Returns whether one is loading.
    pub fn select_once_loaded(self, name: String) -> bool {
        let is_loading = self.run().graph.read_untracked().is_none();
        if is_loading {
            self.expect_view(Some(name));
        }
        is_loading
    }

    pub(super) fn apply_pending_view(self) {
        let pending = self.connection().pending_view.write_value().take();
        if let Some(PendingView { vertex: Some(name), .. }) = pending {
            self.display().selected.set(self.run().find(&name));
        }
    }

    /// The steps of a lesson bring the same text again and again, and it is loaded once.
    fn attach_text(self, graph: GraphText, file: Option<(File, ItemId)>) -> Result<GraphChoice> {
        let open = self.scenario().get_untracked().graph;
        if file.is_none()
            && self
                .connection()
                .attached
                .with_value(|last| last.as_ref().is_some_and(|last| last.0 == graph && last.1 == open))
        {
            return Ok(open);
        }
        let (name, read) = (if graph.name.is_empty() { "Graph" } else { &graph.name }, graph.options()?);
        let is_as_written = GraphSpec::Written(graph.clone()) == written(&graph.name, &graph.text);
        let choice = match (
            file,
            drawing::read(&graph.text).filter(|sketch| is_as_written && drawing::write(sketch) == graph.text),
        ) {
            (Some((file, item)), _) => GraphChoice { read, ..self.attach(file, Some(item)) },
            (None, Some(sketch)) => GraphChoice::drawing(name, sketch),
            (None, None) => GraphChoice { read, ..self.attach(file_of(name, &graph.text), None) },
        };
        self.connection().attached.set_value(Some((graph, choice.clone())));
        Ok(choice)
    }
}
