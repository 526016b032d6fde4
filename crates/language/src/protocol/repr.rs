//! `repr` and `str`.

use std::fmt::Write;

use crate::format::{float_repr, quote};
use crate::internal::*;

impl Machine {
    /// Always a `Str`.
    pub(crate) fn str(&mut self, object: Object) -> Eval {
        match object {
            Str(_) => Ok(object),
            _ => match self.ask_custom(object, names::STR, &[])? {
                Some(text) => self.returned_text(text, "__str__"),
                None => self.repr(object),
            },
        }
    }

    pub(crate) fn returned_text(&mut self, text: Object, method: &str) -> Eval {
        match self.heap.plain(text) {
            text @ Str(_) => Ok(text),
            _ => throw!(self, TYPE_ERROR, "{method} returned non-string (type {})", self.type_name(text)),
        }
    }

    pub(crate) fn repr(&mut self, object: Object) -> Eval {
        if let Int(int) = object {
            return Ok(self.heap.new_str(compact_str::ToCompactString::to_compact_string(&int)));
        }
        self.repr_text(object).and_then(|text| self.new_text(text))
    }

    pub(crate) fn repr_text(&mut self, object: Object) -> Eval<String> {
        let mut out = String::new();
        self.write_repr(object, &mut out).map(|()| out)
    }

    fn write_repr(&mut self, object: Object, out: &mut String) -> Eval<()> {
        if let Some(text) = self.ask_custom(object, names::REPR, &[])? {
            let text = self.returned_text(text, "__repr__")?;
            out.push_str(self.heap.str(text.at()));
        } else {
            self.write_plain_repr(object, out)?;
        }
        self.work(4)?;
        if out.len() as u64 > self.limits.bytes { self.reserve(out.len() as u64) } else { Ok(()) }
    }

    /// `object` can be an instance that wraps a built-in value.
    pub(crate) fn plain_repr(&mut self, object: Object) -> Eval {
        let mut out = String::new();
        self.write_plain_repr(object, &mut out).and_then(|()| self.new_text(out))
    }

    fn write_plain_repr(&mut self, object: Object, out: &mut String) -> Eval<()> {
        let plain = self.heap.plain(object);
        match plain {
            Big(at) => out.push_str(&self.decimal(at)?),
            Str(at) => self.scan(4 * self.heap.str(at).len()).map(|()| quote(self.heap.str(at), out))?,
            List(_) | Tuple(_) | Dict(_) | Set(_) | FrozenSet(_) | Deque(_) | Slice(_) => {
                self.write_container(object, out)?
            }
            Object::Keys(_) | Object::Values(_) | Object::Items(_) => self.write_container(object, out)?,
            Bound(at) if let (Function(function), receiver) = self.heap.pair(at) => {
                _ = write!(out, "<bound method {} of ", self.code_of(function).qualified);
                self.nested(|this| this.write_repr(receiver, out))?;
                out.push('>');
            }
            _ => out.push_str(&self.atom_repr(plain)),
        }
        Ok(())
    }

    /// The text of an object whose `repr` shows no other object.
    pub(crate) fn atom_repr(&self, object: Object) -> String {
        let address = format_args!("at 0x{:x}", object.identity_hash() * 16).to_string();
        match object {
            Object::None | Missing => "None".into(),
            Object::False => "False".into(),
            Object::True => "True".into(),
            Object::Ellipsis => "Ellipsis".into(),
            NotImplemented => "NotImplemented".into(),
            Int(int) => int.to_string(),
            Float(float) => float_repr(float.get()),
            Range(at) => match self.heap.range(at) {
                range if range.step == 1 => format!("range({}, {})", range.start, range.stop),
                range => format!("range({}, {}, {})", range.start, range.stop, range.step),
            },
            Object::Builtin(builtin) => format!("<built-in function {}>", builtin.shape.name()),
            Object::Host(object) => self.describe_host(object),
            Object::Namespace(at) => format!("<module '{}'>", self.heap.namespace(at).name),
            Class(at) => format!("<class '{}'>", self.full_name(at)),
            Function(at) => format!("<function {} {address}>", self.code_of(at).qualified),
            Generator(at) => {
                format!("<generator object {} {address}>", self.code(self.heap.generator(at).code).qualified)
            }
            _ => format!("<{} object {address}>", self.full_name(self.class_of(object))),
        }
    }

    fn full_name(&self, class: Ref) -> String {
        let class = self.heap.class(class);
        match class.members.get(&names::MODULE) {
            Some(Str(module)) if self.heap.str(*module) != "builtins" => {
                format!("{}.{}", self.heap.str(*module), class.qualified)
            }
            _ => class.qualified.to_string(),
        }
    }

    /// What stands before and after the items of a container.
    pub(super) fn brackets(&self, object: Object) -> (String, String) {
        let (plain, name) = (self.heap.plain(object), self.type_name(object));
        let (open, close) = match plain {
            List(_) => ("[", "]"),
            Tuple(at) => ("(", if self.heap.items(at).len() == 1 { ",)" } else { ")" }),
            Dict(_) => ("{", "}"),
            Slice(_) => ("slice(", ")"),
            Set(at) | FrozenSet(at) if self.heap.table(at).len() == 0 => return (format!("{name}("), ")".into()),
            Set(_) if plain == object => ("{", "}"),
            Set(_) | FrozenSet(_) => return (format!("{name}({{"), "})".into()),
            Deque(at) if let Some(most) = self.heap.deque(at).most => {
                return (format!("{name}(["), format!("], maxlen={most})"));
            }
            _ => return (format!("{name}(["), "])".into()),
        };
        (open.into(), close.into())
    }

    fn write_container(&mut self, object: Object, out: &mut String) -> Eval<()> {
        let (plain, (open, close)) = (self.heap.plain(object), self.brackets(object));
        if self.writing.contains(&plain) {
            _ = match plain {
                Deque(_) => write!(out, "[...]"),
                Set(_) | FrozenSet(_) => write!(out, "{}(...)", self.type_name(object)),
                _ => write!(out, "{open}...{}", close.trim_start_matches(',')),
            };
            return Ok(());
        }
        let items = match plain {
            Dict(at) => self.table_pairs(at)?.into_iter().flat_map(|(key, value)| [key, value]).collect(),
            Slice(at) => self.copy_items(at)?,
            _ => self.items_of(plain)?,
        };
        out.push_str(&open);
        self.writing.push(plain);
        let written = self.nested(|this| {
            items.into_iter().enumerate().try_for_each(|(index, item)| {
                out.push_str(if index == 0 {
                    ""
                } else if index % 2 == 1 && matches!(plain, Dict(_)) {
                    ": "
                } else {
                    ", "
                });
                this.write_repr(item, out)
            })
        });
        self.writing.pop();
        out.push_str(&close);
        written
    }

    /// The digits of a big integer, within CPython's limit.
    pub(crate) fn decimal(&mut self, at: Ref) -> Eval<String> {
        let size = super::words(self.heap.big(at));
        let digits = Some(self.heap.big(at)).filter(|big| big.bits() < 14_300).map(ToString::to_string);
        match digits.filter(|digits| digits.trim_start_matches('-').len() <= 4300) {
            Some(digits) => self.spend(size * size).map(|()| digits),
            None => throw!(
                self,
                VALUE_ERROR,
                "Exceeds the limit (4300 digits) for integer string conversion; use sys.set_int_max_str_digits() to increase the limit"
            ),
        }
    }
}
