//! `format` of text, integers and floats.

use num_traits::Signed;

use super::escape_non_ascii;
use super::floats::float_digits;
use super::spec::FormatSpec;
use crate::internal::*;

/// `kind` is one of `eEfFgGn%`, or none.
pub(super) fn format_float(spec: &FormatSpec, float: f64) -> String {
    let (size, style) = match spec.kind.map(|kind| kind.to_ascii_lowercase()) {
        Some('%') => (float.abs() * 100.0, Some('f')),
        Some('n') => (float.abs(), Some('g')),
        style => (float.abs(), style),
    };
    let mut text = float_digits(size, style, spec.precision, spec.alternate);
    let is_zero =
        size.is_finite() && text.bytes().take_while(|byte| *byte != b'e').all(|byte| matches!(byte, b'0' | b'.'));
    match spec.kind {
        Some('%') => text.push('%'),
        Some('E' | 'F' | 'G') => text.make_ascii_uppercase(),
        _ => {}
    }
    if spec.width == 0 && spec.grouping.is_none() && spec.sign.is_none() && float > 0.0 {
        return text;
    }
    let (whole, rest) = text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
    spec.number(float.is_sign_negative() && !float.is_nan() && !(is_zero && spec.no_negative_zero), "", whole, rest)
}

impl Machine {
    /// A field of an f-string. `conversion` is `s`, `r`, `a` or zero, and `spec` is a `Str` or `None`.
    pub(crate) fn format_field(&mut self, object: Object, conversion: u8, spec: Object) -> Eval {
        let object = match conversion {
            b's' => self.str(object)?,
            b'r' => self.repr(object)?,
            b'a' => self.repr_text(object).and_then(|text| self.new_text(escape_non_ascii(&text)))?,
            _ => object,
        };
        if !object.is_custom() {
            return self.plain_format(object, spec);
        }
        let spec = spec.some().unwrap_or_else(|| self.heap.new_str(""));
        match self.invoke_special(object, names::FORMAT, &[spec])?.map(|text| self.heap.plain(text)) {
            Some(text @ Str(_)) => Ok(text),
            other => throw!(
                self,
                TYPE_ERROR,
                "__format__ must return a str, not {}",
                self.type_name(other.unwrap_or(Missing))
            ),
        }
    }

    /// `object` can be an instance that wraps a built-in value.
    pub(crate) fn plain_format(&mut self, object: Object, spec: Object) -> Eval {
        let Some(spec) =
            spec.some().map(|spec| self.text(spec)).transpose()?.filter(|spec| !self.heap.str(*spec).is_empty())
        else {
            return self.str(object);
        };
        let (plain, name) = (self.heap.plain(object), self.type_name(object));
        if !plain.is_number() && !matches!(plain, Str(_)) {
            throw!(self, TYPE_ERROR, "unsupported format string passed to {name}.__format__");
        }
        let spec = FormatSpec::parse(self.heap.str(spec), name).map_err(|message| self.raise(VALUE_ERROR, &message))?;
        self.reserve_field(&spec, plain.is_number())?;
        let text = match (plain, spec.kind) {
            (Str(at), None | Some('s')) => self.format_text(&spec, at)?,
            (_, None | Some('d' | 'n' | 'b' | 'o' | 'x' | 'X' | 'c')) if plain.is_integer() => {
                if spec.precision.is_some() {
                    throw!(self, VALUE_ERROR, "Precision not allowed in integer format specifier");
                } else if spec.no_negative_zero {
                    throw!(self, VALUE_ERROR, "Negative zero coercion (z) not allowed in integer format specifier");
                } else if spec.kind == Some('c') && (spec.sign.is_some() || spec.alternate) {
                    let what = if spec.sign.is_some() { "Sign" } else { "Alternate form (#)" };
                    throw!(self, VALUE_ERROR, "{what} not allowed with integer format specifier 'c'");
                }
                self.format_integer(&spec, plain)?
            }
            (_, None | Some('e' | 'E' | 'f' | 'F' | 'g' | 'G' | 'n' | '%')) if plain.is_number() => {
                format_float(&spec, self.number_to_float(plain)?)
            }
            (_, kind) => {
                throw!(
                    self,
                    VALUE_ERROR,
                    "Unknown format code '{}' for object of type '{}'",
                    kind.unwrap_or(' '),
                    self.type_name(object)
                )
            }
        };
        self.new_text(text)
    }

    pub(super) fn reserve_field(&mut self, spec: &FormatSpec, is_number: bool) -> Eval<()> {
        let bytes = spec.width as u64 * spec.fill.map_or(1, char::len_utf8) as u64
            + spec.precision.filter(|_| is_number).unwrap_or(0) as u64;
        self.reserve(bytes)?;
        self.spend(8 + bytes / 4)
    }

    fn format_text(&mut self, spec: &FormatSpec, at: Ref) -> Eval<String> {
        let refused = match spec {
            FormatSpec { grouping: Some(grouping), .. } => {
                throw!(self, VALUE_ERROR, "Cannot specify '{grouping}' with 's'.")
            }
            FormatSpec { sign: Some(' '), .. } => "Space",
            FormatSpec { sign: Some(_), .. } => "Sign",
            FormatSpec { no_negative_zero: true, .. } => "Negative zero coercion (z)",
            FormatSpec { alternate: true, .. } => "Alternate form (#)",
            FormatSpec { align: Some('='), .. } => "'=' alignment",
            _ => return Ok(self.pad_text(spec, at, '<')),
        };
        throw!(self, VALUE_ERROR, "{refused} not allowed in string format specifier")
    }

    pub(super) fn pad_text(&self, spec: &FormatSpec, at: Ref, usual_align: char) -> String {
        let data = self.heap.str_data(at);
        spec.pad("", &data.text[..data.offset(spec.precision.unwrap_or(data.chars).min(data.chars))], usual_align)
    }

    /// A precision is the least number of digits, as `%` has it.
    pub(super) fn format_integer(&mut self, spec: &FormatSpec, int: Object) -> Eval<String> {
        let (radix, prefix) = match spec.kind {
            Some('b') => (2, "0b"),
            Some('o') => (8, "0o"),
            Some('x') => (16, "0x"),
            Some('X') => (16, "0X"),
            Some('c') => match int.as_int().and_then(|code| char::from_u32(code.try_into().ok()?)) {
                Some(char) => return Ok(spec.pad("", &char.to_string(), '>')),
                None => throw!(self, OVERFLOW_ERROR, "%c arg not in range(0x110000)"),
            },
            _ => (10, ""),
        };
        let big = self.big_integer(int)?;
        self.reserve(big.bits())?;
        let mut digits = match int {
            Big(at) if radix == 10 => self.decimal(at)?.replace('-', ""),
            _ => big.magnitude().to_str_radix(radix),
        };
        digits.insert_str(0, &"0".repeat(spec.precision.unwrap_or(0).saturating_sub(digits.len())));
        if spec.kind == Some('X') {
            digits.make_ascii_uppercase();
        }
        Ok(spec.number(big.is_negative(), if spec.alternate { prefix } else { "" }, &digits, ""))
    }

    /// `bin`, `oct` and `hex`.
    pub(crate) fn format_in_base(&mut self, int: Object, kind: char) -> Eval {
        let (spec, int) =
            (FormatSpec { alternate: true, kind: Some(kind), ..FormatSpec::default() }, self.integer(int)?);
        self.format_integer(&spec, int).and_then(|text| self.new_text(text))
    }
}
