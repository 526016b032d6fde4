//! What all models do with a batch's effects: aggregates, new values, and the count of their bytes.

use std::sync::Arc;

use superstep_base::Value;

use super::{Codec, Declined, LaneValues, Packed, PackedColumn, WordKind};
use crate::block::BLOCK;
use crate::{Context, Fold};

/// As [`Outbox::partials`](crate::outbox::Outbox). `slots` are those of the lanes, and hold whole blocks' worth.
pub(super) fn fold_contributions(
    context: &Context<'_>,
    codec: &Codec,
    slots: &[u32],
    contributions: &[(usize, LaneValues)],
) -> Result<Vec<(u32, usize, Value)>, Declined> {
    let mut partials = Vec::new();
    for (index, given) in contributions {
        let (aggregator, mut start) = (&context.aggregators[*index], 0);
        while start < given.values.len() {
            let first = slots[given.lane(start)] / BLOCK as u32 * BLOCK as u32;
            let is_in_block = |slot: u32| slot < first + BLOCK as u32;
            let end = start
                + match &given.lanes {
                    Some(lanes) => lanes[start..].partition_point(|&lane| is_in_block(slots[lane as usize])),
                    None => slots[start..].partition_point(|&slot| is_in_block(slot)),
                };
            let total = match (aggregator.fold(), &given.values) {
                (Some(Fold::Sum), PackedColumn::Words(WordKind::Float, words)) => {
                    Value::Float(words[start..end].iter().fold(0.0, |sum, &word| sum + f64::from_bits(word)))
                }
                (Some(Fold::Sum), PackedColumn::Words(WordKind::Int | WordKind::Bool, words))
                    if let Some(sum) =
                        words[start..end].iter().try_fold(0i64, |sum, &word| sum.checked_add(word as i64)) =>
                {
                    Value::Int(sum)
                }
                _ => {
                    let mut total = aggregator.start();
                    for nth in start..end {
                        aggregator
                            .add(&mut total, codec.value(&given.values.get(nth)))
                            .map_err(|_| Declined::SILENTLY)?;
                    }
                    total
                }
            };
            partials.push((first, *index, total));
            start = end;
        }
    }
    Ok(partials)
}

/// What values have grown by, and what others have shrunk by.
#[derive(Default)]
pub(super) struct HeldBytes(pub (usize, usize));

impl HeldBytes {
    #[inline(always)]
    pub fn set_word(&mut self, codec: &Codec, place: &mut Packed, kind: WordKind, bits: u64) {
        match place {
            Packed::Word(old_kind, old_bits) if old_kind.is_bare() && kind.is_bare() => {
                (*old_kind, *old_bits) = (kind, bits);
            }
            _ => self.replace(codec, place, Packed::Word(kind, bits)),
        }
    }

    #[inline(always)]
    pub fn set(&mut self, codec: &Codec, place: &mut Packed, value: Packed) {
        match value {
            Packed::Word(kind, bits) => self.set_word(codec, place, kind, bits),
            _ => self.replace(codec, place, value),
        }
    }

    #[inline(never)]
    fn replace(&mut self, codec: &Codec, place: &mut Packed, value: Packed) {
        let (old, new) = (codec.heap_bytes(place), codec.heap_bytes(&value));
        self.0.0 += new.saturating_sub(old);
        self.0.1 += old.saturating_sub(new);
        *place = value;
    }
}

/// What `messages` hold beyond themselves. Words and pairs hold nothing, and nor does one that shares
/// all with the one before.
pub(super) fn message_bytes(codec: &Codec, messages: &PackedColumn) -> usize {
    let is_shared =
        |a: &Packed, b: &Packed| matches!((a, b), (Packed::Compound(a), Packed::Compound(b)) if Arc::ptr_eq(a, b));
    let bytes = |message: &Packed| {
        if let Packed::Word(..) | Packed::Pair { .. } = message { 0 } else { codec.heap_bytes(message) }
    };
    match messages {
        PackedColumn::Any(all) => all.chunk_by(is_shared).map(|same| bytes(&same[0])).sum(),
        PackedColumn::Words(..) => 0,
    }
}
