//! The inner loop: the common cases of instructions, which cannot fail and run none of the program's code.

use super::limits::STEP;
use super::quick_access::{compare, field, item, method, next_in_registers, set_field, set_item, unwrapped};
use super::{FrameExit, Machine};
use crate::bytecode::{BuildKind, Op};
use crate::heap::GeneratorState;
use crate::internal::*;
use crate::protocol::quick_arithmetic;

impl Machine {
    /// Runs instructions until one needs [`Machine::execute`], and returns that. With `SINGLE`, runs at most one.
    pub(super) fn run_quickly<const SINGLE: bool>(&mut self) -> Op {
        let Self { heap, image, frames, cache, fuel, limits, .. } = self;
        'frames: loop {
            let depth = frames.len();
            let Some(frame) = frames.last_mut() else { return Op::Nop };
            let code = &*image.codes[frame.code as usize];
            let (ops, registers, mut pc) = (&code.ops[..], &mut frame.registers[..], frame.pc as usize);
            macro_rules! r {
                ($register:expr) => {
                    registers[usize::from($register)]
                };
            }
            loop {
                let op = &ops[pc];
                pc += 1;
                macro_rules! leave {
                    ($op:expr) => {{
                        frame.pc = pc as u32;
                        return $op;
                    }};
                }
                macro_rules! or_leave {
                    ($attempt:expr) => {
                        match $attempt {
                            Some(done) => done,
                            None => leave!(*op),
                        }
                    };
                }
                // Garbage is collected between instructions, by the caller.
                macro_rules! allocated {
                    () => {
                        if heap.bytes > heap.threshold {
                            leave!(Op::Nop)
                        }
                    };
                }
                match *op {
                    Op::Nop => {}
                    Op::Move { to, from } => r!(to) = r!(from),
                    Op::Constant { to, index } => r!(to) = code.constants[index as usize],
                    Op::CheckBound { local } => _ = or_leave!(r!(local).given()),
                    Op::LoadGlobal { to, cell, .. } => r!(to) = or_leave!(heap.cell(Ref(cell.into())).given()),
                    Op::LoadCell { to, cell } => {
                        let Object::Cell(at) = r!(cell) else { leave!(*op) };
                        r!(to) = or_leave!(heap.cell(at).given());
                    }
                    Op::StoreGlobal { from, cell, .. } => {
                        let Some(Data::Cell(held)) = heap.get_mut(Ref(cell.into())) else { leave!(*op) };
                        *held = r!(from);
                    }
                    Op::Binary { operator, to, a, b, .. } => {
                        r!(to) = or_leave!(quick_arithmetic(operator, r!(a), r!(b)))
                    }
                    Op::Unary { operator: UnaryOperator::Neg, to, from } if let Int(int) = r!(from) => {
                        r!(to) = Int(or_leave!(int.checked_neg()))
                    }
                    Op::Not { to, from } => r!(to) = (!or_leave!(heap.quick_truth(r!(from)))).into(),
                    Op::Compare { relation, to, a, b } => {
                        r!(to) = or_leave!(compare(heap, relation, r!(a), r!(b))).into()
                    }
                    Op::Is { negated, to, a, b } => r!(to) = (heap.is_identical(r!(a), r!(b)) != negated).into(),
                    Op::In { negated, to, item, container } => {
                        let (Dict(at) | Set(at)) = r!(container) else { leave!(*op) };
                        r!(to) = (or_leave!(heap.quick_find(heap.table(at), r!(item))).1.is_some() != negated).into();
                    }
                    Op::Jump { target } => pc = target as usize,
                    Op::Loop { target } if *fuel >= STEP => (*fuel, pc) = (*fuel - STEP, target as usize),
                    Op::JumpIf { when, test, target } => {
                        if or_leave!(heap.quick_truth(r!(test))) == when {
                            pc = target as usize;
                        }
                    }
                    Op::JumpIfCompare { when, relation, a, b, target } => {
                        if or_leave!(compare(heap, relation, r!(a), r!(b))) == when {
                            pc = target as usize;
                        }
                    }
                    Op::JumpIfIs { when, a, b, target } => {
                        if heap.is_identical(r!(a), r!(b)) == when {
                            pc = target as usize;
                        }
                    }
                    Op::NextItem { to, state, target } if *fuel >= STEP => {
                        match (next_in_registers(heap, &mut registers[usize::from(state)..]), r!(state)) {
                            (Some(None), _) => {}
                            (Some(Some(item)), _) => (r!(to), *fuel, pc) = (item, *fuel - STEP, target as usize),
                            (None, Iter(at)) => {
                                (r!(to), *fuel, pc) = (or_leave!(heap.quick_next(at)), *fuel - STEP, target as usize);
                                allocated!();
                            }
                            (None, Generator(at)) if !SINGLE && depth < limits.depth => {
                                let Some(Data::Generator(generator)) = heap.get_mut(at) else { leave!(*op) };
                                or_leave!((generator.state == GeneratorState::Paused).then_some(()));
                                (frame.pc, *fuel) = (pc as u32, *fuel - STEP);
                                frames.open_generator(at, generator, Object::None, FrameExit::Item { to, target });
                                continue 'frames;
                            }
                            _ => leave!(*op),
                        }
                    }
                    Op::Yield { to: receiver, from, .. } if !SINGLE => {
                        let (FrameExit::Item { to, target }, Generator(at), item) = (frame.exit, frame.owner, r!(from))
                        else {
                            leave!(*op)
                        };
                        let Some(Data::Generator(generator)) = heap.get_mut(at) else { leave!(*op) };
                        frame.pc = pc as u32;
                        frames.close_generator(generator, receiver);
                        let caller = &mut frames[depth - 2];
                        (caller.registers[usize::from(to)], caller.pc) = (item, target);
                        continue 'frames;
                    }
                    Op::GetAttr { to, object, name } => r!(to) = or_leave!(field(heap, cache, r!(object), name)),
                    Op::SetAttr { from, object, name } => {
                        or_leave!(set_field(heap, cache, r!(object), name, r!(from)));
                        allocated!();
                    }
                    Op::GetMethod { to, object, name } => {
                        let receiver = r!(object);
                        (r!(to), r!(to + 1)) = (or_leave!(method(heap, cache, receiver, name)), receiver);
                    }
                    Op::GetItem { to, object, key } => {
                        r!(to) = or_leave!(item(heap, unwrapped(heap, cache, r!(object), names::GETITEM), r!(key)))
                    }
                    Op::SetItem { from, object, key } => {
                        let object = unwrapped(heap, cache, r!(object), names::SETITEM);
                        or_leave!(set_item(heap, object, r!(key), r!(from)));
                        allocated!();
                    }
                    Op::Build { kind: BuildKind::Tuple, to, first, count } => {
                        r!(to) = heap.new_tuple(&registers[first.into()..][..count.into()]);
                        allocated!();
                    }
                    Op::StartLoop { state, from } if let items @ (List(_) | Tuple(_)) = r!(from) => {
                        (r!(state), r!(state + 1)) = (items, Int(0))
                    }
                    Op::Append { container, item } => {
                        let List(at) = r!(container) else { leave!(*op) };
                        let Some(Data::List(items)) = heap.get_mut(at) else { leave!(*op) };
                        items.push(r!(item));
                        heap.bytes += ITEM_BYTES;
                        allocated!();
                    }
                    Op::Unpack { first, from, count } => {
                        let (Tuple(at) | List(at)) = unwrapped(heap, cache, r!(from), names::ITER) else { leave!(*op) };
                        match *or_leave!(Some(heap.items(at)).filter(|items| items.len() == usize::from(count))) {
                            [a, b] => (r!(first), r!(first + 1)) = (a, b),
                            ref items => registers[first.into()..][..items.len()].copy_from_slice(items),
                        }
                    }
                    Op::Call { method, to, function, count, keywords: 0 }
                        if let Object::Builtin(builtin) = r!(function) =>
                    {
                        let shortcut = or_leave!(builtin.shortcut);
                        r!(to) = or_leave!(shortcut(heap, arguments(registers, method, function, count)));
                        allocated!();
                    }
                    Op::Call { method, to, function, count, keywords: 0 } => {
                        let Function(at) = r!(function) else { leave!(*op) };
                        let data = heap.function(at);
                        let (callee, given) =
                            (&*image.codes[data.code as usize], arguments(registers, method, function, count).len());
                        if callee.plain_arity != Some(given)
                            || callee.is_generator
                            || *fuel < STEP
                            || depth >= limits.depth
                        {
                            leave!(*op);
                        }
                        (frame.pc, *fuel) = (pc as u32, *fuel - STEP);
                        let (open, next) = frames.with_next();
                        let end = usize::from(function) + usize::from(method) + usize::from(count) + 1;
                        next.prepare(data, callee);
                        next.take_arguments(0, &open[depth - 1].registers[end - given..end]);
                        frames.open(FrameExit::Value(to), Missing);
                        if SINGLE {
                            return Op::Nop;
                        }
                        continue 'frames;
                    }
                    Op::Return { from } if !SINGLE => {
                        let (to, value) = match (frame.exit, frame.owner, r!(from)) {
                            (FrameExit::Value(to), Missing, value)
                            | (FrameExit::Value(to), value @ Instance(_), Object::None) => (to, value),
                            _ => leave!(*op),
                        };
                        frames.close();
                        frames[depth - 2].registers[usize::from(to)] = value;
                        continue 'frames;
                    }
                    _ => leave!(*op),
                }
                if SINGLE {
                    leave!(Op::Nop);
                }
            }
        }
    }
}

/// The arguments of a call, with the receiver if there is one.
#[inline(always)]
pub fn arguments(registers: &[Object], method: bool, function: u16, count: u16) -> &[Object] {
    let all = &registers[usize::from(function) + 1..][..usize::from(count) + usize::from(method)];
    if method && all[0].is_missing() { &all[1..] } else { all }
}
