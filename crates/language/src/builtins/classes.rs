//! The functions that make classes, and that ask about them.

use crate::internal::*;

pub static FUNCTIONS: &[Builtin] = &[
    Builtin::function("type(object, bases?, members?, **)", type_of),
    Builtin::function("super(class?, object?)", above),
    Builtin::function("isinstance(object, classes)", |m, a| belongs(m, a[0], a[1], false).map(Object::from)),
    Builtin::function("issubclass(class, classes)", |m, a| belongs(m, a[0], a[1], true).map(Object::from)),
    Builtin::function("_class_builder(body)", |m, a| Ok(m.heap.new_bound(Object::Builtin(&BUILD), a[0]))),
    Builtin::function("_new_class(meta, name, bases, members, keywords)", |m, a| {
        new_class(m, a[0].place(), a[1], a[2], a[3], a[4])
    }),
];

static BUILD: Builtin = Builtin::function("__build_class__(body, *bases, **)", build);

fn type_of(m: &mut VirtualMachine, a: &[Object]) -> Eval {
    match (m.heap.plain(a[0]), m.heap.plain(a[1]), m.heap.plain(a[2])) {
        (_, Missing, _) if a[3].is_missing() => Ok(Class(m.class_of(a[0]))),
        (name @ Str(_), bases @ Tuple(_), Dict(members)) => {
            let (members, module) = (m.copy_table(members)?, m.heap.new_str("program"));
            if m.table_get(members, names::MODULE.object())?.is_none() {
                m.table_set(members, names::MODULE.object(), module)?;
            }
            make(m, None, name, bases, Dict(members), a[3])
        }
        _ => throw!(m, TYPE_ERROR, "type() takes 1 or 3 arguments"),
    }
}

/// Runs a `class` statement.
fn build(m: &mut VirtualMachine, a: &[Object]) -> Eval {
    let mut bases = Vec::new();
    for base in &a[2..] {
        match if let Instance(_) = base { m.invoke_special(*base, names::MRO_ENTRIES, &[Object::None])? } else { None }
        {
            Some(entries) => bases.extend(m.items_of(entries)?),
            None => bases.push(*base),
        }
    }
    let code = m.image.codes[m.heap.function(a[0].at()).code as usize].clone();
    let [name, qualified, module] =
        [&code.name, &code.qualified, code.source.module_name()].map(|text| m.heap.new_str(text));
    let members = m.new_table_of([(names::MODULE.object(), module), (names::QUALNAME.object(), qualified)])?;
    if code.doc != Object::None {
        m.table_set(members, names::DOC.object(), code.doc)?;
    }
    let cell = m.invoke(a[0], &[Dict(members)])?;
    if let Object::Cell(_) = cell {
        m.table_set(members, names::CLASS_CELL.object(), cell)?;
    }
    let meta = match a[1] {
        Dict(keywords) if code.source.library.is_some() => m.table_remove(keywords, names::METACLASS.object())?,
        _ => None,
    };
    let bases = m.heap.new_tuple(&bases);
    make(m, meta.and_then(Object::place), name, bases, Dict(members), a[1])
}

/// A library's metaclass can have a `__build__`, which makes the class with `_new_class`.
fn make(
    m: &mut VirtualMachine,
    meta: Option<Ref>,
    name: Object,
    bases: Object,
    members: Object,
    keywords: Object,
) -> Eval {
    let meta = meta.or_else(|| m.inherited_meta(m.heap.items(bases.at())));
    match meta.and_then(|meta| Some((meta, m.lookup(meta, names::BUILD)?))) {
        Some((meta, hook)) => {
            m.invoke(hook, &[Class(meta), name, bases, members, keywords.given().unwrap_or(Object::None)])
        }
        None => new_class(m, meta, name, bases, members, keywords),
    }
}

fn new_class(
    m: &mut VirtualMachine,
    meta: Option<Ref>,
    name: Object,
    bases: Object,
    members: Object,
    keywords: Object,
) -> Eval {
    let Dict(members) = members else { throw!(m, TYPE_ERROR, "the members of a class must be a dict") };
    let (name, bases, cell) =
        (m.text_of(name)?, m.items_of(bases)?, m.table_remove(members, names::CLASS_CELL.object())?);
    let class =
        m.define_class(&name, &bases, members, meta.filter(|meta| matches!(m.heap.get(*meta), HeapData::Class(_))))?;
    if let Some(Object::Cell(cell)) = cell.filter(|cell| !m.is_frozen(*cell)) {
        m.heap.replace_cell(cell, Class(class));
    }
    m.announce_class(class, if let Dict(_) = keywords { keywords } else { Missing }).map(|()| Class(class))
}

fn above(m: &mut VirtualMachine, a: &[Object]) -> Eval {
    match *a {
        [Missing, _] => throw!(m, RUNTIME_ERROR, "super(): no arguments"),
        [Class(class), object]
            if m.is_instance_of(object, class) || matches!(object, Class(own) if m.heap.is_subclass(own, class)) =>
        {
            Ok(Object::Super(m.heap.add(HeapData::Pair(a[0], object.given().unwrap_or(Object::None)))))
        }
        [Class(_), _] => throw!(m, TYPE_ERROR, "super(type, obj): obj must be an instance or subtype of type"),
        _ => throw!(m, TYPE_ERROR, "super() argument 1 must be a type, not {}", m.type_name(a[0])),
    }
}

/// `issubclass` if `as_class`, and otherwise `isinstance`.
pub fn belongs(m: &mut VirtualMachine, subject: Object, classes: Object, as_class: bool) -> Eval<bool> {
    let is_plain = matches!(classes, Class(class) if m.heap.class(class).meta == class::TYPE);
    let hook = if as_class { names::SUBCLASSCHECK } else { names::INSTANCECHECK };
    if !is_plain && let Some(answer) = m.ask_custom(classes, hook, &[subject])? {
        return m.truth(answer);
    }
    match (m.heap.plain(classes), subject) {
        (Class(class), _) if !as_class => Ok(m.is_instance_of(subject, class)),
        (Class(class), Class(own)) => Ok(m.heap.is_subclass(own, class)),
        (Class(_), _) => throw!(m, TYPE_ERROR, "issubclass() arg 1 must be a class"),
        (Tuple(at), _) => m.nested(|m| {
            for index in 0..m.heap.items(at).len() {
                m.work(1)?;
                if belongs(m, subject, m.heap.items(at)[index], as_class)? {
                    return Ok(true);
                }
            }
            Ok(false)
        }),
        _ if as_class => throw!(m, TYPE_ERROR, "issubclass() arg 2 must be a class, a tuple of classes, or a union"),
        _ => throw!(m, TYPE_ERROR, "isinstance() arg 2 must be a type, a tuple of types, or a union"),
    }
}
