//! Aggregators: named folds over what vertices contribute, seen by all in the next superstep.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::sync::Arc;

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

type MergeFunction = dyn Fn(&Value, &Value) -> Result<Value> + Send + Sync;

#[derive(Clone)]
enum Folding {
    BuiltIn(Fold),
    Custom { start: Value, merge: Arc<MergeFunction> },
}

impl std::fmt::Debug for Folding {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        if let Self::BuiltIn(fold) = self { fold.fmt(out) } else { out.write_str("Custom") }
    }
}

/// A named fold.
#[derive(Clone, Debug)]
pub struct Aggregator {
    #[doc(hidden)]
    pub name: Cow<'static, str>,
    folding: Folding,
    #[doc(hidden)]
    pub persistent: bool,
}

impl Aggregator {
    /// Starts each superstep from 0, infinity, minus infinity, true or false.
    pub fn new(name: impl Into<Cow<'static, str>>, fold: Fold) -> Self {
        Self { name: name.into(), folding: Folding::BuiltIn(fold), persistent: false }
    }

    /// Folds with a function of your own, in vertex order. It must be associative, and `start` must be its identity.
    pub fn custom(
        name: impl Into<Cow<'static, str>>,
        start: impl Into<Value>,
        merge: impl Fn(&Value, &Value) -> Result<Value> + Send + Sync + 'static,
    ) -> Self {
        let folding = Folding::Custom { start: start.into(), merge: Arc::new(merge) };
        Self { name: name.into(), folding, persistent: false }
    }

    /// `None` for a custom one.
    #[inline]
    #[doc(hidden)]
    pub fn fold(&self) -> Option<Fold> {
        if let Folding::BuiltIn(fold) = self.folding { Some(fold) } else { None }
    }

    /// Goes on from its last value instead.
    pub fn persistent(self) -> Self {
        Self { persistent: true, ..self }
    }

    #[doc(hidden)]
    pub fn start(&self) -> Value {
        match &self.folding {
            Folding::BuiltIn(Fold::Sum) => Value::Int(0),
            Folding::BuiltIn(Fold::Min) => Value::Float(f64::INFINITY),
            Folding::BuiltIn(Fold::Max) => Value::Float(f64::NEG_INFINITY),
            Folding::BuiltIn(Fold::And) => Value::Bool(true),
            Folding::BuiltIn(Fold::Or) => Value::Bool(false),
            Folding::Custom { start, .. } => start.clone(),
        }
    }

    /// Merges `next` into `total`.
    #[inline]
    pub(crate) fn add(&self, total: &mut Value, next: Value) -> Result<()> {
        match (&self.folding, &mut *total, &next) {
            (Folding::BuiltIn(Fold::Sum), Value::Float(total), Value::Float(next)) => *total += next,
            (Folding::BuiltIn(fold), ..) => *total = self.merged(*fold, total, next)?,
            (Folding::Custom { merge, .. }, ..) => *total = merge(total, &next)?,
        }
        Ok(())
    }

    /// Merges the totals of some blocks in pairs. From the left, a growing list would be copied for each block.
    pub(crate) fn merge_in_pairs(&self, totals: &[Value]) -> Result<Value> {
        let [_, _, ..] = totals else { return Ok(totals.first().map_or_else(|| self.start(), Value::clone)) };
        let (left, right) = totals.split_at(totals.len() / 2);
        let mut total = self.merge_in_pairs(left)?;
        self.add(&mut total, self.merge_in_pairs(right)?).map(|()| total)
    }

    fn merged(&self, fold: Fold, total: &Value, next: Value) -> Result<Value> {
        // Text and tuples cannot be compared with an infinity, so the first of them replaces the start value.
        let extreme = |wanted: Ordering| match next.compare(total) {
            None if *total == self.start() && next != Value::None => Some(next.clone()),
            order => Some(if order? == wanted { next.clone() } else { total.clone() }),
        };
        let merged = match fold {
            Fold::Sum => total.plus(&next),
            Fold::Min => extreme(Ordering::Less),
            Fold::Max => extreme(Ordering::Greater),
            Fold::And => Some(Value::Bool(total.truth() && next.truth())),
            Fold::Or => Some(Value::Bool(total.truth() || next.truth())),
        };
        merged.ok_or_else(|| {
            let (name, fold) = (&self.name, format!("{fold:?}").to_lowercase());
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
