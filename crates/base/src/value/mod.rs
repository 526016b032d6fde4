//! Values whose type is known only at run time: first values, aggregates, and all that scripts hold and send.

mod json;
mod text;
mod typed;

use std::cmp::Ordering;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use num_bigint::BigInt;
use num_traits::ToPrimitive;
use serde::{Deserialize, Serialize};

pub use self::text::distinguished;
pub use self::typed::{TypedForm, TypedValue};

/// `None`, a boolean, a number, text, or a list, tuple, set or dict of those, or one with a class. Cheap to clone.
///
/// Two values are equal when they are identical: `1` is not `1.0`, and NaN equals itself.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Value {
    #[default]
    None,
    Bool(bool),
    Int(i64),
    /// The decimal digits of an integer that does not fit [`Value::Int`].
    BigInt(Arc<str>),
    Float(f64),
    Text(Arc<str>),
    List(Arc<[Value]>),
    Tuple(Arc<[Value]>),
    /// In insertion order.
    Set(Arc<[Value]>),
    /// In insertion order.
    Dict(Arc<[(Value, Value)]>),
    Typed(Arc<TypedValue>),
}

impl Value {
    /// Reads typed text: a number if it looks like one, and otherwise the text.
    pub fn parse(text: &str) -> Self {
        let text = text.trim();
        let numeric = text.bytes().any(|b| b.is_ascii_digit()) || matches!(text, "inf" | "-inf");
        match (text.parse(), text.parse()) {
            (Ok(int), _) => Self::Int(int),
            (_, Ok(float)) if numeric => Self::Float(float),
            _ => text.into(),
        }
    }

    /// The number, if this is one.
    pub fn as_f64(&self) -> Option<f64> {
        match self {
            Self::Int(int) => Some(*int as f64),
            Self::Float(float) => Some(*float),
            Self::BigInt(digits) => digits.parse().ok(),
            Self::Typed(typed) if typed.form == TypedForm::Wrapper => typed.content.as_f64(),
            _ => None,
        }
    }

    /// The items of a list, tuple or set, or of a named tuple, a deque or the like.
    #[doc(hidden)]
    pub fn items(&self) -> Option<&[Value]> {
        match self {
            Self::List(items) | Self::Tuple(items) | Self::Set(items) => Some(items),
            Self::Typed(typed) if typed.form == TypedForm::NamedTuple => Some(&typed.values),
            Self::Typed(typed) => typed.content.items(),
            _ => None,
        }
    }

    #[doc(hidden)]
    pub fn as_big(&self) -> Option<BigInt> {
        match self {
            Self::Bool(flag) => Some(i64::from(*flag).into()),
            Self::Int(int) => Some((*int).into()),
            Self::BigInt(digits) => digits.parse().ok(),
            _ => None,
        }
    }

    #[doc(hidden)]
    pub fn from_big(big: &BigInt) -> Self {
        big.to_i64().map_or_else(|| Self::BigInt(big.to_string().into()), Self::Int)
    }

    #[doc(hidden)]
    pub fn truth(&self) -> bool {
        match self {
            Self::None => false,
            Self::Bool(flag) => *flag,
            Self::Text(text) => !text.is_empty(),
            Self::Dict(pairs) => !pairs.is_empty(),
            Self::Typed(typed) if typed.form == TypedForm::Wrapper => typed.content.truth(),
            _ => self.items().map_or(self.as_f64() != Some(0.0), |items| !items.is_empty()),
        }
    }

    /// Python's `+` on numbers and booleans.
    #[inline]
    #[doc(hidden)]
    pub fn plus(&self, other: &Self) -> Option<Self> {
        let float = |value: &Self| value.as_f64().or_else(|| value.as_big()?.to_f64());
        Some(match (self, other) {
            (Self::Float(a), Self::Float(b)) => Self::Float(a + b),
            (Self::Int(a), Self::Int(b)) if a.checked_add(*b).is_some() => Self::Int(a + b),
            (Self::Float(_), _) | (_, Self::Float(_)) => Self::Float(float(self)? + float(other)?),
            _ => Self::from_big(&(self.as_big()? + other.as_big()?)),
        })
    }

    /// Python's ordering, except that NaN is the largest number. `None` where `<` would be an error.
    #[doc(hidden)]
    pub fn compare(&self, other: &Self) -> Option<Ordering> {
        match (self, other) {
            (Self::Int(a), Self::Int(b)) => Some(a.cmp(b)),
            (Self::Bool(flag), _) => Self::Int((*flag).into()).compare(other),
            (_, Self::Bool(flag)) => self.compare(&Self::Int((*flag).into())),
            (Self::Typed(_), _) | (_, Self::Typed(_)) => self.plain().compare(&other.plain()),
            (Self::Text(a), Self::Text(b)) => Some(a.cmp(b)),
            (Self::Int(_) | Self::BigInt(_), Self::Int(_) | Self::BigInt(_)) => {
                Some(self.as_big().cmp(&other.as_big()))
            }
            (Self::List(a), Self::List(b)) | (Self::Tuple(a), Self::Tuple(b)) => {
                let mut orders = a.iter().zip(b.iter()).map(|(a, b)| a.compare(b));
                orders.find(|order| *order != Some(Ordering::Equal)).unwrap_or(Some(a.len().cmp(&b.len())))
            }
            _ => {
                let (a, b) = (self.as_f64()?, other.as_f64()?);
                Some(a.partial_cmp(&b).unwrap_or(a.is_nan().cmp(&b.is_nan())))
            }
        }
    }

