//! The binary and unary operators.

use num_traits::Signed;

use crate::internal::*;

impl VirtualMachine {
    pub(crate) fn binary(&mut self, operator: Operator, in_place: bool, a: Object, b: Object) -> Eval {
        let result = match a.is_custom() || b.is_custom() {
            true => self.custom_binary(operator, in_place, a, b)?,
            false => self.plain_binary(operator, in_place, a, b)?,
        };
        match result {
            NotImplemented => self.repeat_by_index(operator, in_place, a, b),
            _ => Ok(result),
        }
    }

    fn custom_binary(&mut self, operator: Operator, in_place: bool, a: Object, b: Object) -> Eval {
        let ([forward, reflected, own], left, right) =
            (Name::of_operator(operator), self.class_of(a), self.class_of(b));
        let mut attempts = [(a, own, b), (a, forward, b), (b, reflected, a)];
        // A subclass that has its own reflected method is asked first.
        if left != right
            && self.heap.is_subclass(right, left)
            && self.lookup(right, reflected) != self.lookup(left, reflected)
        {
            attempts.swap(1, 2);
        }
        for (receiver, method, other) in &attempts[usize::from(!in_place)..3 - usize::from(left == right)] {
            match self.invoke_special(*receiver, *method, &[*other])? {
                None | Some(NotImplemented) => {}
                Some(result) => return Ok(result),
            }
        }
        Ok(NotImplemented)
    }

    /// The last chance for an operator: a sequence times an object with `__index__`.
    #[cold]
    fn repeat_by_index(&mut self, operator: Operator, in_place: bool, a: Object, b: Object) -> Eval {
        let is_sequence = |object| matches!(self.heap.plain(object), Str(_) | List(_) | Tuple(_) | Deque(_));
        let (left, right) = (self.type_name(a), self.type_name(b));
        let message = match operator {
            Operator::Mul if is_sequence(a) || is_sequence(b) => {
                let (sequence, count) = if is_sequence(a) { (a, b) } else { (b, a) };
                if let Some(count) = self.try_integer(count)? {
                    return self.plain_binary(operator, in_place, self.heap.plain(sequence), count);
                }
                format!("can't multiply sequence by non-int of type '{}'", self.type_name(count))
            }
            Operator::Add if is_sequence(a) => {
                let left = self.type_name(self.heap.plain(a));
                format!("can only concatenate {left} (not \"{right}\") to {left}")
            }
            _ => {
                let after = if in_place {
                    "="
                } else if operator == Operator::Pow {
                    " or pow()"
                } else {
                    ""
                };
                format!("unsupported operand type(s) for {}{after}: '{left}' and '{right}'", operator.symbol())
            }
        };
        Err(self.raise_with_hint(TYPE_ERROR, &message, self.list_hint(a).or(self.list_hint(b))))
    }

    /// `NotImplemented` if the operator is not for these types.
    pub(crate) fn plain_binary(&mut self, operator: Operator, in_place: bool, a: Object, b: Object) -> Eval {
        use Operator::{Add, And, Mod, Mul, Or, Sub, Xor};
        match (operator, a, b) {
            _ if a.is_number() && b.is_number() => self.arithmetic(operator, a, b),
            (Add, Str(_), Str(_)) => self.join_texts("", &[a, b]),
            (Mod, Str(template), _) => self.percent_format(template, b),
            (Add, List(at), _) if in_place => self.list_extend(at, b).map(|()| a),
            (Add, Deque(at), _) if in_place => self.deque_extend(at, b, false).map(|()| a),
            (Add, List(x), List(y)) | (Add, Tuple(x), Tuple(y)) => {
                self.reserve_items(self.heap.items(x).len() + self.heap.items(y).len())?;
                let joined = [self.heap.items(x), self.heap.items(y)].concat();
                Ok(self.sequence_like(a, joined))
            }
            (Add, Deque(at), Deque(_)) => {
                let copy = self.copy_deque(at)?;
                self.plain_binary(Add, true, copy, b)
            }
            (Mul, Str(_) | List(_) | Tuple(_) | Deque(_), _) if b.is_integer() => self.repeat(a, b, in_place),
            (Mul, _, Str(_) | List(_) | Tuple(_) | Deque(_)) if a.is_integer() => self.repeat(b, a, false),
            (Or, Dict(at), _) if in_place => self.dict_update(at, b).map(|()| a),
            (Or, Dict(at), Dict(_)) => {
                let copy = self.copy_table(at)?;
                self.dict_update(copy, b).map(|()| Dict(copy))
            }
            (Or | And | Sub | Xor, Set(at), Set(_) | FrozenSet(_)) if in_place => {
                self.change_set(operator, at, b).map(|()| a)
            }
            (Or | And | Sub | Xor, Set(_) | FrozenSet(_), Set(_) | FrozenSet(_)) => self.combine_sets(operator, a, b),
            (Or | And | Sub | Xor, Object::Keys(_) | Object::Items(_), _)
            | (Or | And | Sub | Xor, _, Object::Keys(_) | Object::Items(_)) => {
                let left = Set(self.table_of_keys(a)?);
                self.combine_sets(operator, left, b)
            }
            _ => Ok(NotImplemented),
        }
    }

