//! The work of `match`. Each function gives the parts of its subject, or `None` if that has another shape.

use super::classes::belongs;
use super::intrinsics::with_star;
use crate::internal::*;

pub static FUNCTIONS: &[Builtin] = &[
    Builtin::function("_match_sequence(subject, count, star)", sequence),
    Builtin::function("_match_mapping(subject, keys, wants_rest)", mapping),
    Builtin::function("_match_class(subject, class, attributes)", instance),
];

fn sequence(m: &mut VirtualMachine, a: &[Object]) -> Eval {
    if !matches!(m.heap.plain(a[0]), List(_) | Tuple(_) | Deque(_) | Range(_)) {
        return Ok(Object::None);
    }
    let (len, count) = (m.len(a[0])?, m.small_integer(a[1])?);
    match a[2] {
        Int(star) if len >= count - 1 => {
            let items = m.items_of(m.heap.plain(a[0]))?;
            let is_enough = items.len() as i64 >= count - 1;
            Ok(if is_enough { with_star(m, items, star as usize, (count - star - 1) as usize) } else { Object::None })
        }
        Object::None if len == count => Ok(a[0]),
        _ => Ok(Object::None),
    }
}

/// The values of the keys, and then the rest.
fn mapping(m: &mut VirtualMachine, a: &[Object]) -> Eval {
    let Dict(at) = m.heap.plain(a[0]) else { return Ok(Object::None) };
    let (rest, mut parts) = (if a[2] == Object::True { Some(m.copy_table(at)?) } else { None }, Vec::new());
    for key in m.items_of(a[1])? {
        let Some(value) = m.table_get(at, key)? else { return Ok(Object::None) };
        rest.map(|rest| m.table_remove(rest, key)).transpose()?;
        parts.push(value);
    }
    parts.push(rest.map_or(Object::None, Dict));
    Ok(m.heap.new_tuple(&parts))
}

/// An attribute is a name, or a position in `__match_args__`.
fn instance(m: &mut VirtualMachine, a: &[Object]) -> Eval {
    let Class(class) = a[1] else { throw!(m, TYPE_ERROR, "called match pattern must be a type") };
    if !belongs(m, a[0], a[1], false)? {
        return Ok(Object::None);
    }
    let (attributes, name) = (m.items_of(a[2])?, m.heap.class(class).name.clone());
    let positional = match m.lookup(class, names::MATCH_ARGS) {
        Some(Tuple(at)) => m.copy_items(at)?,
        Some(other) => throw!(m, TYPE_ERROR, "{name}.__match_args__ must be a tuple (got {})", m.type_name(other)),
        // A built-in value matches as a whole.
        None if (class::INT.0..=class::FROZENSET.0).contains(&m.heap.class(class).layout.0) => vec![Missing],
        None => Vec::new(),
    };
    let given = attributes.iter().filter(|attribute| matches!(attribute, Int(_))).count();
    if given > positional.len() {
        let accepted = superstep_base::counted(positional.len(), "positional sub-pattern");
        throw!(m, TYPE_ERROR, "{name}() accepts {accepted} ({given} given)");
    }
    let (mut parts, mut seen) = (Vec::new(), Vec::new());
    for attribute in positional[..given].iter().chain(&attributes[given..]) {
        let Some(attribute) = attribute.given().map(|attribute| m.attribute_name(attribute)).transpose()? else {
            parts.push(a[0]);
            continue;
        };
        if seen.contains(&attribute) {
            throw!(m, TYPE_ERROR, "{name}() got multiple sub-patterns for attribute '{}'", m.heap.name(attribute));
        }
        let Some(part) = m.find_attribute(a[0], attribute)? else { return Ok(Object::None) };
        seen.push(attribute);
        parts.push(part);
    }
    Ok(m.heap.new_tuple(&parts))
}
