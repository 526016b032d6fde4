//! Gives entries of a global dict other values while the top level runs, so that later statements see those.

use superstep_base::Value;

use crate::failure::Fallible;
use crate::internal::*;
use crate::machine::{Embedder, Interrupt};
use crate::values::KeptObject;

/// Stands between the top level and its embedder, which hears only what is printed.
struct Overrides<'a> {
    /// The cell of the global.
    cell: Ref,
    entries: Vec<[KeptObject; 2]>,
    embedder: &'a mut dyn Embedder,
}

impl VirtualMachine {
    /// Before each statement of the top level, and after the last, each of `entries` whose key the dict in `cell`
    /// has is given its value.
    pub(crate) fn run_overriding(
        &mut self,
        embedder: &mut dyn Embedder,
        top_level: Object,
        cell: Ref,
        entries: &[(String, Value)],
    ) -> Fallible<()> {
        let keep =
            |(key, value): &(String, Value)| Ok([self.new_str(key), self.to_object(value)?].map(|it| self.keep(it)));
        let mut overrides = Overrides { cell, entries: entries.iter().map(keep).collect::<Fallible<_>>()?, embedder };
        self.set_tracing(true);
        let ran = self.call(&mut overrides, top_level, &[]);
        self.set_tracing(false);
        ran.and_then(|_| overrides.apply(self))
    }
}

impl Overrides<'_> {
    fn apply(&self, machine: &mut VirtualMachine) -> Fallible<()> {
        let Dict(table) = machine.heap.plain(*machine.heap.cell(self.cell)) else { return Ok(()) };
        let applied = machine.with_fresh_fuel(|machine| {
            for [key, value] in
                self.entries.iter().map(|entry| entry.map(|kept| machine.kept(kept))).collect::<Vec<_>>()
            {
                if machine.table_get(table, key)?.is_some() {
                    machine.table_set(table, key, value)?;
                }
            }
            Ok(())
        });
        applied.map_err(|Raised| machine.failure())
    }
}

impl Embedder for Overrides<'_> {
    fn print(&mut self, text: &str) {
        self.embedder.print(text);
    }

    fn line(&mut self, machine: &mut VirtualMachine, _: usize) -> Result<(), Interrupt> {
        Ok(if machine.depth() == 1 { self.apply(machine) } else { Ok(()) }?)
    }
}
