//! The built-in functions that belong to no type.

use super::{none, shortcuts};
use crate::failure::FailureKind;
use crate::internal::*;

pub static FUNCTIONS: &[Builtin] = &[
    Builtin::function("len(object)", |m, a| m.len(a[0]).map(Int)).with_shortcut(shortcuts::len),
    Builtin::function("bool(object?)", |m, a| m.flag(a[0]).map(Object::from)),
    Builtin::function("NoneType()", |_, _| Ok(Object::None)),
    Builtin::function("ellipsis()", |_, _| Ok(Object::Ellipsis)),
    Builtin::function("NotImplementedType()", |_, _| Ok(NotImplemented)),
    Builtin::function("hash(object)", |m, a| m.hash(a[0]).map(Int)),
    Builtin::function("callable(object)", |m, a| Ok(m.is_callable(a[0]).into())),
    Builtin::function("abs(number)", |m, a| m.unary(UnaryOperator::Abs, a[0])).with_shortcut(shortcuts::abs),
    Builtin::function("divmod(a, b)", |m, a| m.binary(Operator::DivMod, false, a[0], a[1])),
    Builtin::function("pow(base!, exp!, mod=)", power),
    Builtin::function("round(number!, ndigits=)", round),
    Builtin::function("repr(object)", |m, a| m.repr(a[0])),
    Builtin::function("ascii(object)", |m, a| m.format_field(a[0], b'a', Object::None)),
    Builtin::function("format(object, spec?)", format),
    Builtin::function("getattr(object, name, default?)", get_attribute),
    Builtin::function("hasattr(object, name)", |m, a| {
        Ok(m.attribute_name(a[1]).and_then(|name| m.find_attribute(a[0], name))?.is_some().into())
    }),
    Builtin::function("setattr(object, name, value)", |m, a| {
        m.attribute_name(a[1]).and_then(|name| m.set_attribute(a[0], name, a[2])).map(none)
    }),
    Builtin::function("delattr(object, name)", |m, a| {
        m.attribute_name(a[1]).and_then(|name| m.set_attribute(a[0], name, Missing)).map(none)
    }),
    Builtin::function("vars(object)", variables),
    Builtin::function("print(*objects, sep=, end=, file=, flush=)", print),
    Builtin::function("fail(*objects)", fail),
];

fn power(m: &mut Machine, a: &[Object]) -> Eval {
    if a[2].some().is_none() {
        return m.binary(Operator::Pow, false, a[0], a[1]);
    }
    let [base, exponent, modulus] = [0, 1, 2].map(|index| m.heap.to_big(m.heap.plain(a[index])));
    if let (Some(base), Some(exponent), Some(modulus)) = (base, exponent, modulus) {
        return m.modular_power(base, exponent, modulus);
    }
    match m.ask_custom(a[0], Name::of_operator(Operator::Pow)[0], &a[1..])? {
        Some(NotImplemented) | None => {
            throw!(m, TYPE_ERROR, "pow() 3rd argument not allowed unless all arguments are integers")
        }
        Some(result) => Ok(result),
    }
}

fn round(m: &mut Machine, a: &[Object]) -> Eval {
    match m.invoke_special(a[0], names::ROUND, a[1].some().as_slice())? {
        Some(rounded) => Ok(rounded),
        None => throw!(m, TYPE_ERROR, "type {} doesn't define __round__ method", m.type_name(a[0])),
    }
}

fn format(m: &mut Machine, a: &[Object]) -> Eval {
    match m.heap.plain(a[1]) {
        spec @ (Str(_) | Missing) => m.format_field(a[0], 0, spec),
        _ => throw!(m, TYPE_ERROR, "format() argument 2 must be str, not {}", m.type_name(a[1])),
    }
}

fn get_attribute(m: &mut Machine, a: &[Object]) -> Eval {
    let name = m.attribute_name(a[1])?;
    if a[2].is_missing() { m.attribute(a[0], name) } else { Ok(m.find_attribute(a[0], name)?.unwrap_or(a[2])) }
}

fn variables(m: &mut Machine, a: &[Object]) -> Eval {
    super::objects::dict_of(m, a[0])?.ok_or_else(|| m.raise(TYPE_ERROR, "vars() argument must have __dict__ attribute"))
}

fn joined(m: &mut Machine, objects: &[Object], separator: &str) -> Eval<String> {
    let mut out = String::new();
    for (index, object) in objects.iter().enumerate() {
        let text = m.str(*object)?;
        let text = [if index == 0 { "" } else { separator }, m.heap.str(text.at())].concat();
        m.append_text(&mut out, &text)?;
    }
    Ok(out)
}

fn print(m: &mut Machine, a: &[Object]) -> Eval {
    let mut option = |given: Object, name: &str, usual: &str| match m.heap.plain(given) {
        Missing | Object::None => Ok(usual.to_owned()),
        Str(at) => Ok(m.heap.str(at).to_owned()),
        _ => throw!(m, TYPE_ERROR, "{name} must be None or a string, not {}", m.type_name(given)),
    };
    let (separator, end) = (option(a[0], "sep", " ")?, option(a[1], "end", "\n")?);
    let text = joined(m, &a[4..], &separator)? + &end;
    m.work(16 + text.len() / 4)?;
    if let Some(file) = a[2].some() {
        let (write, text) = (m.heap.intern("write"), m.new_text(text)?);
        return m.attribute(file, write).and_then(|write| m.invoke(write, &[text])).map(none);
    }
    m.print(&text);
    Ok(Object::None)
}

fn fail(m: &mut Machine, a: &[Object]) -> Eval {
    let message = superstep_base::abridged(&joined(m, a, " ")?, 1000);
    Err(m.stop(FailureKind::Fail, &message, ""))
}
