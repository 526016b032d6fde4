//! The special methods of the built-in types. Syntax does not go through them, but subclasses inherit them.

use super::none;
use crate::internal::*;

const ORDER: &str = "eq ne lt le gt ge";
const NUMBER: &str = "add radd sub rsub mul rmul truediv rtruediv floordiv rfloordiv mod rmod divmod rdivmod pow rpow \
    neg pos abs bool hash repr format";
const SEQUENCE: &str = "len iter contains getitem repr add mul rmul";
const MUTABLE: &str = "setitem delitem reversed init";
const ALGEBRA: &str = "len iter contains repr and rand or ror sub rsub xor rxor";

pub fn install(machine: &mut VirtualMachine) -> Eval<()> {
    let owners: [(Ref, &[&str]); 14] = [
        (class::INT, &[ORDER, NUMBER, "lshift rlshift rshift rrshift and rand or ror xor rxor invert"]),
        (class::FLOAT, &[ORDER, NUMBER]),
        (class::STR, &[ORDER, SEQUENCE, "mod rmod hash format"]),
        (class::TUPLE, &[ORDER, SEQUENCE, "hash"]),
        (class::LIST, &[ORDER, SEQUENCE, MUTABLE, "iadd imul"]),
        (class::DEQUE, &[ORDER, SEQUENCE, MUTABLE, "iadd imul"]),
        (class::DICT, &[ORDER, MUTABLE, "len iter contains getitem repr or ror ior"]),
        (class::SET, &[ORDER, ALGEBRA, "iand ior isub ixor init"]),
        (class::FROZENSET, &[ORDER, ALGEBRA, "hash"]),
        (class::DICT_KEYS, &[ORDER, ALGEBRA, "reversed"]),
        (class::DICT_ITEMS, &[ORDER, ALGEBRA, "reversed"]),
        (class::DICT_VALUES, &["len iter repr reversed"]),
        (class::RANGE, &["eq ne len iter contains getitem repr reversed hash bool"]),
        (class::NONE_TYPE, &["bool"]),
    ];
    let iterators = (class::ENUMERATE.0..=class::REVERSED.0).chain(class::ITERATOR.0..=class::GENERATOR.0);
    for (class, names) in owners.into_iter().chain(iterators.map(|class| (Ref(class), &["iter next"][..]))) {
        let names: Vec<&str> = names.iter().flat_map(|names| names.split(' ')).collect();
        for method in METHODS.iter().filter(|method| names.contains(&method.shape.name().trim_matches('_'))) {
            machine.add_member(class, method)?;
        }
        if names.contains(&"eq") && !names.contains(&"hash") {
            machine.set_member(class, names::HASH, Object::None)?;
        }
    }
    Ok(())
}

macro_rules! methods {
    ($($name:literal $operator:ident)*; $($relation_name:literal $relation:ident)*; $($other:expr,)*) => {
        &[
            $(
                Builtin::special(concat!("__", $name, "__(other)"), |m, a| operate(m, Operator::$operator, false, a[0], a[1])),
                Builtin::special(concat!("__i", $name, "__(other)"), |m, a| operate(m, Operator::$operator, true, a[0], a[1])),
                Builtin::special(concat!("__r", $name, "__(other)"), |m, a| reflect(m, Operator::$operator, a[0], a[1])),
            )*
            $(Builtin::special(concat!("__", $relation_name, "__(other)"), |m, a| relate(m, Relation::$relation, a[0], a[1])),)*
            $($other,)*
        ]
    };
}

