//! The lanes that a statement runs for.

use std::rc::Rc;

/// Ascending. Where they map the turns of a loop to the lanes that run it, they repeat.
#[derive(Clone)]
pub enum Lanes {
    /// All that there are, or none.
    All(usize),
    Some(Rc<Vec<u32>>),
}

impl Lanes {
    pub const NONE: Self = Self::All(0);

    pub fn of(list: Vec<u32>) -> Self {
        if list.is_empty() { Self::NONE } else { Self::Some(Rc::new(list)) }
    }

    #[inline]
    pub fn len(&self) -> usize {
        match self {
            Self::All(count) => *count,
            Self::Some(list) => list.len(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    #[inline]
    pub fn get(&self, index: usize) -> usize {
        match self {
            Self::All(_) => index,
            Self::Some(list) => list[index] as usize,
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = usize> {
        (0..self.len()).map(|index| self.get(index))
    }

    /// It errs towards no.
    pub fn is_same(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::All(a), Self::All(b)) => a == b,
            (Self::Some(a), Self::Some(b)) => Rc::ptr_eq(a, b),
            _ => false,
        }
    }

    pub fn into_vec(self) -> Vec<u32> {
        match self {
            Self::All(count) => (0..count as u32).collect(),
            Self::Some(list) => Rc::unwrap_or_clone(list),
        }
    }

    /// Those that stand at these `places` among them.
    pub fn at(&self, places: &Self) -> Self {
        match (self, places) {
            (Self::All(_), _) | (_, Self::All(0)) => places.clone(),
            (_, Self::All(_)) => self.clone(),
            (Self::Some(list), Self::Some(places)) => Self::of(places.iter().map(|&at| list[at as usize]).collect()),
        }
    }

    /// The places whose flag is 1, and those whose flag is 0.
    pub fn split(flags: &[u64]) -> (Self, Self) {
        let set = flags.iter().sum::<u64>() as usize;
        if set == 0 || set == flags.len() {
            return (Self::All(set), Self::All(flags.len() - set));
        }
        // Writing to both lists spares a branch that cannot be predicted.
        let (mut yes, mut no, mut taken) = (vec![0; set + 1], vec![0; flags.len() - set + 1], 0);
        for (place, &flag) in flags.iter().enumerate() {
            (yes[taken], no[place - taken]) = (place as u32, place as u32);
            taken += flag as usize;
        }
        yes.pop();
        no.pop();
        (Self::of(yes), Self::of(no))
    }

    /// Those of `count` lanes that are in any of `parts`, which can overlap and repeat.
    pub fn union(count: usize, mut parts: Vec<Self>) -> Self {
        match &parts[..] {
            [] => Self::NONE,
            _ if parts.iter().any(|part| matches!(part, Self::All(1..))) => Self::All(count),
            [Self::Some(only)] if only.is_sorted_by(|a, b| a < b) => parts.remove(0),
            _ => {
                let mut flags = vec![0; count];
                parts.iter().flat_map(Self::iter).for_each(|lane| flags[lane] = 1);
                Self::split(&flags).0
            }
        }
    }

    /// All of `parts`, which have none in common and lie within these.
    pub fn rejoin(&self, parts: &[Self]) -> Self {
        let count: usize = parts.iter().map(Self::len).sum();
        match parts.iter().find(|part| part.len() == count) {
            _ if count == self.len() => self.clone(),
            Some(only) => only.clone(),
            None => {
                let mut all = Vec::with_capacity(count);
                parts.iter().for_each(|part| all.extend(part.iter().map(|lane| lane as u32)));
                // This sort merges runs that are in order.
                all.sort();
                Self::of(all)
            }
        }
    }
}
