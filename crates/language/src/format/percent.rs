//! `template % arguments`.

use super::spec::{FormatSpec, take_number};
use super::values::format_float;
use crate::internal::*;

type Arguments = std::vec::IntoIter<Object>;

impl VirtualMachine {
    pub(crate) fn percent_format(&mut self, template: Ref, operand: Object) -> Eval {
        let (text, plain) = (self.text_of(Str(template))?, self.heap.plain(operand));
        let is_mapping =
            !matches!(plain, Tuple(_) | Str(_)) && self.lookup(self.class_of(operand), names::GETITEM).is_some();
        let mut arguments = if let Tuple(at) = plain { self.copy_items(at)? } else { vec![operand] }.into_iter();
        let (mut out, mut rest) = (String::new(), text.as_str());
        while let Some((before, after)) = rest.split_once('%') {
            out.push_str(before);
            rest = after;
            if let Some(after) = rest.strip_prefix('%') {
                out.push('%');
                rest = after;
                continue;
            }
            if rest.starts_with('(') {
                if !is_mapping {
                    throw!(self, TYPE_ERROR, "format requires a mapping");
                }
                let key = self.mapping_key(&mut rest)?;
                arguments = vec![self.item(operand, key)?].into_iter();
            }
            let spec = self.percent_spec(&mut rest, &mut arguments)?;
            let argument = self.next_argument(&mut arguments)?;
            let Some(field) = self.percent_field(spec, argument)? else {
                let (kind, index) = (spec.kind.unwrap_or(' '), text[..text.len() - rest.len()].chars().count() - 1);
                throw!(
                    self,
                    VALUE_ERROR,
                    "unsupported format character '{kind}' (0x{:x}) at index {index}",
                    u32::from(kind)
                );
            };
            self.append_text(&mut out, &field)?;
        }
        if arguments.next().is_some() && !is_mapping {
            throw!(self, TYPE_ERROR, "not all arguments converted during string formatting");
        }
        self.new_text(out + rest)
    }

    /// Counts the work, and stops before a text outgrows the limit.
    pub(crate) fn append_text(&mut self, out: &mut String, more: &str) -> Eval<()> {
        let size = (out.len() + more.len()) as u64;
        self.reserve(if size > self.limits.bytes { size } else { more.len() as u64 })?;
        out.push_str(more);
        self.work(2)
    }

    fn next_argument(&mut self, arguments: &mut Arguments) -> Eval {
        arguments.next().ok_or_else(|| self.raise(TYPE_ERROR, "not enough arguments for format string"))
    }

    fn mapping_key(&mut self, rest: &mut &str) -> Eval {
        let mut depth = 0;
        let end = rest.find(|char| {
            depth += i32::from(char == '(') - i32::from(char == ')');
            depth == 0
        });
        let Some(end) = end else { throw!(self, VALUE_ERROR, "incomplete format key") };
        let key = self.heap.new_str(&rest[1..end]);
        *rest = &rest[end + 1..];
        Ok(key)
    }

    fn percent_number(&mut self, rest: &mut &str, arguments: &mut Arguments) -> Eval<i64> {
        let Some(after) = rest.strip_prefix('*') else { return Ok(take_number(rest).unwrap_or(0) as i64) };
        *rest = after;
        let number = self.next_argument(arguments)?.as_int().ok_or_else(|| self.raise(TYPE_ERROR, "* wants int"))?;
        Ok(number.clamp((-i32::MAX).into(), i32::MAX.into()))
    }

    fn percent_spec(&mut self, rest: &mut &str, arguments: &mut Arguments) -> Eval<FormatSpec> {
        let flags;
        (flags, *rest) = rest.split_at(rest.bytes().take_while(|byte| b"-+ #0".contains(byte)).count());
        let width = self.percent_number(rest, arguments)?;
        let mut precision = None;
        if let Some(after) = rest.strip_prefix('.') {
            *rest = after;
            precision = Some(self.percent_number(rest, arguments)?.max(0) as usize);
        }
        let mut chars = rest.strip_prefix(['h', 'l', 'L']).unwrap_or(rest).chars();
        let Some(kind) = chars.next() else { throw!(self, VALUE_ERROR, "incomplete format") };
        *rest = chars.as_str();
        let is_left = flags.contains('-') || width < 0;
        Ok(FormatSpec {
            align: is_left.then_some('<'),
            sign: ['+', ' '].into_iter().find(|sign| flags.contains(*sign)),
            alternate: flags.contains('#'),
            zero: flags.contains('0') && !is_left && !"srac".contains(kind),
            width: width.unsigned_abs() as usize,
            precision,
            kind: Some(kind),
            ..FormatSpec::default()
        })
    }

    /// `None` if there is no such kind of field.
    fn percent_field(&mut self, spec: FormatSpec, argument: Object) -> Eval<Option<String>> {
        let (kind, plain) = (spec.kind.unwrap_or(' '), self.heap.plain(argument));
        self.reserve_field(&spec, !"sra".contains(kind))?;
        Ok(Some(match (kind, plain) {
            ('s' | 'r' | 'a', _) => self
                .format_field(argument, kind as u8, Object::None)
                .map(|text| self.pad_text(&spec, text.at(), '>'))?,
            ('c', Str(at)) if self.heap.str_data(at).chars == 1 => spec.pad("", self.heap.str(at), '>'),
            ('e' | 'E' | 'f' | 'F' | 'g' | 'G', _) => format_float(&spec, self.float(argument)?),
            ('d' | 'i' | 'u' | 'o' | 'x' | 'X' | 'c', _) => {
                let is_decimal = "diu".contains(kind);
                let converted = if is_decimal { self.invoke_special(argument, names::INT, &[])? } else { None };
                match self.try_integer(converted.unwrap_or(argument))? {
                    Some(int) => self.format_integer(&spec, int)?,
                    None if kind == 'c' => throw!(self, TYPE_ERROR, "%c requires int or char"),
                    None => {
                        let wanted = if is_decimal { "a real number" } else { "an integer" };
                        throw!(
                            self,
                            TYPE_ERROR,
                            "%{kind} format: {wanted} is required, not {}",
                            self.type_name(argument)
                        )
                    }
                }
            }
            _ => return Ok(None),
        }))
    }
}
