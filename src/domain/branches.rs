//! The ways out of one line, and how those that several runs took add up.

use xxhash_rust::xxh3::xxh3_64;

/// Counts the ways out of one line, and how many of them were taken.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Branches {
    pub taken: u16,
    pub total: u16,
    /// The ways that were not taken, once for each naming that tells them apart. This is empty if
    /// the tool gave only counts, or if the counts say it all because none or all were taken.
    pub missed_ways: Vec<Way>,
}

/// One way out of a line. Both parts are hashes, and are stored in the record.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Way {
    /// Each tool names the ways by its own rule, so names compare only within one naming.
    pub naming: u32,
    pub name: u32,
}

impl Way {
    pub fn new(naming: &str, name: &[u8]) -> Self {
        Self {
            naming: xxh3_64(naming.as_bytes()) as u32,
            name: xxh3_64(name) as u32,
        }
    }
}

impl Branches {
    /// The branches of a tool that does not say which ones were taken.
    pub fn counted(taken: u16, total: u16) -> Self {
        Self {
            taken,
            total,
            missed_ways: Vec::new(),
        }
    }

    /// Says which ways were missed. Names that contradict the counts are not believed.
    pub fn with_missed_ways(mut self, ways: impl IntoIterator<Item = Way>) -> Self {
        if self.taken == 0 || self.taken >= self.total {
            return self;
        }
        let mut ways = Vec::from_iter(ways);
        ways.sort_unstable();
        ways.dedup();
        if ways.len() == usize::from(self.total - self.taken) {
            self.missed_ways = ways;
        }
        self
    }

    /// Says which ways were taken, with one bit for each from the lowest up. Bits that contradict
    /// the counts are not believed.
    pub fn with_taken_bits(self, naming: &str, bits: u32) -> Self {
        let total = u32::from(self.total);
        if total > u32::BITS || bits.count_ones() != u32::from(self.taken) {
            return self;
        }
        let missed = (0..total).filter(|index| bits & (1 << index) == 0);
        self.with_missed_ways(missed.map(|index| Way::new(naming, &index.to_le_bytes())))
    }

    /// Adds what another run took. A way stays missed only if both runs missed it. Where the two
    /// have no naming in common, the larger count is all that is sure.
    pub fn add(&mut self, other: &Self) {
        self.taken = self.taken.max(other.taken);
        if other.total != self.total {
            // The line was compiled differently, so equal names need not mean equal ways.
            if other.total > self.total {
                self.total = other.total;
                self.missed_ways.clone_from(&other.missed_ways);
            }
            return;
        }
        let newly_named = other.missed_ways.iter().copied();
        let mut missed: Vec<_> = newly_named.filter(|way| !self.knows(way.naming)).collect();
        for own_ways in self.missed_ways.chunk_by(|a, b| a.naming == b.naming) {
            let mut still_missed = own_ways.to_vec();
            if other.knows(own_ways[0].naming) {
                still_missed.retain(|way| other.missed_ways.contains(way));
            }
            let taken = self.total.saturating_sub(still_missed.len() as u16);
            self.taken = self.taken.max(taken);
            missed.append(&mut still_missed);
        }
        if self.taken >= self.total {
            missed.clear();
        }
        missed.sort_unstable();
        self.missed_ways = missed;
    }

    fn knows(&self, naming: u32) -> bool {
        self.missed_ways.iter().any(|way| way.naming == naming)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn of_six_ways(naming: &str, bits: u32) -> Branches {
        Branches::counted(bits.count_ones() as u16, 6).with_taken_bits(naming, bits)
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(1),
            ..ProptestConfig::default()
        })]

        #[test]
        fn runs_add_up_as_a_union_within_each_naming(
            runs in prop::collection::vec((0..2_usize, 0..64_u32), 1..6),
        ) {
            let mut sum = Branches::default();
            let mut unions = [0_u32; 2];
            for (tool, bits) in runs {
                sum.add(&of_six_ways(["one", "other"][tool], bits));
                unions[tool] |= bits;
            }
            let expected = unions[0].count_ones().max(unions[1].count_ones());
            prop_assert_eq!(u32::from(sum.taken), expected);
        }
    }

    #[test]
    fn bits_that_do_not_fit_the_counts_are_not_believed() {
        for bits in [0b11, 0b100, 0] {
            let branches = Branches::counted(1, 2).with_taken_bits("one", bits);
            assert_eq!(branches, Branches::counted(1, 2), "{bits:b}");
        }
    }
}
