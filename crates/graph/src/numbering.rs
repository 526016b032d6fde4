//! Gives each name a number, in order of first mention.

use std::sync::Arc;

use foldhash::HashMap;
use superstep_base::Result;

use crate::names::plain_integer;
use crate::{Limit, Names};

#[derive(Debug, Default)]
pub(crate) struct Numbering {
    /// One more than the number of each integer below `small_limit`, or 0. Much faster than hashing.
    small: Vec<u32>,
    small_limit: usize,
    ints: HashMap<i64, u32>,
    texts: HashMap<Arc<str>, u32>,
    count: u32,
}

impl Numbering {
    /// Ready for names of which most are integers below `limit`.
    pub fn for_integers_below(limit: usize) -> Self {
        Self { small_limit: limit, ..Self::default() }
    }

    /// `count` integers from `first` on, numbered from 0.
    pub fn consecutive(first: usize, count: u32) -> Self {
        let small = std::iter::repeat_n(0, first).chain(1..=count).collect();
        Self { small, count, ..Self::for_integers_below(first + count as usize) }
    }

    pub fn count(&self) -> usize {
        self.count as usize
    }

    pub fn get(&self, name: &str) -> Option<u32> {
        match plain_integer(name) {
            Some(int) if self.is_small(int) => self.small(int),
            Some(int) => self.ints.get(&int).copied(),
            None => self.texts.get(name).copied(),
        }
    }

    pub fn number(&mut self, name: &str) -> Result<u32> {
        let name = name.trim();
        if let Some(int) = plain_integer(name) {
            return self.integer(int);
        }
        match self.texts.get(name) {
            Some(&number) => Ok(number),
            None => self.next().inspect(|&number| _ = self.texts.insert(name.into(), number)),
        }
    }

    #[inline]
    pub fn small(&self, int: i64) -> Option<u32> {
        self.small.get(usize::try_from(int).ok()?)?.checked_sub(1)
    }

    #[inline]
    pub fn integer(&mut self, int: i64) -> Result<u32> {
        self.small(int).map_or_else(|| self.large_or_new(int), Ok)
    }

    fn large_or_new(&mut self, int: i64) -> Result<u32> {
        if let Some(&number) = self.ints.get(&int) {
            return Ok(number);
        }
        let number = self.next()?;
        if self.is_small(int) {
            self.small.resize(self.small.len().max(int as usize + 1), 0);
            self.small[int as usize] = number + 1;
        } else {
            self.ints.insert(int, number);
        }
        Ok(number)
    }

    fn is_small(&self, int: i64) -> bool {
        (int as u64) < self.small_limit as u64
    }

    fn next(&mut self) -> Result<u32> {
        Limit::VERTICES.check(u64::from(self.count) + 1)?;
        self.count += 1;
        Ok(self.count - 1)
    }

    /// The names in vertex order, and the number of each.
    pub fn sorted(self, as_text: bool) -> (Names, Vec<u32>) {
        fn sorted<T: Ord>(numbered: impl Iterator<Item = (T, u32)>) -> (Vec<T>, Vec<u32>) {
            let mut pairs: Vec<_> = numbered.collect();
            pairs.sort_unstable();
            pairs.into_iter().unzip()
        }
        let small = (0..).zip(self.small).filter_map(|(int, above)| Some((int, above.checked_sub(1)?)));
        let ints = small.chain(self.ints);
        if self.texts.is_empty() && !as_text {
            let (ints, numbers) = sorted(ints);
            return (Names::Ints(ints), numbers);
        }
        let (texts, numbers) = sorted(ints.map(|(int, v)| (int.to_string().into(), v)).chain(self.texts));
        (Names::Texts(texts), numbers)
    }
}
