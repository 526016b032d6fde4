//! What the debugger has been asked, and those of its answers that several views show.

use std::sync::Arc;

use leptos::prelude::*;
use serde::{Deserialize, Serialize};
use superstep_wire::query::{ExplainValue, FilterVertices, VertexFilter};
use superstep_wire::{Breakpoint, Chain, ChainLink, CostShare, Hit, NamedVertex, ProgramText, Question};

use super::breakpoints::HitState;
use super::{App, Beat, LiveQuery, Position};

/// The panel that is open above the inspector.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Panel {
    Why,
    Breakpoints,
    Check,
    Compare,
    Placement,
    Cuts,
    Schedules,
    Dialects,
    Reading,
    Edit,
    Predict,
    Task,
    Compose,
}

/// Picks some vertices out, in the drawing and the table.
#[derive(Clone, Debug, PartialEq)]
pub enum Highlight {
    /// Those that meet a test in the superstep on the screen.
    Matching(Breakpoint),
    /// Those behind a part of a cost bar.
    Share(CostShare),
    /// None, since it is all the workers that pay for this superstep's barrier.
    Barrier(u32),
    /// Those behind a part of the result.
    Result(VertexFilter),
    Vertices(Arc<Hit>),
}

impl Highlight {
    pub fn on(vertices: &[NamedVertex], text: String) -> Self {
        let mut slots: Vec<u32> = vertices.iter().map(|vertex| vertex.slot).collect();
        slots.sort_unstable();
        Self::Vertices(Arc::new(Hit { slots, first: vertices.first().cloned(), text, call: None }))
    }
}

#[derive(Clone, Copy, Default)]
pub struct DebugState {
    pub panel: RwSignal<Option<Panel>>,
    /// The first question, and each cause that has been opened since.
    pub questions: RwSignal<Vec<Question>>,
    pub chain: LiveQuery<Chain>,
    pub breakpoints: RwSignal<Vec<Breakpoint>>,
    pub hits: HitState,
    pub highlight: RwSignal<Option<Highlight>>,
    pub matching: LiveQuery<Hit>,
    /// Whether the selected vertex's call is being stepped through, and the line that it stands before.
    pub stepping: RwSignal<bool>,
    pub stepped_to: RwSignal<Option<usize>>,
    /// A line that an answer has named, and the position that it goes with.
    pointed: RwSignal<Option<(usize, Position)>>,
    /// `None` counts lines only in small supersteps.
    pub counts_lines: RwSignal<Option<bool>>,
    /// The program to check or compare against.
    pub against: RwSignal<Option<ProgramText>>,
}

impl DebugState {
    pub fn is_on(&self, panel: Panel) -> bool {
        self.panel.get() == Some(panel)
    }

    pub fn ask_why(&self, vertex: u32, after: Option<u32>) {
        self.questions.set(vec![Question::Value { vertex, after }]);
        self.panel.set(Some(Panel::Why));
    }

    pub fn highlighted(&self) -> Option<Arc<Hit>> {
        match self.highlight.get()? {
            Highlight::Matching(_) | Highlight::Share(_) | Highlight::Result(_) => self.matching.answer.get(),
            Highlight::Barrier(_) => None,
            Highlight::Vertices(hit) => Some(hit),
        }
    }

    pub fn toggle_breakpoint(&self, breakpoint: Breakpoint) {
        self.breakpoints.update(|all| match all.iter().position(|other| *other == breakpoint) {
            Some(index) => _ = all.remove(index),
            None => all.push(breakpoint),
        });
        self.panel.set(Some(Panel::Breakpoints));
    }

    pub fn toggle_filter(&self, test: Breakpoint) {
        let filter = Some(Highlight::Matching(test));
        self.highlight.set(if self.highlight.get_untracked() == filter { None } else { filter });
    }

