//! One entry for each lane, and the variables that hold such columns.

use std::rc::Rc;

use crate::item::{Tag, Tagged};
use crate::lanes::Lanes;

#[derive(Clone)]
pub enum Column {
    Same(Tagged),
    Typed(Tag, Rc<Vec<u64>>),
    Mixed(Rc<Vec<Tagged>>),
}

impl Column {
    pub const NONE: Self = Self::Same(Tagged::NONE);
    pub const UNBOUND: Self = Self::Same(Tagged::UNBOUND);

    pub fn typed(tag: Tag, bits: Vec<u64>) -> Self {
        Self::Typed(tag, Rc::new(bits))
    }

    /// Typed, if the tags allow.
    pub fn of(items: Vec<Tagged>) -> Self {
        match items.first() {
            Some(first) if items.iter().any(|item| item.tag != first.tag) => Self::Mixed(Rc::new(items)),
            Some(first) => Self::typed(first.tag, items.iter().map(|item| item.bits).collect()),
            None => Self::typed(Tag::None, Vec::new()),
        }
    }

    /// The same, with no copy while the tags agree.
    #[inline(always)]
    pub fn build(count: usize, mut item: impl FnMut(usize) -> Option<Tagged>) -> Option<Self> {
        let (mut bits, mut tag, mut mixed) = (Vec::with_capacity(count), Tag::None, Vec::new());
        for lane in 0..count {
            let next = item(lane)?;
            if mixed.is_empty() && (next.tag == tag || lane == 0) {
                tag = next.tag;
                bits.push(next.bits);
            } else {
                if mixed.is_empty() {
                    mixed = with_tags(tag, &bits, count);
                }
                mixed.push(next);
            }
        }
        Some(if mixed.is_empty() { Self::typed(tag, bits) } else { Self::Mixed(Rc::new(mixed)) })
    }

    #[inline(always)]
    pub fn get(&self, lane: usize) -> Tagged {
        match self {
            Self::Same(item) => *item,
            Self::Typed(tag, bits) => Tagged { tag: *tag, bits: bits[lane] },
            Self::Mixed(items) => items[lane],
        }
    }

    /// The one tag of all its entries.
    #[inline]
    pub fn tag(&self) -> Option<Tag> {
        match self {
            Self::Same(Tagged { tag, .. }) | Self::Typed(tag, _) => Some(*tag),
            Self::Mixed(_) => None,
        }
    }

    pub fn has_tag(&self, test: impl Fn(Tag) -> bool) -> bool {
        match self {
            Self::Mixed(items) => items.iter().any(|item| test(item.tag)),
            _ => self.tag().is_some_and(test),
        }
    }

    pub fn is_same(&self) -> bool {
        matches!(self, Self::Same(_))
    }

    pub fn at(&self, places: &Lanes) -> Self {
        match (self, places) {
            (Self::Typed(tag, bits), Lanes::Some(places)) => {
                Self::typed(*tag, places.iter().map(|&at| bits[at as usize]).collect())
            }
            (Self::Mixed(items), Lanes::Some(places)) => {
                Self::of(places.iter().map(|&at| items[at as usize]).collect())
            }
            _ => self.clone(),
        }
    }

    pub fn into_bits(self, count: usize) -> Vec<u64> {
        match self {
            Self::Same(item) => vec![item.bits; count],
            Self::Typed(_, bits) => Rc::unwrap_or_clone(bits),
            Self::Mixed(items) => items.iter().map(|item| item.bits).collect(),
        }
    }

    fn into_items(self, count: usize) -> Vec<Tagged> {
        match self {
            Self::Same(item) => vec![item; count],
            Self::Typed(tag, bits) => with_tags(tag, &bits, count),
            Self::Mixed(items) => Rc::unwrap_or_clone(items),
        }
    }

    /// This column of `count` entries, with `new` at these `places`.
    pub fn with(self, count: usize, places: &Lanes, new: &Self) -> Self {
        let Lanes::Some(places) = places else { return if places.is_empty() { self } else { new.clone() } };
        match (self.tag(), &self, new) {
            (_, Self::Same(old), Self::Same(new)) if old == new => self,
            (Some(tag), ..) if new.tag() == Some(tag) => {
                let mut bits = self.into_bits(count);
                match new {
                    Self::Typed(_, new) => {
                        places.iter().zip(new.iter()).for_each(|(&at, &new)| bits[at as usize] = new)
                    }
                    _ => places.iter().for_each(|&at| bits[at as usize] = new.get(0).bits),
                }
                Self::typed(tag, bits)
            }
            _ => {
                let mut items = self.into_items(count);
                places.iter().enumerate().for_each(|(nth, &at)| items[at as usize] = new.get(nth));
                Self::Mixed(Rc::new(items))
            }
        }
    }

    /// One column from two, whose places together are all of them.
    pub fn interleave((first, a): (&Lanes, Self), (second, b): (&Lanes, Self)) -> Self {
        let count = first.len() + second.len();
        match first.is_empty() {
            true => b,
            false => Self::Same(a.get(0)).with(count, first, &a).with(count, second, &b),
        }
    }

