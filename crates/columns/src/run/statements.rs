//! Lines, and assignments.

use super::effects::{Effect, EffectKind};
use super::{LaneFrame, RunningBatch};
use crate::column::Column;
use crate::item::{Tag, Tagged};
use crate::lanes::Lanes;
use crate::tree::{Action, ContainerChange, Line, Local, Place};

impl<'a> RunningBatch<'a> {
    /// Gives the lanes that reach the end.
    pub(super) fn lines(&mut self, frame: &mut LaneFrame<'a>, lines: &'a [Line], mut lanes: Lanes) -> Option<Lanes> {
        for line in lines {
            if lanes.is_empty() {
                break;
            }
            self.state.line = line.number;
            lanes = self.nested(frame.weight, |this| this.action(frame, &line.action, lanes))?;
        }
        Some(lanes)
    }

    fn action(&mut self, frame: &mut LaneFrame<'a>, action: &'a Action, lanes: Lanes) -> Option<Lanes> {
        match action {
            Action::Evaluate(term) => _ = self.term(frame, term, &lanes)?,
            Action::Assign(places, term) => {
                let value = self.term(frame, term, &lanes)?;
                places.iter().try_for_each(|place| self.assign(frame, place, &lanes, value.clone()))?;
            }
            Action::Accumulate(local, step, term) => {
                let item = self.term(frame, term, &lanes)?;
                if frame.totals.contains(local) {
                    let kind = EffectKind::Accumulate(*local, *step);
                    frame.effects.push(Effect { kind, lanes: lanes.clone(), columns: vec![item] });
                } else {
                    let (total, roots) = (self.total(frame, *local, &lanes)?, frame.roots.at(&lanes));
                    let total = self.step(*step, total, item, &roots)?;
                    frame.write(*local, &lanes, total);
                }
            }
            Action::If(test, then, otherwise) => {
                let (yes, no) = self.test(frame, test, &lanes)?;
                let ends = [self.lines(frame, then, yes)?, self.lines(frame, otherwise, no)?];
                return Some(lanes.rejoin(&ends));
            }
            Action::For(it) => return self.for_loop(frame, it, lanes),
            Action::While(test, body, otherwise) => return self.while_loop(frame, test, (body, otherwise), lanes),
            Action::Break => return Some(leave(&mut frame.broken, lanes)),
            Action::Continue => return Some(leave(&mut frame.continued, lanes)),
            Action::Return(term) => {
                let result = self.term(frame, term, &lanes)?;
                frame.result.write(frame.count, &lanes, result);
                return Some(Lanes::NONE);
            }
        }
        Some(lanes)
    }

    pub(super) fn assign(
        &mut self,
        frame: &mut LaneFrame<'a>,
        place: &'a Place,
        lanes: &Lanes,
        value: Column,
    ) -> Option<()> {
        match place {
            Place::Local(local) => frame.write(*local, lanes, value),
            Place::Item(container, key) => {
                let (container, key) = (self.term(frame, container, lanes)?, self.term(frame, key, lanes)?);
                self.change(frame, lanes, ContainerChange::SetItem, vec![container, key, value, Column::NONE])?;
            }
            Place::Attribute(owner, name) => {
                let owner = self.term(frame, owner, lanes)?;
                self.set_attribute(&frame.roots.at(lanes), &owner, name, value)?;
            }
            Place::Unpack(places) if let Column::Typed(Tag::Tuple, tuples) = &value => {
                tuples.iter().all(|&tuple| tuple as u32 as usize == places.len()).then_some(())?;
                for (nth, place) in places.iter().enumerate() {
                    let part = Column::build(tuples.len(), |lane| {
                        Some(self.heap.tuples[(tuples[lane] >> 32) as usize + nth])
                    })?;
                    self.assign(frame, place, lanes, part)?;
                }
            }
            Place::Unpack(places) => {
                let (runs, width) = (self.items(&frame.roots.at(lanes), &value)?, places.len());
                (0..lanes.len()).all(|lane| runs.range(lane).len() == width).then_some(())?;
                for (nth, place) in places.iter().enumerate() {
                    let part = Column::build(lanes.len(), |lane| Some(runs.items.get(lane * width + nth)))?;
                    self.assign(frame, place, lanes, part)?;
                }
            }
            Place::Unsupported => return None,
        }
        Some(())
    }

    /// A variable that must have been set.
    pub(super) fn variable(&mut self, frame: &mut LaneFrame<'a>, local: Local, lanes: &Lanes) -> Option<Column> {
        let column = self.total(frame, local, lanes)?;
        (!column.has_tag(|tag| tag == Tag::Unbound)).then_some(column)
    }

    /// The same, but it may be a fold's total that has had no item.
    pub(super) fn total(&mut self, frame: &mut LaneFrame<'a>, local: Local, lanes: &Lanes) -> Option<Column> {
        let column = frame.read(local, lanes);
        if !column.has_tag(|tag| tag == Tag::Unbound) {
            return Some(column);
        }
        let mut all = (0..lanes.len()).map(|lane| column.get(lane));
        match all.find(|&item| item.tag == Tag::Unbound && item != Tagged::NO_TOTAL) {
            Some(unset) => self.restart_in_lockstep(unset.leaving_loop()?),
            None => Some(column),
        }
    }
}

fn leave(left: &mut Vec<Lanes>, lanes: Lanes) -> Lanes {
    left.push(lanes);
    Lanes::NONE
}
