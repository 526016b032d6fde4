//! The instructions in full, for the cases that the inner loop leaves.

use super::builtin::Row;
use super::generators::Route;
use super::quick::arguments;
use super::quick_access::next_in_registers;
use super::{FrameExit, Resumed};
use crate::bytecode::{BuildKind, Code, Op, Reg};
use crate::heap::FunctionData;
use crate::internal::*;

impl Machine {
    pub(super) fn running_code(&self) -> &Code {
        self.code(self.frames.last().map_or(0, |frame| frame.code))
    }

    #[inline(always)]
    fn read(&mut self, register: Reg) -> Object {
        self.frame().registers[usize::from(register)]
    }

    fn read_row(&mut self, first: Reg, count: usize) -> &[Object] {
        &self.frame().registers[first.into()..][..count]
    }

    #[inline(always)]
    pub(super) fn write(&mut self, register: Reg, value: Object) {
        self.frame().registers[usize::from(register)] = value;
    }

    #[inline]
    pub(super) fn write_and_jump(&mut self, register: Reg, value: Object, target: u32) {
        self.write(register, value);
        self.frame().pc = target;
    }

    fn jump_if(&mut self, jumps: bool, target: u32) {
        if jumps {
            self.frame().pc = target;
        }
    }

    /// The frequent instructions are here, where the loop can inline them.
    #[inline(always)]
    pub(super) fn execute(&mut self, op: Op) -> Eval<()> {
        match op {
            Op::Call { method, to, function, count, keywords } => {
                self.call_instruction(method, to, function, count, keywords)
            }
            Op::NextItem { to, state, target } => self.next_item(to, state, target),
            Op::Return { from } => {
                let value = self.read(from);
                self.leave_frame(value)
            }
            Op::Yield { from, to, .. } => {
                let value = self.read(from);
                self.pause_generator(value, to);
                Ok(())
            }
            _ => self.compute(op),
        }
    }

    /// The instructions that write one register.
    #[inline(never)]
    fn compute(&mut self, op: Op) -> Eval<()> {
        let registers = &self.frames.last().expect("code runs in a frame").registers;
        let r = |register: Reg| registers[usize::from(register)];
        let (to, value) = match op {
            Op::Binary { operator, in_place, to, a, b } => (to, self.binary(operator, in_place, r(a), r(b))?),
            Op::Unary { operator, to, from } => (to, self.unary(operator, r(from))?),
            Op::Not { to, from } => (to, (!self.truth(r(from))?).into()),
            Op::Compare { relation, to, a, b } => (to, self.compare(relation, r(a), r(b))?),
            Op::In { negated, to, item, container } => (to, (self.contains(r(container), r(item))? != negated).into()),
            Op::GetAttr { to, object, name } => (to, self.attribute(r(object), name)?),
            Op::GetItem { to, object, key } => (to, self.item(r(object), r(key))?),
            Op::Format { conversion, to, from, spec } => (to, self.format_field(r(from), conversion, r(spec))?),
            Op::MakeCell { local } => (local, Object::Cell(self.heap.new_cell(r(local)))),
            Op::Build { kind, to, first, count } => (to, self.build(kind, first, count.into())?),
            Op::LoadGlobal { to, name, .. } => (to, self.unbound_global(name)?),
            Op::MakeFunction { to, first, code } => {
                let count = self.code(code).parameters.defaults.len() + self.code(code).closure.len();
                let captured = self.read_row(first, count).into();
                (to, Function(self.heap.add(Data::Function(FunctionData { code, captured, fields: Vec::new() }))))
            }
            Op::GetMethod { to, object, name } => {
                let (function, receiver) = self.method(r(object), name)?;
                self.write(to + 1, receiver);
                (to, function)
            }
            _ => return self.act(op),
        };
        self.write(to, value);
        Ok(())
    }

