//! Functions that are written in Rust, and how arguments reach them.

use std::fmt;

use smallvec::SmallVec;
use superstep_base::{counted, suggestion};

use crate::internal::*;

pub type Row = SmallVec<[Object; 8]>;

/// The parameters of a native function, read from a text such as `split(sep=, maxsplit=)`.
///
/// `a` is required, and `a?` is optional. `a!` and `a=` are the same, but can be given by name. `*` ends those that can
/// be given by position, `*rest` takes any more, and `**` takes other keywords as a dict.
///
/// The function gets one argument for each parameter, which is missing if it was left out, and then the `*rest`.
#[derive(Clone, Copy)]
pub struct CallShape {
    text: &'static str,
    count: usize,
    required: usize,
    positional: usize,
    has_rest: bool,
    has_keywords: bool,
    /// Whether any parameter can be given by name.
    pub(super) all_named: bool,
}

impl CallShape {
    pub const fn new(text: &'static str) -> Self {
        let mut shape =
            Self { text, count: 0, required: 0, positional: 0, has_rest: false, has_keywords: false, all_named: false };
        let (bytes, mut at, mut start, mut optional, mut by_position) = (text.as_bytes(), 0, 0, false, true);
        while at < bytes.len() {
            match bytes[at] {
                b'(' => start = at + 1,
                b' ' => start = at + 1,
                b'?' | b'=' => optional = true,
                b',' | b')' if at > start => {
                    if bytes[start] != b'*' {
                        shape.count += 1;
                        shape.positional += by_position as usize;
                        shape.required += !optional as usize;
                    } else if bytes[start + 1] == b'*' {
                        (shape.count, shape.has_keywords) = (shape.count + 1, true);
                    } else {
                        (by_position, shape.has_rest) = (false, at > start + 1);
                    }
                    optional = false;
                }
                _ => {}
            }
            at += 1;
        }
        shape
    }

    pub fn name(&self) -> &'static str {
        self.text.split('(').next().unwrap_or_default()
    }

    /// Each parameter's name, and whether it can be given by that.
    fn parameters(&self) -> impl Iterator<Item = (&'static str, bool)> {
        let list = self.text.split_once('(').map_or("", |(_, list)| list.trim_end_matches(')'));
        list.split(", ").filter(|one| !one.is_empty() && !one.starts_with('*')).map(|one| {
            (one.split(['?', '=', '!']).next().unwrap_or_default(), self.all_named || one.contains(['=', '!']))
        })
    }

    /// Whether this many arguments, all by position, are already as the function wants them.
    #[inline]
    pub(super) fn fits(&self, count: usize) -> bool {
        self.count == self.positional && (count == self.count || self.has_rest && count > self.count)
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum BuiltinKind {
    Function,
    /// Its first argument is the plain value of an object of this class.
    Method(Ref),
    /// The same, but reading it calls it.
    Attribute(Ref),
    /// Its first argument is the receiver as it is.
    Special,
}

type NativeFn = fn(&mut Machine, &[Object]) -> Eval;
type ShortcutFn = fn(&mut crate::heap::Heap, &[Object]) -> Option<Object>;

pub struct Builtin {
    pub(crate) shape: CallShape,
    pub(crate) kind: BuiltinKind,
    pub(super) run: NativeFn,
    /// For the common cases, with the arguments as they are given. It must count no work.
    pub(super) shortcut: Option<ShortcutFn>,
    /// Whether this is how `object` gets or sets an attribute, which the machine does without a call.
    is_default: bool,
}

impl Builtin {
    pub(crate) const fn function(shape: &'static str, run: NativeFn) -> Self {
        Self { shape: CallShape::new(shape), kind: BuiltinKind::Function, run, shortcut: None, is_default: false }
    }

    pub(crate) const fn method(class: Ref, shape: &'static str, run: NativeFn) -> Self {
        Self { kind: BuiltinKind::Method(class), ..Self::function(shape, run) }
    }

    pub(crate) const fn attribute(class: Ref, name: &'static str, run: NativeFn) -> Self {
        Self { kind: BuiltinKind::Attribute(class), ..Self::function(name, run) }
    }

    pub(crate) const fn special(shape: &'static str, run: NativeFn) -> Self {
        Self { kind: BuiltinKind::Special, ..Self::function(shape, run) }
    }

    pub(crate) const fn with_shortcut(self, shortcut: ShortcutFn) -> Self {
        Self { shortcut: Some(shortcut), ..self }
    }

    pub(crate) const fn default(shape: &'static str, run: NativeFn) -> Self {
        Self { is_default: true, ..Self::special(shape, run) }
    }

    /// The arguments are as the function wants them.
    pub(crate) fn run(&self, machine: &mut Machine, arguments: &[Object]) -> Eval {
        (self.run)(machine, arguments)
    }
}

impl Object {
    #[inline(always)]
    pub(crate) fn is_default(self) -> bool {
        matches!(self, Self::Builtin(builtin) if builtin.is_default)
    }
}

impl PartialEq for Builtin {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl fmt::Debug for Builtin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.shape.text)
    }
}

