//! Terms. Each gives a column with one entry for each of the lanes that it is worked out for.

use superstep_language::{NoEmbedder, Object};

use super::{LaneFrame, RunningBatch};
use crate::column::{Column, Runs};
use crate::item::{Tag, Tagged};
use crate::lanes::Lanes;
use crate::tree::{Part, Spread, Term};

impl<'a> RunningBatch<'a> {
    /// There is at least one lane.
    pub(super) fn term(&mut self, frame: &mut LaneFrame<'a>, term: &'a Term, lanes: &Lanes) -> Option<Column> {
        self.nested(frame.weight, |this| this.evaluate(frame, term, lanes))
    }

    pub(super) fn terms(&mut self, frame: &mut LaneFrame<'a>, terms: &'a [Term], lanes: &Lanes) -> Option<Vec<Column>> {
        terms.iter().map(|term| self.term(frame, term, lanes)).collect()
    }

    /// The same, for a term that may be left out.
    pub(super) fn optional(
        &mut self,
        frame: &mut LaneFrame<'a>,
        term: Option<&'a Term>,
        lanes: &Lanes,
    ) -> Option<Option<Column>> {
        term.map_or(Some(None), |term| self.term(frame, term, lanes).map(Some))
    }

    fn evaluate(&mut self, frame: &mut LaneFrame<'a>, term: &'a Term, lanes: &Lanes) -> Option<Column> {
        let count = lanes.len();
        match term {
            Term::Unsupported => None,
            Term::Constant(item) => Some(Column::Same(*item)),
            Term::Local(local) => self.variable(frame, *local, lanes),
            Term::After(lines, term) => {
                self.lines(frame, lines, lanes.clone())?;
                self.term(frame, term, lanes)
            }
            Term::Step(step, terms) => {
                let (total, item) = (self.term(frame, &terms[0], lanes)?, self.term(frame, &terms[1], lanes)?);
                self.step(*step, total, item, &frame.roots.at(lanes))
            }
            Term::Compare(relation, terms) => {
                let (a, b) = (self.term(frame, &terms[0], lanes)?, self.term(frame, &terms[1], lanes)?);
                self.compare(*relation, &a, &b, count)
            }
            Term::Not(term) => {
                let value = self.term(frame, term, lanes)?;
                Some(match self.truth(&frame.roots.at(lanes), &value)? {
                    Column::Same(flag) => Column::Same((flag.bits == 0).into()),
                    flags => {
                        Column::typed(Tag::Bool, flags.into_bits(count).into_iter().map(|flag| flag ^ 1).collect())
                    }
                })
            }
            Term::Either(when, terms) => {
                let first = self.term(frame, &terms[0], lanes)?;
                let (yes, no) = self.split(&frame.roots.at(lanes), &first)?;
                let rest = if *when { no } else { yes };
                let second = self.at_places(frame, &terms[1], lanes, &rest)?;
                Some(first.with(count, &rest, &second))
            }
            Term::Choice(terms) => {
                let test = self.term(frame, &terms[0], lanes)?;
                let (yes, no) = self.split(&frame.roots.at(lanes), &test)?;
                let (a, b) =
                    (self.at_places(frame, &terms[1], lanes, &yes)?, self.at_places(frame, &terms[2], lanes, &no)?);
                Some(Column::interleave((&yes, a), (&no, b)))
            }
            Term::Attribute(owner, name) => {
                let owner = self.term(frame, owner, lanes)?;
                self.attribute(&frame.roots.at(lanes), &owner, name)
            }
            Term::Build(tag, parts) => {
                let parts = self.parts(frame, parts, lanes)?;
                self.build(*tag, &parts, count)
            }
            Term::Fold(step, parts, default) => {
                let (parts, roots, mut total) =
                    (self.parts(frame, parts, lanes)?, frame.roots.at(lanes), Column::Same(Tagged::NO_TOTAL));
                for part in &parts {
                    total = self.fold(*step, total, part, &roots)?;
                }
                let default = self.optional(frame, default.as_deref(), lanes)?;
                self.or_default(total, count, default)
            }
            Term::Total(local, default) => {
                let (total, default) =
                    (self.total(frame, *local, lanes)?, self.optional(frame, default.as_deref(), lanes)?);
                self.or_default(total, count, default)
            }
            Term::Keyed(keyed) => self.keyed(frame, keyed, lanes),
            Term::Call(routine, arguments) => {
                let arguments = self.terms(frame, arguments, lanes)?;
                self.call(frame, lanes, *routine, arguments)
            }
            Term::Numeric(function, arguments) => {
                let arguments = self.terms(frame, arguments, lanes)?;
                self.numeric(*function, &arguments, count)
            }
            Term::Primitive(primitive, arguments) => {
                let arguments = self.terms(frame, arguments, lanes)?;
                self.primitive(*primitive, &arguments, &frame.roots.at(lanes))
            }
            Term::Vertex(method, arguments) => self.vertex_method(frame, *method, arguments, lanes),
            Term::Change(change, terms) => {
                let columns = self.terms(frame, &terms[..], lanes)?;
                self.change(frame, lanes, *change, columns).map(|()| Column::NONE)
            }
        }
    }

