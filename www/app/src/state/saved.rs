//! The page's state as a scenario file, and back.

use leptos::prelude::*;
use superstep_scenario::{BEATS, CATALOGUE, GraphSpec, GraphText, PANELS, ProgramSpec, ScenarioFile, TABS};
use superstep_wire::{
    Error, GraphChoice, GraphFormat, MAX_WORKERS, ProgramText, ReadOptions, Result, Scenario, grouped,
};
use web_sys::File;

use super::{Beat, Bench, Origin, Position, State, Tab, Topic};
use crate::browser::file_of;

/// The trail of a run is kept whole, on the page's side too.
pub const MOST_SUPERSTEPS: u32 = 1_000_000;

/// In the order of [`TABS`] and of [`PANELS`].
const PAGES: [(Tab, Bench); 7] = [
    (Tab::Graph, Bench::Load),
    (Tab::Table, Bench::Load),
    (Tab::Workers, Bench::Load),
    (Tab::Workers, Bench::Partition),
    (Tab::Workers, Bench::Failures),
    (Tab::Workers, Bench::Determinism),
    (Tab::Workers, Bench::CostLab),
];
const TOPICS: [Topic; 3] = [Topic::Check, Topic::Schedules, Topic::Dialects];

/// Where to stand once a scenario's graph has loaded.
#[derive(Clone)]
pub(super) struct Arrival {
    position: Position,
    vertex: Option<String>,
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

/// A graph that the host has written out.
pub fn written(name: &str, json: &str) -> GraphSpec {
    let mut options = ReadOptions::default();
    options.format = Some(GraphFormat::NodeLinkJson);
    GraphSpec::Written(GraphText::new(name.to_owned(), json.to_owned(), &options))
}

impl State {
    /// A graph that is not built in comes without its text, which only the host can write.
    pub fn saved(&self) -> ScenarioFile {
        let (Scenario { graph, program, params, options }, mut saved) = (self.scenario.get(), ScenarioFile::default());
        saved.program = spec_of(program);
        saved.params = params.into_iter().map(|(name, value)| (name, value.into())).collect();
        saved.undirected = graph.is_built_in() && graph.read.directed == Some(false);
        saved.graph = Some(match graph.is_built_in() {
            true => GraphSpec::Named(graph.name),
            false => GraphSpec::Written(GraphText::new(graph.name, String::new(), &graph.read)),
        });
        saved.set_options(&options);
        let (machine, plan) = (self.machine.get(), self.cluster.plan.get());
        (saved.g, saved.l, saved.checkpoint_every) = (machine.g, machine.l, plan.checkpoint_every);
        (saved.fail, saved.recovery) =
            (plan.failures.iter().map(ToString::to_string).collect(), plan.recovery.name().into());
        saved.slow = self.run.slow.get().map(|slow| format!("{}x{}", slow.worker, slow.factor));

        let position = self.playback.target.get();
        (saved.superstep, saved.beat) =
            (position.superstep(), BEATS[position.beat().unwrap_or(Beat::Send) as usize].into());
        saved.vertex = self.gaze.selected.get().map(|vertex| self.run.name(vertex));
        let (tab, bench) = (self.gaze.tab.get(), self.cluster.bench.get());
        saved.tab = TABS
            [PAGES.iter().position(|page| page.0 == tab && (tab != Tab::Workers || page.1 == bench)).unwrap_or(0)]
        .into();
        saved.panel = TOPICS.iter().position(|topic| self.debug.is_on(*topic)).map(|index| PANELS[index].into());
        saved.exercise = self.class.exercise.get();
        saved
    }

    /// `file` stands in for the graph's text. No draft is touched, and on an error nothing else is.
    pub fn open_saved(&self, saved: &ScenarioFile, file: Option<File>) -> Result<()> {
        check_for_page(saved)?;
        let ((name, text), options, plan, slow) =
            (saved.program.resolve()?, saved.options()?, saved.plan()?, saved.slow()?);
        let mut graph = match saved.graph() {
            GraphSpec::Named(name) => GraphChoice::built_in(&name),
            GraphSpec::Written(graph) => self.attach_text(graph, file)?,
        };
        graph.read.directed = graph.read.directed.filter(|_| !saved.undirected).or(saved.undirected.then_some(false));
        let program = ProgramText { file: name, text };
        let origin =
            CATALOGUE.iter().position(|entry| entry.text == program.text).map_or(Origin::Given, Origin::Catalogue);
        self.chose_graph.set_value(graph.name != origin.showcase());
        if self.scenario.read_untracked().program != program || self.origin.get_untracked() != origin {
            self.show_program(origin, program.clone());
        }
        self.scenario.set(Scenario { graph, program, params: saved.params(), options });
        self.machine.set(saved.machine());
        self.cluster.plan.set(plan);
        self.run.set_slow(slow);

        let (tab, bench) = PAGES[TABS.iter().position(|name| *name == saved.tab).unwrap_or(0)];
        self.gaze.tab.set(tab);
        self.cluster.bench.set(bench);
        self.debug.spotlight.set(None);
        self.debug.topic.set(match &saved.exercise {
            Some(exercise) => Some(if exercise.reference.is_some() { Topic::Task } else { Topic::Predict }),
            None => PANELS.iter().position(|name| saved.panel.as_deref() == Some(name)).map(|index| TOPICS[index]),
        });
        self.class.exercise.set(saved.exercise.clone());
        self.link.arrival.set_value(Some(Arrival { position: position_in(saved), vertex: saved.vertex.clone() }));
        self.go(position_in(saved));
        if self.link.accepted.get_untracked() == Some(self.scenario.get_untracked()) {
            self.arrive();
        }
        Ok(())
    }

    /// Keeps the beat through the change of graph that comes next.
    pub fn stay(&self) {
        let vertex = self.gaze.selected.get().map(|vertex| self.run.name(vertex));
        self.link.arrival.set_value(Some(Arrival { position: self.playback.target.get(), vertex }));
    }

    pub(super) fn arrive(&self) {
        if let Some(Arrival { position, vertex }) = self.link.arrival.try_update_value(Option::take).flatten() {
            self.go(position);
            self.gaze.selected.set(vertex.and_then(|name| self.run.find(&name)));
        }
    }

    /// The steps of a lesson bring the same text again and again, and it is loaded once.
    fn attach_text(&self, graph: GraphText, file: Option<File>) -> Result<GraphChoice> {
        let open = self.scenario.get_untracked().graph;
        if file.is_none()
            && self.link.attached.with_value(|last| last.as_ref().is_some_and(|last| last.0 == graph && last.1 == open))
        {
            return Ok(open);
        }
        let (name, read) = (if graph.name.is_empty() { "Graph" } else { &graph.name }, graph.options()?);
        let choice = GraphChoice { read, ..self.attach(&file.unwrap_or_else(|| file_of(name, &graph.text))) };
        self.link.attached.set_value(Some((graph, choice.clone())));
        Ok(choice)
    }
}
