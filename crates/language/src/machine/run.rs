//! The outer loop, which collects garbage and finds handlers between instructions.

use crate::internal::*;

impl Machine {
    /// Runs until only `base` frames are left, and returns what the last one to go gave back.
    pub(super) fn run_above(&mut self, base: usize) -> Eval {
        let outer = std::mem::replace(&mut self.spared, self.heap.end_epoch());
        let result = self.run_frames(base);
        self.spared = outer;
        result
    }

    pub(super) fn run_frames(&mut self, base: usize) -> Eval {
        while self.frames.len() > base {
            let done = if self.tracing || self.steady_loops.is_some() {
                self.run_watched()
            } else {
                let op = self.run_quickly::<false>();
                self.execute(op)
            };
            if done.and_then(|()| self.collect_if_due(self.spared, &[])).is_err() {
                self.unwind(base)?;
            }
        }
        Ok(self.returned)
    }

    #[inline(never)]
    fn run_watched(&mut self) -> Eval<()> {
        self.drop_closed_loops();
        let pc = self.frame().pc as usize;
        let code = self.running_code();
        if self.tracing && code.info[pc].statement != 0 && code.source.library.is_none() {
            self.report_line(code.info[pc].statement as usize)?;
        }
        let op = self.run_quickly::<true>();
        self.execute(op)
    }
}
