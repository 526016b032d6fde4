//! Mail as bare words, and the merges that need no call of the program.

use superstep_base::Result;

use super::{KnownMerge, Packed, PackedColumn, PackedModel, WordKind};
use crate::Combiner;
use crate::mail::Sent;
use crate::outbox::Outbox;

/// One task's mail.
#[derive(Clone, Default)]
pub(crate) struct WordMail {
    pub(super) kind: WordKind,
    pub(super) sends: Vec<Sent<u64>>,
}

/// Adds messages to an outbox. `address` gives the sender and the target of each.
#[inline(always)]
pub(super) fn post<P: PackedModel>(
    outbox: &mut Outbox<P>,
    messages: PackedColumn,
    addresses: impl Iterator<Item = (u32, u32)>,
) {
    let own = &mut outbox.words;
    match messages {
        PackedColumn::Words(kind, words) if outbox.mail.is_empty() && (own.sends.is_empty() || own.kind == kind) => {
            own.kind = kind;
            own.sends.extend(addresses.zip(words).map(|((sender, target), message)| Sent { sender, target, message }));
        }
        messages => {
            unpack_words(outbox);
            let sends = addresses.zip(messages.into_vec());
            outbox.mail.extend(sends.map(|((sender, target), message)| Sent { sender, target, message }));
        }
    }
}

/// Moves an outbox's words to its other mail, of which it has none yet.
pub(super) fn unpack_words<P: PackedModel>(outbox: &mut Outbox<P>) {
    let WordMail { kind, sends } = std::mem::take(&mut outbox.words);
    let sent = |Sent { sender, target, message }| Sent { sender, target, message: Packed::Word(kind, message) };
    outbox.mail.extend(sends.into_iter().map(sent));
}

/// Leaves words in the outboxes only if all their mail is words of one kind.
pub(super) fn unify_mail<P: PackedModel>(outboxes: &mut [Outbox<P>], allows_words: bool) {
    let kinds = || outboxes.iter().filter(|outbox| !outbox.words.sends.is_empty()).map(|outbox| outbox.words.kind);
    let first = kinds().next();
    if !allows_words || kinds().any(|kind| Some(kind) != first) || outboxes.iter().any(|it| !it.mail.is_empty()) {
        outboxes.iter_mut().for_each(unpack_words);
    }
}

#[derive(Clone, Copy)]
pub(super) enum WordMerge {
    FloatSum,
    IntSum,
    LeastInt,
    GreatestInt,
    LeastFloat,
    GreatestFloat,
}

impl WordMerge {
    /// The merge that gives what the program's would, for up to `count` of these `words` at a time.
    #[inline]
    pub fn of(known: KnownMerge, kind: WordKind, count: usize, words: impl Iterator<Item = u64>) -> Option<Self> {
        use KnownMerge::{All, Any, Greatest, Least, Sum};
        use WordKind::{Bool, Float, Int, Text};
        match (known, kind) {
            (Sum, Float) => Some(Self::FloatSum),
            (Sum, Int) => {
                let largest = words.fold(0, |largest, word| largest | (word as i64).unsigned_abs());
                largest.checked_mul(count as u64).filter(|&sum| sum <= i64::MAX as u64).map(|_| Self::IntSum)
            }
            (Least, Int | Bool | Text) | (All, Bool) => Some(Self::LeastInt),
            (Greatest, Int | Bool | Text) | (Any, Bool) => Some(Self::GreatestInt),
            (Least | Greatest, Float) => {
                // With these two, the result would depend on how the comparison is written.
                let is_odd = |word| f64::from_bits(word).is_nan() | (word == (-0.0f64).to_bits());
                let merge = if known == Least { Self::LeastFloat } else { Self::GreatestFloat };
                (!words.fold(false, |any, word| any | is_odd(word))).then_some(merge)
            }
            _ => None,
        }
    }

    #[inline(always)]
    pub fn merge(self, first: u64, rest: impl Iterator<Item = u64>) -> u64 {
        let (int, float) = (first as i64, f64::from_bits(first));
        let (least, greatest) = (|a, b| if b < a { b } else { a }, |a, b| if b > a { b } else { a });
        match self {
            Self::FloatSum => rest.fold(float, |sum, next| sum + f64::from_bits(next)).to_bits(),
            Self::IntSum => rest.fold(first, u64::wrapping_add),
            Self::LeastInt => rest.fold(int, |best, next| best.min(next as i64)) as u64,
            Self::GreatestInt => rest.fold(int, |best, next| best.max(next as i64)) as u64,
            Self::LeastFloat => rest.map(f64::from_bits).fold(float, least).to_bits(),
            Self::GreatestFloat => rest.map(f64::from_bits).fold(float, greatest).to_bits(),
        }
    }
}

impl Combiner<u64> for WordMerge {
    #[inline(always)]
    fn fold<'a>(&self, first: &'a u64, rest: impl Iterator<Item = &'a u64>) -> Result<u64> {
        Ok(self.merge(*first, rest.copied()))
    }
}
