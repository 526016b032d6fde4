//! What all objects inherit, and the attributes of classes and functions.

use super::none;
use crate::internal::*;

pub static METHODS: &[Builtin] = &[
    Builtin::function("__new__(class, *arguments, **)", new),
    Builtin::special("__init__(*arguments, **)", initialize),
    Builtin::function("__init_subclass__()", |_, _| Ok(Object::None)),
    Builtin::special("__eq__(other)", equal),
    Builtin::special("__ne__(other)", unequal),
    Builtin::special("__lt__(other)", |_, _| Ok(NotImplemented)),
    Builtin::special("__le__(other)", |_, _| Ok(NotImplemented)),
    Builtin::special("__gt__(other)", |_, _| Ok(NotImplemented)),
    Builtin::special("__ge__(other)", |_, _| Ok(NotImplemented)),
    Builtin::special("__hash__()", |m, a| {
        if a[0].is_custom() { Ok(Int(a[0].identity_hash())) } else { m.plain_hash(a[0]).map(Int) }
    }),
    Builtin::special(
        "__repr__()",
        |m, a| if a[0].is_custom() { m.new_text(m.atom_repr(a[0])) } else { m.plain_repr(a[0]) },
    ),
    Builtin::special("__str__()", |m, a| m.repr(a[0])),
    Builtin::special("__format__(spec)", |m, a| m.plain_format(a[0], a[1])),
    Builtin::default("__getattribute__(name)", get),
    Builtin::default("__setattr__(name, value)", |m, a| {
        m.attribute_name(a[1]).and_then(|name| m.plain_set_attribute(a[0], name, a[2])).map(none)
    }),
    Builtin::default("__delattr__(name)", |m, a| {
        m.attribute_name(a[1]).and_then(|name| m.plain_set_attribute(a[0], name, Missing)).map(none)
    }),
];

pub static ATTRIBUTES: &[Builtin] = &[
    Builtin::attribute(class::OBJECT, "__class__", |m, a| Ok(Class(m.class_of(a[0])))),
    Builtin::attribute(class::OBJECT, "__dict__", |m, a| {
        dict_of(m, a[0])?.ok_or_else(|| m.no_attribute(a[0], names::DICT))
    }),
    Builtin::attribute(class::TYPE, "__name__", |m, a| Ok(m.heap.new_str(m.heap.class(a[0].at()).name.clone()))),
    Builtin::attribute(class::TYPE, "__qualname__", |m, a| {
        Ok(m.heap.new_str(m.heap.class(a[0].at()).qualified.clone()))
    }),
    Builtin::attribute(class::TYPE, "__module__", module_of),
    Builtin::attribute(class::TYPE, "__bases__", |m, a| Ok(classes(m, m.heap.class(a[0].at()).bases.clone()))),
    Builtin::attribute(class::TYPE, "__base__", |m, a| {
        Ok(m.heap.class(a[0].at()).bases.first().map_or(Object::None, |base| Class(*base)))
    }),
    Builtin::attribute(class::TYPE, "__mro__", |m, a| Ok(classes(m, m.heap.class(a[0].at()).order.clone()))),
    Builtin::attribute(class::FUNCTION, "__name__", |m, a| Ok(m.heap.new_str(m.code_of(a[0].at()).name.clone()))),
    Builtin::attribute(class::FUNCTION, "__qualname__", |m, a| {
        Ok(m.heap.new_str(m.code_of(a[0].at()).qualified.clone()))
    }),
    Builtin::attribute(class::FUNCTION, "__module__", |m, a| {
        Ok(m.heap.new_str(m.code_of(a[0].at()).source.module_name()))
    }),
    Builtin::attribute(class::FUNCTION, "__doc__", |m, a| Ok(m.code_of(a[0].at()).doc)),
    Builtin::attribute(class::BUILTIN_FUNCTION, "__name__", builtin_name),
    Builtin::attribute(class::METHOD, "__func__", |m, a| Ok(m.heap.pair(a[0].at()).0)),
    Builtin::attribute(class::METHOD, "__self__", |m, a| Ok(m.heap.pair(a[0].at()).1)),
    Builtin::method(class::METHOD, "__eq__(other)", |m, a| m.plain_compare(Relation::Eq, a[0], a[1])),
];

