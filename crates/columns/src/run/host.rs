//! The attributes and methods of `vertex`, `edge` and `triplet`, and the fields of records.

use std::borrow::Cow;

use superstep_base::Value;
use superstep_engine::{BatchRole, EVERY_NEIGHBOR, Packed, WordKind};

use super::effects::{Effect, EffectKind};
use super::{LaneFrame, RunningBatch};
use crate::column::{Column, Variable};
use crate::item::{Tag, Tagged};
use crate::lanes::Lanes;
use crate::tree::{AttributeName, HostAttribute, Term, VertexMethod};

fn at_roots<'s>(all: &'s [u32], roots: &Lanes) -> Cow<'s, [u32]> {
    match roots {
        Lanes::All(_) => all.into(),
        Lanes::Some(roots) => roots.iter().map(|&root| all[root as usize]).collect(),
    }
}

/// Of these in-edges.
fn sources(edges: &[u64]) -> Vec<u32> {
    edges.iter().map(|edge| (edge >> 32) as u32).collect()
}

impl<'a> RunningBatch<'a> {
    pub(super) fn slots(&self, roots: &Lanes) -> Option<Cow<'a, [u32]>> {
        Some(at_roots(self.calls.slots?, roots))
    }

    pub(super) fn ids(&self, slots: &[u32]) -> Column {
        let (kind, ids) = self.program.codec.ids(slots);
        Column::typed(kind.into(), ids)
    }

    pub(super) fn targets(&self, arcs: &[u64]) -> Vec<u32> {
        arcs.iter().map(|&arc| self.calls.context.outgoing.end(arc as usize)).collect()
    }

    pub(super) fn can_set_value(&self) -> bool {
        matches!(self.calls.role, BatchRole::Compute | BatchRole::Apply)
    }

    fn value(&mut self) -> Option<&mut Variable> {
        if self.state.value.is_none() {
            self.state.value = Some(Variable::new(self.unpack(self.calls.values?(), !self.can_set_value())?));
        }
        self.state.value.as_mut()
    }

    pub(super) fn attribute(&mut self, roots: &Lanes, owner: &Column, name: &AttributeName) -> Option<Column> {
        use HostAttribute::{Source, Target, Value, Weight};
        let outgoing = self.calls.context.outgoing;
        match (owner, name.member) {
            (Column::Same(Tagged { tag: Tag::Vertex, .. }), Some(member)) => self.of_vertex(roots, member),
            (Column::Same(Tagged { tag: tag @ (Tag::GasEdge | Tag::Triplet), .. }), Some(member)) => {
                self.of_call_edge(roots, *tag, member)
            }
            (Column::Typed(Tag::OutEdge, arcs), Some(Target)) => Some(self.ids(&self.targets(arcs))),
            (Column::Typed(Tag::OutEdge, _), Some(Value | Weight)) | (Column::Typed(Tag::InEdge, _), Some(Weight))
                if !outgoing.is_weighted() =>
            {
                Some(Column::Same(1.0.into()))
            }
            (Column::Typed(Tag::OutEdge, arcs), Some(Value | Weight)) => Some(Column::typed(
                Tag::Float,
                arcs.iter().map(|&arc| outgoing.weight(arc as usize).to_bits()).collect(),
            )),
            (Column::Typed(Tag::InEdge, edges), Some(Source)) => Some(self.ids(&sources(edges))),
            (Column::Typed(Tag::InEdge, edges), Some(Weight)) => {
                let (incoming, slots) =
                    (self.program.incoming.get_or_init(|| outgoing.flipped(true)), self.slots(roots)?);
                let weight = |(&edge, &slot): (&u64, &u32)| incoming.weights(slot)[edge as u32 as usize].to_bits();
                Some(Column::typed(Tag::Float, edges.iter().zip(slots.iter()).map(weight).collect()))
            }
            _ => {
                let mut known = None;
                Column::build(roots.len(), |lane| {
                    let field = self.field(owner.get(lane), name, &mut known)?;
                    Some(self.heap.read(owner.get(lane)).items[field])
                })
            }
        }
    }

    /// The place of a record's field. `known` has that for the latest class.
    fn field(&self, record: Tagged, name: &AttributeName, known: &mut Option<(u16, usize)>) -> Option<usize> {
        let class = matches!(record.tag, Tag::Instance | Tag::NamedTuple).then(|| self.heap.peek(record).class)?;
        if known.is_none_or(|(known, _)| known != class) {
            let names = &self.program.codec.records[usize::from(class)].names;
            *known = Some((class, names.iter().position(|field| **field == *name.text)?));
        }
        known.map(|(_, field)| field)
    }

    pub(super) fn set_attribute(
        &mut self,
        roots: &Lanes,
        owner: &Column,
        name: &AttributeName,
        value: Column,
    ) -> Option<()> {
        if owner.tag() == Some(Tag::Vertex) {
            (name.member == Some(HostAttribute::Value) && self.can_set_value()).then_some(())?;
            self.require_lockstep()?;
            match (roots, self.calls.lanes) {
                (Lanes::All(_), _) => self.state.value = Some(Variable::new(value)),
                (_, count) => self.value()?.write(count, roots, value),
            }
            self.state.value_written.push(roots.clone());
            return Some(());
        }
        let mut known = None;
        for (lane, record) in (0..roots.len()).map(|lane| (lane, owner.get(lane))) {
            let field = self.field(record, name, &mut known).filter(|_| record.tag == Tag::Instance)?;
            (!self.program.frozen_records[usize::from(self.heap.peek(record).class)]).then_some(())?;
            self.changed_now(record)?.items[field] = value.get(lane);
        }
        Some(())
    }

    fn of_vertex(&mut self, roots: &Lanes, member: HostAttribute) -> Option<Column> {
        let (context, count) = (self.calls.context, self.calls.lanes);
        let list = |tag| Column::Same(Tagged::bare(tag));
        Some(match member {
            HostAttribute::Id => self.ids(&self.slots(roots)?),
            HostAttribute::Value => self.value()?.read(count, roots),
            HostAttribute::Edges => list(Tag::OutEdges),
            HostAttribute::InEdges => list(Tag::InEdges),
            HostAttribute::Neighbors => list(Tag::Neighbors),
            HostAttribute::OutDegree => self.lengths(roots, &list(Tag::OutEdges))?,
            HostAttribute::InDegree => self.lengths(roots, &list(Tag::InEdges))?,
            HostAttribute::Superstep => Column::Same(i64::from(context.superstep).into()),
            HostAttribute::NumVertices => Column::Same(Tagged::count(context.num_vertices)),
            HostAttribute::NumEdges => Column::Same(Tagged::count(context.num_edges)),
            HostAttribute::Params => Column::Same(self.program.params?),
            _ => return None,
        })
    }

    /// An attribute of the edge that the call is for.
    fn of_call_edge(&mut self, roots: &Lanes, tag: Tag, member: HostAttribute) -> Option<Column> {
        use HostAttribute::*;
        let edges = self.calls.edges;
        let (is_source, part) = match (tag, member) {
            (_, Value | Weight) => return Some(Column::typed(Tag::Float, edges.weights?()).at(roots)),
            (Tag::GasEdge, Other) => return self.of_end(roots, true, Id),
            (Tag::GasEdge, OtherValue) => return self.of_end(roots, true, Value),
            (Tag::GasEdge, Source) | (Tag::Triplet, Src) => (true, Id),
            (Tag::GasEdge, Target) | (Tag::Triplet, Dst) => (false, Id),
            (Tag::GasEdge, SourceValue) | (Tag::Triplet, SrcValue) => (true, Value),
            (Tag::GasEdge, TargetValue) | (Tag::Triplet, DstValue) => (false, Value),
            (Tag::GasEdge, SourceDegree) => (true, OutDegree),
            _ => return None,
        };
        if let Some(inward) = edges.inward {
            return self.of_end(roots, inward == is_source, part);
        }
        let inward = Column::typed(Tag::Bool, edges.each_inward?()).at(roots);
        Some(Column::select(&inward, [self.of_end(roots, !is_source, part)?, self.of_end(roots, is_source, part)?]))
    }

    /// The id, the value or the out-degree of the far end or the near one.
    fn of_end(&mut self, roots: &Lanes, is_far: bool, part: HostAttribute) -> Option<Column> {
        let (edges, outgoing) = (self.calls.edges, self.calls.context.outgoing);
        match part {
            _ if !is_far => self.of_vertex(roots, part),
            HostAttribute::Id => Some(self.ids(&at_roots(edges.far_ends?, roots))),
            HostAttribute::Value => {
                if self.state.far_value.is_none() {
                    self.state.far_value = Some(self.unpack(edges.far_values?(), true)?);
                }
                self.state.far_value.as_ref().map(|values| values.at(roots))
            }
            _ => Some(Column::typed(Tag::Int, outgoing.degrees(&at_roots(edges.far_ends?, roots)))),
        }
    }

    pub(super) fn vertex_method(
        &mut self,
        frame: &mut LaneFrame<'a>,
        method: VertexMethod,
        terms: &'a [Term],
        lanes: &Lanes,
    ) -> Option<Column> {
        use BatchRole::{Apply, Compute, Gather, Init, Merge, Scatter, SendMsg, Vprog};
        use VertexMethod::*;
        let (receiver, count) = (self.term(frame, &terms[0], lanes)?.tag()?, lanes.len());
        let is_allowed = match self.calls.role {
            SendMsg => receiver == Tag::Triplet && matches!(method, SendFromTriplet | Aggregated),
            _ if receiver != Tag::Vertex => false,
            Compute => true,
            Apply | Vprog => matches!(method, Aggregate | Aggregated | Random | Work),
            Gather | Scatter => method == Aggregated,
            Init | Merge => method == Random,
        };
        let (kind, columns) = match method {
            _ if !is_allowed => return None,
            Send | SendFromTriplet => {
                let (targets, message) =
                    (self.target_slots(frame, &terms[1], lanes)?, self.term(frame, &terms[2], lanes)?);
                if let (Some(ends), Some(sources)) = (self.calls.edges.far_ends, self.calls.slots) {
                    let is_an_end = |(root, target): (usize, &u32)| ends[root] == *target || sources[root] == *target;
                    frame.roots.at(lanes).iter().zip(&targets).all(is_an_end).then_some(())?;
                }
                self.heap.reserve(count)?;
                let targets = Column::typed(Tag::Int, targets.into_iter().map(u64::from).collect());
                (EffectKind::Send, vec![self.copied(message, count)?, targets])
            }
            SendToNeighbors => {
                let message = self.term(frame, &terms[1], lanes)?;
                self.heap.reserve(count)?;
                (EffectKind::Send, vec![self.copied(message, count)?, Column::Same(i64::from(EVERY_NEIGHBOR).into())])
            }
            Aggregate => {
                let (index, given) = (self.aggregator(frame, &terms[1], lanes)?, self.term(frame, &terms[2], lanes)?);
                self.heap.reserve(count)?;
                (EffectKind::Contribute(index), vec![self.copied(given, count)?])
            }
            Aggregated => {
                let index = self.aggregator(frame, &terms[1], lanes)?;
                return self
                    .heap
                    .constant(&self.program.codec, &self.calls.context.aggregates[index])
                    .map(Column::Same);
            }
            VoteToHalt => {
                self.state.halted.push(frame.roots.at(lanes));
                return Some(Column::NONE);
            }
            Random => return self.random(&frame.roots.at(lanes)),
            Work => {
                let units = self.term(frame, &terms[1], lanes)?;
                self.state.work.resize(self.calls.lanes, 0);
                for (lane, root) in frame.roots.at(lanes).iter().enumerate() {
                    self.state.work[root] +=
                        units.get(lane).as_int().filter(|units| (0..=1 << 39).contains(units))? as u64;
                }
                return Some(Column::NONE);
            }
        };
        frame.effects.push(Effect { kind, lanes: lanes.clone(), columns });
        Some(Column::NONE)
    }

    /// The slots of the ids that `term` gives.
    pub(super) fn target_slots(
        &mut self,
        frame: &mut LaneFrame<'a>,
        term: &'a Term,
        lanes: &Lanes,
    ) -> Option<Vec<u32>> {
        if let Term::Attribute(edge, AttributeName { member: Some(HostAttribute::Target), .. }) = term
            && let Term::Local(local) = **edge
            && let Column::Typed(Tag::OutEdge, arcs) = frame.read(local, lanes)
        {
            return Some(self.targets(&arcs));
        }
        if let Term::Attribute(edge, AttributeName { member: Some(HostAttribute::Source), .. }) = term
            && let Term::Local(local) = **edge
            && let Column::Typed(Tag::InEdge, edges) = frame.read(local, lanes)
        {
            return Some(sources(&edges));
        }
        let ids = self.term(frame, term, lanes)?;
        self.program.codec.slots(ids.tag()?.word_kind()?, &ids.into_bits(lanes.len()))
    }

    /// The index of the one that `term` names for all lanes.
    fn aggregator(&mut self, frame: &mut LaneFrame<'a>, term: &'a Term, lanes: &Lanes) -> Option<usize> {
        let names = self.term(frame, term, lanes)?;
        let first = Some(names.get(0)).filter(|first| first.tag == Tag::Text)?;
        if (1..names.len()).any(|lane| names.get(lane) != first) {
            // In one turn of a loop over names, all lanes have the same.
            return self.require_lockstep().and(None);
        }
        let Value::Text(name) = self.program.codec.value(&Packed::Word(WordKind::Text, first.bits)) else {
            return None;
        };
        self.calls.context.aggregators.iter().position(|aggregator| *aggregator.name == *name)
    }

    fn random(&mut self, roots: &Lanes) -> Option<Column> {
        self.require_lockstep()?;
        let (slots, context, streams) = (self.calls.slots?, self.calls.context, &mut self.state.random);
        streams.resize(slots.len(), None);
        let draw = |root: usize| streams[root].get_or_insert_with(|| context.random(slots[root])).unit().to_bits();
        Some(Column::typed(Tag::Float, roots.iter().map(draw).collect()))
    }
}
