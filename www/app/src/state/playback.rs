//! Moving through a run.

use leptos::prelude::*;
use superstep_wire::{Request, Step};

use super::{App, Beat, HitSearch, Position, RunData};
use crate::browser::debounce;

/// At normal speed.
const BEAT_MILLISECONDS: f64 = 1000.0;

#[derive(Clone, Copy)]
pub struct Playback {
    /// Kept as it is when an edit shortens the run, so that mending the edit comes back here.
    wanted: RwSignal<Position>,
    /// The wanted position, or the end of the run if that comes first.
    pub target: Memo<Position>,
    /// The position of the frame at hand. It reaches the target once the host has answered.
    pub shown: Memo<Position>,
    pub playing: RwSignal<bool>,
    pub speed: RwSignal<f64>,
    pub to_end: RwSignal<bool>,
}

impl Playback {
    pub(super) fn new(run: RunData) -> Self {
        let wanted = RwSignal::new(Position::START);
        let target = Memo::new(move |_| match run.end.with(Option::is_some) {
            true => wanted.get().min(Position::after(run.supersteps())),
            false => wanted.get(),
        });
        let shown = Memo::new(move |earlier: Option<&Position>| {
            let superstep = run.frame.with(|frame| frame.as_ref().and_then(|frame| frame.superstep));
            let mut fitting = [target.get()].into_iter().chain(earlier.copied());
            let nearest =
                superstep.map_or(Position::START, |s| Position::at(s, target.get().beat().unwrap_or(Beat::Send)));
            fitting.find(|position| position.superstep() == superstep).unwrap_or(nearest)
        });
        Self {
            wanted,
            target,
            shown,
            playing: RwSignal::new(false),
            speed: RwSignal::new(1.0),
            to_end: RwSignal::new(false),
        }
    }

    pub fn beat_milliseconds(&self) -> f64 {
        BEAT_MILLISECONDS / self.speed.get_untracked()
    }
}

impl App {
    pub fn at_end(self) -> bool {
        self.run().end.with(Option::is_some) && self.playback().target.get() == Position::after(self.run().supersteps())
    }

    /// The counts of the superstep on the screen.
    pub fn step_shown(self) -> Option<Step> {
        self.run().step(self.playback().shown.get())
    }

    /// Whether the user is waiting for supersteps that have not run yet.
    pub fn is_catching_up(self) -> bool {
        let behind = self.playback().target.get() > Position::after(self.run().supersteps() + 1);
        let is_seeking = matches!(self.debug().hits.search.get(), Some((HitSearch::ToEnd, _)));
        is_seeking || self.playback().to_end.get() || (behind && self.run().running.get())
    }

    pub fn go(self, position: Position) {
        if untrack(|| self.is_catching_up()) {
            self.stop();
        }
        self.debug().hits.search.set(None);
        self.playback().playing.set(false);
        self.playback().wanted.set(position);
    }

    /// Goes to the same beat of another superstep.
    pub fn go_to_superstep(self, superstep: u32) {
        self.go(Position::at(superstep, self.playback().target.get_untracked().beat().unwrap_or(Beat::Send)));
    }

    pub fn step(self, beats: i64) {
        let (position, ended) =
            untrack(|| (self.playback().target.get().moved(beats), self.run().end.with(Option::is_some)));
        self.go(if ended { position.min(Position::after(untrack(|| self.run().supersteps()))) } else { position });
    }

    pub fn play_or_pause(self) {
        let (playing, at_end, target) =
            untrack(|| (self.playback().playing.get(), self.at_end(), self.playback().target.get()));
        self.go(if at_end && !playing { Position::START } else { target });
        if !playing {
            let moves = !at_end && !untrack(|| self.holds_for_hit());
            self.playback().wanted.update(|position| *position = position.moved(moves.into()));
            self.playback().playing.set(true);
        }
    }

    /// Stops at the next hit of a breakpoint, if there is one.
    pub fn run_to_end(self) {
        if !untrack(|| self.seek_hit(HitSearch::ToEnd)) {
            self.playback().to_end.set(true);
        }
    }

    /// Stays at the furthest barrier reached, or where it is if it was looking for a hit.
    pub fn stop(self) {
        if self.debug().hits.search.write().take().is_some() {
            return;
        }
        self.playback().to_end.set(false);
        self.playback().wanted.set(Position::after(untrack(|| self.run().supersteps())));
        self.send(Request::Stop);
        self.connection().resubscribe.notify();
    }

    pub(super) fn sync_playback(self) {
        let Playback { wanted, target, shown, playing, speed, to_end } = self.playback();
        Effect::new(move || match playing.get() && shown.get() == target.get() {
            true if self.at_end() => playing.set(false),
            true if self.holds_for_hit() => {}
            true => debounce(BEAT_MILLISECONDS / speed.get(), move || wanted.set(target.get_untracked().moved(1))),
            false => {}
        });
        Effect::new(move || {
            if to_end.get() && self.connection().is_settled() && self.run().end.with(Option::is_some) {
                wanted.set(Position::after(self.run().supersteps()));
                to_end.set(false);
            }
        });
    }
}