fn overrides(m: &mut Machine, class: Ref, name: Name) -> bool {
    m.lookup(class, name) != m.lookup(class::OBJECT, name)
}

fn new(m: &mut Machine, a: &[Object]) -> Eval {
    let Class(class) = a[0] else {
        throw!(m, TYPE_ERROR, "object.__new__(X): X is not a type object ({})", m.type_name(a[0]))
    };
    let (arguments, keywords) = m.spread(&a[2..], a[1])?;
    if m.heap.class(class).layout == class::OBJECT && !arguments.is_empty() && overrides(m, class, names::NEW) {
        throw!(m, TYPE_ERROR, "object.__new__() takes exactly one argument (the type to instantiate)");
    }
    m.allocate(class, &arguments, &keywords)
}

fn initialize(m: &mut Machine, a: &[Object]) -> Eval {
    let (class, has_arguments) = (m.class_of(a[0]), a.len() > 2 || !a[1].is_missing());
    if has_arguments && overrides(m, class, names::INIT) {
        throw!(m, TYPE_ERROR, "object.__init__() takes exactly one argument (the instance to initialize)");
    }
    if has_arguments && !overrides(m, class, names::NEW) && m.heap.class(class).layout == class::OBJECT {
        throw!(m, TYPE_ERROR, "{}() takes no arguments", m.type_name(a[0]));
    }
    Ok(Object::None)
}

fn equal(_: &mut Machine, a: &[Object]) -> Eval {
    Ok(if a[0] == a[1] { Object::True } else { NotImplemented })
}

fn unequal(m: &mut Machine, a: &[Object]) -> Eval {
    match m.invoke_special(a[0], names::EQ, &[a[1]])? {
        None | Some(NotImplemented) => Ok(NotImplemented),
        Some(answer) => Ok((!m.truth(answer)?).into()),
    }
}

fn get(m: &mut Machine, a: &[Object]) -> Eval {
    let name = m.attribute_name(a[1])?;
    m.plain_attribute(a[0], name)?.ok_or_else(|| m.no_attribute(a[0], name))
}

/// That of a class or a function is a copy.
pub fn dict_of(m: &mut Machine, object: Object) -> Eval<Option<Object>> {
    let class = m.class_of(object);
    let members: Vec<(Name, Object)> = match object {
        Instance(at) if class != class::OBJECT && m.heap.class(class).slots.is_none() => {
            return Ok(Some(Dict(m.instance_dict(at)?)));
        }
        Class(at) => m.heap.class(at).members.iter().map(|(name, member)| (*name, *member)).collect(),
        Function(at) => m.heap.function(at).fields.clone(),
        _ => return Ok(None),
    };
    Ok(Some(Dict(m.new_table_of(members.into_iter().map(|(name, member)| (name.object(), member)))?)))
}

fn module_of(m: &mut Machine, a: &[Object]) -> Eval {
    Ok(m.heap
        .class(a[0].at())
        .members
        .get(&names::MODULE)
        .copied()
        .filter(|module| matches!(module, Str(_)))
        .unwrap_or_else(|| m.heap.new_str("builtins")))
}

fn classes(m: &mut Machine, classes: Vec<Ref>) -> Object {
    m.heap.new_tuple(&classes.into_iter().map(Class).collect::<Vec<_>>())
}

fn builtin_name(m: &mut Machine, a: &[Object]) -> Eval {
    Ok(m.heap.new_str(match a[0] {
        Object::Builtin(builtin) => builtin.shape.name(),
        Object::HostSlot(slot) => m.image.host_types[slot.kind()].members[slot.index() as usize].shape.name(),
        _ => "",
    }))
}
