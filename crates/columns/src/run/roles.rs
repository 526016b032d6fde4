//! The arguments that each of a program's functions gets, and what becomes of its result.

use superstep_engine::{BatchEffects, BatchRole, PackedColumn};

use super::{LaneFrame, RunningBatch};
use crate::column::{Column, Runs};
use crate::item::{Tag, Tagged};
use crate::lanes::Lanes;

impl RunningBatch<'_> {
    pub(super) fn run(&mut self) -> Option<BatchEffects> {
        let (role, count) = (self.calls.role, self.calls.lanes);
        let (mut frame, all) = (LaneFrame::new(Lanes::All(count), 1, 0), Lanes::All(count));
        let Some(&(_, routine, arity)) = self.program.entries.iter().find(|entry| entry.0 == role) else {
            let given = self.calls.values.filter(|_| role == BatchRole::Init)?;
            return Some(BatchEffects { returned: Some(given()), ..BatchEffects::default() });
        };
        let [vertex, inbox, edge, triplet] =
            [Tag::Vertex, Tag::Inbox, Tag::GasEdge, Tag::Triplet].map(|tag| Column::Same(Tagged::bare(tag)));
        let mut arguments = match role {
            BatchRole::Init => vec![vertex],
            BatchRole::Compute => vec![vertex, inbox],
            BatchRole::Gather => vec![vertex, edge],
            BatchRole::Apply => vec![vertex, self.unpack(self.calls.argument?(), false)?],
            BatchRole::Scatter => vec![vertex, edge, self.unpack(self.calls.argument?(), true)?],
            BatchRole::Vprog => {
                let (ids, value) = (self.ids(self.calls.slots?), self.unpack(self.calls.values?(), false)?);
                vec![ids, value, self.unpack(self.calls.argument?(), false)?, vertex]
            }
            BatchRole::SendMsg => vec![triplet],
            BatchRole::Merge => {
                let merged = self.merge(routine)?;
                return Some(BatchEffects { returned: Some(self.pack(merged, count)?), ..BatchEffects::default() });
            }
        };
        arguments.truncate(arity);
        let result = self.call(&mut frame, &all, routine, arguments)?;
        let mut effects = self.effects(frame)?;
        match role {
            BatchRole::Init | BatchRole::Gather | BatchRole::Vprog => {
                effects.returned = Some(self.pack(result, count)?)
            }
            BatchRole::Scatter => effects.chosen = self.split(&all, &result)?.0.into_vec(),
            // The general interpreter tells whether that is a mistake.
            BatchRole::Apply if result.tag() != Some(Tag::None) => return None,
            _ => {}
        }
        Some(effects)
    }

    pub(super) fn unpack(&mut self, column: PackedColumn, frozen: bool) -> Option<Column> {
        let before = self.heap.used;
        let column = self.heap.unpack_column(&self.program.codec, column, frozen);
        if self.heap.used > before {
            self.state.unpacked_below = self.heap.used;
        }
        column
    }

    pub(super) fn pack(&self, column: Column, count: usize) -> Option<PackedColumn> {
        self.heap.pack_column(column, count, &self.state.copied)
    }

    /// Each call's run of the argument.
    pub(super) fn inbox(&mut self) -> Option<&Runs> {
        if self.state.inbox.is_none() {
            let (items, offsets) = (self.unpack(self.calls.argument?(), false)?, self.calls.offsets);
            self.state.inbox = Some(Runs { offsets: (!offsets.is_empty()).then(|| offsets.to_vec().into()), items });
        }
        self.state.inbox.as_ref()
    }

    fn merge(&mut self, routine: usize) -> Option<Column> {
        let (runs, count) = (self.inbox()?.clone(), self.calls.lanes);
        let all = Lanes::All(count);
        if let Some(step) = self.program.merge_step {
            self.state.line = self.program.routines[routine].body[0].number;
            let totals = self.fold(step, Column::Same(Tagged::NO_TOTAL), &runs, &all)?;
            return self.or_default(totals, count, Some(Column::NONE));
        }
        let mut frame = LaneFrame::new(all.clone(), 1, 1);
        frame.write(0, &all, Column::NONE);
        let mut lanes = all.clone();
        for turn in 0.. {
            let going_on: Vec<u64> = lanes.iter().map(|lane| u64::from(runs.range(lane).len() > turn)).collect();
            lanes = lanes.at(&Lanes::split(&going_on).0);
            if lanes.is_empty() {
                break;
            }
            let mut next =
                runs.items.at(&Lanes::of(lanes.iter().map(|lane| (runs.range(lane).start + turn) as u32).collect()));
            if turn > 0 {
                let arguments = vec![frame.read(0, &lanes), next];
                next = self.call(&mut frame, &lanes, routine, arguments)?;
            }
            frame.write(0, &lanes, next);
        }
        Some(frame.read(0, &all))
    }
}
