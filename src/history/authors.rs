//! Tells authors apart, and counts what each had committed before.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::domain::time::DAY;
use crate::git::Person;

const DAYS_PER_YEAR: i32 = 365;
/// Later dates count as this day, so that differences between days cannot overflow.
const LAST_DAY: i64 = 1 << 24;

/// A hash that identifies one person.
pub(super) type AuthorKey = u64;

/// Identifies a person by their address where there is one, since names are spelled many ways.
pub(super) fn author_key(person: &Person) -> AuthorKey {
    let identity = if person.email.is_empty() {
        &person.name
    } else {
        &person.email
    };
    xxh3_64(identity.to_lowercase().as_bytes())
}

/// One author's commits so far.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Experience {
    /// The day of each commit, in ascending order.
    commit_days: Vec<i32>,
    /// How many commits changed exactly this set of top-level folders.
    commits_by_subsystems: BTreeMap<BTreeSet<String>, u32>,
}

impl Experience {
    pub fn commits(&self) -> u32 {
        self.commit_days.len() as u32
    }

    /// Counts the commits with Kamei's weights: one made `n` whole years ago counts `1 / (n + 1)`.
    pub fn commits_weighted_by_age(&self, now: i64) -> f32 {
        let years_since = |day: i32| (day_of(now) - day).max(0) / DAYS_PER_YEAR;
        let mut sum = 0.0;
        let mut remaining = &self.commit_days[..];
        // Taking a year at a time makes a long career cost no more than a short one.
        while let Some(&oldest) = remaining.first() {
            let years = years_since(oldest);
            let commits = remaining.partition_point(|&day| years_since(day) == years);
            sum += commits as f32 / (1 + years) as f32;
            remaining = &remaining[commits..];
        }
        sum
    }

    /// Counts the commits that changed at least one of these top-level folders.
    pub fn commits_in(&self, subsystems: &BTreeSet<String>) -> u32 {
        self.commits_by_subsystems
            .iter()
            .filter(|(changed, _)| !changed.is_disjoint(subsystems))
            .map(|(_, commits)| commits)
            .sum()
    }

    pub fn add_commit(&mut self, authored_at: i64, subsystems: BTreeSet<String>) {
        let day = day_of(authored_at);
        let index = self.commit_days.partition_point(|&other| other <= day);
        self.commit_days.insert(index, day);
        *self.commits_by_subsystems.entry(subsystems).or_default() += 1;
    }
}

fn day_of(time: i64) -> i32 {
    (time / DAY).clamp(0, LAST_DAY) as i32
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_commit_counts_less_with_each_whole_year_in_any_order() {
        let now = 2000 * DAY;
        let mut experience = Experience::default();
        for days_ago in [0, 1095, 364, -3, 365, 0, 729] {
            experience.add_commit(now - days_ago * DAY, BTreeSet::new());
        }
        assert_eq!(experience.commits(), 7);
        assert_eq!(
            experience.commits_weighted_by_age(now),
            4.0 + 2.0 / 2.0 + 1.0 / 4.0
        );
    }
}