    /// The other instructions.
    fn act(&mut self, op: Op) -> Eval<()> {
        let registers = &self.frames.last().expect("code runs in a frame").registers;
        let r = |register: Reg| registers[usize::from(register)];
        match op {
            Op::CheckBound { local } | Op::LoadCell { cell: local, .. } => return Err(self.unbound_local(local.into())),
            Op::StoreGlobal { name, .. } => return Err(self.frozen(&format!("the global `{}`", self.heap.name(name)))),
            Op::StoreCell { from, cell } => match self.heap.get_mut(r(cell).at()) {
                Some(data) => *data = Data::Cell(r(from)),
                None => return Err(self.frozen(&format!("`{}`", self.running_code().locals[usize::from(cell)]))),
            },
            Op::LoadMember { to, name, target } => {
                if let Some(member) = self.table_get(r(0).at(), name.object())? {
                    self.write_and_jump(to, member, target);
                }
            }
            Op::Loop { target } => {
                self.step()?;
                self.frame().pc = target;
            }
            Op::JumpIf { when, test, target } => {
                let holds = self.truth(r(test))?;
                self.jump_if(holds == when, target);
            }
            Op::JumpIfCompare { when, relation, a, b, target } => {
                let holds = self.is_related(relation, r(a), r(b))?;
                self.jump_if(holds == when, target);
            }
            Op::StartLoop { state, from } => {
                let started = match r(from) {
                    Range(at) => {
                        let range = self.heap.range(at);
                        [Int(range.start), Int(range.count() as i64), Int(range.step)]
                    }
                    generator @ Generator(_) => [generator, self.is_just_made(from).into(), Missing],
                    other => [self.iterator(other)?, Missing, Missing],
                };
                self.frame().registers[state.into()..][..3].copy_from_slice(&started);
            }
            Op::SetAttr { from, object, name } => self.set_attribute(r(object), name, r(from))?,
            Op::SetItem { from, object, key } => self.set_item(r(object), r(key), r(from))?,
            Op::Append { container, item } => self.table_set(r(container).at(), r(item), Object::None)?,
            Op::Unpack { first, from, count } => {
                let items = self.unpack(r(from), count.into())?;
                self.frame().registers[first.into()..][..items.len()].copy_from_slice(&items);
            }
            Op::CallSpread { to, function } => {
                let (callee, positional) = (r(function), self.heap.items(r(function + 1).at()).to_vec());
                let (arguments, keywords) = self.spread(&positional, r(function + 2))?;
                if let Some(result) = self.start_call(callee, &arguments, &keywords, FrameExit::Value(to))? {
                    self.write(to, result);
                }
            }
            Op::Send { value, target } => self.send(r(value + 1), r(value), value, target)?,
            Op::Raise { from } => {
                let exception = self.exception_from(r(from))?;
                return Err(self.raise_object(exception));
            }
            Op::Reraise { from } => return Err(self.reraise(r(from))),
            Op::EnterFinally { link, target } => {
                let back = Int(self.frame().pc.into());
                self.write_and_jump(link, back, target);
            }
            Op::LeaveFinally { link } => match r(link) {
                Int(back) => self.frame().pc = back as u32,
                exception => return Err(self.reraise(exception)),
            },
            // The inner loop does all the rest.
            _ => {}
        }
        Ok(())
    }

    fn call_instruction(&mut self, method: bool, to: Reg, function: Reg, count: u16, keywords: u16) -> Eval<()> {
        let (callee, mut few, many) = (self.read(function), [Missing; 4], Row::new());
        let given = arguments(&self.frame().registers, method, function, count);
        let many = if given.len() > few.len() { Row::from_slice(given) } else { many };
        few.iter_mut().zip(given).for_each(|(copy, argument)| *copy = *argument);
        let arguments = few.get(..given.len()).unwrap_or(&many);
        let (callee, drained) = match arguments {
            [Generator(_), ..] | [Str(_), Generator(_)] => match self.reroute(callee, arguments, keywords == 0) {
                Route::Resume(at, sent) => return self.resume_into(at, sent, to),
                Route::Prelude(function) => (function, Some(super::prepended(callee, arguments))),
                Route::Direct => (callee, None),
            },
            _ => (callee, None),
        };
        let arguments = drained.as_deref().unwrap_or(arguments);
        let result = match (callee, keywords) {
            (Object::Builtin(builtin), 0) => Some(self.call_builtin(builtin, arguments, &[])?),
            (_, 0) => self.start_call(callee, arguments, &[], FrameExit::Value(to))?,
            _ => {
                let keywords =
                    smallvec::SmallVec::<[Name; 8]>::from_slice(&self.running_code().keywords[usize::from(keywords)]);
                self.start_call(callee, arguments, &keywords, FrameExit::Value(to))?
            }
        };
        result.into_iter().for_each(|result| self.write(to, result));
        Ok(())
    }