    /// Drops all that names a slot from `first` on.
    pub(super) fn forget_from(&self, first: u32) {
        let is_gone = |breakpoint: &Breakpoint| matches!(breakpoint, Breakpoint::Changes(slot) if *slot >= first);
        if self.breakpoints.read_untracked().iter().any(is_gone) {
            self.breakpoints.write().retain(|breakpoint| !is_gone(breakpoint));
        }
        if matches!(self.questions.get_untracked().first(), Some(Question::Value { vertex, .. }) if *vertex >= first) {
            self.close(Panel::Why);
        }
    }

    pub fn close(&self, panel: Panel) {
        if self.panel.get_untracked() == Some(panel) {
            self.panel.set(None);
        }
    }

    /// Drops all that names a slot, for a change of graph.
    pub(super) fn forget_vertices(&self) {
        self.forget_from(0);
        self.highlight.set(None);
        self.stepping.set(false);
    }

    /// Drops all that belongs to one program, when another is opened.
    pub(super) fn forget_lines(&self) {
        self.breakpoints.update(|all| all.retain(|breakpoint| !matches!(breakpoint, Breakpoint::Line(_))));
        self.highlight.set(None);
        self.pointed.set(None);
        self.against.set(None);
        self.close(Panel::Why);
    }
}

impl App {
    /// Shows one call: its superstep, its vertex and its line.
    pub fn show_call(self, vertex: Option<&NamedVertex>, superstep: Option<u32>, line: Option<usize>) {
        self.go(superstep.map_or(Position::START, |superstep| Position::at(superstep, Beat::Compute)));
        self.debug().pointed.set(line.map(|line| (line, self.playback().target.get_untracked())));
        vertex.into_iter().for_each(|vertex| self.select(vertex.slot));
    }

    /// Goes to the last link of the open chain that `wanted` picks. Returns whether there is one.
    pub fn follow_link(self, wanted: impl Fn(&ChainLink) -> bool) -> bool {
        let chain = self.debug().chain.answer.get_untracked();
        let link = chain.as_ref().and_then(|chain| chain.links.iter().rfind(|link| wanted(link)));
        link.inspect(|link| self.show_call(Some(&link.vertex), link.superstep, link.line)).is_some()
    }

    /// The line to highlight in the editor.
    pub fn line_shown(self) -> Option<usize> {
        let pointed = self.debug().pointed.get().filter(|(_, position)| *position == self.playback().target.get());
        let taught = || self.teaching().page()?.point.strip_prefix("line ")?.parse().ok();
        if self.debug().stepping.get() {
            self.debug().stepped_to.get()
        } else {
            pointed.map(|(line, _)| line).or_else(taught).or_else(|| self.processor_line())
        }
    }

    pub(super) fn sync_debugger(self) {
        self.sync_breakpoints();
        self.expire_notices();
        let debug = self.debug();
        let why = move || {
            debug.questions.get().pop().filter(|_| debug.is_on(Panel::Why)).map(|question| ExplainValue { question })
        };
        self.drive_query(debug.chain, why);
        let filter = move || match debug.highlight.get()? {
            Highlight::Matching(test) => Some(VertexFilter::Hitting(test, self.playback().shown.get().superstep())),
            Highlight::Share(share) => Some(VertexFilter::Causing(share)),
            Highlight::Result(filter) => Some(filter),
            Highlight::Barrier(_) | Highlight::Vertices(_) => None,
        };
        self.drive_query(debug.matching, move || filter().map(|filter| FilterVertices { filter }));
        Effect::new(move || {
            let superstep = self.playback().target.get().superstep();
            if matches!(debug.highlight.get_untracked(), Some(Highlight::Share(CostShare { superstep: own, .. }) | Highlight::Barrier(own)) if Some(own) != superstep)
            {
                debug.highlight.set(None);
            }
        });
        // Causes and highlights belong to one run.
        Effect::new(move || {
            self.run().info.track();
            self.run().not_started.track();
            debug.pointed.set(None);
            debug.questions.update(|all| all.truncate(1));
            debug.highlight.update(|highlight| _ = highlight.take_if(|it| !matches!(it, Highlight::Matching(_))));
        });
    }
}
