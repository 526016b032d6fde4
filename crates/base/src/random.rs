//! SplitMix64. Saved scenarios name a seed, so the numbers that a seed gives must never change.

const GOLDEN: u64 = 0x9e37_79b9_7f4a_7c15;

/// A seeded stream of random numbers.
#[derive(Clone, Debug)]
pub struct Random(u64);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(seed)
    }

    /// An unrelated stream for each `key`.
    pub fn keyed(mut self, key: u64) -> Self {
        Self(Self(self.bits() ^ key).bits())
    }

    pub fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(GOLDEN);
        let z = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let z = (z ^ (z >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        z ^ (z >> 31)
    }

    /// In [0, 1).
    pub fn unit(&mut self) -> f64 {
        (self.bits() >> 11) as f64 / (1u64 << 53) as f64
    }

    /// In `0..n`.
    pub fn below(&mut self, n: usize) -> usize {
        ((u128::from(self.bits()) * n as u128) >> 64) as usize
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        (1..items.len()).rev().for_each(|i| items.swap(i, self.below(i + 1)));
    }
}

/// The seed of a property test: `fixed`, unless the variable `SUPERSTEP_SEED` chooses another.
///
/// # Panics
/// If the variable is not a whole number.
pub fn test_seed(fixed: u64) -> u64 {
    let chosen = std::env::var("SUPERSTEP_SEED").map(|seed| seed.parse().expect("SUPERSTEP_SEED is a whole number"));
    chosen.map_or(fixed, |seed| Random::new(seed).keyed(fixed).bits())
}

#[test]
fn seed_zero_gives_the_published_sequence() {
    let mut random = Random::new(0);
    assert_eq!([random.bits(), random.bits()], [0xe220_a839_7b1d_cdaf, 0x6e78_9e6a_a1b9_65f4]);
}
