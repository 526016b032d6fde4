//! A short text for any object, which runs none of the program's code.

use superstep_base::abridged;

use crate::format::quote;
use crate::internal::*;

const MAX_DEPTH: usize = 8;

type LabelledItems<'a> = Box<dyn Iterator<Item = (Option<Object>, Object)> + 'a>;

impl Machine {
    /// Like `repr`, in at most `most` characters. It takes no steps, changes nothing and cannot fail.
    pub fn brief(&self, object: Object, most: usize) -> String {
        let mut out = String::new();
        self.write_brief(object, 0, most.saturating_mul(4), &mut out);
        abridged(&out, most)
    }

    /// Stops soon after `out` has `room` bytes.
    fn write_brief(&self, object: Object, depth: usize, room: usize, out: &mut String) {
        let plain = self.heap.plain(object);
        let unnamed = |item: &Object| (None, *item);
        let (brackets, joint, parts): (_, _, LabelledItems<'_>) = match plain {
            _ if let Some(name) = self.member_name(object) => {
                return *out += &format!("{}.{name}", self.type_name(object));
            }
            Str(at) => return quote(&self.heap.str(at)[..self.heap.str(at).floor_char_boundary(room)], out),
            Big(at) if self.heap.big(at).bits() > 14_000 => {
                return *out += &format!("<int of {} bits>", self.heap.big(at).bits());
            }
            Big(at) => return *out += &self.heap.big(at).to_string(),
            Instance(at) => {
                let fields = self.fields(at).into_iter().map(|(name, value)| (Some(name), value));
                ((format!("{}(", self.type_name(object)), ")".to_owned()), "=", Box::new(fields))
            }
            List(at) | Tuple(at) | Slice(at) => {
                (self.brackets(object), "", Box::new(self.heap.items(at).iter().map(unnamed)))
            }
            Deque(at) => (self.brackets(object), "", Box::new(self.heap.deque(at).items.iter().map(unnamed))),
            Dict(at) | Set(at) | FrozenSet(at) | Object::Keys(at) | Object::Values(at) | Object::Items(at) => {
                let entries = self.heap.table(at).iter().map(move |entry| match plain {
                    Dict(_) | Object::Items(_) => (Some(entry.key), entry.value),
                    Object::Values(_) => (None, entry.value),
                    _ => (None, entry.key),
                });
                (self.brackets(object), ": ", Box::new(entries))
            }
            _ => return *out += &self.atom_repr(plain),
        };
        *out += &brackets.0;
        for (index, (label, item)) in parts.enumerate() {
            *out += if index == 0 { "" } else { ", " };
            if depth == MAX_DEPTH || out.len() > room {
                out.push('…');
                break;
            }
            match label {
                Some(Str(name)) if joint == "=" => *out += self.heap.str(name),
                Some(key) => self.write_brief(key, depth + 1, room, out),
                None => {}
            }
            *out += if label.is_some() { joint } else { "" };
            self.write_brief(item, depth + 1, room, out);
        }
        *out += &brackets.1;
    }

    /// The name of a member of an enum.
    pub(crate) fn member_name(&self, object: Object) -> Option<&str> {
        let Instance(at) = object else { return None };
        let instance =
            Some(self.heap.instance(at)).filter(|instance| self.heap.class(instance.class).meta != class::TYPE)?;
        match instance.fields.iter().find(|field| field.0 == names::MEMBER_NAME)?.1 {
            Str(name) => Some(self.heap.str(name)),
            _ => None,
        }
    }
}