    fn at_places(
        &mut self,
        frame: &mut LaneFrame<'a>,
        term: &'a Term,
        lanes: &Lanes,
        places: &Lanes,
    ) -> Option<Column> {
        if places.is_empty() { Some(Column::NONE) } else { self.term(frame, term, &lanes.at(places)) }
    }

    /// The lanes for which `term` is true, and the others.
    pub(super) fn test(&mut self, frame: &mut LaneFrame<'a>, term: &'a Term, lanes: &Lanes) -> Option<(Lanes, Lanes)> {
        let swapped = |(yes, no), swap| if swap { (no, yes) } else { (yes, no) };
        match term {
            _ if lanes.is_empty() => Some((Lanes::NONE, Lanes::NONE)),
            Term::Not(term) => self.nested(0, |this| this.test(frame, term, lanes)).map(|both| swapped(both, true)),
            Term::Either(when, terms) => self.nested(0, |this| {
                let (decided, rest) = swapped(this.test(frame, &terms[0], lanes)?, !when);
                let (also, others) = swapped(this.test(frame, &terms[1], &rest)?, !when);
                Some(swapped((lanes.rejoin(&[decided, also]), others), !when))
            }),
            _ => {
                let value = self.term(frame, term, lanes)?;
                let (yes, no) = self.split(&frame.roots.at(lanes), &value)?;
                Some((lanes.at(&yes), lanes.at(&no)))
            }
        }
    }

    /// The places of the true entries, and of the false.
    pub(super) fn split(&mut self, roots: &Lanes, column: &Column) -> Option<(Lanes, Lanes)> {
        Some(match self.truth(roots, column)? {
            Column::Typed(_, flags) => Lanes::split(&flags),
            same if same.get(0).bits == 0 => (Lanes::NONE, Lanes::All(roots.len())),
            _ => (Lanes::All(roots.len()), Lanes::NONE),
        })
    }

    pub(super) fn truth(&mut self, roots: &Lanes, column: &Column) -> Option<Column> {
        match column {
            _ if column.tag() == Some(Tag::Bool) => Some(column.clone()),
            Column::Typed(Tag::Int, all) => {
                Some(Column::typed(Tag::Bool, all.iter().map(|&int| u64::from(int != 0)).collect()))
            }
            Column::Same(item) if item.tag.is_host_list() => {
                self.lengths(roots, column).and_then(|it| self.truth(roots, &it))
            }
            Column::Same(item) => Some(Column::Same(self.is_true(*item, 0)?.into())),
            _ => Column::build(roots.len(), |lane| self.is_true(column.get(lane), roots.get(lane)).map(Tagged::from)),
        }
    }

    #[inline]
    pub(super) fn is_true(&mut self, item: Tagged, root: usize) -> Option<bool> {
        match item.tag {
            // The empty text has rank 0.
            Tag::None | Tag::Bool | Tag::Int | Tag::Text => Some(item.bits != 0),
            Tag::Float => Some(item.float() != 0.0),
            Tag::Member | Tag::Instance => Some(true),
            _ => Some(self.len_of(item, root)? > 0),
        }
    }

    fn parts(&mut self, frame: &mut LaneFrame<'a>, parts: &'a [Part], lanes: &Lanes) -> Option<Vec<Runs>> {
        let runs = |Part { term, spread }: &'a Part| match (self.term(frame, term, lanes)?, spread) {
            (items, Spread::No) => Some(Runs { offsets: None, items }),
            (list, Spread::List) if list.has_tag(|tag| !tag.is_list()) => None,
            (iterable, _) => self.items(&frame.roots.at(lanes), &iterable),
        };
        parts.iter().map(runs).collect()
    }

    fn build(&mut self, tag: Tag, parts: &[Runs], count: usize) -> Option<Column> {
        if tag == Tag::Tuple && parts.iter().all(|part| part.offsets.is_none()) {
            return self.heap.new_tuples(count, parts.iter().map(|part| &part.items));
        }
        let mut items = Vec::new();
        Column::build(count, |lane| {
            items.clear();
            for part in parts {
                part.range(lane).for_each(|index| items.push(part.items.get(index)));
            }
            self.collected(tag, &items)
        })
    }

    fn numeric(&mut self, function: Object, arguments: &[Column], count: usize) -> Option<Column> {
        let mut objects = Vec::new();
        let mut call = |lane| {
            objects.clear();
            for argument in arguments {
                objects.push(argument.get(lane).to_object()?);
            }
            Tagged::from_object(self.machine.call(&mut NoEmbedder, function, &objects).ok()?)
        };
        let results =
            if arguments.iter().all(Column::is_same) { call(0).map(Column::Same) } else { Column::build(count, call) };
        self.machine.reset();
        results
    }
}
