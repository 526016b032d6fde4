//! The methods of generators.

use crate::internal::*;
use crate::machine::Resumed;

pub static FUNCTIONS: &[Builtin] = &[
    Builtin::method(class::GENERATOR, "send(value)", |m, a| send(m, a[0].at(), a[1])),
    Builtin::method(class::GENERATOR, "throw(exception, value?, traceback?)", throw),
    Builtin::function("_abandon(generator)", |m, a| {
        // As in CPython, an exception from this goes nowhere.
        let closed = if m.is_guarded(a[0].at()) { close(m, a[0].at()) } else { Ok(Object::None) };
        closed.or_else(|Raised| m.catch(class::BASE_EXCEPTION))
    }),
    Builtin::method(class::GENERATOR, "close()", |m, a| close(m, a[0].at())),
    Builtin::attribute(class::GENERATOR, "__name__", |m, a| {
        Ok(m.heap.new_str(m.code(m.heap.generator(a[0].at()).code).name.clone()))
    }),
];

fn item(m: &mut Machine, reply: Resumed) -> Eval {
    match reply {
        Resumed::Yielded(item) => Ok(item),
        Resumed::Returned(result) => Err(m.raise_with(class::STOP_ITERATION, result.some().as_slice())),
    }
}

pub fn send(m: &mut Machine, at: Ref, value: Object) -> Eval {
    m.resume_generator(at, value).and_then(|reply| item(m, reply))
}

fn throw(m: &mut Machine, a: &[Object]) -> Eval {
    let exception = match (a[1], a[2].some()) {
        (_, None) => a[1],
        (Class(class), Some(value)) if m.is_instance_of(value, class) => value,
        (Class(_), Some(Tuple(arguments))) => {
            m.copy_items(arguments).and_then(|arguments| m.invoke(a[1], &arguments))?
        }
        (Class(_), Some(value)) => m.invoke(a[1], &[value])?,
        _ => throw!(m, TYPE_ERROR, "instance exception may not have a separate value"),
    };
    let exception = m.exception_from(exception)?;
    m.throw_into_generator(a[0].at(), exception).and_then(|reply| item(m, reply))
}

fn close(m: &mut Machine, at: Ref) -> Eval {
    let exit = m.new_exception(class::GENERATOR_EXIT, &[]);
    match m.throw_into_generator(at, exit) {
        Ok(Resumed::Yielded(_)) => throw!(m, RUNTIME_ERROR, "generator ignored GeneratorExit"),
        Ok(Resumed::Returned(_)) => Ok(Object::None),
        Err(Raised) => m.catch(class::GENERATOR_EXIT).map(super::none),
    }
}
