//! What an author had done before.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::domain::time::DAY;
use crate::git::Person;

/// The address identifies a person, since names are spelled many ways.
pub(super) fn author_key(person: &Person) -> u64 {
    let identity = if person.email.is_empty() { &person.name } else { &person.email };
    xxhash_rust::xxh3::xxh3_64(identity.to_lowercase().as_bytes())
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Experience {
    /// Commits per day, sorted by day.
    days: Vec<(i32, u32)>,
    /// Commits per set of top-level folders.
    subsystems: BTreeMap<BTreeSet<String>, u32>,
}

fn day(time: i64) -> i32 {
    (time / DAY).clamp(0, 1 << 24) as i32
}

impl Experience {
    pub fn overall(&self) -> u32 {
        self.subsystems.values().sum()
    }

    /// Kamei's weighting: a commit made `n` whole years ago counts `1 / (n + 1)`.
    pub fn recent(&self, now: i64) -> f32 {
        let weighted = |&(then, commits): &(i32, u32)| commits as f32 / (1 + (day(now) - then).max(0) / 365) as f32;
        self.days.iter().map(weighted).fold(0.0, |sum, weight| sum + weight)
    }

    pub fn within(&self, subsystems: &BTreeSet<String>) -> u32 {
        self.subsystems.iter().filter(|(touched, _)| !touched.is_disjoint(subsystems)).map(|(_, commits)| commits).sum()
    }

    pub fn add(&mut self, time: i64, subsystems: BTreeSet<String>) {
        match self.days.binary_search_by_key(&day(time), |entry| entry.0) {
            Ok(index) => self.days[index].1 += 1,
            Err(index) => self.days.insert(index, (day(time), 1)),
        }
        *self.subsystems.entry(subsystems).or_default() += 1;
    }
}
