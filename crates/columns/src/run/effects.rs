//! What calls hand on, kept in the order in which each call would have done it.

use superstep_engine::{BatchEffects, BatchMail, EVERY_NEIGHBOR, LaneValues};

use super::{LaneFrame, RunningBatch};
use crate::column::Column;
use crate::item::{Tag, Tagged};
use crate::lanes::Lanes;
use crate::tree::{FoldStep, Local};

#[derive(Clone, Copy, PartialEq)]
pub enum EffectKind {
    /// The columns are the message and its target's slot.
    Send,
    /// To the aggregator of this index.
    Contribute(usize),
    /// An item for a loop's total.
    Accumulate(Local, FoldStep),
    /// The columns are those of a [`Term::Change`](crate::tree::Term), and its kind.
    Change,
}

pub struct Effect {
    pub kind: EffectKind,
    /// These can repeat.
    pub lanes: Lanes,
    pub columns: Vec<Column>,
}

/// One effect of each kind, whose entries are by lane, and then in the order of `effects`.
pub fn merged(mut effects: Vec<Effect>) -> Vec<Effect> {
    let mut all = Vec::new();
    while let Some(kind) = effects.first().map(|first| first.kind) {
        let mut same: Vec<Effect> = effects.extract_if(.., |effect| effect.kind == kind).collect();
        if same.len() == 1 {
            all.append(&mut same);
            continue;
        }
        // A counting sort, which gives each entry its place.
        let lanes = same.iter().filter_map(|effect| Some(effect.lanes.get(effect.lanes.len().checked_sub(1)?))).max();
        let mut next = vec![0u32; lanes.map_or(0, |last| last + 1)];
        same.iter().for_each(|effect| effect.lanes.iter().for_each(|lane| next[lane] += 1));
        let mut sorted = Vec::new();
        for (lane, next) in (0..).zip(&mut next) {
            let start = sorted.len();
            sorted.resize(start + *next as usize, lane);
            *next = start as u32;
        }
        let mut take_place = |lane: usize| {
            next[lane] += 1;
            next[lane] - 1
        };
        let places: Vec<Lanes> =
            same.iter().map(|effect| Lanes::of(effect.lanes.iter().map(&mut take_place).collect())).collect();
        let column = |index: usize| {
            let fill = |all: Column, (effect, places): (&Effect, &Lanes)| {
                all.with(sorted.len(), places, &effect.columns[index])
            };
            same.iter().zip(&places).fold(Column::Same(same[0].columns[index].get(0)), fill)
        };
        let columns = (0..same[0].columns.len()).map(column).collect();
        all.push(Effect { kind, lanes: Lanes::of(sorted), columns });
    }
    all
}

impl RunningBatch<'_> {
    /// `column` as it is now, whatever becomes of the containers in it.
    pub(super) fn copied(&mut self, column: Column, count: usize) -> Option<Column> {
        if column.tag().is_some_and(Tag::is_word) {
            return Some(column);
        }
        let mut last = (Tagged::NONE, Tagged::NONE);
        Column::build(count, |lane| match column.get(lane) {
            item if item.tag.is_word() => Some(item),
            item if item == last.0 => Some(last.1),
            item => {
                self.state.copied.push(self.heap.pack(item)?);
                last = (item, Tagged { tag: Tag::Copied, bits: self.state.copied.len() as u64 - 1 });
                Some(last.1)
            }
        })
    }

    /// All that the calls of the outermost `frame` did, but for what they returned.
    pub(super) fn effects(&mut self, frame: LaneFrame<'_>) -> Option<BatchEffects> {
        let (count, state) = (frame.count, &mut self.state);
        let chosen = Lanes::union(count, std::mem::take(&mut state.halted)).into_vec();
        let mut all = BatchEffects { chosen, work: std::mem::take(&mut state.work), ..BatchEffects::default() };
        for Effect { kind, lanes, mut columns } in merged(frame.effects) {
            let targets = columns.drain(1..).next();
            let values = self.lane_values(lanes, columns.pop()?)?;
            match (kind, targets) {
                (EffectKind::Contribute(index), _) => all.contributions.push((index, values)),
                (_, Some(Column::Same(Tagged { bits, .. }))) if bits == u64::from(EVERY_NEIGHBOR) => {
                    all.mail = Some(BatchMail { messages: values, targets: Vec::new() });
                }
                (_, targets) => {
                    let targets = targets?.into_bits(values.values.len()).into_iter().map(|slot| slot as u32).collect();
                    all.mail = Some(BatchMail { messages: values, targets });
                }
            }
        }
        let Some(mut value) = self.state.value.take().filter(|_| self.can_set_value()) else { return Some(all) };
        let mut written = std::mem::take(&mut self.state.value_written);
        if self.heap.has_changed && self.state.unpacked_below > 0 {
            let values = value.read(count, &Lanes::All(count));
            let may_have_changed = |tag: Tag| tag == Tag::Tuple || tag.is_container();
            written.push(
                Lanes::split(&(0..count).map(|lane| may_have_changed(values.get(lane).tag).into()).collect::<Vec<_>>())
                    .0,
            );
        }
        let lanes = Lanes::union(count, written);
        if !lanes.is_empty() {
            let values = value.read(count, &lanes);
            drop(value);
            all.new_values = Some(self.lane_values(lanes, values)?);
        }
        Some(all)
    }

    fn lane_values(&self, lanes: Lanes, column: Column) -> Option<LaneValues> {
        let values = self.pack(column, lanes.len())?;
        Some(LaneValues { lanes: matches!(lanes, Lanes::Some(_)).then(|| lanes.into_vec()), values })
    }
}
