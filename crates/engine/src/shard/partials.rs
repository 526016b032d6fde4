//! What each shard gives to the aggregators, and how that folds in the blocks of the whole graph.

use std::mem::take;

use serde::{Deserialize, Serialize};
use superstep_base::{Result, Value};

use super::{Shard, from_bytes, to_bytes};
use crate::barrier::publish;
use crate::outbox::Outbox;
use crate::{Aggregator, ValueProgram};

/// Each entry has its aggregator's index.
#[derive(Serialize, Deserialize)]
struct Partials {
    /// The single contributions to the block that began in an earlier shard, with its number.
    continued: Vec<(Option<u64>, usize, Value)>,
    /// The totals of the other blocks, and then those of added vertices, which have no number.
    totals: Vec<(Option<u64>, usize, Value)>,
}

impl<P: ValueProgram> Shard<P> {
    pub(super) fn partials(&self, outbox: &mut Outbox<P>) -> Vec<u8> {
        let numbered = |entries: Vec<(u32, usize, Value)>| {
            entries.into_iter().map(|(slot, index, value)| (self.fold_block(slot), index, value)).collect()
        };
        let (continued, totals) = (numbered(take(&mut outbox.contributions)), numbered(take(&mut outbox.partials)));
        to_bytes(&Partials { continued, totals })
    }
}

/// `of_shards` are in the order of the shards.
pub(super) fn fold<P: ValueProgram>(
    aggregators: &[Aggregator],
    aggregates: &mut [Value],
    of_shards: &[&[u8]],
) -> Result<()> {
    let mut totals = vec![Vec::<(Option<u64>, Value)>::new(); aggregators.len()];
    let mut of_added = Vec::new();
    for bytes in of_shards {
        let Partials { continued, totals: own } = from_bytes(bytes)?;
        for (block, index, value) in continued {
            let (aggregator, totals) = (&aggregators[index], &mut totals[index]);
            let begun = totals.pop_if(|(last, _)| *last == block);
            let (_, total) = totals.push_mut(begun.unwrap_or_else(|| (block, aggregator.start())));
            aggregator.add(total, value)?;
        }
        for (block, index, total) in own {
            if block.is_some() { totals[index].push((block, total)) } else { of_added.push((0, index, total)) }
        }
    }
    let of_loaded =
        totals.into_iter().enumerate().flat_map(|(index, all)| all.into_iter().map(move |it| (0, index, it.1)));
    let partials = of_loaded.chain(of_added).collect();
    publish(aggregators, aggregates, &mut [Outbox::<P> { partials, ..Outbox::empty() }])
}
