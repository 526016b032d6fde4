//! Functions that only the library modules can name.

use super::none;
use crate::internal::*;

pub static FUNCTIONS: &[Builtin] = &[
    Builtin::function("_bind(function, receiver)", |m, a| Ok(m.heap.new_bound(a[0], a[1]))),
    Builtin::function("_identity(object)", |_, a| Ok(Int(a[0].identity_hash()))),
    Builtin::function("_index(object)", |m, a| m.integer(a[0])),
    Builtin::function("_wrap(class, inner?)", wrap),
    Builtin::function("_parts(object)", parts),
    Builtin::function("_once(object, write)", once),
    Builtin::function("_apply_slots(class)", apply_slots),
    Builtin::function("_define(name, text)", define),
    Builtin::function("_scratch(owner)", scratch),
    Builtin::function("_stop(message)", |m, a| {
        Err(m.text_of(a[0]).map(|text| m.stop(crate::FailureKind::Unsupported, &text, ""))?)
    }),
];

/// A new instance without fields.
fn wrap(m: &mut VirtualMachine, a: &[Object]) -> Eval {
    match a[0] {
        Class(class) if m.fits_layout(class, a[1]) => m.new_instance(class, a[1]),
        _ => throw!(m, TYPE_ERROR, "cannot create such an instance"),
    }
}

/// An object's plain value, and the names and values of its fields if it is an instance.
fn parts(m: &mut VirtualMachine, a: &[Object]) -> Eval {
    let mut fields = Object::None;
    if let Instance(at) = a[0] {
        let pairs = m.fields(at).into_iter().map(|(name, value)| m.heap.new_tuple(&[name, value])).collect();
        fields = m.heap.new_list(pairs);
    }
    Ok(m.heap.new_tuple(&[m.heap.plain(a[0]), fields]))
}

/// Writes the text of an object, unless that is inside its own text.
fn once(m: &mut VirtualMachine, a: &[Object]) -> Eval {
    if m.writing.contains(&a[0]) {
        return Ok(m.heap.new_str("..."));
    }
    m.writing.push(a[0]);
    let text = m.invoke(a[1], &[]);
    m.writing.pop();
    text
}

fn apply_slots(m: &mut VirtualMachine, a: &[Object]) -> Eval {
    let Class(class) = a[0] else { throw!(m, TYPE_ERROR, "only a class has slots") };
    m.apply_slots(class).map(none)
}

/// Compiles and runs a `def` or a lambda. Its functions go by `name` in messages.
fn define(m: &mut VirtualMachine, a: &[Object]) -> Eval {
    let (name, text, first) = (m.text_of(a[0])?, m.text_of(a[1])?, m.image.codes.len());
    m.work(4096 + 16 * text.len() + first)?;
    m.heap.bytes += 256 * text.len() as u64;
    let text = if text.starts_with("def ") { text } else { format!("made = {text}") };
    let globals = m.run_library("program", &text, &[]).map_err(|failure| m.stop_with(failure))?;
    for code in &mut std::sync::Arc::make_mut(&mut m.image).codes[first..] {
        let code = std::sync::Arc::make_mut(code);
        (code.name, code.qualified) = (name.rsplit('.').next().unwrap_or_default().to_owned(), name.clone());
    }
    Ok(globals.first().map_or(Object::None, |global| global.1))
}

/// A dict in which a frozen object can remember things until the machine is reset. `None` for any other object.
fn scratch(m: &mut VirtualMachine, a: &[Object]) -> Eval {
    if let Some((_, dict)) = m.scratch.iter().find(|(owner, _)| *owner == a[0]) {
        return Ok(*dict);
    }
    if !m.is_frozen(a[0]) {
        return Ok(Object::None);
    }
    let dict = Dict(m.heap.new_table(HashTable::default()));
    m.scratch.push((a[0], dict));
    Ok(dict)
}
