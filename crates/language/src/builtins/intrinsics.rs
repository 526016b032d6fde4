//! The rare instructions, as functions that only the compiler names.

use super::none;
use crate::internal::*;

pub static FUNCTIONS: &[Builtin] = &[
    Builtin::function("_delete_item(object, key)", |m, a| m.set_item(a[0], a[1], Missing).map(none)),
    Builtin::function("_extend(container, items)", extend),
    Builtin::function("_merge(dict, mapping)", merge),
    Builtin::function("_merge_keywords(dict, mapping, function)", merge_keywords),
    Builtin::function("_unpack_starred(items, before, after)", unpack_starred),
    Builtin::function("_annotate(members, name, text)", annotate),
    Builtin::function("_catches(exception, classes)", catches),
    Builtin::function("_caused(exception, cause)", caused),
    Builtin::function("_current_exception()", |m, _| {
        m.handled_exception().ok_or_else(|| m.raise(RUNTIME_ERROR, "No active exception to reraise"))
    }),
    Builtin::function("_context(manager)", context),
    Builtin::function("_exit_context(exit, exception)", exit_context),
];

fn extend(m: &mut VirtualMachine, a: &[Object]) -> Eval {
    match a[0] {
        Set(at) => m.change_set(Operator::Or, at, a[1]),
        _ if !m.is_iterable(a[1]) => {
            throw!(m, TYPE_ERROR, "Value after * must be an iterable, not {}", m.type_name(a[1]))
        }
        list => m.list_extend(list.at(), a[1]),
    }
    .map(none)
}

fn merge(m: &mut VirtualMachine, a: &[Object]) -> Eval {
    if !m.merge_mapping(a[0].at(), a[1])? {
        throw!(m, TYPE_ERROR, "'{}' object is not a mapping", m.type_name(a[1]));
    }
    Ok(Object::None)
}

fn merge_keywords(m: &mut VirtualMachine, a: &[Object]) -> Eval {
    let called = |m: &VirtualMachine| match a[2] {
        Function(at) => format!("{}.{}()", m.code_of(at).source.module_name(), m.code_of(at).qualified),
        _ => "the call".to_owned(),
    };
    let more = m.heap.new_table(HashTable::default());
    if !m.merge_mapping(more, a[1])? {
        throw!(m, TYPE_ERROR, "{} argument after ** must be a mapping, not {}", called(m), m.type_name(a[1]));
    }
    for (key, value) in m.table_pairs(more)? {
        if m.table_get(a[0].at(), key)?.is_some() {
            throw!(m, TYPE_ERROR, "{} got multiple values for keyword argument {}", called(m), m.brief(key, 100));
        }
        m.table_set(a[0].at(), key, value)?;
    }
    Ok(Object::None)
}

/// Gathers the middle of a row in a list. There are at least `before + after` items.
pub fn with_star(m: &mut VirtualMachine, mut items: Vec<Object>, before: usize, after: usize) -> Object {
    let middle = items.splice(before..items.len() - after, [Missing]).collect();
    items[before] = m.heap.new_list(middle);
    m.heap.new_tuple(&items)
}

fn unpack_starred(m: &mut VirtualMachine, a: &[Object]) -> Eval {
    m.check_unpackable(a[0])?;
    let (items, before, after) = (m.items_of(a[0])?, m.small_integer(a[1])? as usize, m.small_integer(a[2])? as usize);
    if items.len() < before + after {
        throw!(
            m,
            VALUE_ERROR,
            "not enough values to unpack (expected at least {}, got {})",
            before + after,
            items.len()
        );
    }
    Ok(with_star(m, items, before, after))
}

fn annotate(m: &mut VirtualMachine, a: &[Object]) -> Eval {
    let key = m.heap.intern("__annotations__").object();
    let all = m.table_get(a[0].at(), key)?.unwrap_or_else(|| Dict(m.heap.new_table(HashTable::default())));
    m.table_set(a[0].at(), key, all)?;
    m.set_item(all, a[1], a[2]).map(none)
}

fn catches(m: &mut VirtualMachine, a: &[Object]) -> Eval {
    let mut caught = false;
    for class in if let Tuple(at) = a[1] { m.heap.items(at) } else { &a[1..] } {
        match *class {
            Class(class) if m.heap.is_subclass(class, class::BASE_EXCEPTION) => caught |= m.is_instance_of(a[0], class),
            _ => throw!(m, TYPE_ERROR, "catching classes that do not inherit from BaseException is not allowed"),
        }
    }
    Ok(caught.into())
}

fn caused(m: &mut VirtualMachine, a: &[Object]) -> Eval {
    let exception = m.exception_from(a[0])?;
    let class = if let Class(class) = a[1] { class } else { m.class_of(a[1]) };
    if a[1] != Object::None && !m.heap.is_subclass(class, class::BASE_EXCEPTION) {
        throw!(m, TYPE_ERROR, "exception causes must derive from BaseException");
    }
    let cause = a[1].some().map_or(Ok(Object::None), |cause| m.exception_from(cause))?;
    m.set_field(exception.at(), names::CAUSE, cause)?;
    m.set_field(exception.at(), names::SUPPRESS_CONTEXT, Object::True).map(|_| exception)
}

/// The bound `__exit__` and `__enter__`.
fn context(m: &mut VirtualMachine, a: &[Object]) -> Eval {
    let class = m.class_of(a[0]);
    let (Some(enter), Some(exit)) = (m.lookup(class, names::ENTER), m.lookup(class, names::EXIT)) else {
        let detail = if m.lookup(class, names::ENTER).is_some() { " (missed __exit__ method)" } else { "" };
        throw!(m, TYPE_ERROR, "'{}' object does not support the context manager protocol{detail}", m.type_name(a[0]))
    };
    let methods = [m.bind_member(exit, a[0], class)?, m.bind_member(enter, a[0], class)?];
    Ok(m.heap.new_tuple(&methods))
}

/// A bare object stands for the traceback.
fn exit_context(m: &mut VirtualMachine, a: &[Object]) -> Eval {
    let traceback = m.heap.new_instance(class::OBJECT, Missing, Vec::new());
    m.invoke(a[0], &[Class(m.class_of(a[1])), a[1], traceback])
}
