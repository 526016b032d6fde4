//! A second run on the same graph, kept in step with the first.

use leptos::prelude::*;
use superstep_wire::{GasSchedule, Model, Reply, Request, Scenario, Side, Step, View};

use super::{App, Beat, Panel, Position};

impl App {
    pub fn second_scenario(self) -> Option<Scenario> {
        let mut second = self.accepted().get()?;
        match self.debug().panel.get()? {
            Panel::Compare => second.program = self.debug().against.get()?,
            Panel::Schedules if self.model() == Model::Gas => {
                second.options.schedule = if self.is_async() { GasSchedule::Sync } else { GasSchedule::Async };
            }
            _ => return None,
        }
        Some(second)
    }

    /// The second run's step that goes with the main run's. Under two schedules, both have then done as many updates.
    fn second_step(self) -> Option<u32> {
        let step = self.playback().target.get().superstep()?;
        let mut done = 0;
        Some(match (self.is_async(), self.second_run().is_async()) {
            _ if self.at_end() => u32::MAX,
            (false, true) => (self.run().steps.read().iter().take(step as usize + 1).map(|step| step.ran).sum::<u64>()
                as u32)
                .checked_sub(1)?,
            (true, false) => {
                let is_within = |other: &&Step| {
                    done += other.ran;
                    done <= u64::from(step) + 1
                };
                (self.second_run().steps.read().iter().take_while(is_within).count() as u32).checked_sub(1)?
            }
            _ => step,
        })
    }

    /// A second run that has ended, or that is on another schedule, stands at the end of a step.
    pub fn second_position(self) -> Position {
        let (shown, superstep) =
            (self.playback().shown.get(), self.second_run().frame.get().and_then(|frame| frame.superstep));
        let last = superstep.map_or(Position::START, |superstep| Position::at(superstep, Beat::Barrier));
        if shown.superstep() == superstep && self.is_async() == self.second_run().is_async() { shown } else { last }
    }

    pub(super) fn sync_second_run(self) {
        let wanted = Memo::new(move |_| self.second_scenario());
        Effect::new(move || {
            // The host drops the second run whenever it opens a main one.
            if let Some(scenario) = wanted.get().filter(|_| self.run().info.read().is_some()) {
                self.send_to(Side::Second, Request::Open { scenario_id: 0, scenario, known_failure: None });
                on_cleanup(move || self.send_to(Side::Second, Request::Close));
            } else {
                self.second_run().clear();
            }
        });
        // At the end of the main run, a longer second run is shown at its own end.
        let view = Memo::new(move |_| View { superstep: self.second_step(), field: self.display().field.get() });
        Effect::new(move |_| {
            self.second_run().info.get().map(|_| self.send_to(Side::Second, Request::Show(view.get())))
        });
    }

    pub(super) fn take_second_reply(self, reply: Reply) {
        match reply {
            Reply::Opened(info) => {
                self.second_run().frame.set(None);
                self.second_run().take_info(info);
            }
            Reply::NotStarted(_, error) => {
                self.second_run().clear();
                self.second_run().not_started.set(Some(error));
            }
            Reply::Progress(progress) => self.second_run().take_progress(progress),
            Reply::Frame(frame) => self.second_run().frame.set(Some(frame.into())),
            _ => {}
        }
    }
}
