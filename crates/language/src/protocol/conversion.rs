//! An object as a truth value, an integer, a float or text, where an operation needs one.

use crate::heap::Heap;
use crate::internal::*;

impl Heap {
    /// `None` if the object's class decides.
    #[inline(always)]
    pub fn quick_truth(&self, object: Object) -> Option<bool> {
        match object {
            Object::True => Some(true),
            Object::False | Object::None => Some(false),
            Int(int) => Some(int != 0),
            _ => self.other_truth(object),
        }
    }

    fn other_truth(&self, object: Object) -> Option<bool> {
        match object {
            Float(float) => Some(float.get() != 0.0),
            Instance(_) => None,
            _ => Some(self.plain_len(object) != Some(0)),
        }
    }

    #[inline]
    pub fn plain_len(&self, object: Object) -> Option<u64> {
        Some(match object {
            List(at) | Tuple(at) => self.items(at).len(),
            Str(at) => self.str_data(at).chars,
            Dict(at) | Set(at) | FrozenSet(at) | Object::Keys(at) | Object::Values(at) | Object::Items(at) => {
                self.table(at).len()
            }
            Deque(at) => self.deque(at).items.len(),
            Range(at) => return Some(self.range(at).count()),
            _ => return None,
        } as u64)
    }
}

impl VirtualMachine {
    #[inline]
    pub(crate) fn truth(&mut self, object: Object) -> Eval<bool> {
        self.heap.quick_truth(object).map_or_else(|| self.custom_truth(object), Ok)
    }

    fn custom_truth(&mut self, object: Object) -> Eval<bool> {
        match self.invoke_special(object, names::BOOL, &[])? {
            Some(flag @ (Object::True | Object::False)) => Ok(flag == Object::True),
            Some(other) => throw!(self, TYPE_ERROR, "__bool__ should return bool, returned {}", self.type_name(other)),
            None => Ok(self.lookup(self.class_of(object), names::LEN).is_none() || self.len(object)? > 0),
        }
    }

    /// The truth of an optional argument.
    pub(crate) fn flag(&mut self, argument: Object) -> Eval<bool> {
        argument.given().map_or(Ok(false), |flag| self.truth(flag))
    }

    #[inline]
    pub(crate) fn len(&mut self, object: Object) -> Eval<i64> {
        if let Some(len) = self.heap.plain_len(object) {
            return i64::try_from(len)
                .map_err(|_| self.raise(OVERFLOW_ERROR, "Python int too large to convert to C ssize_t"));
        }
        let Some(len) = self.ask_custom(object, names::LEN, &[])? else {
            return Err(self.not_a_list(object, &format!("object of type '{}' has no len()", self.type_name(object))));
        };
        match self.small_integer(len)? {
            ..0 => throw!(self, VALUE_ERROR, "__len__() should return >= 0"),
            len => Ok(len),
        }
    }

    /// The object as an `Int` or a `Big`, if it is an integer or has `__index__`.
    pub(crate) fn try_integer(&mut self, object: Object) -> Eval<Option<Object>> {
        let mut plain = self.heap.plain(object);
        if !plain.is_integer() {
            let Some(given) = self.ask_custom(object, names::INDEX, &[])? else { return Ok(None) };
            plain = self.heap.plain(given);
            if !plain.is_integer() {
                throw!(self, TYPE_ERROR, "__index__ returned non-int (type {})", self.type_name(given));
            }
        }
        Ok(Some(plain.as_int().map_or(plain, Int)))
    }

    #[inline]
    pub(crate) fn integer(&mut self, object: Object) -> Eval {
        match if let Int(_) = object { Some(object) } else { self.try_integer(object)? } {
            Some(int) => Ok(int),
            None => throw!(self, TYPE_ERROR, "'{}' object cannot be interpreted as an integer", self.type_name(object)),
        }
    }

    pub(crate) fn big_integer(&mut self, object: Object) -> Eval<num_bigint::BigInt> {
        let big = self.integer(object).map(|int| self.heap.to_big(int).unwrap_or_default())?;
        self.spend(super::words(&big) / 4).map(|()| big)
    }

    #[inline]
    pub(crate) fn small_integer(&mut self, object: Object) -> Eval<i64> {
        self.integer(object)?
            .as_int()
            .ok_or_else(|| self.raise(OVERFLOW_ERROR, "Python int too large to convert to C ssize_t"))
    }

    pub(crate) fn small_integer_or(&mut self, argument: Object, default: i64) -> Eval<i64> {
        argument.given().map_or(Ok(default), |int| self.small_integer(int))
    }

    /// The object as a float, if it is a number or has `__float__` or `__index__`.
    pub(crate) fn try_float(&mut self, object: Object) -> Eval<Option<f64>> {
        let number = match self.ask_custom(object, names::FLOAT, &[])?.map(|given| self.heap.plain(given)) {
            Some(float @ Float(_)) => Some(float),
            Some(other) => {
                throw!(
                    self,
                    TYPE_ERROR,
                    "{}.__float__ returned non-float (type {})",
                    self.type_name(object),
                    self.type_name(other)
                )
            }
            None if object.is_number() => Some(object),
            None => self.try_integer(object)?,
        };
        number.map(|number| self.number_to_float(number)).transpose()
    }

    #[inline]
    pub(crate) fn float(&mut self, object: Object) -> Eval<f64> {
        match if let Float(float) = object { Some(float.get()) } else { self.try_float(object)? } {
            Some(float) => Ok(float),
            None => throw!(self, TYPE_ERROR, "must be real number, not {}", self.type_name(object)),
        }
    }

    /// The place of an argument that must be text. The work of reading it is counted.
    pub(crate) fn text(&mut self, object: Object) -> Eval<Ref> {
        match self.heap.plain(object) {
            Str(at) => self.scan(self.heap.str(at).len()).map(|()| at),
            _ => throw!(self, TYPE_ERROR, "must be str, not {}", self.type_name(object)),
        }
    }

    pub(crate) fn text_of(&mut self, object: Object) -> Eval<String> {
        self.text(object).map(|at| self.heap.str(at).to_owned())
    }

    /// Text that has been computed, as an object.
    pub(crate) fn new_text(&mut self, text: String) -> Eval {
        self.reserve(text.len() as u64)?;
        Ok(self.heap.new_str(text))
    }

    /// Every part is a `Str`.
    pub(crate) fn join_texts(&mut self, separator: &str, parts: &[Object]) -> Eval {
        if let [only] = parts {
            return Ok(*only);
        }
        let sizes = parts.iter().map(|part| (self.heap.str(part.at()).len() + separator.len()) as u64);
        let size = sizes.sum::<u64>().saturating_sub(separator.len() as u64);
        self.reserve(size)?;
        let mut joined = compact_str::CompactString::with_capacity(size as usize);
        for (index, part) in parts.iter().enumerate() {
            if index > 0 && !separator.is_empty() {
                joined.push_str(separator);
            }
            joined.push_str(self.heap.str(part.at()));
        }
        Ok(self.heap.new_str(joined))
    }

    /// For an iterator or a view that is used as a list, as it could be in Starlark.
    pub(crate) fn list_hint(&self, object: Object) -> Option<String> {
        matches!(object, Iter(_) | Generator(_) | Object::Keys(_) | Object::Values(_) | Object::Items(_))
            .then(|| "This is not a list: wrap it in `list(...)`.".to_owned())
    }

    pub(crate) fn not_a_list(&mut self, object: Object, message: &str) -> Raised {
        self.raise_with_hint(TYPE_ERROR, message, self.list_hint(object))
    }
}
