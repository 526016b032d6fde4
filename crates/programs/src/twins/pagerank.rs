//! The twin of `pagerank.py` and `pagerank-ldbc.py`.

use superstep_base::{Result, Value};
use superstep_engine::{Aggregator, Combiner, Fold, Inspectable, Master, NewVertex, Program, Rules, Vertex};

/// Each aggregator's place among those declared, and its name.
const CHANGE: (usize, &str) = (0, "change");
const SINKS: (usize, &str) = (1, "sinks");

pub struct PageRank {
    pub iterations: u32,
    pub damping: f64,
    pub tolerance: f64,
    pub shares_sinks: bool,
}

impl Program for PageRank {
    type Value = f64;
    type Message = f64;
    type Edge = f64;

    fn init(&self, vertex: &NewVertex<'_>) -> Result<f64> {
        Ok(1.0 / vertex.num_vertices() as f64)
    }

    #[inline(always)]
    fn compute(&self, vertex: &mut Vertex<'_, Self>, messages: &[f64]) -> Result<()> {
        let (d, n) = (self.damping, vertex.num_vertices() as f64);
        if vertex.superstep() > 0 {
            let mut received = messages.iter().fold(0.0, |sum, share| sum + share);
            if self.shares_sinks {
                received += vertex.sum(SINKS.0) / n;
            }
            let rank = (1.0 - d) / n + d * received;
            let old = std::mem::replace(vertex.value_mut(), rank);
            vertex.add_to_sum(CHANGE.0, (rank - old).abs())?;
        }
        let (rank, degree) = (*vertex.value(), vertex.degree());
        if vertex.superstep() == self.iterations {
            vertex.vote_to_halt();
        } else if degree > 0 {
            vertex.send_to_neighbors(rank / f64::from(degree));
        } else if self.shares_sinks {
            vertex.add_to_sum(SINKS.0, rank)?;
        }
        Ok(())
    }

    fn combiner(&self) -> Option<impl Combiner<f64>> {
        Some(|a: &f64, b: &f64| a + b)
    }

    fn master(&self, master: &mut Master<'_>) -> Result<()> {
        if master.superstep() > 1 && master.aggregated(CHANGE.1)?.as_f64() < Some(self.tolerance) {
            master.halt();
        }
        Ok(())
    }

    fn rules(&self) -> Rules {
        let rules = Rules::default().aggregator(Aggregator::new(CHANGE.1, Fold::Sum));
        if self.shares_sinks { rules.aggregator(Aggregator::new(SINKS.1, Fold::Sum)) } else { rules }
    }
}

impl Inspectable for PageRank {
    fn show_value(&self, rank: &f64) -> Value {
        Value::Float(*rank)
    }

    fn show_message(&self, share: &f64) -> Value {
        Value::Float(*share)
    }
}
