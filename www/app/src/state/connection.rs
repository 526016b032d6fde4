//! The connection to the engine's host.

use std::sync::Arc;

use js_sys::Uint8Array;
use leptos::prelude::*;
use superstep_scenario::GraphText;
use superstep_wire::{Error, GraphChoice, Model, Reply, Request, Scenario, Side, View, decode, encode, is_drawn};
use wasm_bindgen::prelude::*;

use super::queries::PendingQueries;
use super::scenario_file::PendingView;
use super::{App, memory};
use crate::browser::{Engine, debounce};

/// A program is run once typing has paused for this long.
const TYPING_MILLISECONDS: f64 = 300.0;

#[derive(Clone, Copy, Default)]
pub(super) struct Connection {
    pub engine: StoredValue<Option<Engine>, LocalStorage>,
    /// Fires when the host has dropped the page's subscriptions.
    pub resubscribe: Trigger,
    /// Whether the latest change of the scenario was a keystroke.
    pub typed: StoredValue<bool>,
    /// The latest scenario that was sent, and the latest whose graph loaded.
    sent: StoredValue<Option<Scenario>>,
    pub accepted: RwSignal<Option<Scenario>>,
    /// The number of scenarios sent, and the id of the latest that the run's progress is about.
    scenario_id: RwSignal<u32>,
    answered: RwSignal<u32>,
    /// How often the host has crashed since the scenario last changed.
    pub crashes: StoredValue<u32>,
    /// Where the run is cut short, because it crashed the last host.
    pub known_failure: StoredValue<Option<Error>>,
    pub queries: StoredValue<PendingQueries>,
    /// The last graph that came as a scenario's text.
    pub attached: StoredValue<Option<(GraphText, GraphChoice)>>,
    pub pending_view: StoredValue<Option<PendingView>>,
    /// Whether the frame at hand is of the open run.
    pub has_frame: RwSignal<bool>,
}

impl Connection {
    /// Whether what the page knows is about the latest scenario.
    pub fn is_settled(&self) -> bool {
        self.answered.get() == self.scenario_id.get()
    }
}

impl App {
    pub fn send(self, request: Request) {
        self.send_to(Side::Main, request);
    }

    pub(super) fn send_to(self, side: Side, request: Request) {
        self.connection()
            .engine
            .with_value(|engine| engine.iter().for_each(|engine| engine.send(encode(&(side, &request)))));
    }

    /// Sends what `request` gives, and again whenever that changes or another run is opened.
    pub fn subscribe(self, request: impl Fn() -> Option<Request> + 'static) {
        Effect::new(move || {
            self.connection().resubscribe.track();
            if let Some(request) = request().filter(|_| self.run().info.with_untracked(Option::is_some)) {
                self.send(request);
            }
        });
    }

    /// The scenario that is on the screen, which lags behind the wanted one while a graph loads.
    pub fn accepted(self) -> Signal<Option<Scenario>> {
        self.connection().accepted.into()
    }

    pub(super) fn connect(self, threads: u32) {
        let on_ready = Closure::<dyn Fn(u32)>::new(move |threads| self.run().threads.set(Some(threads)));
        let on_reply = Closure::<dyn Fn(Uint8Array) -> bool>::new(move |bytes: Uint8Array| {
            let is_ready = memory::is_ready_for(bytes.length() as usize);
            if is_ready {
                untrack(|| self.receive(decode(&bytes.to_vec())));
            }
            is_ready
        });
        let on_crash = Closure::<dyn Fn(String)>::new(move |cause: String| untrack(|| self.restart_host(&cause)));
        let (on_ready, on_reply, on_crash) =
            (on_ready.into_js_value(), on_reply.into_js_value(), on_crash.into_js_value());
        self.connection().engine.set_value(Some(Engine::new(threads, on_ready, on_reply, on_crash)));

        Effect::new(move || {
            self.scenario().track();
            let open = move || {
                if self.connection().sent.get_value() != Some(self.scenario().get_untracked()) {
                    self.connection().crashes.set_value(0);
                    self.connection().queries.write_value().clear_fatal();
                    self.connection().engine.with_value(|engine| engine.iter().for_each(Engine::stop_if_unresponsive));
                    untrack(|| self.open(None));
                }
            };
            let typed = self.connection().typed.try_update_value(std::mem::take) == Some(true);
            if typed { debounce(TYPING_MILLISECONDS, open) } else { open() }
        });
        let view = Memo::new(move |_| View {
            superstep: self.playback().target.get().superstep(),
            field: self.display().field.get(),
        });
        // Scales are fitted to the whole run, so its end changes the picture.
        let has_ended = Memo::new(move |_| self.run().end.read().is_some());
        self.subscribe(move || {
            has_ended.track();
            Some(Request::Show(view.get()))
        });
        self.subscribe(move || Some(Request::Inspect { vertex: self.display().selected.get()?, view: view.get() }));
        self.subscribe(move || Some(Request::Arrange(self.display().layout.get())));
        self.subscribe(move || self.playback().to_end.get().then_some(Request::RunToEnd));
    }

