//! Calls as the embedder makes them, and what it is told about frames and failures.

use ruff_text_size::TextRange;

use super::raise::{PassedFrame, Pending};
use super::{Embedder, FrameExit, lend};
use crate::bytecode::{Code, Op};
use crate::failure::{CallFailure, FailureKind, Fallible, TracebackEntry};
use crate::internal::*;

/// Of a longer traceback, this many calls are kept at each end.
const TRACEBACK_END: usize = 6;
const LOCAL_CHARS: usize = 200;

pub fn range_of(span: &std::ops::Range<u32>) -> TextRange {
    TextRange::new(span.start.into(), span.end.into())
}

/// The place of the instruction before `pc`.
fn range_before(code: &Code, pc: u32) -> TextRange {
    range_of(&code.info[pc.saturating_sub(1) as usize].span)
}

impl VirtualMachine {
    /// Calls a function, with limits that start afresh.
    #[inline]
    pub fn call(&mut self, embedder: &mut dyn Embedder, function: Object, arguments: &[Object]) -> Fallible<Object> {
        if !self.is_running() {
            self.refuel();
        }
        lend(embedder, || self.invoke(function, arguments)).map_err(|Raised| self.failure())
    }

    /// Starts a call that a host method can suspend, with [`Interrupt::Suspend`](super::Interrupt). `None` if one did.
    pub fn start(
        &mut self,
        embedder: &mut dyn Embedder,
        function: Object,
        arguments: &[Object],
    ) -> Fallible<Option<Object>> {
        self.frames.clear();
        (self.spared, self.can_suspend) = (self.heap.end_epoch(), true);
        self.go_on(embedder, |this| this.start_call(function, arguments, &[], FrameExit::Native))
    }

    /// Goes on with the suspended call, whose host method now returns `reply`. The steps count afresh.
    ///
    /// Objects that were made since the call started stay valid only if the call reaches them, or if they are kept.
    pub fn resume(&mut self, embedder: &mut dyn Embedder, reply: Object) -> Fallible<Option<Object>> {
        let waiting = self.frames.last().and_then(|frame| self.last_op(frame.code, frame.pc));
        self.go_on(embedder, |this| match waiting {
            Some(Op::Call { to, .. } | Op::CallSpread { to, .. }) => {
                this.write(to, reply);
                Ok(None)
            }
            _ => Err(this.stop(FailureKind::Unsupported, "no call is suspended", "")),
        })
    }

    fn go_on(
        &mut self,
        embedder: &mut dyn Embedder,
        begin: impl FnOnce(&mut Self) -> Eval<Option<Object>>,
    ) -> Fallible<Option<Object>> {
        self.refuel();
        self.pending = Pending::Nothing;
        match lend(embedder, || self.nested(|this| begin(this)?.map_or_else(|| this.run_frames(0), Ok))) {
            Ok(result) => Ok(Some(result)),
            Err(Raised) if matches!(self.pending, Pending::Suspend) => Ok(None),
            Err(Raised) => Err(self.failure()),
        }
    }

    fn own_frames(&self) -> impl DoubleEndedIterator<Item = &super::CallFrame> {
        self.frames.iter().filter(|frame| self.code(frame.code).source.library.is_none())
    }

    /// The number of the program's calls that are open. Those inside library modules do not count.
    pub fn depth(&self) -> usize {
        self.own_frames().count()
    }

    /// In a host method or a suspended call, the line of the program that made the call.
    pub fn line(&self) -> Option<usize> {
        let frame = self.own_frames().next_back()?;
        let code = self.code(frame.code);
        Some(code.source.line_of(range_before(code, frame.pc).start()))
    }

    /// Just after a call that was started has returned, the line on which it did.
    pub fn return_line(&self) -> Option<usize> {
        let frame = self.frames.outermost()?;
        let code = self.code(frame.code);
        code.source.library.is_none().then(|| code.source.line_of(range_before(code, frame.pc).start()))
    }

    /// The variables that have values, in the program's innermost open call.
    pub fn locals(&self) -> Vec<(&str, Object)> {
        let frame = self.own_frames().next_back();
        frame.map(|frame| self.variables(frame.code, &frame.registers)).unwrap_or_default()
    }

    /// The variable of this name, in the innermost of the program's open calls where it has a value.
    pub fn variable(&self, name: &str) -> Option<Object> {
        let mut all = self.own_frames().rev().flat_map(|frame| self.variables(frame.code, &frame.registers));
        all.find(|(known, _)| *known == name).map(|(_, object)| object)
    }

    /// The program's open calls, outermost first, as they stand in a host method or a suspended call.
    pub fn traceback(&self) -> Vec<TracebackEntry> {
        self.own_frames().map(|frame| self.traceback_entry(frame.code, frame.pc, &frame.registers)).collect()
    }

    fn variables(&self, code: u32, registers: &[Object]) -> Vec<(&str, Object)> {
        let named =
            self.code(code).locals.iter().zip(registers).filter(|(name, _)| !matches!(name.as_str(), "" | "__class__"));
        let held = |object: Object| if let Object::Cell(at) = object { *self.heap.cell(at) } else { object };
        named.filter_map(|(name, object)| Some((name.as_str(), held(*object).given()?))).collect()
    }

    fn traceback_entry(&self, index: u32, pc: u32, registers: &[Object]) -> TracebackEntry {
        let code = self.code(index);
        let line = code.source.line_of(range_before(code, pc).start());
        let variables =
            self.variables(index, registers).into_iter().filter(|(_, object)| !matches!(object, Object::Host(_)));
        TracebackEntry {
            function: code.name.clone(),
            line,
            source: superstep_base::abridged(code.source.line(line).trim(), LOCAL_CHARS),
            locals: variables.map(|(name, object)| (name.to_owned(), self.brief(object, LOCAL_CHARS))).collect(),
            skipped: 0,
        }
    }

    /// Takes what is pending.
    #[cold]
    pub(crate) fn failure(&mut self) -> Box<CallFailure> {
        let (pending, unwound) =
            (std::mem::replace(&mut self.pending, Pending::Nothing), std::mem::take(&mut self.unwound));
        let count = unwound.frames.len();
        let mut traceback = Vec::new();
        for (index, PassedFrame { code, pc, locals }) in unwound.frames.iter().rev().enumerate() {
            if index < TRACEBACK_END || count - index <= TRACEBACK_END {
                let skipped = if count - index == TRACEBACK_END { index.saturating_sub(TRACEBACK_END) } else { 0 };
                traceback.push(TracebackEntry {
                    skipped,
                    ..self.traceback_entry(*code, *pc, &unwound.locals[locals.clone()])
                });
            }
        }
        let mut failure = match pending {
            Pending::Exception(exception) => self.describe_exception(exception).with_hint(unwound.hint),
            Pending::Stop(failure) => failure,
            Pending::Nothing | Pending::Suspend => CallFailure::new(FailureKind::Unsupported, "the call was suspended"),
        };
        if let Some(innermost) = unwound.frames.first().filter(|_| failure.line.is_none()) {
            let code = self.code(innermost.code);
            code.source.place(&mut failure, range_before(code, innermost.pc));
        }
        failure.traceback = traceback;
        failure
    }

    fn describe_exception(&mut self, exception: Object) -> Box<CallFailure> {
        let kind = FailureKind::Exception(self.type_name(exception).to_owned());
        let text = self.str(exception).map(|text| superstep_base::abridged(self.heap.str(text.at()), 1000));
        CallFailure::new(kind, text.unwrap_or_else(|Raised| "<exception str() failed>".to_owned()))
    }
}
