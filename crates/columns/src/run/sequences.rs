//! Lengths and items of anything that has them. `root` is the lane of the call whose lists are meant.

use super::RunningBatch;
use crate::column::{Column, Runs};
use crate::item::{Tag, Tagged};
use crate::lanes::Lanes;

/// The most items that the runs of one batch can have.
const MOST_TURNS: usize = 2_000_000;

impl RunningBatch<'_> {
    #[inline]
    fn slot(&self, root: usize) -> Option<u32> {
        Some(self.calls.slots?[root])
    }

    /// The start, the stop and the step.
    fn range_parts(&self, range: Tagged) -> [i128; 3] {
        std::array::from_fn(|nth| i128::from(self.heap.tuple(range.bits)[nth].bits as i64))
    }

    #[inline]
    pub(super) fn len_of(&mut self, item: Tagged, root: usize) -> Option<usize> {
        let context = self.calls.context;
        Some(match item.tag {
            Tag::Tuple => self.heap.tuple(item.bits).len(),
            Tag::Instance => return None,
            tag if tag.is_container() => self.heap.read(item).items.len(),
            Tag::Inbox => self.calls.offsets.get(root..root + 2).map_or(1, |run| (run[1] - run[0]) as usize),
            Tag::OutEdges | Tag::Neighbors => context.outgoing.degree(self.slot(root)?) as usize,
            Tag::InEdges => context.arcs.sources(self.slot(root)?).len(),
            Tag::Range => {
                let [start, stop, step] = self.range_parts(item);
                u32::try_from(((stop - start + step - step.signum()) / step).max(0)).ok()? as usize
            }
            _ => return None,
        })
    }

    pub(super) fn lengths(&mut self, roots: &Lanes, column: &Column) -> Option<Column> {
        let (outgoing, offsets) = (self.calls.context.outgoing, self.calls.offsets);
        Some(match column.tag() {
            Some(Tag::OutEdges | Tag::Neighbors) => {
                if self.state.degrees.is_none() {
                    self.state.degrees = Some(Column::typed(Tag::Int, outgoing.degrees(self.calls.slots?)));
                }
                self.state.degrees.as_ref()?.at(roots)
            }
            Some(Tag::Inbox) if offsets.is_empty() => Column::Same(Tagged::count(1)),
            _ => Column::build(roots.len(), |lane| self.len_of(column.get(lane), roots.get(lane)).map(Tagged::count))?,
        })
    }

    /// `index` is below the length. For a set or a dict, this is a key.
    #[inline]
    pub(super) fn item_at(&mut self, of: Tagged, root: usize, index: usize) -> Option<Tagged> {
        let context = self.calls.context;
        Some(match of.tag {
            Tag::Tuple => self.heap.tuple(of.bits)[index],
            Tag::Inbox => self.inbox().map(|inbox| inbox.items.get(inbox.range(root).start + index))?,
            Tag::OutEdges => {
                Tagged { tag: Tag::OutEdge, bits: (context.outgoing.range(self.slot(root)?).start + index) as u64 }
            }
            Tag::Neighbors => self.ids(&context.outgoing.ends(self.slot(root)?)[index..=index]).get(0),
            Tag::InEdges => in_edge(context.arcs.sources(self.slot(root)?)[index], index),
            Tag::Range => {
                let [start, _, step] = self.range_parts(of);
                ((start + step * index as i128) as i64).into()
            }
            _ => self.heap.peek(of).items[index],
        })
    }

    /// Adds the items of one iterable to `items`.
    #[inline]
    fn push_items(&mut self, of: Tagged, root: usize, items: &mut Vec<Tagged>) -> Option<()> {
        let len = self.len_of(of, root).filter(|len| items.len() + len <= MOST_TURNS)?;
        match of.tag {
            Tag::Tuple => items.extend_from_slice(self.heap.tuple(of.bits)),
            Tag::Inbox => {
                self.inbox().map(|inbox| items.extend(inbox.range(root).map(|index| inbox.items.get(index))))?
            }
            tag if tag.is_container() => items.extend_from_slice(&self.heap.peek(of).items),
            _ => (0..len).try_for_each(|index| self.item_at(of, root, index).map(|item| items.push(item)))?,
        }
        Some(())
    }

    pub(super) fn items_of(&mut self, of: Tagged, root: usize) -> Option<Vec<Tagged>> {
        let mut items = Vec::new();
        self.push_items(of, root, &mut items)?;
        self.heap.spend(items.len()).map(|()| items)
    }

    /// The items of each entry of `column`.
    pub(super) fn items(&mut self, roots: &Lanes, column: &Column) -> Option<Runs> {
        let (outgoing, mut offsets) = (self.calls.context.outgoing, Vec::with_capacity(roots.len() + 1));
        offsets.push(0);
        let items = match (column.tag(), roots) {
            (Some(Tag::Inbox), Lanes::All(_)) => return self.inbox().cloned().and_then(|runs| self.paid_for(runs)),
            (Some(Tag::Inbox), _) if self.calls.offsets.is_empty() => {
                return Some(Runs { offsets: None, items: self.inbox()?.items.at(roots) });
            }
            (Some(tag @ (Tag::OutEdges | Tag::Neighbors)), _) => {
                let slots = self.slots(roots)?;
                let count = slots.iter().map(|&slot| u64::from(outgoing.degree(slot))).sum::<u64>();
                let mut arcs = Vec::with_capacity(usize::try_from(count).ok().filter(|&count| count <= MOST_TURNS)?);
                for &slot in slots.iter() {
                    let range = outgoing.range(slot);
                    arcs.extend(range.start as u64..range.end as u64);
                    offsets.push(arcs.len() as u32);
                }
                match tag {
                    Tag::OutEdges => Column::typed(Tag::OutEdge, arcs),
                    _ => self.ids(&self.targets(&arcs)),
                }
            }
            (Some(Tag::InEdges), _) => {
                let mut edges = Vec::new();
                for &slot in self.slots(roots)?.iter() {
                    let sources = self.calls.context.arcs.sources(slot);
                    (edges.len() + sources.len() <= MOST_TURNS).then_some(())?;
                    edges.extend(sources.iter().enumerate().map(|(index, &source)| in_edge(source, index).bits));
                    offsets.push(edges.len() as u32);
                }
                Column::typed(Tag::InEdge, edges)
            }
            _ => {
                let mut items = Vec::new();
                for (lane, root) in roots.iter().enumerate() {
                    self.push_items(column.get(lane), root, &mut items)?;
                    offsets.push(items.len() as u32);
                }
                Column::of(items)
            }
        };
        self.heap.spend(offsets[roots.len()] as usize / 16)?;
        self.paid_for(Runs::new(offsets, items))
    }

    /// A pass over them costs a call fuel, as it would in the general interpreter.
    fn paid_for(&self, runs: Runs) -> Option<Runs> {
        self.heap.spend(runs.longest()).map(|()| runs)
    }

    /// A new tuple, list or set.
    pub(super) fn collected(&mut self, tag: Tag, items: &[Tagged]) -> Option<Tagged> {
        match tag {
            Tag::Tuple => self.heap.new_tuple(items),
            Tag::Set => {
                let set = self.heap.new_container(tag, 0, &[])?;
                items.iter().try_for_each(|&item| self.heap.entry(set, item).map(drop)).map(|()| set)
            }
            _ => self.heap.new_container(tag, 0, items),
        }
    }
}

#[inline]
fn in_edge(source: u32, index: usize) -> Tagged {
    Tagged { tag: Tag::InEdge, bits: u64::from(source) << 32 | index as u64 }
}