    /// An order over all values: kinds apart, and within a kind as [`Value::compare`] has it.
    #[doc(hidden)]
    pub fn sort_order(&self, other: &Self) -> Ordering {
        let rank = |value: &Self| match value {
            Self::None => 0,
            Self::Bool(_) => 1,
            Self::Int(_) | Self::BigInt(_) | Self::Float(_) => 2,
            Self::Text(_) => 3,
            Self::List(_) | Self::Tuple(_) | Self::Set(_) => 4,
            Self::Dict(_) | Self::Typed(_) => 5,
        };
        if matches!(self, Self::Typed(_)) || matches!(other, Self::Typed(_)) {
            return self.plain().sort_order(&other.plain());
        }
        rank(self).cmp(&rank(other)).then_with(|| match (self.items(), other.items()) {
            (Some(a), Some(b)) => {
                let mut orders = a.iter().zip(b).map(|(a, b)| a.sort_order(b));
                orders.find(|order| order.is_ne()).unwrap_or(a.len().cmp(&b.len()))
            }
            _ => self.compare(other).unwrap_or(Ordering::Equal),
        })
    }

    /// Its size as the cost model counts it. `None`, a boolean, a number or an enum member is one word. Text is its
    /// UTF-8 bytes over 8, rounded up, and at least one. A container is the sum of what it holds, a dict's keys
    /// included, and an instance the sum of its fields.
    pub fn words(&self) -> u64 {
        let sum = |items: &[Self]| items.iter().map(Self::words).sum::<u64>();
        match self {
            Self::None | Self::Bool(_) | Self::Int(_) | Self::BigInt(_) | Self::Float(_) => 1,
            Self::Text(text) => text.len().div_ceil(8).max(1) as u64,
            Self::List(items) | Self::Tuple(items) | Self::Set(items) => sum(items),
            Self::Dict(pairs) => pairs.iter().map(|(key, value)| key.words() + value.words()).sum(),
            Self::Typed(typed) => match typed.form {
                TypedForm::Instance | TypedForm::NamedTuple => sum(&typed.values),
                TypedForm::Wrapper => typed.content.words(),
                TypedForm::Member => 1,
                TypedForm::Opaque => 0,
            },
        }
    }

    /// The bytes held beyond the value itself, as if none were shared.
    #[doc(hidden)]
    pub fn heap_bytes(&self) -> usize {
        let whole = |value: &Self| size_of::<Self>() + value.heap_bytes();
        match self {
            Self::Text(text) | Self::BigInt(text) => text.len(),
            Self::Dict(pairs) => pairs.iter().map(|(key, value)| whole(key) + whole(value)).sum(),
            Self::Typed(typed) => {
                size_of::<TypedValue>() + typed.values.iter().chain([&typed.content]).map(whole).sum::<usize>()
            }
            _ => self.items().map_or(0, |items| items.iter().map(whole).sum()),
        }
    }
}

/// Processors disagree on the bits of a NaN, so all count as one.
fn float_bits(float: f64) -> u64 {
    if float.is_nan() { f64::NAN.to_bits() } else { float.to_bits() }
}

impl PartialEq for Value {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::None, Self::None) => true,
            (Self::Bool(a), Self::Bool(b)) => a == b,
            (Self::Int(a), Self::Int(b)) => a == b,
            (Self::Float(a), Self::Float(b)) => float_bits(*a) == float_bits(*b),
            (Self::Text(a), Self::Text(b)) | (Self::BigInt(a), Self::BigInt(b)) => a == b,
            (Self::List(a), Self::List(b)) | (Self::Tuple(a), Self::Tuple(b)) | (Self::Set(a), Self::Set(b)) => a == b,
            (Self::Dict(a), Self::Dict(b)) => a == b,
            (Self::Typed(a), Self::Typed(b)) => a == b,
            _ => false,
        }
    }
}

impl Eq for Value {}

impl Hash for Value {
    fn hash<H: Hasher>(&self, state: &mut H) {
        std::mem::discriminant(self).hash(state);
        match self {
            Self::None => {}
            Self::Bool(flag) => flag.hash(state),
            Self::Int(int) => int.hash(state),
            Self::Float(float) => float_bits(*float).hash(state),
            Self::Text(text) | Self::BigInt(text) => text.hash(state),
            Self::List(items) | Self::Tuple(items) | Self::Set(items) => items.hash(state),
            Self::Dict(pairs) => pairs.hash(state),
            Self::Typed(typed) => typed.hash(state),
        }
    }
}

impl From<bool> for Value {
    fn from(flag: bool) -> Self {
        Self::Bool(flag)
    }
}

impl From<i64> for Value {
    fn from(int: i64) -> Self {
        Self::Int(int)
    }
}

impl From<f64> for Value {
    fn from(float: f64) -> Self {
        Self::Float(float)
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}
