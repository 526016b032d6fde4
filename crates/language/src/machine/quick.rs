//! The inner loop: the common cases of instructions, which cannot fail and run none of the program's code.

use super::cache::MemberCache;
use super::limits::STEP;
use super::{CallFrame, FrameExit, Machine};
use crate::bytecode::{BuildKind, Op};
use crate::heap::{ENTRY_BYTES, Heap, InstanceData, TableEntry};
use crate::internal::*;
use crate::protocol::{quick_arithmetic, quick_order};

impl Machine {
    /// Runs instructions until one needs [`Machine::execute`], and returns that. With `SINGLE`, runs at most one.
    pub(super) fn run_quickly<const SINGLE: bool>(&mut self) -> Op {
        let Self { heap, image, frames, spare_registers, cache, fuel, limits, .. } = self;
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
                        if let Some(item) = or_leave!(next_in_registers(heap, &mut registers[usize::from(state)..])) {
                            (r!(to), *fuel, pc) = (item, *fuel - STEP, target as usize);
                        }
                    }
                    Op::GetAttr { to, object, name } => {
                        let Instance(at) = r!(object) else { leave!(*op) };
                        r!(to) = or_leave!(heap.instance(at).fields.iter().find(|field| field.0 == name)).1;
                    }
                    Op::SetAttr { from, object, name } => {
                        or_leave!(set_field(heap, cache, r!(object), name, r!(from)));
                        allocated!();
                    }
                    Op::GetMethod { to, object, name } => {
                        let receiver = r!(object);
                        (r!(to), r!(to + 1)) = (or_leave!(method(heap, cache, receiver, name)), receiver);
                    }
                    Op::GetItem { to, object, key } => r!(to) = or_leave!(item(heap, r!(object), r!(key))),
                    Op::SetItem { from, object, key } => {
                        or_leave!(set_item(heap, r!(object), r!(key), r!(from)));
                        allocated!();
                    }
                    Op::Build { kind: BuildKind::Tuple, to, first, count } => {
                        r!(to) = heap.new_tuple(&registers[first.into()..][..count.into()]);
                        allocated!();
                    }
                    Op::Append { container, item } => {
                        let List(at) = r!(container) else { leave!(*op) };
                        let Some(Data::List(items)) = heap.get_mut(at) else { leave!(*op) };
                        items.push(r!(item));
                        heap.bytes += ITEM_BYTES;
                        allocated!();
                    }
                    Op::Unpack { first, from, count } => {
                        let (Tuple(at) | List(at)) = r!(from) else { leave!(*op) };
                        match *or_leave!(Some(heap.items(at)).filter(|items| items.len() == usize::from(count))) {
                            [a, b] => (r!(first), r!(first + 1)) = (a, b),
                            ref items => registers[first.into()..][..items.len()].copy_from_slice(items),
                        }
                    }
                    Op::Call { method, to, function, count, keywords: 0 } => {
                        let Function(at) = r!(function) else { leave!(*op) };
                        let data = heap.function(at);
                        let (callee, arguments) =
                            (&*image.codes[data.code as usize], arguments(registers, method, function, count));
                        let is_plain = callee.plain_arity == Some(arguments.len()) && !callee.is_generator;
                        if !is_plain || *fuel < STEP || depth >= limits.depth {
                            leave!(*op);
                        }
                        let mut own = spare_registers.pop().unwrap_or_default();
                        own.clear();
                        own.extend_from_slice(&callee.registers);
                        own.iter_mut().zip(arguments).for_each(|(register, argument)| *register = *argument);
                        if !callee.closure.is_empty() {
                            own[callee.closure.clone()]
                                .copy_from_slice(&data.captured[callee.parameters.defaults.len()..]);
                        }
                        (frame.pc, *fuel) = (pc as u32, *fuel - STEP);
                        frames.push(CallFrame {
                            registers: own,
                            code: data.code,
                            pc: 0,
                            exit: FrameExit::Value(to),
                            owner: Missing,
                        });
                        if SINGLE {
                            return Op::Nop;
                        }
                        continue 'frames;
                    }
                    Op::Return { from } if !SINGLE => {
                        let (FrameExit::Value(to), Missing, value) = (frame.exit, frame.owner, r!(from)) else {
                            leave!(*op)
                        };
                        spare_registers.extend(frames.pop().map(|frame| frame.registers));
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

/// The next item of a loop whose state is a sequence and an index, or a range's next number, count and step.
/// The outer `None` says that the state is an iterator.
#[inline(always)]
pub fn next_in_registers(heap: &Heap, state: &mut [Object]) -> Option<Option<Object>> {
    match state {
        [List(at) | Tuple(at), Int(next), ..] => {
            *next += 1;
            Some(heap.items(*at).get(*next as usize - 1).copied())
        }
        [Int(_), Int(0), ..] => Some(None),
        [Int(next), Int(left), Int(step), ..] => {
            *left = left.wrapping_sub(1);
            Some(Some(Int(std::mem::replace(next, next.wrapping_add(*step)))))
        }
        _ => None,
    }
}

#[inline(always)]
fn compare(heap: &Heap, relation: Relation, a: Object, b: Object) -> Option<bool> {
    match quick_order(a, b) {
        Some(order) => Some(relation.holds(order)),
        None if relation.is_equality() && matches!(a, Str(_)) => {
            Some(heap.quick_same(a, b)? == (relation == Relation::Eq))
        }
        None => None,
    }
}

#[inline(always)]
fn position(len: usize, index: i64) -> Option<usize> {
    let from_start = if index < 0 { index + len as i64 } else { index };
    ((from_start as u64) < len as u64).then_some(from_start as usize)
}

#[inline(always)]
fn item(heap: &Heap, object: Object, key: Object) -> Option<Object> {
    match (object, key) {
        (List(at) | Tuple(at), Int(index)) => {
            let items = heap.items(at);
            Some(items[position(items.len(), index)?])
        }
        (Dict(at), _) => {
            let table = heap.table(at);
            Some(table.value(heap.quick_find(table, key)?.1?))
        }
        _ => None,
    }
}

#[inline(always)]
fn set_item(heap: &mut Heap, object: Object, key: Object, value: Object) -> Option<()> {
    match (object, key) {
        (List(at), Int(index)) => {
            let Data::List(items) = heap.get_mut(at)? else { return None };
            let index = position(items.len(), index)?;
            items[index] = value;
        }
        (Dict(at), _) => {
            let (hash, found) = heap.quick_find(heap.table(at), key)?;
            let Data::Table(table) = heap.get_mut(at)? else { return None };
            if let Some(position) = found {
                table.set_value(position, value);
            } else {
                table.push(TableEntry { hash, key, value });
                heap.bytes += ENTRY_BYTES;
            }
        }
        _ => return None,
    }
    Some(())
}

/// Sets a field that no `__setattr__`, descriptor, `__slots__` or `__dict__` has a say in.
#[inline(always)]
fn set_field(heap: &mut Heap, cache: &mut MemberCache, object: Object, name: Name, value: Object) -> Option<()> {
    let Instance(at) = object else { return None };
    let InstanceData { class, fields, .. } = heap.instance(at);
    let known = fields.iter().position(|field| field.0 == name);
    let is_plain = matches!(cache.lookup(heap, *class, names::SETATTR), Object::Builtin(_))
        && name != names::DICT
        && (known.is_some()
            || !matches!(cache.lookup(heap, *class, name), Instance(_) | Object::Builtin(_))
                && heap.class(*class).slots.is_none()
                && fields.len() < crate::protocol::MAX_FIELDS
                && fields.first().is_none_or(|field| field.0 != names::DICT));
    let Some(Data::Instance(instance)) = heap.get_mut(at).filter(|_| is_plain) else { return None };
    if let Some(index) = known {
        instance.fields[index].1 = value;
    } else {
        instance.fields.push((name, value));
        heap.bytes += ITEM_BYTES;
    }
    Some(())
}

/// A function of the receiver's class that takes the receiver as its first argument.
#[inline(always)]
fn method(heap: &Heap, cache: &mut MemberCache, receiver: Object, name: Name) -> Option<Object> {
    let class = match receiver {
        Instance(at) => {
            let instance = heap.instance(at);
            instance.fields.iter().all(|field| field.0 != name && field.0 != names::DICT).then_some(instance.class)?
        }
        List(_) => class::LIST,
        Dict(_) => class::DICT,
        Set(_) => class::SET,
        Str(_) => class::STR,
        Deque(_) => class::DEQUE,
        _ => return None,
    };
    Some(cache.lookup(heap, class, name)).filter(|member| member.takes_receiver())
}
