//! When two values count as the same, and how far apart they are when not.

use superstep_base::Value;
use superstep_engine::Simulation;
use superstep_graph::Id;

/// Floats that agree to this share of their size differ only by rounding.
const ROUNDING: f64 = 1e-9;

/// Equality as a program has it, but for rounding.
#[derive(Clone, Copy)]
pub struct Tolerance {
    /// Differences up to this are ignored even between tiny floats, which may be left over from cancelling large ones.
    pub floor: f64,
    /// Whether the order within sets and dicts counts.
    pub ordered: bool,
    /// The share of their size by which floats may differ.
    pub relative: f64,
}

impl Tolerance {
    pub fn with_floor(floor: f64) -> Self {
        Self { floor, ordered: false, relative: ROUNDING }
    }

    /// For the results of `state`.
    pub fn for_values(state: &dyn Simulation) -> Self {
        let values: Vec<Value> = state.vertices().into_iter().map(|slot| state.result(slot)).collect();
        let [least, most] = span(&values);
        Self::with_floor(1e-12 * most.max(-least).min(1.0))
    }

    /// For what one call makes of `inputs`.
    pub fn for_call(inputs: &[Value]) -> Self {
        let [least, most] = span(inputs);
        // A huge float that nothing can cancel is more likely to stand for infinity than to cause rounding.
        let scale = if least < 0.0 && most > 0.0 { most.max(-least) } else { most.max(-least).min(1e6) };
        Self::with_floor(8.0 * f64::EPSILON * inputs.len() as f64 * scale)
    }

    pub fn values(self, a: &Value, b: &Value) -> bool {
        match (a, b) {
            _ if a == b => true,
            (Value::Float(_), _) | (_, Value::Float(_)) => a.as_f64().zip(b.as_f64()).is_some_and(|(a, b)| {
                let gap = (a - b).abs();
                a == b || gap.is_finite() && gap <= self.floor.max(self.relative * a.abs().max(b.abs()))
            }),
            (Value::List(a), Value::List(b)) | (Value::Tuple(a), Value::Tuple(b)) => self.lists(a, b),
            (Value::Set(a), Value::Set(b)) => self.bags(a.to_vec(), b.to_vec()),
            (Value::Dict(a), Value::Dict(b)) => {
                let pair = |(key, value): &(Value, Value)| Value::Tuple([key.clone(), value.clone()].into());
                self.bags(a.iter().map(pair).collect(), b.iter().map(pair).collect())
            }
            _ => false,
        }
    }

    pub fn lists(self, a: &[Value], b: &[Value]) -> bool {
        a.len() == b.len() && a.iter().zip(b).all(|(a, b)| self.values(a, b))
    }

    pub fn bags(self, mut a: Vec<Value>, mut b: Vec<Value>) -> bool {
        if !self.ordered {
            a.sort_by(Value::sort_order);
            b.sort_by(Value::sort_order);
        }
        self.lists(&a, &b)
    }

    /// Those of `ids` that have different results in two states, in vertex order. `None` is for a missing vertex.
    pub fn differences(self, states: [&dyn Simulation; 2], mut ids: Vec<Id>) -> Vec<(Id, [Option<Value>; 2])> {
        ids.sort();
        ids.dedup();
        let difference = |id: Id| {
            let values = states.map(|state| {
                state.setup().slot(&id).filter(|&slot| state.vertex_status(slot).exists).map(|slot| state.result(slot))
            });
            let same = match &values {
                [Some(a), Some(b)] => self.values(a, b),
                [a, b] => a == b,
            };
            (!same).then_some((id, values))
        };
        ids.into_iter().filter_map(difference).collect()
    }
}

/// The ids of the vertices that exist in either state.
pub fn all_ids(states: [&dyn Simulation; 2]) -> Vec<Id> {
    states.iter().flat_map(|state| state.vertices().into_iter().map(|slot| state.setup().id(slot))).collect()
}

/// The least and the greatest of 0 and the finite floats in `values`.
fn span<'a>(values: impl IntoIterator<Item = &'a Value>) -> [f64; 2] {
    let of = |value: &Value| match value {
        Value::Float(x) if x.is_finite() => [*x, *x],
        Value::Dict(pairs) => span(pairs.iter().map(|(_, value)| value).collect::<Vec<_>>()),
        _ => value.items().map_or([0.0; 2], span),
    };
    values.into_iter().map(of).fold([0.0; 2], |[least, most], [a, b]| [least.min(a), most.max(b)])
}

/// The gap between numbers, summed over the parts of a collection. Any other difference counts 1.
pub fn distance(a: &Value, b: &Value) -> f64 {
    if a == b {
        return 0.0;
    }
    let extra = |a: usize, b: usize| a.abs_diff(b) as f64;
    match (a, b, a.as_f64().zip(b.as_f64()), a.items().zip(b.items())) {
        (Value::Float(_), _, Some((a, b)), _) | (_, Value::Float(_), Some((a, b)), _) if a == b => 0.0,
        // Large integers can differ by less than a float shows.
        (.., Some((a, b)), _) => Some((a - b).abs()).filter(|gap| *gap > 0.0).unwrap_or(1.0),
        (.., Some((a, b))) => a.iter().zip(b).map(|(a, b)| distance(a, b)).sum::<f64>() + extra(a.len(), b.len()),
        (Value::Dict(a), Value::Dict(b), ..) => {
            let pairs = a.iter().zip(b.iter()).map(|(a, b)| if a.0 == b.0 { distance(&a.1, &b.1) } else { 1.0 });
            pairs.sum::<f64>() + extra(a.len(), b.len())
        }
        _ => 1.0,
    }
}
