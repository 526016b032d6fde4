//! Stopping at breakpoints. A superstep of `None` is the start, where `init` runs.

use leptos::prelude::*;
use superstep_wire::query::{ListHits, SeekHit};
use superstep_wire::{Breakpoint, BreakpointOutcome, BreakpointReport, CallSite, Hit};

use super::{App, Beat, LiveQuery, Panel};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HitSearch {
    Previous,
    Next,
    /// The next hit, or else the end of the run.
    ToEnd,
}

/// A hit that the user has been taken to.
#[derive(Clone, PartialEq)]
struct BreakpointStop {
    superstep: Option<u32>,
    /// The superstep on the screen. It is the one before, if the hit is in a superstep that fails.
    shown: Option<u32>,
    hit: Hit,
}

#[derive(Clone, Copy, Default)]
pub struct HitState {
    /// What the breakpoints do in the current superstep.
    pub current: LiveQuery<BreakpointReport>,
    /// The search under way, and the first superstep that it tries.
    pub search: RwSignal<Option<(HitSearch, Option<u32>)>>,
    pub found: LiveQuery<BreakpointReport>,
    /// The last search, if it found no hit.
    pub missed: RwSignal<Option<HitSearch>>,
    /// The breakpoints that hit nowhere in this run, each with the reason.
    pub unreachable: RwSignal<Vec<(Breakpoint, String)>>,
    stop: RwSignal<Option<BreakpointStop>>,
}

impl App {
    fn has_breakpoints(self) -> bool {
        !self.debug().breakpoints.read().is_empty()
    }

    /// The stop, for as long as its superstep is on the screen.
    fn current_stop(self) -> Option<BreakpointStop> {
        self.debug().hits.stop.get().filter(|stop| stop.shown == self.playback().target.get().superstep())
    }

    fn hit_superstep(self) -> Option<u32> {
        self.current_stop().map_or_else(|| self.playback().target.get().superstep(), |stop| stop.superstep)
    }

    /// Whether the current superstep has only just begun, and has not been stopped in.
    fn may_stop_here(self) -> bool {
        self.has_breakpoints()
            && self.playback().target.get().beat() <= Some(Beat::Compute)
            && self.current_stop().is_none()
    }

    /// Whether Play must wait here: for the current superstep's hits, or because there is one.
    pub(super) fn holds_for_hit(self) -> bool {
        let current = self.debug().hits.current;
        let is_clear = current.status.error.read().is_some()
            || current.fresh().is_some_and(|it| it.superstep == self.hit_superstep() && it.hits().next().is_none());
        self.may_stop_here() && !is_clear
    }

    /// Returns whether there is any breakpoint to look for.
    pub fn seek_hit(self, search: HitSearch) -> bool {
        let (hits, here) = (self.debug().hits, self.hit_superstep());
        let first = match search {
            HitSearch::Previous => here.map(|superstep| superstep.checked_sub(1)),
            _ if self.may_stop_here() => Some(here),
            _ => Some(Some(here.map_or(0, |superstep| superstep.saturating_add(1)))),
        };
        self.playback().playing.set(false);
        hits.missed.set(first.is_none().then_some(search));
        hits.search.set(first.filter(|_| self.has_breakpoints()).map(|first| (search, first)));
        self.has_breakpoints()
    }

    /// Goes to a hit, and selects its first vertex.
    pub fn stop_at(self, superstep: Option<u32>, hit: &Hit) {
        self.show_call(hit.first.as_ref(), superstep, hit.call.map(|(_, line)| line));
        if hit.first.is_none() {
            self.display().selected.set(None);
        }
        let shown = self.playback().target.get_untracked().superstep();
        self.debug().hits.stop.set(Some(BreakpointStop { superstep, shown, hit: hit.clone() }));
        self.debug().panel.set(Some(Panel::Breakpoints));
    }

    /// The selected vertex's call at the current hit, and the line of the hit.
    pub fn call_at_hit(self) -> Option<(CallSite, usize)> {
        let Hit { slots, call, .. } = self.current_stop()?.hit;
        let (site, line) = call?;
        let site = match (site, self.display().selected.get()) {
            (CallSite::Master { .. }, None) => site,
            (_, None) => return None,
            (_, Some(vertex)) if slots.binary_search(&vertex).is_err() => return None,
            (CallSite::Init { superstep, .. }, Some(vertex)) => CallSite::Init { vertex, superstep },
            (CallSite::Combine { superstep, .. }, Some(vertex)) => CallSite::Combine { vertex, superstep },
            (CallSite::Compute { superstep, .. } | CallSite::Master { superstep }, Some(vertex)) => {
                CallSite::Compute { vertex, superstep }
            }
        };
        Some((site, line))
    }

    fn finish_search(self, search: HitSearch, report: &BreakpointReport) {
        let hits = self.debug().hits;
        if let Some(hit) = report.hits().next() {
            return self.stop_at(report.superstep, hit);
        }
        let reason = |(breakpoint, outcome): &(Breakpoint, BreakpointOutcome)| match outcome {
            BreakpointOutcome::CannotHit(reason) => Some((breakpoint.clone(), reason.clone())),
            _ => None,
        };
        let reasons: Vec<_> = report.outcomes.iter().filter_map(reason).collect();
        if !reasons.is_empty() {
            self.debug().panel.set(Some(Panel::Breakpoints));
            hits.unreachable.set(reasons);
        }
        match search {
            HitSearch::ToEnd => self.playback().to_end.set(true),
            _ => hits.missed.set(Some(search)),
        }
    }

    pub(super) fn sync_breakpoints(self) {
        let (hits, breakpoints, playback) = (self.debug().hits, self.debug().breakpoints, self.playback());
        self.drive_query(hits.current, move || {
            let is_wanted =
                self.has_breakpoints() && (playback.playing.get() || self.debug().is_on(Panel::Breakpoints));
            is_wanted.then(|| ListHits { breakpoints: breakpoints.get(), superstep: self.hit_superstep() })
        });
        self.drive_query(hits.found, move || {
            let (search, first) = hits.search.get()?;
            Some(SeekHit { breakpoints: breakpoints.get(), first, forwards: search != HitSearch::Previous })
        });
        Effect::new(move || {
            let outcome = hits.found.fresh().map(Ok).or(hits.found.status.error.get().map(Err));
            let Some(((search, _), outcome)) = hits.search.get_untracked().zip(outcome) else { return };
            hits.search.set(None);
            match outcome {
                Ok(report) => untrack(|| self.finish_search(search, &report)),
                Err(error) => {
                    self.notice().set(Some(error));
                    playback.to_end.set(search == HitSearch::ToEnd);
                }
            }
        });
        Effect::new(move || {
            if playback.playing.get()
                && self.may_stop_here()
                && let Some(report) = hits.current.fresh().filter(|report| report.superstep == self.hit_superstep())
                && let Some(hit) = report.hits().next()
            {
                untrack(|| self.stop_at(report.superstep, hit));
            }
        });
        let shown = Memo::new(move |_| playback.target.get().superstep());
        Effect::new(move || {
            let shown = shown.get();
            hits.missed.set(None);
            hits.stop.maybe_update(|stop| stop.take_if(|stop| stop.shown != shown).is_some());
        });
        Effect::new(move || {
            self.run().info.track();
            hits.stop.set(None);
            hits.missed.set(None);
            hits.unreachable.set(Vec::new());
        });
    }
}