impl Machine {
    /// `keywords` names the last of the arguments.
    #[inline]
    pub(crate) fn call_builtin(&mut self, builtin: &Builtin, arguments: &[Object], keywords: &[Name]) -> Eval {
        let receivers = usize::from(builtin.kind != BuiltinKind::Function);
        let is_plain = match (builtin.kind, arguments.first()) {
            (BuiltinKind::Function, _) | (BuiltinKind::Special, Some(_)) => true,
            (BuiltinKind::Method(class), Some(first)) => !first.is_custom() && self.class_of(*first) == class,
            _ => false,
        };
        if is_plain && keywords.is_empty() && builtin.shape.fits(arguments.len() - receivers) {
            return (builtin.run)(self, arguments);
        }
        self.arrange_and_call(builtin, receivers, arguments, keywords)
    }

    fn arrange_and_call(
        &mut self,
        builtin: &Builtin,
        receivers: usize,
        arguments: &[Object],
        keywords: &[Name],
    ) -> Eval {
        if arguments.len() - keywords.len() < receivers {
            throw!(self, TYPE_ERROR, "unbound method {}() needs an argument", builtin.shape.name());
        }
        let mut row = Row::new();
        match builtin.kind {
            BuiltinKind::Function => {}
            BuiltinKind::Special => row.push(arguments[0]),
            BuiltinKind::Method(class) | BuiltinKind::Attribute(class) => {
                row.push(self.receiver(builtin, class, arguments[0])?)
            }
        }
        self.arrange(&builtin.shape, &arguments[receivers..], keywords, &mut row)?;
        (builtin.run)(self, &row)
    }

    fn receiver(&mut self, builtin: &Builtin, owner: Ref, given: Object) -> Eval {
        let plain = self.heap.plain(given);
        match (self.class_of(plain), owner) {
            (class::BOOL, class::INT) => Ok(Int(i64::from(plain == Object::True))),
            (class::SET, class::FROZENSET) => Ok(plain),
            (_, class::TYPE) if matches!(plain, Class(_)) => Ok(plain),
            (class, _) if class == owner && !plain.is_custom() => Ok(plain),
            _ => {
                let (name, owner, given) = (builtin.shape.name(), &self.heap.class(owner).name, self.type_name(given));
                throw!(
                    self,
                    TYPE_ERROR,
                    "descriptor '{name}' for '{owner}' objects doesn't apply to a '{given}' object"
                )
            }
        }
    }

    /// Appends the arguments to `row`, as the shape wants them.
    pub(super) fn arrange(
        &mut self,
        shape: &CallShape,
        arguments: &[Object],
        keywords: &[Name],
        row: &mut Row,
    ) -> Eval<()> {
        let (positional, named) = arguments.split_at(arguments.len() - keywords.len());
        let (first, direct) = (row.len(), positional.len().min(shape.positional));
        if direct < positional.len() && !shape.has_rest {
            return Err(self.wrong_count(shape, positional.len()));
        }
        for index in 0..shape.count {
            row.push(positional[..direct].get(index).copied().unwrap_or(Missing));
        }
        positional[direct..].iter().for_each(|argument| row.push(*argument));
        for (keyword, value) in keywords.iter().zip(named) {
            self.place_keyword(shape, *keyword, *value, &mut row[first..][..shape.count])?;
        }
        if direct < shape.required && row[first..][..shape.required].contains(&Missing) {
            return Err(self.wrong_count(shape, positional.len()));
        }
        Ok(())
    }

    fn place_keyword(&mut self, shape: &CallShape, keyword: Name, value: Object, places: &mut [Object]) -> Eval<()> {
        let text = self.heap.name(keyword);
        match shape.parameters().position(|parameter| parameter == (text, true)) {
            Some(index) if places[index].is_missing() => places[index] = value,
            Some(_) => throw!(self, TYPE_ERROR, "{}() got multiple values for argument '{text}'", shape.name()),
            None if shape.has_keywords => {
                let others = &mut places[shape.count - 1];
                *others = others.given().unwrap_or_else(|| Dict(self.heap.new_table(HashTable::default())));
                self.table_set(others.at(), keyword.object(), value)?;
            }
            None if shape.parameters().all(|(_, is_named)| !is_named) => {
                throw!(self, TYPE_ERROR, "{}() takes no keyword arguments", shape.name())
            }
            None => {
                let hint = suggestion(text, shape.parameters().map(|(name, _)| name));
                let message = format!("'{text}' is an invalid keyword argument for {}()", shape.name());
                return Err(self.raise_with_hint(TYPE_ERROR, &message, hint));
            }
        }
        Ok(())
    }

    #[cold]
    fn wrong_count(&mut self, shape: &CallShape, given: usize) -> Raised {
        let wanted = match (shape.required, shape.positional) {
            (_, 0) => "no arguments".to_owned(),
            (1, 1) if !shape.has_rest => "exactly one argument".to_owned(),
            (least, most) if least == most && !shape.has_rest => format!("exactly {}", counted(most, "argument")),
            (least, _) if given < least => format!("at least {}", counted(least, "argument")),
            (_, most) => format!("at most {}", counted(most, "argument")),
        };
        let hint = shape.all_named.then(|| format!("Call it as `{}`.", shape.text));
        self.raise_with_hint(TYPE_ERROR, &format!("{}() takes {wanted} ({given} given)", shape.name()), hint)
    }
}