    pub(super) fn open(self, known_failure: Option<Error>) {
        let scenario = self.scenario().get();
        self.connection().scenario_id.update(|scenario_id| *scenario_id += 1);
        self.run().reading.set((self.is_new_graph(&scenario.graph) && scenario.graph.drawn.is_none()).then_some(0.0));
        self.connection().sent.set_value(Some(scenario.clone()));
        self.connection().known_failure.set_value(known_failure.clone());
        scenario.graph.file.into_iter().for_each(|key| self.hand_to_host(key));
        self.send(Request::Open { scenario_id: self.connection().scenario_id.get(), scenario, known_failure });
    }

    pub(super) fn is_new_graph(self, graph: &GraphChoice) -> bool {
        self.connection().accepted.with(|accepted| accepted.as_ref().is_none_or(|accepted| accepted.graph != *graph))
    }

    fn receive(self, (scenario_id, side, reply): (u32, Side, Reply)) {
        let (run, is_latest) = (self.run(), scenario_id == self.connection().scenario_id.get());
        match reply {
            reply if side == Side::Second => self.take_second_reply(reply),
            Reply::Reading(share) if is_latest => run.reading.set(Some(share)),
            Reply::Refused(error, seen) if is_latest => {
                self.refused_file().set(self.connection().sent.get_value().map(|it| (it.graph, seen)).filter(
                    |(graph, seen)| seen.is_some() || graph.file.is_some() && !error.fault().remedies.is_empty(),
                ));
                self.restore_graph(error);
            }
            Reply::Reading(_) | Reply::Refused(..) | Reply::Migrated(_) => {}
            Reply::Graph(graph) => {
                // Grows the memory now, so that decoding the edges and frames does not have to.
                let size = &graph.summary.graph;
                memory::reserve(if is_drawn(size) { 32 * size.edges + 200 * size.vertices } else { 0 });
                self.second_run().clear();
                run.take_graph(*graph);
            }
            Reply::Opened(info) => {
                self.connection().has_frame.set(false);
                // A slot is a processor in one run, and a vertex in the other.
                if run.info.read().is_some() && self.has_processors() != (info.outline.model == Model::Processors) {
                    self.display().selected.set(None);
                    self.debug().forget_vertices();
                    run.frame.set(None);
                }
                run.take_info(info);
                self.accept(is_latest);
                self.connection().resubscribe.notify();
            }
            Reply::NotStarted(outline, error) => {
                outline.into_iter().for_each(|outline| run.outline.set(outline));
                run.not_started.set(Some(error));
                self.accept(is_latest);
                self.connection().answered.set(scenario_id);
            }
            Reply::Progress(progress) => {
                run.take_progress(progress);
                self.connection().answered.set(scenario_id);
            }
            Reply::Modules(modules) => self.modules().set(modules),
            Reply::Arranged(arrangement) => run.arrangement.set(Some(Arc::new(arrangement))),
            Reply::Frame(frame) => {
                run.frame.set(Some(frame.into()));
                self.connection().has_frame.set(true);
            }
            Reply::Inspection(inspection) => run.inspection.set(Some(Arc::new(inspection))),
            Reply::Table(rows) => run.rows.set(Some(Arc::new(rows))),
            Reply::QueryProgress(id, progress) => self.take_query_progress(id, progress),
            Reply::Answer(id, answer) => self.take_answer(id, answer),
        }
    }

    fn accept(self, is_latest: bool) {
        let Some(scenario) = self.connection().sent.get_value().filter(|_| is_latest) else { return };
        let is_same_graph = self.connection().pending_view.read_value().as_ref().is_some_and(|view| view.is_same_graph);
        let forget_vertices = || {
            self.display().selected.set(None);
            if !is_same_graph {
                self.debug().forget_vertices();
            }
        };
        let source = |graph: &GraphChoice| (graph.name.clone(), graph.file);
        if self.connection().accepted.get().is_some_and(|earlier| source(&earlier.graph) != source(&scenario.graph)) {
            forget_vertices();
            self.display().layout.set(None);
            if self.connection().pending_view.read_value().is_none() {
                self.go(super::Position::START);
            }
        }
        // What a program added has other slots in the next run.
        let vertices = self.run().graph.get().map_or(0, |graph| graph.names.count() as u32);
        let own = self.run().processors().unwrap_or(vertices);
        self.display().selected.update(|selected| *selected = selected.filter(|vertex| *vertex < own));
        self.debug().forget_from(own);
        // The slots of a file that is read another way are other vertices.
        if self.connection().accepted.get().is_some_and(|earlier| earlier.graph.read != scenario.graph.read) {
            forget_vertices();
        }
        self.connection().accepted.set(Some(scenario));
        self.apply_pending_view();
        self.run().reading.set(None);
    }
}
