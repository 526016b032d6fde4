//! What the debugger has been asked, and those of its answers that several views show.

use std::sync::Arc;

use leptos::prelude::*;
use superstep_wire::{Breakpoint, Chain, ChainLink, Hit, Inquiry, NamedVertex, ProgramText, Question, Share};

use super::{App, Asking, Beat, Position, State};

/// What the side panel is given over to, above the inspector.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Topic {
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
pub enum Spotlight {
    /// Those that meet a test in the superstep on the screen.
    Meeting(Breakpoint),
    /// Those behind a part of a cost bar.
    Share(Share),
    /// None, since it is all the workers that pay for this superstep's barrier.
    Barrier(u32),
    These(Arc<Hit>),
}

impl Spotlight {
    pub fn on(vertices: &[NamedVertex], text: String) -> Self {
        let mut slots: Vec<u32> = vertices.iter().map(|vertex| vertex.slot).collect();
        slots.sort_unstable();
        Self::These(Arc::new(Hit { superstep: 0, slots, first: vertices.first().cloned(), text }))
    }
}

#[derive(Default)]
pub struct Debug {
    pub topic: RwSignal<Option<Topic>>,
    /// The first question, and each cause that has been opened since.
    pub questions: RwSignal<Vec<Question>>,
    chain: Asking<Chain>,
    pub breakpoints: RwSignal<Vec<Breakpoint>>,
    pub spotlight: RwSignal<Option<Spotlight>>,
    pub meeting: Asking<Hit>,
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

impl Debug {
    pub fn is_on(&self, topic: Topic) -> bool {
        self.topic.get() == Some(topic)
    }

    pub fn chain(&self) -> Asking<Chain> {
        self.chain
    }

    pub fn ask_why(&self, vertex: u32, after: Option<u32>) {
        self.questions.set(vec![Question::Value { vertex, after }]);
        self.topic.set(Some(Topic::Why));
    }

    pub fn lit(&self) -> Option<Arc<Hit>> {
        match self.spotlight.get()? {
            Spotlight::Meeting(_) | Spotlight::Share(_) => self.meeting.answer.get(),
            Spotlight::Barrier(_) => None,
            Spotlight::These(hit) => Some(hit),
        }
    }

    pub fn toggle_breakpoint(&self, breakpoint: Breakpoint) {
        self.breakpoints.update(|all| match all.iter().position(|other| *other == breakpoint) {
            Some(index) => _ = all.remove(index),
            None => all.push(breakpoint),
        });
        self.topic.set(Some(Topic::Breakpoints));
    }

    pub fn toggle_filter(&self, test: Breakpoint) {
        let filter = Some(Spotlight::Meeting(test));
        self.spotlight.set(if self.spotlight.get_untracked() == filter { None } else { filter });
    }

    /// Drops all that names a slot from `first` on.
    pub(super) fn forget_from(&self, first: u32) {
        let is_gone = |breakpoint: &Breakpoint| matches!(breakpoint, Breakpoint::Changes(slot) if *slot >= first);
        if self.breakpoints.read_untracked().iter().any(is_gone) {
            self.breakpoints.write().retain(|breakpoint| !is_gone(breakpoint));
        }
        if matches!(self.questions.get_untracked().first(), Some(Question::Value { vertex, .. }) if *vertex >= first) {
            self.close(Topic::Why);
        }
    }

    pub fn close(&self, topic: Topic) {
        if self.topic.get_untracked() == Some(topic) {
            self.topic.set(None);
        }
    }

    /// Slots mean nothing in another graph.
    pub(super) fn forget_vertices(&self) {
        self.forget_from(0);
        self.spotlight.set(None);
        self.stepping.set(false);
    }

    /// Nor do lines in another program.
    pub(super) fn forget_lines(&self) {
        self.breakpoints.update(|all| all.retain(|breakpoint| !matches!(breakpoint, Breakpoint::Line(_))));
        self.spotlight.set(None);
        self.pointed.set(None);
        self.close(Topic::Why);
    }
}

impl State {
    /// Shows one call: its superstep, its vertex and its line.
    pub fn show_call(&self, vertex: Option<&NamedVertex>, superstep: Option<u32>, line: Option<usize>) {
        self.go(superstep.map_or(Position::START, |superstep| Position::at(superstep, Beat::Compute)));
        self.debug.pointed.set(line.map(|line| (line, self.playback.target.get_untracked())));
        vertex.into_iter().for_each(|vertex| self.select(vertex.slot));
    }

    /// Goes to the last link of the open chain that `wanted` picks. Returns whether there is one.
    pub fn follow_link(&self, wanted: impl Fn(&ChainLink) -> bool) -> bool {
        let chain = self.debug.chain.answer.get_untracked();
        let link = chain.as_ref().and_then(|chain| chain.links.iter().rfind(|link| wanted(link)));
        link.inspect(|link| self.show_call(Some(&link.vertex), link.superstep, link.line)).is_some()
    }

    /// The line to light in the editor.
    pub fn line_shown(&self) -> Option<usize> {
        let pointed = self.debug.pointed.get().filter(|(_, position)| *position == self.playback.target.get());
        let taught = || self.class.passage()?.point.strip_prefix("line ")?.parse().ok();
        if self.debug.stepping.get() {
            self.debug.stepped_to.get()
        } else {
            pointed.map(|(line, _)| line).or_else(taught)
        }
    }

    pub(super) fn keep_debugging(self: App) {
        let debug = &self.debug;
        let why = move || debug.questions.get().pop().filter(|_| debug.is_on(Topic::Why)).map(Inquiry::Why);
        self.ask_into(debug.chain.mailbox, Signal::derive(why));
        let filter = move || match debug.spotlight.get()? {
            Spotlight::Meeting(test) => Some(Inquiry::Filter(test, self.playback.shown.get().superstep().unwrap_or(0))),
            Spotlight::Share(share) => Some(Inquiry::Share(share)),
            Spotlight::Barrier(_) | Spotlight::These(_) => None,
        };
        self.ask_into(debug.meeting.mailbox, Signal::derive(filter));
        Effect::new(move || {
            let superstep = self.playback.target.get().superstep();
            if matches!(debug.spotlight.get_untracked(), Some(Spotlight::Share(Share { superstep: own, .. }) | Spotlight::Barrier(own)) if Some(own) != superstep)
            {
                debug.spotlight.set(None);
            }
        });
        // What was picked out of one run says nothing of the next.
        Effect::new(move || {
            self.run.info.track();
            debug.questions.update(|all| all.truncate(1));
            debug.spotlight.update(|spotlight| _ = spotlight.take_if(|it| !matches!(it, Spotlight::Meeting(_))));
        });
    }
}