static METHODS: &[Builtin] = methods! {
    "add" Add "sub" Sub "mul" Mul "truediv" Div "floordiv" FloorDiv "mod" Mod "divmod" DivMod "pow" Pow
    "lshift" ShiftLeft "rshift" ShiftRight "and" And "or" Or "xor" Xor;
    "eq" Eq "ne" Ne "lt" Lt "le" Le "gt" Gt "ge" Ge;
    Builtin::special("__neg__()", |m, a| m.unary(UnaryOperator::Neg, m.heap.plain(a[0]))),
    Builtin::special("__pos__()", |m, a| m.unary(UnaryOperator::Pos, m.heap.plain(a[0]))),
    Builtin::special("__invert__()", |m, a| m.unary(UnaryOperator::Invert, m.heap.plain(a[0]))),
    Builtin::special("__abs__()", |m, a| m.unary(UnaryOperator::Abs, m.heap.plain(a[0]))),
    Builtin::special("__bool__()", |m, a| m.truth(m.heap.plain(a[0])).map(Object::from)),
    Builtin::special("__hash__()", |m, a| m.plain_hash(m.heap.plain(a[0])).map(Int)),
    Builtin::special("__repr__()", |m, a| m.plain_repr(a[0])),
    Builtin::special("__format__(spec)", |m, a| m.plain_format(a[0], a[1])),
    Builtin::special("__len__()", |m, a| m.len(m.heap.plain(a[0])).map(Int)),
    Builtin::special("__iter__()", iterate),
    Builtin::special("__reversed__()", |m, a| m.plain_reversed(m.heap.plain(a[0]))),
    Builtin::special("__next__()", |m, a| super::iterators::next(m, &[m.heap.plain(a[0]), Missing])),
    Builtin::special("__contains__(item)", |m, a| m.plain_contains(m.heap.plain(a[0]), a[1]).map(Object::from)),
    Builtin::special("__getitem__(key)", |m, a| m.plain_item(a[0], a[1])),
    Builtin::special("__setitem__(key, value)", |m, a| m.plain_set_item(a[0], a[1], a[2]).map(none)),
    Builtin::special("__delitem__(key)", |m, a| m.plain_set_item(a[0], a[1], Missing).map(none)),
    Builtin::special("__init__(*arguments, **)", initialize),
};

/// An integer's methods leave floats to the float's.
fn is_for_float(m: &VirtualMachine, receiver: Object, other: Object) -> bool {
    m.heap.plain(receiver).is_integer() && matches!(m.heap.plain(other), Float(_))
}

fn operate(m: &mut VirtualMachine, operator: Operator, in_place: bool, receiver: Object, other: Object) -> Eval {
    let plain = m.heap.plain(receiver);
    let reads_any_object = matches!((operator, plain), (Operator::Mod, Str(_)))
        || in_place && matches!(plain, List(_) | Dict(_) | Deque(_));
    if is_for_float(m, receiver, other)
        || in_place && operator == Operator::Add && !m.is_iterable(other) && other.is_custom()
    {
        return Ok(NotImplemented);
    }
    let result = m.plain_binary(
        operator,
        in_place,
        plain,
        if reads_any_object && operator != Operator::Mul { other } else { m.heap.plain(other) },
    )?;
    Ok(if in_place && result == plain { receiver } else { result })
}

fn reflect(m: &mut VirtualMachine, operator: Operator, receiver: Object, other: Object) -> Eval {
    if is_for_float(m, receiver, other)
        || operator == Operator::Mod && m.heap.plain(receiver).is_number() && !m.heap.plain(other).is_number()
    {
        return Ok(NotImplemented);
    }
    m.plain_binary(operator, false, m.heap.plain(other), m.heap.plain(receiver))
}

fn relate(m: &mut VirtualMachine, relation: Relation, receiver: Object, other: Object) -> Eval {
    if is_for_float(m, receiver, other) {
        Ok(NotImplemented)
    } else {
        m.plain_compare(relation, m.heap.plain(receiver), m.heap.plain(other))
    }
}

fn iterate(m: &mut VirtualMachine, a: &[Object]) -> Eval {
    match m.heap.plain(a[0]) {
        Iter(_) => Ok(a[0]),
        plain => m.plain_iterator(plain),
    }
}

fn initialize(m: &mut VirtualMachine, a: &[Object]) -> Eval {
    let plain = m.heap.plain(a[0]);
    if !matches!(plain, List(_) | Dict(_) | Set(_) | Deque(_)) {
        throw!(m, TYPE_ERROR, "descriptor '__init__' doesn't apply to a '{}' object", m.type_name(a[0]));
    }
    let fresh = m.invoke_spread(Class(m.class_of(plain)), &a[2..], a[1])?;
    match plain {
        Dict(at) => m.dict_update(at, fresh)?,
        List(at) => *m.list_mut(at)? = std::mem::take(m.list_mut(fresh.at())?),
        Set(at) => *m.table_mut(at)? = std::mem::take(m.table_mut(fresh.at())?),
        _ => *m.deque_mut(plain.at())? = std::mem::take(m.deque_mut(fresh.at())?),
    }
    Ok(Object::None)
}
