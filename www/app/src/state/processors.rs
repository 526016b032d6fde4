//! What the page knows of a processor program's run.

use leptos::prelude::*;
use superstep_wire::{Model, ProcessorStep};

use super::{App, Beat, Panel};

impl App {
    pub fn has_processors(self) -> bool {
        self.model() == Model::Processors
    }

    /// What runs the program.
    pub fn subject(self) -> &'static str {
        if self.has_processors() { "processor" } else { "vertex" }
    }

    /// Whether the stage has the processors' picture. The editor and the partitioners need the graph's.
    pub fn draws_processors(self) -> bool {
        self.has_processors() && !matches!(self.debug().panel.get(), Some(Panel::Edit | Panel::Placement))
    }

    /// The superstep on the screen, and its beat. The end of a run that fails shows the superstep that does.
    pub fn processor_step(self) -> Option<(ProcessorStep, Option<Beat>)> {
        let frame = self.run().frame.get()?;
        match &frame.failing {
            Some(failing) if self.at_end() => Some((failing.clone(), Some(Beat::Send))),
            _ => Some((frame.processors.clone()?, self.playback().shown.get().beat())),
        }
    }

    /// The line of the selected processor, or else the one at which all stand.
    pub(super) fn processor_line(self) -> Option<usize> {
        let (step, _) = self.processor_step().filter(|_| self.is_up_to_date())?;
        match (self.display().selected.get(), &step.places()[..]) {
            (Some(pid), _) => step.processors.get(pid as usize).and_then(|it| it.blamed_line.or(it.place.line())),
            (None, [(place, _)]) => place.line(),
            (None, _) => None,
        }
    }
}
