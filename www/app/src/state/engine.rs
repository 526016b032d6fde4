//! The conversation with the engine's host, and what to do when it dies.

use std::sync::Arc;

use js_sys::Uint8Array;
use leptos::prelude::*;
use superstep_scenario::GraphText;
use superstep_wire::{
    CALL_SECONDS, Error, GraphChoice, Reply, Request, Scenario, Side, View, decode, encode, is_drawn,
};
use wasm_bindgen::prelude::*;

use super::asking::Inquiries;
use super::saved::Arrival;
use super::{App, State, room};
use crate::browser::{Engine, unless_rerun};

/// A program is run once typing has paused for this long.
const TYPING_MILLISECONDS: f64 = 300.0;

#[derive(Default)]
pub(super) struct Link {
    pub engine: StoredValue<Option<Engine>, LocalStorage>,
    /// Fires when the host has forgotten the page's questions.
    pub ask_again: Trigger,
    /// Whether the latest change of the scenario was a keystroke.
    pub typed: StoredValue<bool>,
    /// The latest scenario that was sent, and the latest whose graph loaded.
    sent: StoredValue<Option<Scenario>>,
    pub accepted: RwSignal<Option<Scenario>>,
    /// The number of scenarios sent, and the ticket of the latest that the run's progress is about.
    ticket: RwSignal<u32>,
    answered: RwSignal<u32>,
    /// Of hosts, since the scenario last changed.
    deaths: StoredValue<u32>,
    /// The failure of the program that a host died of.
    known_failure: StoredValue<Option<Error>>,
    pub inquiries: StoredValue<Inquiries>,
    /// How many have been handed to the host.
    pub files: StoredValue<u32>,
    /// The last graph that came as a scenario's text.
    pub attached: StoredValue<Option<(GraphText, GraphChoice)>>,
    pub arrival: StoredValue<Option<Arrival>>,
    /// Whether the frame at hand is of the open run.
    pub framed: RwSignal<bool>,
    /// When, in milliseconds.
    pub address_written: StoredValue<f64>,
}

impl Link {
    /// Whether what the page knows is about the latest scenario.
    pub fn is_settled(&self) -> bool {
        self.answered.get() == self.ticket.get()
    }
}

impl State {
    pub fn send(&self, request: Request) {
        self.send_to(Side::Main, request);
    }

    pub(super) fn send_to(&self, side: Side, request: Request) {
        self.link.engine.with_value(|engine| engine.iter().for_each(|engine| engine.send(encode(&(side, &request)))));
    }

    /// Sends what `question` gives, and again whenever that changes or another run is opened.
    pub fn keep_asking(self: App, question: impl Fn() -> Option<Request> + 'static) {
        Effect::new(move || {
            self.link.ask_again.track();
            if let Some(request) = question().filter(|_| self.run.info.with_untracked(Option::is_some)) {
                self.send(request);
            }
        });
    }

    /// The scenario that is on the screen, which lags behind the wanted one while a graph loads.
    pub fn accepted(&self) -> Signal<Option<Scenario>> {
        self.link.accepted.into()
    }

