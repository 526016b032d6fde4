//! Values as people read them: exactly, as Python's `str` does, or briefly, for a picture.

use std::fmt::{self, Write};

use crate::{TypedForm, TypedValue, Value};

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Text(text) => f.write_str(text),
            _ => write(self, exact, f),
        }
    }
}

impl Value {
    /// As Python's `repr` gives it.
    #[doc(hidden)]
    pub fn repr(&self) -> String {
        Capped::of(self, exact, usize::MAX)
    }

    /// At most `most` characters, with floats rounded. Takes time for those characters only.
    #[doc(hidden)]
    pub fn brief(&self, most: usize) -> String {
        match self {
            Self::Text(text) => crate::abridged(text, most),
            _ => Capped::of(self, rounded, most),
        }
    }
}

struct Capped {
    text: String,
    room: usize,
}

impl Capped {
    fn of(value: &Value, float: fn(f64) -> String, most: usize) -> String {
        let mut out = Self { text: String::new(), room: most };
        if write(value, float, &mut out).is_err() {
            out.text.pop();
            out.text.push('…');
        }
        out.text
    }
}

impl Write for Capped {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        for c in text.chars() {
            self.room = self.room.checked_sub(1).ok_or(fmt::Error)?;
            self.text.push(c);
        }
        Ok(())
    }
}

fn write(value: &Value, float: fn(f64) -> String, out: &mut dyn Write) -> fmt::Result {
    let (open, close) = match value {
        Value::None => return out.write_str("None"),
        Value::Bool(flag) => return out.write_str(if *flag { "True" } else { "False" }),
        Value::Int(int) => return write!(out, "{int}"),
        Value::BigInt(digits) => return out.write_str(digits),
        Value::Float(x) => return out.write_str(&float(*x)),
        Value::Text(text) => return write!(out, "{text:?}"),
        Value::Set(items) if items.is_empty() => return out.write_str("set()"),
        Value::Typed(typed) => return write_typed(typed, float, out),
        Value::List(_) => ("[", "]"),
        Value::Tuple(items) => ("(", if items.len() == 1 { ",)" } else { ")" }),
        Value::Set(_) | Value::Dict(_) => ("{", "}"),
    };
    out.write_str(open)?;
    let pairs = if let Value::Dict(pairs) = value { &pairs[..] } else { &[] };
    let items = value.items().unwrap_or_default().iter().map(|item| (None, item));
    for (i, (key, item)) in items.chain(pairs.iter().map(|(key, item)| (Some(key), item))).enumerate() {
        out.write_str(if i == 0 { "" } else { ", " })?;
        if let Some(key) = key {
            write(key, float, out)?;
            out.write_str(": ")?;
        }
        write(item, float, out)?;
    }
    out.write_str(close)
}

fn write_typed(typed: &TypedValue, float: fn(f64) -> String, out: &mut dyn Write) -> fmt::Result {
    let class = typed.class_name();
    match typed.form {
        TypedForm::Member => return write!(out, "{class}.{}", typed.content),
        TypedForm::Opaque => return write!(out, "<{class}>"),
        TypedForm::Wrapper => write!(out, "{class}(").and_then(|()| write(&typed.content, float, out))?,
        TypedForm::Instance | TypedForm::NamedTuple => {
            write!(out, "{class}(")?;
            for (i, (name, value)) in typed.fields().enumerate() {
                write!(out, "{}{name}=", if i == 0 { "" } else { ", " })?;
                write(value, float, out)?;
            }
        }
    }
    out.write_str(")")
}

fn exact(x: f64) -> String {
    if x.is_nan() { "nan".into() } else { format!("{x:?}") }
}

/// As [`Value::brief`] for each, but floats get as many digits as it takes to tell them apart, up to twelve.
pub fn distinguished(values: &[Value], most: usize) -> Vec<String> {
    let mut floats: Vec<f64> =
        values.iter().filter_map(|it| if let Value::Float(x) = it { Some(*x) } else { None }).collect();
    floats.sort_by(f64::total_cmp);
    let is_enough = |&digits: &usize| {
        floats.windows(2).all(|pair| {
            (pair[1] - pair[0]).abs() <= 1e-12 * pair[0].abs()
                || !pair[0].is_finite()
                || significant(pair[0], digits) != significant(pair[1], digits)
        })
    };
    let digits = (3..12).find(is_enough).unwrap_or(12);
    values
        .iter()
        .map(|value| if let Value::Float(x) = value { significant(*x, digits) } else { value.brief(most) })
        .collect()
}

fn rounded(x: f64) -> String {
    significant(x, 3)
}

/// So many significant digits, but a whole number stays whole.
fn significant(x: f64, digits: usize) -> String {
    let trimmed = |text: &str| text.trim_end_matches('0').trim_end_matches('.').to_owned();
    match x.abs() {
        size if size.is_nan() => "nan".into(),
        f64::INFINITY => if x < 0.0 { "−∞" } else { "∞" }.into(),
        0.0 => "0".into(),
        size @ 1e-3..1e9 => match (digits as f64 - 1.0 - libm::log10(size).floor()) as usize {
            0 => format!("{x:.0}"),
            decimals => trimmed(&format!("{x:.decimals$}")),
        },
        _ => {
            let text = format!("{x:.*e}", digits - 1);
            text.split_once('e').map_or(text.clone(), |(digits, power)| format!("{}e{power}", trimmed(digits)))
        }
    }
}

#[test]
fn floats_get_the_digits_that_tell_them_apart() {
    let values = [0.086_61, 0.086_64, 0.5, f64::INFINITY, 0.5].map(Value::Float);
    assert_eq!(distinguished(&values, 9), ["0.08661", "0.08664", "0.5", "∞", "0.5"]);
    assert_eq!(distinguished(&values[1..], 9)[0], "0.0866");
}

#[test]
fn values_read_exactly_or_briefly() {
    let value = Value::Dict([("d".into(), Value::Tuple([Value::Float(1.0 / 3.0)].into()))].into());
    assert_eq!(value.to_string(), r#"{"d": (0.3333333333333333,)}"#);
    assert_eq!(value.brief(20), r#"{"d": (0.333,)}"#);
    assert_eq!(value.brief(6), r#"{"d":…"#);
    let briefs = [5.0, 10.0, 99.99, 12345.6, 0.015625, 0.00014055, f64::INFINITY].map(|x| Value::Float(x).brief(9));
    assert_eq!(briefs, ["5", "10", "100", "12346", "0.0156", "1.41e-4", "∞"]);
}
