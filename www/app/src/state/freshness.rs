//! Whether what the page knows is about the scenario on the screen. A verdict needs a whole run of that scenario.

use leptos::prelude::*;
use superstep_wire::{End, counted};

use super::App;

impl App {
    /// Whether the host has the scenario as it now is. It has not while the user types, or a graph loads.
    pub fn is_up_to_date(self) -> bool {
        self.connection().accepted.read().as_ref() == Some(&*self.scenario().read())
    }

    /// Why the run gives no verdict, as a sentence. `None` once the scenario on the screen has run and halted.
    pub fn why_not_whole(self) -> Option<String> {
        let run = self.run();
        Some(match run.end.get().filter(|_| self.is_up_to_date() && self.connection().is_settled()) {
            _ if run.not_started.read().is_some() => "The program does not start.".into(),
            Some(End::Halted | End::HaltedByMaster(_)) => return None,
            Some(End::Failed(..)) => format!("The run fails in {} {}.", self.unit(), run.supersteps()),
            Some(End::Limit) => format!("The run is cut off after {}.", counted(run.supersteps(), self.unit())),
            None => "The run has not ended yet.".into(),
        })
    }

    pub fn is_whole_run(self) -> bool {
        self.why_not_whole().is_none()
    }

    /// An error notice is about the settings that it came with, so it goes when those change.
    pub(super) fn expire_notices(self) {
        Effect::watch(
            move || (self.notice().get(), self.scenario().get(), self.cluster().plan.get()),
            move |now, earlier, _| {
                if now.0.is_some() && earlier.is_some_and(|earlier| earlier.0 == now.0 && earlier != now) {
                    self.notice().set(None);
                }
            },
            false,
        );
    }
}
