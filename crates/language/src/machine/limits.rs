//! The limits on a call. They are counted, never measured, so each falls at the same place on every machine.

use superstep_base::grouped;

use super::raise::Pending;
use crate::failure::FailureKind;
use crate::heap::Epoch;
use crate::internal::*;

/// The units of work in a step. A built-in function spends about one for each item that it handles.
pub const STEP: i64 = 16;
/// How deeply native code may call itself: for nested containers, and for special methods and generators that recurse.
const MAX_NESTING: u32 = 500;
/// No garbage is collected before there is this much.
const LEAST_GARBAGE: u64 = 256 << 10;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CallLimits {
    /// A step is a call of a Python function, a turn of a loop, or a like amount of other work.
    pub steps: u64,
    /// Of open calls.
    pub depth: usize,
    /// Of the objects that a call can still reach.
    pub bytes: u64,
}

impl Default for CallLimits {
    fn default() -> Self {
        Self { steps: 10_000_000, depth: 1000, bytes: 128 << 20 }
    }
}

#[derive(Clone, Copy)]
pub struct OpenLoop {
    frame: usize,
    code: u32,
    index: u32,
}

impl VirtualMachine {
    /// The last part of the fuel, during which the machine watches which loops stay open.
    fn reserve_fuel(&self) -> i64 {
        (self.limits.steps / 2).min(100_000) as i64 * STEP
    }

    fn whole_fuel(&self) -> i64 {
        self.limits.steps.min(1 << 56) as i64 * STEP
    }

    #[inline]
    pub(crate) fn refuel(&mut self) {
        (self.fuel, self.steady_loops) = (self.whole_fuel() - self.reserve_fuel(), None);
    }

