//! What the page does when the host refuses a graph, or crashes.

use leptos::prelude::*;
use superstep_wire::{CALL_SECONDS, Error, GraphChoice, Scenario};

use super::App;

impl App {
    /// Returns to the graph that was open, with the parameters that it had.
    pub(super) fn restore_graph(self, error: Error) {
        let earlier = self.connection().accepted.get();
        self.connection().pending_view.set_value(None);
        self.notice().set(Some(error));
        self.change(|scenario| match earlier {
            Some(earlier) => *scenario = Scenario { program: scenario.program.clone(), ..earlier },
            None => {
                scenario.graph = GraphChoice::built_in(self.origin().get().default_graph());
                scenario.options.partition = Default::default();
            }
        });
    }

    /// A host has crashed. With no `cause` and no `error`, a call hung in `superstep`.
    pub(super) fn restart_host(self, cause: &str, error: Option<Error>, superstep: Option<u32>) {
        let crashes = self.connection().crashes.get_value() + 1;
        self.connection().crashes.set_value(crashes);
        let failure = |message: String, hint: &str, superstep| {
            let file = Some(self.scenario().get().program.file);
            Error::fail(message).hint(hint.to_owned()).with(|fault| (fault.file, fault.superstep) = (file, superstep))
        };
        let hung = || {
            let hint = "Look for a loop that never ends, or for a huge number or range.";
            failure(format!("a call is past the limit of {CALL_SECONDS} seconds"), hint, superstep)
        };
        let program_error = error.or_else(|| cause.is_empty().then(hung));
        let was_idle = self.connection().is_settled() && !self.run().running.get();
        let had_queries = !self.connection().queries.read_value().is_empty() || self.second_scenario().is_some();
        if crashes > 4 {
            self.run().reading.set(None);
            self.run().running.set(false);
            self.playback().to_end.set(false);
            self.report(format!(
                "the engine keeps stopping ({cause}). Your program is kept: reload the page to try again"
            ));
        } else if let Some(error) = program_error.as_ref().filter(|_| was_idle && had_queries) {
            // The run itself was at rest, so the call was one that a query or the second run made.
            self.connection().queries.write_value().mark_fatal(error);
            if self.second_scenario().is_some() {
                self.debug().against.set(None);
                self.notice().set(Some(error.clone()));
            }
            self.connection().crashes.set_value(crashes - 1);
            self.open(self.connection().known_failure.get_value());
        } else if program_error.is_some() {
            self.open(program_error);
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
            self.open(Some(failure(
                format!("the run is cut short, because the engine stopped ({cause})"),
                hint,
                reached,
            )));
        }
    }
}