    /// For each lane, the entry of the first column where its flag is 0, and of the second where it is 1.
    pub fn select(flags: &Self, [no, yes]: [Self; 2]) -> Self {
        let Self::Typed(_, flags) = flags else { return if flags.get(0).bits == 0 { no } else { yes } };
        match (&no, &yes) {
            (Self::Same(_), _) | (_, Self::Same(_))
                if let Some(tag) = no.tag().filter(|&tag| yes.tag() == Some(tag)) =>
            {
                let [no, yes] = [no, yes].map(|column| Self::typed(tag, column.into_bits(flags.len())));
                Self::select(&Self::Typed(Tag::Bool, flags.clone()), [no, yes])
            }
            (Self::Typed(tag, no), Self::Typed(other, yes)) if tag == other => {
                let both = flags.iter().zip(no.iter().zip(yes.iter()));
                Self::typed(*tag, both.map(|(&flag, (&no, &yes))| if flag == 0 { no } else { yes }).collect())
            }
            _ => Self::of(flags.iter().enumerate().map(|(lane, &flag)| [&no, &yes][flag as usize].get(lane)).collect()),
        }
    }

    /// How many entries it stores.
    pub fn len(&self) -> usize {
        match self {
            Self::Same(_) => 1,
            Self::Typed(_, bits) => bits.len(),
            Self::Mixed(items) => items.len(),
        }
    }

    pub fn narrowed(self) -> Self {
        match self {
            Self::Mixed(items) if items.iter().all(|item| item.tag == items[0].tag) => Self::of(items.to_vec()),
            _ => self,
        }
    }
}

fn with_tags(tag: Tag, bits: &[u64], capacity: usize) -> Vec<Tagged> {
    let mut items = Vec::with_capacity(capacity);
    items.extend(bits.iter().map(|&bits| Tagged { tag, bits }));
    items
}

/// Each lane's run of `items`, from its offset to the next.
#[derive(Clone)]
pub struct Runs {
    /// `None` if each lane has one item.
    pub offsets: Option<Rc<Vec<u32>>>,
    pub items: Column,
}

impl Runs {
    pub fn new(offsets: Vec<u32>, items: Column) -> Self {
        Self { offsets: Some(Rc::new(offsets)), items }
    }

    #[inline(always)]
    pub fn range(&self, lane: usize) -> std::ops::Range<usize> {
        self.offsets.as_ref().map_or(lane..lane + 1, |offsets| offsets[lane] as usize..offsets[lane + 1] as usize)
    }

    pub fn longest(&self) -> usize {
        let longest = |offsets: &Rc<Vec<u32>>| offsets.windows(2).map(|run| run[1] - run[0]).max().unwrap_or(0);
        self.offsets.as_ref().map_or(1, longest) as usize
    }

    /// For each item, its lane.
    pub fn owners(&self, lanes: usize) -> Lanes {
        let Some(offsets) = &self.offsets else { return Lanes::All(lanes) };
        // Marking where runs start and summing the marks has no branch on a run's length.
        let mut owners = vec![0; offsets[lanes] as usize + 1];
        offsets[1..].iter().for_each(|&start| owners[start as usize] += 1);
        owners.pop();
        owners.iter_mut().fold(0, |before, owner| {
            *owner += before;
            *owner
        });
        Lanes::of(owners)
    }

    /// `owners` ascend, and are below `lanes`.
    pub fn grouped(owners: &Lanes, lanes: usize, items: Column) -> Self {
        if matches!(owners, Lanes::All(count) if *count == lanes) {
            return Self { offsets: None, items };
        }
        let mut offsets = vec![0; lanes + 1];
        owners.iter().enumerate().for_each(|(nth, owner)| offsets[owner + 1] = nth as u32 + 1);
        (0..lanes).for_each(|lane| offsets[lane + 1] = offsets[lane + 1].max(offsets[lane]));
        Self::new(offsets, items)
    }
}

/// A column that branches write parts of.
#[derive(Clone)]
pub struct Variable {
    whole: Column,
    /// The latest write. A branch mostly reads what it has just written, and then no copy is made.
    recent: Option<(Lanes, Column)>,
}

impl Variable {
    pub fn new(whole: Column) -> Self {
        Self { whole, recent: None }
    }

    fn settle(&mut self, count: usize) {
        if let Some((lanes, column)) = self.recent.take() {
            self.whole = std::mem::replace(&mut self.whole, Column::UNBOUND).with(count, &lanes, &column);
        }
    }

    /// `count` is the number of all lanes.
    pub fn read(&mut self, count: usize, lanes: &Lanes) -> Column {
        if let Some((_, column)) = self.recent.as_ref().filter(|(written, _)| written.is_same(lanes)) {
            return column.clone();
        }
        self.settle(count);
        if let Lanes::All(_) = lanes {
            self.whole = std::mem::replace(&mut self.whole, Column::UNBOUND).narrowed();
        }
        self.whole.at(lanes)
    }

    pub fn write(&mut self, count: usize, lanes: &Lanes, column: Column) {
        if let Lanes::All(_) = lanes {
            return *self = Self::new(column);
        }
        if self.recent.as_ref().is_some_and(|(written, _)| !written.is_same(lanes)) {
            self.settle(count);
        }
        self.recent = Some((lanes.clone(), column));
    }
}
