//! Aggregators: named folds over what vertices contribute, seen by all in the next superstep.

use std::borrow::Cow;
use std::cmp::Ordering;

use superstep_base::{Error, Result, Value, choices};

/// How an aggregator merges contributions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Fold {
    Sum,
    Min,
    Max,
    And,
    Or,
}

/// A named fold.
#[derive(Clone, Debug)]
pub struct Aggregator {
    #[doc(hidden)]
    pub name: Cow<'static, str>,
    #[doc(hidden)]
    pub fold: Fold,
    #[doc(hidden)]
    pub persistent: bool,
}

impl Aggregator {
    /// Starts each superstep from 0, infinity, minus infinity, true or false.
    pub fn new(name: impl Into<Cow<'static, str>>, fold: Fold) -> Self {
        Self { name: name.into(), fold, persistent: false }
    }

    /// Goes on from its last value instead.
    pub fn persistent(self) -> Self {
        Self { persistent: true, ..self }
    }

    #[doc(hidden)]
    pub fn start(&self) -> Value {
        match self.fold {
            Fold::Sum => Value::Int(0),
            Fold::Min => Value::Float(f64::INFINITY),
            Fold::Max => Value::Float(f64::NEG_INFINITY),
            Fold::And => Value::Bool(true),
            Fold::Or => Value::Bool(false),
        }
    }

    /// Merges `next` into `total`.
    #[inline]
    pub(crate) fn add(&self, total: &mut Value, next: Value) -> Result<()> {
        match (self.fold, &mut *total, &next) {
            (Fold::Sum, Value::Float(total), Value::Float(next)) => *total += next,
            _ => *total = self.merged(total, next)?,
        }
        Ok(())
    }

    fn merged(&self, total: &Value, next: Value) -> Result<Value> {
        // Text and tuples cannot be compared with an infinity, so the first of them replaces the start value.
        let extreme = |wanted: Ordering| match next.compare(total) {
            None if *total == self.start() && next != Value::None => Some(next.clone()),
            order => Some(if order? == wanted { next.clone() } else { total.clone() }),
        };
        let merged = match self.fold {
            Fold::Sum => total.plus(&next),
            Fold::Min => extreme(Ordering::Less),
            Fold::Max => extreme(Ordering::Greater),
            Fold::And => Some(Value::Bool(total.truth() && next.truth())),
            Fold::Or => Some(Value::Bool(total.truth() || next.truth())),
        };
        merged.ok_or_else(|| {
            let (name, fold) = (&self.name, format!("{:?}", self.fold).to_lowercase());
            Error::fail(format!(
                "the aggregator `{name}` cannot take the {fold} of {} and {}",
                total.brief(40),
                next.brief(40)
            ))
        })
    }
}

/// Which of `aggregators` has this name.
#[inline(always)]
pub(crate) fn find(aggregators: &[Aggregator], name: &str) -> Result<usize> {
    // Against a short literal, the comparison compiles to a few instructions.
    for (index, known) in aggregators.iter().enumerate() {
        if known.name.as_bytes() == name.as_bytes() {
            return Ok(index);
        }
    }
    Err(unknown(aggregators, name))
}

#[cold]
fn unknown(aggregators: &[Aggregator], name: &str) -> Error {
    let known: Vec<&str> = aggregators.iter().map(|aggregator| &*aggregator.name).collect();
    let declare = || format!("Declare it at the top: `AGGREGATORS = {{\"{name}\": \"sum\"}}`.");
    Error::fail(format!("there is no aggregator called `{name}`")).hint(choices(name, &known).unwrap_or_else(declare))
}