    /// Runs work that is no part of a call, and leaves the count of steps as it was.
    pub(crate) fn with_fresh_fuel<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let before = (self.fuel, self.steady_loops.take());
        self.refuel();
        let result = work(self);
        (self.fuel, self.steady_loops) = before;
        result
    }

    /// The steps that the running call has taken, or the last one if nothing was reset or called since.
    pub fn steps(&self) -> u64 {
        let unspent = self.fuel + if self.steady_loops.is_none() { self.reserve_fuel() } else { 0 };
        ((self.whole_fuel() - unspent.max(0)) / STEP) as u64
    }

    /// The bytes of its objects, with those that have not been collected yet.
    pub fn bytes(&self) -> u64 {
        self.heap.bytes
    }

    /// The bytes of the objects that a suspended call can still reach.
    pub fn reachable_bytes(&self) -> u64 {
        let mut copy = self.clone();
        _ = copy.collect(copy.spared, &[]);
        copy.heap.bytes
    }

    #[inline]
    pub(crate) fn step(&mut self) -> Eval<()> {
        self.spend(STEP as u64)
    }

    /// Counts the handling of this many items.
    #[inline]
    pub(crate) fn work(&mut self, items: usize) -> Eval<()> {
        self.spend(items as u64)
    }

    /// Counts a pass over this many bytes of text.
    #[inline]
    pub(crate) fn scan(&mut self, bytes: usize) -> Eval<()> {
        self.spend(bytes as u64 / 16)
    }

    #[inline]
    pub(crate) fn spend(&mut self, units: u64) -> Eval<()> {
        self.fuel -= units.min(1 << 61) as i64;
        if self.fuel < 0 { self.run_dry(units) } else { Ok(()) }
    }

    #[cold]
    fn run_dry(&mut self, units: u64) -> Eval<()> {
        let was_watching = self.steady_loops.is_some();
        if !was_watching {
            self.fuel += self.reserve_fuel();
            self.steady_loops = Some((0..self.frames.len()).flat_map(|frame| self.open_loops(frame, 1)).collect());
            if self.fuel >= 0 {
                return Ok(());
            }
        }
        self.fuel = 0;
        let limit = format!("the limit of {} steps", grouped(self.limits.steps));
        let is_single = units >= self.whole_fuel() as u64 / 2;
        let Some(open) = self.steady_loops.iter().flatten().last().copied().filter(|_| !is_single) else {
            return Err(self.stop(FailureKind::Steps, &format!("this line took the call past {limit}"), ""));
        };
        let code = self.image.codes[open.code as usize].clone();
        let running = &code.loops[open.index as usize];
        let (keyword, hint) = match running.is_while {
            true => ("while", "Check that its condition can become false."),
            false => ("for", "Spread the work over supersteps, or over vertices."),
        };
        self.stop(FailureKind::Steps, &format!("this `{keyword}` loop took the call past {limit}"), hint);
        if let Pending::Stop(failure) = &mut self.pending {
            code.source.place(failure, super::report::range_of(&running.span));
        }
        Err(Raised)
    }

    /// The loops of the program's that are open in a frame, outermost first, `back` instructions before its next.
    fn open_loops(&self, frame: usize, back: u32) -> Vec<OpenLoop> {
        let (code, pc) = (self.frames[frame].code, self.frames[frame].pc.saturating_sub(back));
        let compiled = self.code(code);
        let innermost = compiled.info[pc as usize].in_loop;
        let chain = std::iter::successors(innermost, |index| compiled.loops[*index as usize].outer);
        let mut loops: Vec<_> = chain.map(|index| OpenLoop { frame, code, index }).collect();
        loops.retain(|_| compiled.source.library.is_none());
        loops.reverse();
        loops
    }

    pub(super) fn drop_closed_loops(&mut self) {
        while let Some(last) = self.steady_loops.as_ref().and_then(|loops| loops.last().copied()) {
            let is_same = |open: &OpenLoop| (open.code, open.index) == (last.code, last.index);
            if last.frame + 1 < self.frames.len()
                || last.frame < self.frames.len() && self.open_loops(last.frame, 0).iter().any(is_same)
            {
                break;
            }
            self.steady_loops.as_mut().and_then(Vec::pop);
        }
    }

    #[inline(always)]
    pub(super) fn check_depth(&mut self) -> Eval<()> {
        if self.frames.len() < self.limits.depth { Ok(()) } else { self.too_deep() }
    }

    #[cold]
    fn too_deep(&mut self) -> Eval<()> {
        let message = format!("this call is past the limit of {} open calls", grouped(self.limits.depth));
        Err(self.stop(FailureKind::Depth, &message, "Check that the recursion ends, or write it as a loop."))
    }

    /// Runs native code that can come back here.
    #[inline]
    pub(crate) fn nested<T>(&mut self, run: impl FnOnce(&mut Self) -> Eval<T>) -> Eval<T> {
        self.nesting += 1;
        let result = if self.nesting.is_multiple_of(8) { self.on_fresh_stack(run) } else { run(self) };
        self.nesting -= 1;
        result
    }

    #[cold]
    fn on_fresh_stack<T>(&mut self, run: impl FnOnce(&mut Self) -> Eval<T>) -> Eval<T> {
        if self.nesting > MAX_NESTING {
            let message = format!("this is past the limit of {MAX_NESTING} levels of nesting");
            return Err(self.stop(
                FailureKind::Depth,
                &message,
                "Look for a container that holds itself, or a method that calls itself.",
            ));
        }
        stacker::maybe_grow(384 << 10, 2 << 20, || run(self))
    }

    /// Asks before this many bytes are made in one go, and counts the work of filling them.
    #[inline]
    pub(crate) fn reserve(&mut self, bytes: u64) -> Eval<()> {
        // Up to half of what the heap has counted can be garbage.
        if bytes > self.limits.bytes || self.heap.bytes / 2 + bytes / 2 > self.limits.bytes {
            return Err(self.out_of_memory());
        }
        self.spend(bytes / 64)
    }

    pub(crate) fn reserve_items(&mut self, count: usize) -> Eval<()> {
        self.reserve(count as u64 * ITEM_BYTES)
    }

    #[cold]
    fn out_of_memory(&mut self) -> Raised {
        let size = match self.limits.bytes {
            bytes if bytes % (1 << 20) == 0 => format!("{} MB", grouped(bytes >> 20)),
            bytes => format!("{} bytes", grouped(bytes)),
        };
        self.stop(FailureKind::Memory, &format!("this line took the call past the limit of {size}"), "")
    }

    #[inline]
    pub(super) fn plan_collection(&mut self) {
        self.heap.threshold = self.heap.bytes + self.heap.bytes.max(LEAST_GARBAGE).min(self.limits.bytes / 4);
    }

    /// The caller holds nothing that was made after `spared`, but for `held`.
    #[inline(always)]
    pub(crate) fn collect_if_due(&mut self, spared: Epoch, held: &[Object]) -> Eval<()> {
        // A collection further in may have had to spare what is garbage here.
        if self.heap.bytes > self.heap.threshold || self.last_spared > spared {
            self.collect(spared, held)
        } else {
            Ok(())
        }
    }

    #[cold]
    fn collect(&mut self, spared: Epoch, held: &[Object]) -> Eval<()> {
        let frames = self.frames.iter().flat_map(|frame| frame.registers.iter().chain([&frame.owner]));
        let new_codes = self.image.codes[self.frozen_image.codes.len()..].iter();
        let constants = new_codes.flat_map(|code| code.constants.iter().chain(&code.registers));
        let scratch = self.scratch.iter().flat_map(|(owner, dict)| [owner, dict]);
        let others = held.iter().chain(&self.kept).chain([&self.returned]).chain(self.unwound.objects());
        let roots = frames.chain(constants).chain(scratch).chain(others).filter_map(|object| object.place());
        let slots = self.heap.collect(spared, roots.collect());
        self.cache.forget_private();
        self.plan_collection();
        self.last_spared = spared;
        // A sweep visits every slot, so a heap that was once large is swept less often.
        self.heap.threshold = self.heap.threshold.max((slots as u64 * 32).min(self.limits.bytes));
        if self.heap.bytes > self.limits.bytes { Err(self.out_of_memory()) } else { self.work(slots / 32) }
    }
}
