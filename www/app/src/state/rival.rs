//! A second run on the same graph, kept in step with the first.

use leptos::prelude::*;
use superstep_wire::{GasSchedule, Model, Reply, Request, Scenario, Side, Step, View};

use super::{App, Beat, Position, State, Topic};

impl State {
    pub fn rival_scenario(&self) -> Option<Scenario> {
        let mut rival = self.accepted().get()?;
        match self.debug.topic.get()? {
            Topic::Compare => rival.program = self.debug.against.get()?,
            Topic::Schedules if self.model() == Model::Gas => {
                rival.options.schedule = if self.is_async() { GasSchedule::Sync } else { GasSchedule::Async };
            }
            _ => return None,
        }
        Some(rival)
    }

    /// The rival's step that goes with the first run's. Under two schedules, both have then done as many updates.
    fn rival_step(&self) -> Option<u32> {
        let step = self.playback.target.get().superstep()?;
        let mut done = 0;
        Some(match (self.is_async(), self.rival.is_async()) {
            _ if self.at_end() => u32::MAX,
            (false, true) => (self.run.steps.read().iter().take(step as usize + 1).map(|step| step.ran).sum::<u64>()
                as u32)
                .checked_sub(1)?,
            (true, false) => {
                let is_within = |other: &&Step| {
                    done += other.ran;
                    done <= u64::from(step) + 1
                };
                (self.rival.steps.read().iter().take_while(is_within).count() as u32).checked_sub(1)?
            }
            _ => step,
        })
    }

    /// A rival that has ended, or that is on another schedule, stands at the end of a step.
    pub fn rival_position(&self) -> Position {
        let (shown, superstep) = (self.playback.shown.get(), self.rival.frame.get().and_then(|frame| frame.superstep));
        let last = superstep.map_or(Position::START, |superstep| Position::at(superstep, Beat::Barrier));
        if shown.superstep() == superstep && self.is_async() == self.rival.is_async() { shown } else { last }
    }

    pub(super) fn keep_rival(self: App) {
        let wanted = Memo::new(move |_| self.rival_scenario());
        Effect::new(move || {
            // The host drops the rival whenever it opens a run.
            if let Some(scenario) = wanted.get().filter(|_| self.run.info.read().is_some()) {
                self.send_to(Side::Rival, Request::Open { ticket: 0, scenario, known_failure: None });
                on_cleanup(move || self.send_to(Side::Rival, Request::Close));
            } else {
                self.rival.clear();
            }
        });
        // At the end of the first run, a longer rival is shown at its own.
        let view = Memo::new(move |_| View { superstep: self.rival_step(), field: self.gaze.field.get() });
        Effect::new(move |_| self.rival.info.get().map(|_| self.send_to(Side::Rival, Request::Show(view.get()))));
    }

    pub(super) fn take_from_rival(&self, reply: Reply) {
        match reply {
            Reply::Opened(info) => {
                self.rival.frame.set(None);
                self.rival.take_info(info);
            }
            Reply::NotStarted(_, error) => {
                self.rival.clear();
                self.rival.not_started.set(Some(error));
            }
            Reply::Progress(progress) => self.rival.take_progress(progress),
            Reply::Frame(frame) => self.rival.frame.set(Some(frame.into())),
            _ => {}
        }
    }
}
