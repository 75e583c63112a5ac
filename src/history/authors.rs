//! What an author had done before.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::domain::time::DAY;
use crate::git::Person;

/// The address identifies a person, since names are spelled many ways.
pub(super) fn author_key(person: &Person) -> u64 {
    let identity = if person.email.is_empty() {
        &person.name
    } else {
        &person.email
    };
    xxhash_rust::xxh3::xxh3_64(identity.to_lowercase().as_bytes())
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Experience {
    /// The day of each commit, sorted.
    days: Vec<i32>,
    /// Commits per set of top-level folders.
    subsystems: BTreeMap<BTreeSet<String>, u32>,
}

fn day(time: i64) -> i32 {
    (time / DAY).clamp(0, 1 << 24) as i32
}

impl Experience {
    pub fn overall(&self) -> u32 {
        self.days.len() as u32
    }

    /// Kamei's weighting: a commit made `n` whole years ago counts `1 / (n + 1)`.
    pub fn recent(&self, now: i64) -> f32 {
        let years_since = |then: i32| (day(now) - then).max(0) / 365;
        let (mut sum, mut rest) = (0.0, &self.days[..]);
        // A year at a time, so that a long career costs no more than a short one.
        while let Some(years) = rest.first().copied().map(years_since) {
            let commits = rest.partition_point(|&then| years_since(then) == years);
            sum += commits as f32 / (1 + years) as f32;
            rest = &rest[commits..];
        }
        sum
    }

    pub fn within(&self, subsystems: &BTreeSet<String>) -> u32 {
        self.subsystems
            .iter()
            .filter(|(touched, _)| !touched.is_disjoint(subsystems))
            .map(|(_, commits)| commits)
            .sum()
    }

    pub fn add(&mut self, time: i64, subsystems: BTreeSet<String>) {
        self.days.insert(
            self.days.partition_point(|&then| then <= day(time)),
            day(time),
        );
        *self.subsystems.entry(subsystems).or_default() += 1;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_commit_counts_less_with_each_whole_year_in_any_order() {
        let mut experience = Experience::default();
        for days_ago in [0, 1095, 364, -3, 365, 0, 729] {
            experience.add((2000 - days_ago) * DAY, BTreeSet::new());
        }
        assert_eq!(experience.overall(), 7);
        assert_eq!(experience.recent(2000 * DAY), 4.0 + 2.0 / 2.0 + 1.0 / 4.0);
    }
}
