//! The engine's host. It lives in a web worker, runs the scenario and the layout in short slices, and answers the page.

#[cfg(target_arch = "wasm32")]
mod browser;
mod jobs;
mod layout;
mod lesson;
mod session;
mod still;
mod view;

use std::collections::VecDeque;

use superstep_base::{Error, File, Result};
use superstep_formats::{Decoders, Loaded};
use superstep_graph::Graph;
use superstep_language::{library_modules, migrate_from_starlark};
use superstep_scenario::ScenarioFile;
use superstep_wire::{GraphChoice, GraphInfo, LayoutStyle, Model, ProgramText, Reply, Request, Scenario, Side};

use crate::layout::GraphLayout;
use crate::session::Session;
pub use crate::still::{Still, still};

/// What is shown when a graph has no program that starts.
const IDLE: &str = "def compute(vertex, messages):\n    pass\n";

#[cfg(target_arch = "wasm32")]
const DECODERS: Decoders = browser::DECODERS;
#[cfg(not(target_arch = "wasm32"))]
const DECODERS: Decoders = Decoders::LIBRARIES;

struct OpenScenario {
    choice: GraphChoice,
    graph: Graph,
    layout: GraphLayout,
    session: Session,
    second: Option<Session>,
}

pub struct Host {
    send: Box<dyn FnMut(u32, Side, Reply)>,
    scenario_id: u32,
    /// The graph file that the page handed over last, with its key.
    file: Option<(u32, Vec<u8>)>,
    waiting: VecDeque<(Side, Request)>,
    style: Option<LayoutStyle>,
    open: Option<OpenScenario>,
}

impl Host {
    /// `send` takes each reply, with the id of the scenario that it is about.
    pub fn new(send: impl FnMut(u32, Side, Reply) + 'static) -> Self {
        Self { send: Box::new(send), scenario_id: 0, file: None, waiting: VecDeque::new(), style: None, open: None }
    }

    /// Holds a file for the next scenarios to name, in place of the last.
    pub fn attach(&mut self, key: u32, bytes: Vec<u8>) {
        self.file = Some((key, bytes));
    }

    pub fn receive(&mut self, side: Side, request: Request) {
        self.waiting.retain(|(other_side, other)| *other_side != side || !request.replaces(other));
        self.waiting.push_back((side, request));
    }

    /// Does one slice of work. Returns whether more is waiting.
    pub fn work(&mut self) -> bool {
        while let Some((side, request)) = self.waiting.pop_front() {
            self.take(side, request);
        }
        let Some(OpenScenario { layout, session, second, .. }) = &mut self.open else { return false };
        let mut reply = |side, reply| (self.send)(self.scenario_id, side, reply);
        // The first picture comes before any superstep, and later ones only while nobody waits for an answer.
        if layout.is_stale() || !session.is_awaited() {
            layout.work().into_iter().for_each(|arrangement| reply(Side::Main, Reply::Arranged(arrangement)));
        }
        session.work(layout, &mut |answer| reply(Side::Main, answer))
            | second.as_mut().is_some_and(|second| second.work(layout, &mut |answer| reply(Side::Second, answer)))
            | layout.is_settling()
    }

    fn take(&mut self, side: Side, request: Request) {
        match (side, request, &mut self.open) {
            (Side::Main, Request::Open { scenario_id, scenario, known_failure }, _) => {
                self.scenario_id = scenario_id;
                if let Err(error) = self.open(&scenario, known_failure) {
                    let GraphChoice { name, file, read, .. } = &scenario.graph;
                    let seen = file.and_then(|key| {
                        DECODERS.probe_format(File { name, bytes: bytes_of(&self.file, key)? }, read).ok()
                    });
                    self.reply(Reply::Refused(error, seen));
                }
            }
            (_, Request::Arrange(style), open) => {
                self.style = style;
                open.iter_mut().for_each(|open| open.layout.restyle(style, open.session.start()));
            }
            (_, Request::Migrate(texts), _) => {
                self.reply(Reply::Migrated(texts.iter().map(|text| migrate_from_starlark(text)).collect()));
            }
            (_, Request::ListModules, _) => {
                let modules = library_modules().expect("the library's own modules load").into_iter();
                self.reply(Reply::Modules(modules.map(|(module, names)| (module.to_owned(), names)).collect()));
            }
            (_, _, None) => {}
            (Side::Main, request, Some(open)) => open.session.receive(request),
            (Side::Second, Request::Open { scenario, .. }, Some(open)) => {
                let started = Session::start_scenario(&scenario, &open.graph, None);
                let reply = match &started {
                    Ok(second) => Reply::Opened(second.info(false)),
                    Err((_, error)) => Reply::NotStarted(None, error.clone()),
                };
                open.second = started.ok();
                (self.send)(self.scenario_id, side, reply);
            }
            (Side::Second, Request::Close, Some(open)) => open.second = None,
            (Side::Second, request, Some(open)) => _ = open.second.as_mut().map(|second| second.receive(request)),
        }
    }

