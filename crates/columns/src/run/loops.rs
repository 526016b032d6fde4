//! Loops. A `for` loop gets a lane for each turn until that is seen to go wrong, and goes in lockstep from then on.
//!
//! It goes wrong when a turn reads a variable or a container that another turn may have changed.

use std::mem::{replace, take};
use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;

use superstep_engine::BatchRole;

use super::effects::{Effect, EffectKind, merged};
use super::{FlatLoop, LaneFrame, RunningBatch};
use crate::column::{Column, Runs, Variable};
use crate::item::{Tag, Tagged};
use crate::lanes::Lanes;
use crate::tree::{ForLoop, Line, Local, Term, split_last_send};

/// A frame with a lane for each item of `runs`, which belong to these `lanes`. It also gives each one's place among them.
pub(super) fn frame_of_turns<'a>(
    frame: &mut LaneFrame<'a>,
    lanes: &Lanes,
    runs: &Runs,
    inputs: &[Local],
) -> (LaneFrame<'a>, Lanes) {
    let (owners, weight) = (runs.owners(lanes.len()), frame.weight.saturating_mul(runs.longest()));
    let mut turns = LaneFrame::new(frame.roots.at(lanes).at(&owners), weight, frame.variables.len());
    inputs.iter().for_each(|&local| turns.variables[local] = Variable::new(frame.read(local, lanes).at(&owners)));
    (turns, owners)
}

impl<'a> RunningBatch<'a> {
    pub(super) fn for_loop(&mut self, frame: &mut LaneFrame<'a>, it: &'a ForLoop, lanes: Lanes) -> Option<Lanes> {
        let (line, viewed) = (self.state.line, self.state.viewed.len());
        let (iterable, roots) = (self.term(frame, &it.iterable, &lanes)?, frame.roots.at(&lanes));
        let is_flat = !self.program.in_lockstep[it.index].load(Relaxed);
        if let Some((_, body)) = it.broadcast.as_ref().filter(|(list, _)| is_flat && iterable.tag() == Some(*list)) {
            let senders = lanes.at(&self.split(&roots, &iterable)?.0);
            self.lines(frame, body, senders)?;
            it.own.iter().for_each(|&local| frame.write(local, &lanes, Column::Same(Tagged::left_by(it.index))));
            return self.lines(frame, &it.otherwise, lanes);
        }

        let runs = self.items(&roots, &iterable)?;
        let mut iterated = self.state.viewed.split_off(viewed);
        iterated.push(iterable);
        self.heap.clock += 1;
        let (clock, outer) = (self.heap.clock, (take(&mut frame.broken), take(&mut frame.continued)));
        let finished = match is_flat && runs.longest() > 1 {
            true if it.repeats_send => self.send_to_each(frame, it, &lanes, runs).map(|()| lanes.clone()),
            true => self.all_turns(frame, it, &lanes, runs).map(|()| lanes.clone()),
            false => self.turns_in_lockstep(frame, it, &lanes, &runs),
        }?;
        // The loop has gone over a copy, which is right only if the original has not changed.
        for column in iterated.iter().filter(|column| self.heap.has_changed && column.has_tag(|tag| tag.is_container()))
        {
            let has_changed = |item: Tagged| item.tag.is_container() && self.heap.peek(item).written >= clock;
            if (0..column.len()).any(|lane| has_changed(column.get(lane))) {
                self.state.line = line;
                return None;
            }
        }
        self.after_loop(frame, outer, (&lanes, finished), &it.otherwise)
    }

    pub(super) fn while_loop(
        &mut self,
        frame: &mut LaneFrame<'a>,
        test: &'a Term,
        (body, otherwise): (&'a [Line], &'a [Line]),
        lanes: Lanes,
    ) -> Option<Lanes> {
        let (line, outer) = (self.state.line, (take(&mut frame.broken), take(&mut frame.continued)));
        let (mut running, mut finished) = (lanes.clone(), Vec::new());
        while !running.is_empty() {
            self.state.line = line;
            let (yes, no) = self.test(frame, test, &running)?;
            finished.extend(Some(no).filter(|no| !no.is_empty()));
            running = self.turn(frame, body, &yes)?;
        }
        self.after_loop(frame, outer, (&lanes, lanes.rejoin(&finished)), otherwise)
    }

    /// Gives the lanes that go on to the next turn.
    fn turn(&mut self, frame: &mut LaneFrame<'a>, body: &'a [Line], lanes: &Lanes) -> Option<Lanes> {
        let ended = self.lines(frame, body, lanes.clone())?;
        frame.continued.push(ended);
        Some(lanes.rejoin(&take(&mut frame.continued)))
    }

    /// `outer` has the lanes that had left the loop around this one, by `break` and by `continue`.
    fn after_loop(
        &mut self,
        frame: &mut LaneFrame<'a>,
        outer: (Vec<Lanes>, Vec<Lanes>),
        (lanes, finished): (&Lanes, Lanes),
        otherwise: &'a [Line],
    ) -> Option<Lanes> {
        let mut ends = replace(&mut frame.broken, outer.0);
        frame.continued = outer.1;
        ends.push(self.lines(frame, otherwise, finished)?);
        Some(lanes.rejoin(&ends))
    }