    pub(super) fn connect(self: App, threads: u32) {
        let on_ready = Closure::<dyn Fn(u32)>::new(move |threads| self.run.threads.set(Some(threads)));
        let on_reply = Closure::<dyn Fn(Uint8Array) -> bool>::new(move |bytes: Uint8Array| {
            let is_ready = room::is_ready_for(bytes.length() as usize);
            if is_ready {
                untrack(|| self.receive(decode(&bytes.to_vec())));
            }
            is_ready
        });
        let on_death = Closure::<dyn Fn(String, Option<Vec<u8>>, Option<u32>)>::new(
            move |cause: String, error: Option<Vec<u8>>, superstep| {
                untrack(|| self.revive(&cause, error.map(|bytes| decode(&bytes)), superstep));
            },
        );
        let (on_ready, on_reply, on_death) =
            (on_ready.into_js_value(), on_reply.into_js_value(), on_death.into_js_value());
        self.link.engine.set_value(Some(Engine::new(threads, CALL_SECONDS, on_ready, on_reply, on_death)));

        Effect::new(move || {
            self.scenario.track();
            let open = move || {
                if self.link.sent.get_value() != Some(self.scenario.get_untracked()) {
                    self.link.deaths.set_value(0);
                    self.link.inquiries.write_value().pardon();
                    untrack(|| self.open(None));
                }
            };
            let typed = self.link.typed.try_update_value(std::mem::take) == Some(true);
            if typed { unless_rerun(TYPING_MILLISECONDS, open) } else { open() }
        });
        let view = Memo::new(move |_| View {
            superstep: self.playback.target.get().superstep(),
            field: self.gaze.field.get(),
        });
        // Scales are fitted to the whole run, so its end changes the picture.
        let has_ended = Memo::new(move |_| self.run.end.read().is_some());
        self.keep_asking(move || {
            has_ended.track();
            Some(Request::Show(view.get()))
        });
        self.keep_asking(move || Some(Request::Inspect { vertex: self.gaze.selected.get()?, view: view.get() }));
        self.keep_asking(move || Some(Request::Arrange(self.gaze.layout.get())));
        self.keep_asking(move || self.playback.to_end.get().then_some(Request::RunToEnd));
    }

    fn open(&self, known_failure: Option<Error>) {
        let scenario = self.scenario.get();
        self.link.ticket.update(|ticket| *ticket += 1);
        self.run.reading.set((self.is_new_graph(&scenario.graph) && scenario.graph.drawn.is_none()).then_some(0.0));
        self.link.sent.set_value(Some(scenario.clone()));
        self.link.known_failure.set_value(known_failure.clone());
        self.send(Request::Open { ticket: self.link.ticket.get(), scenario, known_failure });
    }

    fn is_new_graph(&self, graph: &GraphChoice) -> bool {
        self.link.accepted.with(|accepted| accepted.as_ref().is_none_or(|accepted| accepted.graph != *graph))
    }

    fn receive(&self, (ticket, side, reply): (u32, Side, Reply)) {
        let (run, is_latest) = (self.run, ticket == self.link.ticket.get());
        match reply {
            reply if side == Side::Rival => self.take_from_rival(reply),
            Reply::Reading(share) if is_latest => run.reading.set(Some(share)),
            Reply::Refused(error, seen) if is_latest => {
                self.refused.set(self.link.sent.get_value().zip(seen).map(|(scenario, seen)| (scenario.graph, seen)));
                self.go_back(error);
            }
            Reply::Reading(_) | Reply::Refused(..) => {}
            Reply::Graph(graph) => {
                // For its lines and frames, whose own tasks are long enough without that.
                let size = &graph.summary.graph;
                room::reserve(if is_drawn(size) { 32 * size.edges + 200 * size.vertices } else { 0 });
                self.rival.clear();
                run.take_graph(*graph);
            }
            Reply::Opened(info) => {
                self.link.framed.set(false);
                run.take_info(info);
                self.accept(is_latest);
                self.link.ask_again.notify();
            }
            Reply::NotStarted(outline, error) => {
                outline.into_iter().for_each(|outline| run.outline.set(outline));
                run.not_started.set(Some(error));
                self.accept(is_latest);
                self.link.answered.set(ticket);
            }
            Reply::Progress(progress) => {
                run.take_progress(progress);
                self.link.answered.set(ticket);
            }
            Reply::Arranged(arrangement) => run.arrangement.set(Some(Arc::new(arrangement))),
            Reply::Frame(frame) => {
                run.frame.set(Some(frame.into()));
                self.link.framed.set(true);
            }
            Reply::Inspection(inspection) => run.inspection.set(Some(Arc::new(inspection))),
            Reply::Table(rows) => run.rows.set(Some(Arc::new(rows))),
            Reply::JobProgress(number, headway) => self.take_headway(number, headway),
            Reply::Answer(number, answer) => self.take_answer(number, answer),
        }
    }