    fn reply(&mut self, reply: Reply) {
        (self.send)(self.scenario_id, Side::Main, reply);
    }

    fn open(&mut self, scenario: &Scenario, known_failure: Option<Error>) -> Result<()> {
        let graph = match self.open.as_ref().filter(|open| open.choice == scenario.graph) {
            Some(open) => open.graph.clone(),
            None => {
                let loaded = self.load(&scenario.graph)?;
                self.open = None;
                self.reply(Reply::Graph(Box::new(graph_info(&loaded))));
                loaded.graph
            }
        };
        let (session, problem) = match Session::start_scenario(scenario, &graph, known_failure) {
            Ok(session) => (Some(session), None),
            Err(problem) if self.open.is_some() => (None, Some(problem)),
            Err(problem) => {
                let program = ProgramText { file: "idle.py".into(), text: IDLE.into() };
                let mut idle = Scenario { program, ..scenario.clone() };
                idle.options.max_supersteps = 0;
                (Some(Session::start_scenario(&idle, &graph, None).map_err(|(_, error)| error)?), Some(problem))
            }
        };
        if let Some(session) = session {
            let earlier = self.open.take();
            let same_lines = earlier.as_ref().is_some_and(|open| lines_key(&open.session) == lines_key(&session));
            self.reply(Reply::Opened(session.info(same_lines)));
            let mut layout =
                earlier.map_or_else(|| GraphLayout::new(&graph, scenario.graph.drawn.is_some()), |open| open.layout);
            layout.restyle(self.style, session.start());
            self.open = Some(OpenScenario { choice: scenario.graph.clone(), graph, layout, session, second: None });
        }
        problem.into_iter().for_each(|(outline, error)| self.reply(Reply::NotStarted(outline, error)));
        Ok(())
    }

    fn load(&mut self, choice: &GraphChoice) -> Result<Loaded> {
        let Some(key) = choice.file else {
            let graph =
                choice.drawn.as_ref().map_or_else(|| Graph::built_in(&choice.name), |drawn| drawn.to_graph())?;
            return Ok(Loaded::from(if choice.read.directed == Some(false) { graph.to_undirected() } else { graph }));
        };
        let bytes = bytes_of(&self.file, key)
            .ok_or_else(|| Error::input(format!("{} cannot be read: open it again", choice.name)))?;
        DECODERS.read(File { name: &choice.name, bytes }, None, &choice.read, &mut |share| {
            (self.send)(self.scenario_id, Side::Main, Reply::Reading(share as f32))
        })
    }
}

/// Two runs on one graph with the same key draw the same lines.
fn lines_key(session: &Session) -> Option<bool> {
    let setup = session.start().setup();
    (setup.model != Model::Processors).then(|| setup.symmetric())
}

/// The graph that a scenario file names or holds.
fn load_graph(scenario: &ScenarioFile) -> Result<Graph> {
    Ok(scenario.load_graph(|file, options| DECODERS.read(file, None, options, &mut |_| {}))?.graph)
}

fn graph_info(loaded: &Loaded) -> GraphInfo {
    GraphInfo { summary: loaded.summary(), names: loaded.graph.names().clone(), labels: loaded.graph.labels().clone() }
}

fn bytes_of(file: &Option<(u32, Vec<u8>)>, wanted: u32) -> Option<&[u8]> {
    file.as_ref().filter(|(key, _)| *key == wanted).map(|(_, bytes)| &bytes[..])
}