    /// Gives the lanes that came to the end of their items.
    fn turns_in_lockstep(
        &mut self,
        frame: &mut LaneFrame<'a>,
        it: &'a ForLoop,
        lanes: &Lanes,
        runs: &Runs,
    ) -> Option<Lanes> {
        if runs.offsets.is_none() {
            self.assign(frame, &it.place, lanes, runs.items.clone())?;
            return self.turn(frame, &it.body, lanes);
        }
        let mut left: Vec<Range<usize>> = (0..lanes.len()).map(|lane| runs.range(lane)).collect();
        let (mut running, mut finished) = (lanes.clone(), Vec::new());
        loop {
            let (going_on, done) =
                Lanes::split(&left.iter().map(|items| u64::from(!items.is_empty())).collect::<Vec<_>>());
            finished.extend((!done.is_empty()).then(|| running.at(&done)));
            running = running.at(&going_on);
            if running.is_empty() {
                return Some(lanes.rejoin(&finished));
            }
            left.retain(|items| !items.is_empty());
            let next = Lanes::of(left.iter_mut().filter_map(|items| Some(items.next()? as u32)).collect());
            self.assign(frame, &it.place, &running, runs.items.at(&next))?;
            let survivors = self.turn(frame, &it.body, &running)?;
            if survivors.len() < running.len() {
                let (mut before, mut after) = (running.iter(), survivors.iter().peekable());
                left.retain(|_| before.next().is_some_and(|lane| after.next_if_eq(&lane).is_some()));
            }
            running = survivors;
        }
    }

    /// Works the message out once for each lane that has items, and only the target for each turn.
    fn send_to_each(&mut self, frame: &mut LaneFrame<'a>, it: &'a ForLoop, lanes: &Lanes, runs: Runs) -> Option<()> {
        let (before, [vertex, target, message]) = split_last_send(&it.body)?;
        let has_items: Vec<u64> = (0..lanes.len()).map(|lane| u64::from(!runs.range(lane).is_empty())).collect();
        let (places, (mut turns, owners)) = (Lanes::split(&has_items).0, frame_of_turns(frame, lanes, &runs, &[]));
        let (senders, all) = (lanes.at(&places), turns.all());
        // Each turn costs a call fuel, as it would in the general interpreter.
        let weight = replace(&mut frame.weight, turns.weight);
        self.lines(frame, before, senders.clone())?;
        self.state.line = it.body[before.len()].number;
        let (receiver, message) = (self.term(frame, vertex, &senders)?, self.term(frame, message, &senders)?);
        frame.weight = weight;
        (self.calls.role == BatchRole::Compute && receiver.tag() == Some(Tag::Vertex)).then_some(())?;
        let message = self.copied(message, senders.len())?;
        let messages = Column::Same(message.get(0)).with(lanes.len(), &places, &message).at(&owners);

        self.assign(&mut turns, &it.place, &all, runs.items)?;
        let targets = self.target_slots(&mut turns, target, &all)?;
        self.heap.reserve(targets.len())?;
        let columns = vec![messages, Column::typed(Tag::Int, targets.into_iter().map(u64::from).collect())];
        frame.effects.push(Effect { kind: EffectKind::Send, lanes: lanes.at(&owners), columns });
        it.own.iter().for_each(|&local| frame.write(local, lanes, Column::Same(Tagged::left_by(it.index))));
        Some(())
    }

    fn all_turns(&mut self, frame: &mut LaneFrame<'a>, it: &'a ForLoop, lanes: &Lanes, runs: Runs) -> Option<()> {
        if it.totals.iter().any(|&total| frame.read(total, lanes).has_tag(|tag| tag.is_container())) {
            return self.restart_in_lockstep(it.index);
        }
        let (left, clock, line) = (Column::Same(Tagged::left_by(it.index)), self.heap.clock, self.state.line);
        let (mut turns, owners) = frame_of_turns(frame, lanes, &runs, &it.inputs);
        let all = turns.all();
        turns.totals = &it.totals;
        it.own.iter().for_each(|&local| turns.write(local, &all, left.clone()));
        let outer = self.state.flat_loop.replace(FlatLoop { index: it.index, first_container: self.heap.used });
        self.assign(&mut turns, &it.place, &all, runs.items)?;
        self.lines(&mut turns, &it.body, all)?;
        (self.state.flat_loop, self.state.line) = (outer, line);
        drop(turns.variables);
        it.own.iter().for_each(|&local| frame.write(local, lanes, left.clone()));

        for Effect { kind, lanes: of_turns, mut columns } in merged(turns.effects) {
            let places = owners.at(&of_turns);
            match kind {
                EffectKind::Accumulate(local, step) if !frame.totals.contains(&local) => {
                    let items = match of_turns {
                        Lanes::All(_) => Runs { offsets: runs.offsets.clone(), items: columns.pop()? },
                        Lanes::Some(_) => Runs::grouped(&places, lanes.len(), columns.pop()?),
                    };
                    let total = self.total(frame, local, lanes)?;
                    let total = self.fold(step, total, &items, &frame.roots.at(lanes))?;
                    frame.write(local, lanes, total);
                }
                EffectKind::Change => {
                    let was_used =
                        |item| Some(self.heap.peek(item)).is_some_and(|it| it.read.get().max(it.written) >= clock);
                    if (0..places.len()).any(|nth| was_used(columns[0].get(nth))) {
                        return self.restart_in_lockstep(it.index);
                    }
                    self.changes(frame, &lanes.at(&places), columns)?;
                }
                _ => frame.effects.push(Effect { kind, lanes: lanes.at(&places), columns }),
            }
        }
        Some(())
    }
}