    /// A list if `model` is one, and otherwise a tuple.
    pub(crate) fn sequence_like(&mut self, model: Object, items: Vec<Object>) -> Object {
        if let List(_) = model { self.heap.new_list(items) } else { self.heap.new_tuple(&items) }
    }

    fn repeat(&mut self, sequence: Object, times: Object, in_place: bool) -> Eval {
        let Some(times) = times.as_int().map(|times| times.max(0) as u64) else {
            throw!(self, OVERFLOW_ERROR, "cannot fit 'int' into an index-sized integer")
        };
        if let Str(at) = sequence {
            let size = self.heap.str(at).len() as u64;
            self.reserve(size.saturating_mul(times))?;
            return Ok(self.heap.new_str(self.heap.str(at).repeat(if size == 0 { 0 } else { times as usize })));
        }
        let items = self.items_of(sequence)?;
        self.reserve((items.len() as u64 * ITEM_BYTES).saturating_mul(times))?;
        let repeated = items.repeat(if items.is_empty() { 0 } else { times as usize });
        match sequence {
            List(at) if in_place => {
                self.heap.bytes += repeated.len() as u64 * ITEM_BYTES;
                *self.list_mut(at)? = repeated;
                Ok(sequence)
            }
            Deque(at) => {
                let (deque, repeated) =
                    (if in_place { sequence } else { self.copy_deque(at)? }, self.heap.new_list(repeated));
                self.deque_mut(deque.at())?.items.clear();
                self.deque_extend(deque.at(), repeated, false).map(|()| deque)
            }
            _ => Ok(self.sequence_like(sequence, repeated)),
        }
    }

    pub(crate) fn unary(&mut self, operator: UnaryOperator, operand: Object) -> Eval {
        use UnaryOperator::{Abs, Invert, Neg, Pos};
        let small = operand.as_int().and_then(|int| match operator {
            Neg => int.checked_neg(),
            Pos => Some(int),
            Invert => Some(!int),
            Abs => int.checked_abs(),
        });
        match (operator, operand) {
            _ if let Some(int) = small => Ok(Int(int)),
            (Neg, Float(float)) => Ok((-float.get()).into()),
            (Abs, Float(float)) => Ok(float.get().abs().into()),
            (Pos, Float(_) | Big(_)) => Ok(operand),
            _ if let Some(big) = self.heap.to_big(operand) => {
                self.spend(super::words(&big) / 4)?;
                Ok(self.heap.new_int(if operator == Invert {
                    !big
                } else if operator == Abs {
                    big.abs()
                } else {
                    -big
                }))
            }
            _ => {
                let methods = [
                    (names::NEG, "unary -"),
                    (names::POS, "unary +"),
                    (names::INVERT, "unary ~"),
                    (names::ABS, "abs()"),
                ];
                let (method, symbol) = methods[operator as usize];
                match self.ask_custom(operand, method, &[])? {
                    Some(result) => Ok(result),
                    None => throw!(self, TYPE_ERROR, "bad operand type for {symbol}: '{}'", self.type_name(operand)),
                }
            }
        }
    }

    /// Calls a special method, if the object is not of a built-in type and its class has one.
    #[inline]
    pub(crate) fn ask_custom(&mut self, object: Object, method: Name, arguments: &[Object]) -> Eval<Option<Object>> {
        if object.is_custom() { self.invoke_special(object, method, arguments) } else { Ok(None) }
    }
}
