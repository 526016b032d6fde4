//! Changes to containers. A loop with a lane for each turn puts the usual ones off until its end.

use superstep_language::Operator;

use super::effects::{Effect, EffectKind};
use super::{LaneFrame, RunningBatch};
use crate::column::Column;
use crate::heap::Container;
use crate::item::{Tag, Tagged};
use crate::lanes::Lanes;
use crate::tree::{ContainerChange, Primitive};

impl RunningBatch<'_> {
    /// Has the turns of a loop wait for each other, if several of them can change `container`.
    #[inline]
    fn claim(&mut self, container: Tagged) -> Option<()> {
        container.tag.is_container().then_some(())?;
        if self.is_shared_by_turns(container) { self.require_lockstep() } else { Some(()) }
    }

    pub(super) fn changed_now(&mut self, container: Tagged) -> Option<&mut Container> {
        self.claim(container)?;
        self.heap.write(container)
    }

    pub(super) fn change(
        &mut self,
        frame: &mut LaneFrame<'_>,
        lanes: &Lanes,
        change: ContainerChange,
        mut columns: Vec<Column>,
    ) -> Option<()> {
        (!columns[0].has_tag(|tag| !tag.is_container())).then_some(())?;
        columns.push(Column::Same((change.to_bits() as i64).into()));
        self.changes(frame, lanes, columns)
    }

    /// The columns are those of [`EffectKind::Change`].
    pub(super) fn changes(&mut self, frame: &mut LaneFrame<'_>, lanes: &Lanes, columns: Vec<Column>) -> Option<()> {
        let [containers, keys, values, firsts, kinds] = &columns[..] else { return None };
        if self.state.flat_loop.is_some() && (0..lanes.len()).any(|nth| self.is_shared_by_turns(containers.get(nth))) {
            frame.effects.push(Effect { kind: EffectKind::Change, lanes: lanes.clone(), columns });
            return Some(());
        }
        for nth in 0..lanes.len() {
            let (container, key, value) = (containers.get(nth), keys.get(nth), values.get(nth));
            match (ContainerChange::from_bits(kinds.get(nth).bits), container.tag) {
                (ContainerChange::Append, Tag::List) => {
                    self.heap.reserve(1).and(self.heap.write(container))?.items.push(value)
                }
                (ContainerChange::Add, Tag::Set) => _ = self.heap.entry(container, value)?,
                (ContainerChange::SetItem, Tag::List) => *self.list_item(container, key)? = value,
                (ContainerChange::Update(operator), Tag::List) => {
                    let old = *self.list_item(container, key)?;
                    *self.list_item(container, key)? = self.updated(operator, old, value)?;
                }
                (change, tag) if tag.is_dict() => {
                    self.change_entry(change, container, key, (value, firsts.get(nth)))?
                }
                _ => return None,
            }
        }
        Some(())
    }

    fn list_item(&mut self, list: Tagged, index: Tagged) -> Option<&mut Tagged> {
        let items = &mut self.heap.write(list)?.items;
        let index = place_of(index, items.len())?;
        items.get_mut(index)
    }

    /// A container would have to be changed in place for `+=`, and copied for `+`.
    #[inline]
    fn updated(&mut self, operator: Operator, old: Tagged, item: Tagged) -> Option<Tagged> {
        if (operator, old.tag, item.tag) == (Operator::Add, Tag::Int, Tag::Int) {
            return (old.bits as i64).checked_add(item.bits as i64).map(Tagged::from);
        }
        self.apply(
            operator,
            false,
            (Some(old).filter(|old| old.tag.is_number())?, Some(item).filter(|it| it.tag.is_number())?),
            0,
        )
    }

    #[inline]
    fn change_entry(
        &mut self,
        change: ContainerChange,
        dict: Tagged,
        key: Tagged,
        (value, first): (Tagged, Tagged),
    ) -> Option<()> {
        let (place, is_new) = self.heap.entry(dict, key)?;
        let old = self.heap.peek(dict).values[place];
        self.heap.write(dict)?.values[place] = match change {
            ContainerChange::SetItem => value,
            ContainerChange::UpdateOrSet(_) if is_new => first,
            ContainerChange::UpdateFrom(operator) if is_new => self.updated(operator, first, value)?,
            ContainerChange::Update(operator) if is_new => {
                self.missing(dict).and_then(|old| self.updated(operator, old, value))?
            }
            ContainerChange::Update(operator)
            | ContainerChange::UpdateFrom(operator)
            | ContainerChange::UpdateOrSet(operator) => self.updated(operator, old, value)?,
            ContainerChange::Append | ContainerChange::Add => return None,
        };
        Some(())
    }

    /// What a `Counter` or a `defaultdict` gives for a key that it lacks.
    pub(super) fn missing(&mut self, dict: Tagged) -> Option<Tagged> {
        let tag = [Tag::Int, Tag::Float, Tag::List, Tag::Set]
            .into_iter()
            .find(|&tag| tag as u16 == self.heap.peek(dict).class);
        match (dict.tag, tag) {
            (Tag::Counter, _) => Some(0.into()),
            (Tag::DefaultDict, Some(tag)) if tag.is_number() => Some(Tagged::bare(tag)),
            (Tag::DefaultDict, Some(tag)) => self.heap.new_container(tag, 0, &[]),
            _ => None,
        }
    }

    pub(super) fn insert_now(&mut self, dict: Tagged, key: Tagged, value: Tagged) -> Option<Tagged> {
        self.claim(dict)?;
        self.heap.insert(dict, key, value).map(|()| value)
    }

    /// A primitive that changes its first argument.
    pub(super) fn mutate(&mut self, primitive: Primitive, arguments: &[Tagged], root: usize) -> Option<Tagged> {
        let (&own, rest) = arguments.split_first()?;
        self.claim(own)?;
        let find = |this: &Self, key| this.heap.find(this.heap.read(own), key).map(Result::ok);
        match (primitive, own.tag, rest) {
            (Primitive::SetDefault, tag, &[key, default]) if tag.is_dict() => {
                return match find(self, key)? {
                    Some(place) => Some(self.heap.peek(own).values[place]),
                    None => self.insert_now(own, key, default),
                };
            }
            (Primitive::Extend, Tag::List, &[more]) => {
                let more = self.items_of(more, root)?;
                self.heap.reserve(more.len()).and(self.heap.write(own))?.items.extend(more);
            }
            (Primitive::Update, Tag::Set, &[more]) => {
                self.items_of(more, root)?.into_iter().try_for_each(|item| self.heap.entry(own, item).map(drop))?;
                self.heap.write(own)?;
            }
            (Primitive::Update, Tag::Counter, &[more]) if !more.tag.is_dict() => self.count_into(own, more, root)?,
            (Primitive::Update, Tag::Dict | Tag::DefaultDict, &[more]) => self.update_dict(own, more, root)?,
            (Primitive::Pop, Tag::List, [] | [_]) => {
                let len = self.heap.read(own).items.len();
                let place = place_of(rest.first().copied().unwrap_or((-1).into()), len)?;
                return self.heap.spend(len - place).and(self.heap.write(own)).map(|list| list.items.remove(place));
            }
            (Primitive::Pop, tag, [key, default @ ..]) if tag.is_dict() => {
                self.heap.write(own)?;
                return find(self, *key)?.map_or(default.first().copied(), |place| self.heap.remove(own, place));
            }
            (Primitive::Discard | Primitive::Remove, Tag::Set, &[item]) => match find(self, item)? {
                Some(place) => _ = self.heap.remove(own, place)?,
                None => self.heap.write(own).filter(|_| primitive == Primitive::Discard).map(drop)?,
            },
            (Primitive::Remove, Tag::List, &[item]) => {
                let place = self.position(own, item, root)??;
                self.heap.write(own)?.items.remove(place);
            }
            (Primitive::Refill, Tag::List | Tag::Set, &[other]) if other.tag == own.tag => {
                self.heap.refill(own, other)?
            }
            _ => return None,
        }
        Some(Tagged::NONE)
    }

    pub(super) fn count_into(&mut self, counter: Tagged, items: Tagged, root: usize) -> Option<()> {
        for item in self.items_of(items, root)? {
            self.change_entry(ContainerChange::UpdateFrom(Operator::Add), counter, item, (1.into(), 0.into()))?;
        }
        Some(())
    }

    /// `more` is a dict, or has pairs.
    pub(super) fn update_dict(&mut self, dict: Tagged, more: Tagged, root: usize) -> Option<()> {
        self.heap.write(dict)?;
        for (place, item) in self.items_of(more, root)?.into_iter().enumerate() {
            let [key, value] = match more.tag.is_dict() {
                true => [item, self.heap.peek(more).values[place]],
                false => self.heap.sequence(item)?.try_into().ok()?,
            };
            self.heap.insert(dict, key, value)?;
        }
        Some(())
    }
}

/// Where an index that may count from the end points.
#[inline]
pub(super) fn place_of(index: Tagged, len: usize) -> Option<usize> {
    let index = index.as_int()?;
    usize::try_from(if index < 0 { index + len as i64 } else { index }).ok().filter(|&place| place < len)
}