    fn accept(&self, is_latest: bool) {
        let Some(scenario) = self.link.sent.get_value().filter(|_| is_latest) else { return };
        let source = |graph: &GraphChoice| (graph.name.clone(), graph.file);
        if self.link.accepted.get().is_some_and(|earlier| source(&earlier.graph) != source(&scenario.graph)) {
            self.gaze.selected.set(None);
            self.gaze.layout.set(None);
            self.debug.forget_vertices();
            self.go(super::Position::START);
        }
        // What a program added has other slots in the next run.
        let own = self.run.graph.get().map_or(0, |graph| graph.names.count() as u32);
        self.gaze.selected.update(|selected| *selected = selected.filter(|vertex| *vertex < own));
        self.debug.forget_from(own);
        // The slots of a file that is read another way are other vertices.
        if self.link.accepted.get().is_some_and(|earlier| earlier.graph.read != scenario.graph.read) {
            self.gaze.selected.set(None);
        }
        self.link.accepted.set(Some(scenario));
        self.arrive();
        self.run.reading.set(None);
    }

    /// Returns to the graph that was open, with the parameters that it had.
    fn go_back(&self, error: Error) {
        let earlier = self.link.accepted.get();
        self.link.arrival.set_value(None);
        self.notice.set(Some(error));
        self.change(|scenario| match earlier {
            Some(earlier) => *scenario = Scenario { program: scenario.program.clone(), ..earlier },
            None => {
                scenario.graph = GraphChoice::built_in(self.origin.get().showcase());
                scenario.options.partition = Default::default();
            }
        });
    }

    /// A host has died. With no `cause` and no `error`, a call hung in `superstep`.
    fn revive(&self, cause: &str, error: Option<Error>, superstep: Option<u32>) {
        let deaths = self.link.deaths.get_value() + 1;
        self.link.deaths.set_value(deaths);
        let failure = |message: String, hint: &str, superstep| {
            let file = Some(self.scenario.get().program.file);
            Error::fail(message).hint(hint.to_owned()).with(|fault| (fault.file, fault.superstep) = (file, superstep))
        };
        let hung = || {
            let hint = "Look for a loop that never ends, or for a huge number or range.";
            failure(format!("a call is past the limit of {CALL_SECONDS} seconds"), hint, superstep)
        };
        let program_error = error.or_else(|| cause.is_empty().then(hung));
        let was_idle = self.link.is_settled() && !self.run.running.get();
        let had_errands = self.link.inquiries.read_value().any_waiting() || self.rival_scenario().is_some();
        if deaths > 4 {
            self.run.reading.set(None);
            self.run.running.set(false);
            self.playback.to_end.set(false);
            self.complain(format!(
                "the engine keeps stopping ({cause}). Your program is kept: reload the page to try again"
            ));
        } else if let Some(error) = program_error.as_ref().filter(|_| was_idle && had_errands) {
            // The run itself was at rest, so the call was one that the debugger or the rival made.
            self.link.inquiries.write_value().blame(error);
            if self.rival_scenario().is_some() {
                self.debug.against.set(None);
                self.notice.set(Some(error.clone()));
            }
            self.link.deaths.set_value(deaths - 1);
            self.open(self.link.known_failure.get_value());
        } else if program_error.is_some() {
            self.open(program_error);
        } else if deaths == 1 {
            self.complain(format!("the engine stopped ({cause}), and was started again"));
            self.open(None);
        } else if self.is_new_graph(&self.scenario.get().graph) && self.link.accepted.with(Option::is_some) {
            self.go_back(Error::input(format!("the engine stopped on this graph ({cause}). It may be too large")));
        } else {
            // Showing a superstep takes more memory than running it, so a run that dies again is cut to half.
            let reached = self.link.is_settled().then(|| self.run.supersteps() as u32 / if deaths > 2 { 2 } else { 1 });
            let hint = "A tab gives the engine at most 2 GB. Try a smaller graph, the combiner, or the command line.";
            self.open(Some(failure(
                format!("the run is cut short, because the engine stopped ({cause})"),
                hint,
                reached,
            )));
        }
    }
}
