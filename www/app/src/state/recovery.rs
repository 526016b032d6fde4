//! What the page does when the host refuses a graph, or crashes.

use leptos::prelude::*;
use superstep_wire::{Error, GraphChoice, Scenario};

use super::App;

impl App {
    /// Returns to the graph that was open, with the parameters that it had.
    pub(super) fn restore_graph(self, error: Error) {
        let earlier = self.connection().accepted.get();
        self.connection().pending_view.set_value(None);
        self.notice().set(Some(error));
        self.undo_history().retract(earlier.as_ref().map(|earlier| &earlier.graph));
        self.change(|scenario| match earlier {
            Some(earlier) => *scenario = Scenario { program: scenario.program.clone(), ..earlier },
            None => {
                scenario.graph = GraphChoice::built_in(self.origin().get().default_graph());
                scenario.options.partition = Default::default();
            }
        });
    }

    /// A host has panicked, has run out of memory, or was ended by the browser.
    pub(super) fn restart_host(self, cause: &str) {
        let crashes = self.connection().crashes.get_value() + 1;
        self.connection().crashes.set_value(crashes);
        let was_idle = self.connection().is_settled() && !self.run().running.get();
        let had_queries = !self.connection().queries.read_value().is_empty() || self.second_scenario().is_some();
        if crashes > 4 {
            self.run().reading.set(None);
            self.run().running.set(false);
            self.playback().to_end.set(false);
            self.report(format!(
                "the engine keeps stopping ({cause}). Your program is kept: reload the page to try again"
            ));
        } else if was_idle && had_queries {
            // The run itself was at rest, so a query or the second run was the cause.
            let error = Error::input(format!("the engine stopped ({cause}), and was started again without this"));
            self.connection().queries.write_value().mark_fatal(&error);
            if self.second_scenario().is_some() {
                self.debug().against.set(None);
                self.notice().set(Some(error));
            }
            self.connection().crashes.set_value(crashes - 1);
            self.open(self.connection().known_failure.get_value());
        } else if crashes == 1 {
            self.report(format!("the engine stopped ({cause}), and was started again"));
            self.open(None);
        } else if self.is_new_graph(&self.scenario().get().graph) && self.connection().accepted.with(Option::is_some) {
            self.restore_graph(Error::input(format!(
                "the engine stopped on this graph ({cause}). It may be too large"
            )));
        } else {
            // Showing a superstep takes more memory than running it, so a run that dies again is cut to half.
            let reached = self
                .connection()
                .is_settled()
                .then(|| self.run().supersteps() as u32 / if crashes > 2 { 2 } else { 1 });
            let hint = "A tab gives the engine at most 2 GB. Try a smaller graph, the combiner, or the command line.";
            let file = Some(self.scenario().get().program.file);
            let failure = Error::fail(format!("the run is cut short, because the engine stopped ({cause})"));
            self.open(Some(
                failure.hint(hint.to_owned()).with(|fault| (fault.file, fault.superstep) = (file, reached)),
            ));
        }
    }
}
