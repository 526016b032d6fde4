//! Built-in functions, and the methods and operators of containers.

use superstep_language::{Operator, Relation};

use super::RunningBatch;
use super::changes::place_of;
use crate::column::Column;
use crate::item::{Tag, Tagged};
use crate::lanes::Lanes;
use crate::packing::record_tag;
use crate::tree::Primitive;

impl RunningBatch<'_> {
    pub(super) fn primitive(&mut self, primitive: Primitive, arguments: &[Column], roots: &Lanes) -> Option<Column> {
        const SIGN: u64 = 1 << 63;
        let count = roots.len();
        if primitive.is_view() {
            self.state.viewed.extend_from_slice(arguments);
        }
        let mut items = Vec::with_capacity(arguments.len());
        let mut call = |this: &mut Self, lane| {
            items.clear();
            items.extend(arguments.iter().map(|argument| argument.get(lane)));
            this.call_primitive(primitive, &items, roots.get(lane))
        };
        // What is worked out from constants is one, unless it can be changed.
        if arguments.iter().all(|it| it.is_same() && !it.has_tag(Tag::is_host_list)) {
            let containers = self.heap.used;
            let first = call(self, 0)?;
            if self.heap.used == containers {
                return Some(Column::Same(first));
            }
        }
        match (primitive, arguments) {
            (Primitive::Len, [of]) => self.lengths(roots, of),
            (Primitive::Abs, [Column::Typed(Tag::Float, all)]) => {
                Some(Column::typed(Tag::Float, all.iter().map(|x| x & !SIGN).collect()))
            }
            (Primitive::Negate, [Column::Typed(Tag::Int, all)]) if !all.contains(&SIGN) => {
                Some(Column::typed(Tag::Int, all.iter().map(|int| int.wrapping_neg()).collect()))
            }
            (Primitive::NewCounter, [of])
                if of.tag() == Some(Tag::Inbox)
                    && let runs = self.items(roots, of)?
                    && let Column::Typed(tag @ (Tag::Int | Tag::Text), words) = &runs.items =>
            {
                Column::build(count, |lane| self.heap.count_words(*tag, &words[runs.range(lane)]))
            }
            (Primitive::Is, [a, b]) if a.tag().zip(b.tag()).is_some_and(|(a, b)| a != b) => {
                Some(Column::Same(false.into()))
            }
            (Primitive::Is, [a, b]) => Column::build(count, |lane| Some((a.get(lane) == b.get(lane)).into())),
            (Primitive::Index, [of, at]) => {
                Column::build(count, |lane| self.index(of.get(lane), at.get(lane), roots.get(lane)))
            }
            _ => Column::build(count, |lane| call(self, lane)),
        }
    }

    fn call_primitive(&mut self, primitive: Primitive, arguments: &[Tagged], root: usize) -> Option<Tagged> {
        use Primitive::*;
        Some(match (primitive, arguments) {
            (Negate, [x]) if x.tag == Tag::Float => (-x.float()).into(),
            (Negate, [x]) => x.as_int()?.checked_neg()?.into(),
            (Abs, [x]) if x.tag == Tag::Float => x.float().abs().into(),
            (Abs, [x]) => x.as_int()?.checked_abs()?.into(),
            (Is, [a, b]) => (a == b).into(),
            (HasTag(_) | IsOfClass(_) | IsSequenceOf(_), [x]) if matches!(x.tag, Tag::Opaque | Tag::Range) => {
                return None;
            }
            (HasTag(tags), [x]) => (tags >> x.tag as u32 & 1 == 1).into(),
            (IsOfClass(class), &[x]) => {
                (matches!(x.tag, Tag::Instance | Tag::NamedTuple) && self.heap.peek(x).class == class).into()
            }
            (IsSequenceOf(len), &[x]) => (x.tag.is_sequence() && self.len_of(x, root)? == len).into(),
            (Len, &[of]) => Tagged::count(self.len_of(of, root)?),
            (Contains, &[item, of]) if of.tag == Tag::Set || of.tag.is_dict() => {
                self.heap.find(self.heap.read(of), item)?.is_ok().into()
            }
            (Contains, &[item, of]) => self.position(of, item, root)?.is_some().into(),
            (Index, &[of, at]) => self.index(of, at, root)?,
            (Slice, &[of, start, stop]) if of.tag.is_sequence() => self.slice(of, [start, stop], root)?,
            (Range, _) => {
                let given = |nth: usize, default| arguments.get(nth).map_or(Some(default), |it: &Tagged| it.as_int());
                let parts = if let [stop] = arguments {
                    [0, stop.as_int()?, 1]
                } else {
                    [given(0, 0)?, given(1, 0)?, given(2, 1)?]
                };
                Tagged { tag: Tag::Range, ..self.heap.new_tuple(&parts.map(Tagged::from)).filter(|_| parts[2] != 0)? }
            }
            (NewDict, _) => {
                let dict = self.heap.new_container(Tag::Dict, 0, &[])?;
                arguments.chunks(2).try_for_each(|pair| self.heap.insert(dict, pair[0], pair[1])).map(|()| dict)?
            }
            (DictOf, &[from]) => {
                let dict = self.heap.new_container(Tag::Dict, 0, &[])?;
                self.update_dict(dict, from, root).map(|()| dict)?
            }
            (NewDefaultDict(tag), _) => self.heap.new_container(Tag::DefaultDict, tag as u16, &[])?,
            (NewCounter, _) if arguments.iter().all(|it| !it.tag.is_dict()) => {
                let counter = self.heap.new_container(Tag::Counter, 0, &[])?;
                arguments.iter().try_for_each(|&items| self.count_into(counter, items, root)).map(|()| counter)?
            }
            (NewRecord(class), _) => {
                self.heap.new_container(record_tag(&self.program.codec, class), class, arguments)?
            }
            (Sequence, &[Tagged::NONE]) => self.heap.new_tuple(&[])?,
            (Sequence, &[of]) if of.tag.is_sequence() => of,
            (Get, &[of, key, default]) if of.tag.is_dict() => {
                let dict = self.heap.read(of);
                self.heap.find(dict, key)?.map_or(default, |place| dict.values[place])
            }
            (Count, &[of, item]) if of.tag.is_list() || of.tag == Tag::Tuple => {
                let all = self.items_of(of, root)?.into_iter();
                Tagged::count(all.map(|other| self.heap.equal(other, item).map(usize::from)).sum::<Option<_>>()?)
            }
            (Position, &[of, item]) if of.tag.is_list() || of.tag == Tag::Tuple => {
                Tagged::count(self.position(of, item, root)??)
            }
            (Copy, &[of]) if of.tag.is_list() => {
                self.items_of(of, root).and_then(|items| self.collected(Tag::List, &items))?
            }
            (Copy, &[of]) if of.tag == Tag::Set || of.tag.is_dict() => self.heap.copy_of(of.tag, of)?,
            (MostCommon, &[of, ref most @ ..]) if of.tag == Tag::Counter => self.most_common(of, most.first())?,
            (SetOperation(operator), &[set, other]) if set.tag == Tag::Set => {
                self.set_operation(operator, set, other, root)?
            }
            _ if primitive.is_view() => {
                self.view(primitive, arguments, root).and_then(|items| self.collected(Tag::List, &items))?
            }
            _ if !primitive.is_pure() => self.mutate(primitive, arguments, root)?,
            _ => return None,
        })
    }

    #[inline(always)]
    fn index(&mut self, of: Tagged, at: Tagged, root: usize) -> Option<Tagged> {
        if !of.tag.is_dict() {
            let place = place_of(at, self.len_of(of, root).filter(|_| of.tag != Tag::Set)?)?;
            return self.item_at(of, root, place);
        }
        let dict = self.heap.read(of);
        match self.heap.find(dict, at)? {
            Ok(place) => Some(dict.values[place]),
            Err(_) if of.tag == Tag::Counter => self.missing(of),
            Err(_) => self.missing(of).and_then(|value| self.insert_now(of, at, value)),
        }
    }

    fn slice(&mut self, of: Tagged, ends: [Tagged; 2], root: usize) -> Option<Tagged> {
        let len = self.len_of(of, root)? as i64;
        let clamped = |end: i64| if end < 0 { end + len } else { end }.clamp(0, len) as usize;
        let end = |nth: usize, default| {
            if ends[nth] == Tagged::NONE { Some(default) } else { ends[nth].as_int() }.map(clamped)
        };
        let items =
            (end(0, 0)?..end(1, len)?).map(|index| self.item_at(of, root, index)).collect::<Option<Vec<_>>>()?;
        self.collected(if of.tag.is_tuple() { Tag::Tuple } else { Tag::List }, &items)
    }

    /// The place of the first item that is equal to `item`.
    pub(super) fn position(&mut self, of: Tagged, item: Tagged, root: usize) -> Option<Option<usize>> {
        for place in 0..self.len_of(of, root)? {
            let other = self.heap.spend(1).and_then(|()| self.item_at(of, root, place))?;
            if self.heap.equal(other, item)? {
                return Some(Some(place));
            }
        }
        Some(None)
    }

    fn view(&mut self, view: Primitive, arguments: &[Tagged], root: usize) -> Option<Vec<Tagged>> {
        let (of, mut items) = (arguments[0], self.items_of(arguments[0], root)?);
        let rows = match view {
            Primitive::Keys if of.tag.is_dict() => return Some(items),
            Primitive::Values if of.tag.is_dict() => return Some(self.heap.peek(of).values.clone()),
            Primitive::Reversed if of.tag != Tag::Set => {
                items.reverse();
                return Some(items);
            }
            Primitive::Items if of.tag.is_dict() => vec![items, self.heap.peek(of).values.clone()],
            Primitive::Enumerate => {
                let start = arguments.get(1).map_or(Some(0), |start| start.as_int())?;
                vec![(start..start.checked_add(items.len() as i64)?).map(Tagged::from).collect(), items]
            }
            Primitive::Zip => arguments.iter().map(|&of| self.items_of(of, root)).collect::<Option<_>>()?,
            _ => return None,
        };
        let tuple = |index| {
            let start = self.heap.tuples.len();
            self.heap.tuples.extend(rows.iter().map(|row: &Vec<Tagged>| row[index]));
            self.heap.close_tuple(start)
        };
        (0..rows.iter().map(Vec::len).min()?).map(tuple).collect()
    }

    fn most_common(&mut self, counter: Tagged, most: Option<&Tagged>) -> Option<Tagged> {
        let most = most.map_or(Some(i64::MAX), |most| most.as_int())?;
        let pairs = self.view(Primitive::Items, &[counter], 0)?;
        let mut counted: Vec<_> = self.heap.peek(counter).values.iter().copied().zip(pairs).collect();
        if most == 1 && !counted.is_empty() {
            let better = |best: (Tagged, Tagged), &next: &(Tagged, Tagged)| {
                Some(if self.heap.holds(Relation::Gt, next.0, best.0)? { next } else { best })
            };
            counted = vec![counted[1..].iter().try_fold(counted[0], better)?];
        }
        let sorted = self.sorted(counted, true)?;
        self.collected(Tag::List, &sorted[..most.clamp(0, sorted.len() as i64) as usize])
    }

    /// A result lists the left operand's items first, in their order.
    fn set_operation(&mut self, operator: Operator, set: Tagged, other: Tagged, root: usize) -> Option<Tagged> {
        let is_larger = other.tag == Tag::Set && self.len_of(other, root)? > self.len_of(set, root)?;
        let kept = match operator {
            Operator::Or => {
                let copy = self.heap.copy_of(Tag::Set, set)?;
                return self.mutate(Primitive::Update, &[copy, other], root).map(|_| copy);
            }
            // An intersection takes time for the smaller set, and has that one's items.
            Operator::And if !is_larger => {
                let (others, mut common) = (self.items_of(other, root)?, Vec::new());
                for item in others {
                    common.extend(
                        self.heap.find(self.heap.read(set), item)?.ok().map(|place| (Tagged::count(place), item)),
                    );
                }
                self.sorted(common, false)?
            }
            Operator::And | Operator::Sub => {
                let other = if other.tag == Tag::Set {
                    other
                } else {
                    self.items_of(other, root).and_then(|all| self.collected(Tag::Set, &all))?
                };
                let mut kept = Vec::new();
                for item in self.items_of(set, root)? {
                    let is_shared = self.heap.find(self.heap.read(other), item)?.is_ok();
                    kept.extend((is_shared == (operator == Operator::And)).then_some(item));
                }
                kept
            }
            _ => return None,
        };
        self.collected(Tag::Set, &kept)
    }

    #[inline(never)]
    pub(super) fn apply_to_containers(
        &mut self,
        operator: Operator,
        in_place: bool,
        (a, b): (Tagged, Tagged),
        root: usize,
    ) -> Option<Tagged> {
        let tag = if a.tag.is_tuple() { Tag::Tuple } else { Tag::List };
        match (operator, a.tag, b.tag) {
            (Operator::Add, ..) if in_place && a.tag.is_list() => {
                self.mutate(Primitive::Extend, &[a, b], root).map(|_| a)
            }
            (Operator::Or, Tag::Set, Tag::Set) if in_place => self.mutate(Primitive::Update, &[a, b], root).map(|_| a),
            (_, Tag::Set, Tag::Set) => {
                let result = self.set_operation(operator, a, b, root)?;
                if in_place { self.mutate(Primitive::Refill, &[a, result], root).map(|_| a) } else { Some(result) }
            }
            (Operator::Add, a_tag, b_tag)
                if a_tag.is_list() && b_tag.is_list() || a_tag.is_tuple() && b_tag.is_tuple() =>
            {
                let items = [self.items_of(a, root)?, self.items_of(b, root)?].concat();
                self.collected(tag, &items)
            }
            (Operator::Mul, Tag::List | Tag::Tuple, Tag::Int) if !in_place => {
                let (items, times) = (self.items_of(a, root)?, usize::try_from(b.as_int()?.max(0)).ok()?);
                self.heap.reserve(items.len().saturating_mul(times))?;
                self.collected(tag, &items.repeat(times))
            }
            _ => None,
        }
    }
}