    fn next_item(&mut self, to: Reg, state: Reg, target: u32) -> Eval<()> {
        let frame = self.frames.last_mut().expect("code runs in a frame");
        let item = match (next_in_registers(&self.heap, &mut frame.registers[state.into()..]), self.read(state)) {
            (Some(item), _) => item,
            (None, Generator(at)) => {
                self.step()?;
                return self.enter_generator(at, Object::None, FrameExit::Item { to, target }).map(drop);
            }
            (None, iterator) => self.next(iterator)?,
        };
        if let Some(item) = item {
            self.step()?;
            self.write_and_jump(to, item, target);
        }
        Ok(())
    }

    /// Whether the instruction before this one has called a generator function, and put the result in `register`.
    fn is_just_made(&mut self, register: Reg) -> bool {
        let (code, pc) = (self.frame().code, self.frame().pc);
        let Some(Op::Call { to, function, .. }) = self.last_op(code, pc - 1) else { return false };
        to == register && matches!(self.read(function), Function(at) if self.code_of(at).is_generator)
    }

    fn send(&mut self, iterator: Object, sent: Object, to: Reg, target: u32) -> Eval<()> {
        self.step()?;
        let reply = match (iterator, sent) {
            (Generator(at), _) => match self.enter_generator(at, sent, FrameExit::Delegate { to, target })? {
                true => return Ok(()),
                false => Resumed::Returned(Object::None),
            },
            (Iter(_), Object::None) => self.next(iterator)?.map_or(Resumed::Returned(Object::None), Resumed::Yielded),
            (_, Object::None) => self.ask_iterator(iterator, names::NEXT, &[])?,
            _ => self.ask_iterator(iterator, names::SEND, &[sent])?,
        };
        match reply {
            Resumed::Yielded(item) => self.write(to, item),
            Resumed::Returned(result) => self.write_and_jump(to, result, target),
        }
        Ok(())
    }

    fn build(&mut self, kind: BuildKind, first: Reg, count: usize) -> Eval {
        if kind == BuildKind::List {
            let items = self.read_row(first, count).to_vec();
            return Ok(self.heap.new_list(items));
        }
        let parts = Row::from_slice(self.read_row(first, count));
        match kind {
            BuildKind::List | BuildKind::Tuple => Ok(self.heap.new_tuple(&parts)),
            BuildKind::Slice => Ok(Slice(self.heap.new_tuple(&parts).at())),
            BuildKind::Text => self.join_texts("", &parts),
            BuildKind::Set => self.new_table_of(parts.iter().map(|key| (*key, Object::None))).map(Set),
            BuildKind::Dict => self.new_table_of(parts.chunks(2).map(|pair| (pair[0], pair[1]))).map(Dict),
        }
    }

    fn unbound_global(&mut self, name: Name) -> Eval {
        let text = self.heap.name(name);
        match self.image.builtins.get(text) {
            Some(builtin) if !text.starts_with('_') => Ok(*builtin),
            _ if text == "__name__" => Ok(self.heap.new_str(self.running_code().source.module_name())),
            _ if text == "__doc__" => Ok(Object::None),
            _ => throw!(self, class::NAME_ERROR, "name '{text}' is not defined"),
        }
    }

    fn unbound_local(&mut self, register: usize) -> Raised {
        let code = self.running_code();
        let problem = format!("variable '{}' where it is not associated with a value", code.locals[register]);
        match code.closure.contains(&register) {
            true => self.raise(class::NAME_ERROR, &format!("cannot access free {problem} in enclosing scope")),
            false => self.raise(class::UNBOUND_LOCAL_ERROR, &format!("cannot access local {problem}")),
        }
    }
}
