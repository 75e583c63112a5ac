//! Decides which unit of the old version became which unit of the new one.

use std::hash::Hash;

use rustc_hash::FxHashMap;

use crate::syntax::Unit;

/// Shorter bodies are alike by chance, so they are not followed into other files under other names.
const DISTINCTIVE_TOKENS: u32 = 20;

/// A unit of one of the changed files.
#[derive(Clone, Copy)]
pub struct LocatedUnit<'a> {
    /// The index of its file among the changed ones.
    pub file: usize,
    /// Its index in that file's outline.
    pub index: usize,
    pub unit: &'a Unit,
}

/// One unit, before and after the change.
pub struct UnitPair<'a> {
    pub old: LocatedUnit<'a>,
    pub new: LocatedUnit<'a>,
}

/// The units of both versions: those that have a partner, and those left without one.
pub struct Pairing<'a> {
    pub pairs: Vec<UnitPair<'a>>,
    pub only_old: Vec<LocatedUnit<'a>>,
    pub only_new: Vec<LocatedUnit<'a>>,
}

impl<'a> Pairing<'a> {
    /// Pairs units in rounds, from the surest likeness to the weakest.
    pub fn of(old: Vec<LocatedUnit<'a>>, new: Vec<LocatedUnit<'a>>) -> Self {
        let mut pairing = Self {
            pairs: Vec::new(),
            only_old: old,
            only_new: new,
        };
        // The unit has kept its file, its name and its code.
        pairing
            .pair_by(|LocatedUnit { file, unit, .. }| Some((file, &unit.name, unit.fingerprint)));
        // Its code was edited.
        pairing.pair_by(|LocatedUnit { file, unit, .. }| Some((file, &unit.name)));
        // Its parameters were edited.
        pairing
            .pair_by(|LocatedUnit { file, unit, .. }| Some((file, unit.name_without_parameters())));
        // It was moved to another class or file.
        pairing.pair_by(|LocatedUnit { unit, .. }| Some((unit.simple_name(), unit.fingerprint)));
        // It was renamed within its file.
        pairing.pair_by(|LocatedUnit { file, unit, .. }| Some((file, unit.fingerprint)));
        // It was both moved and renamed.
        pairing.pair_by(|LocatedUnit { unit, .. }| distinctive_fingerprint(unit));
        pairing
    }

    /// Pairs the remaining units whose keys are equal. Several with one key pair up in their order.
    fn pair_by<K: Hash + Eq>(&mut self, key_of: impl Fn(LocatedUnit<'a>) -> Option<K>) {
        // The indices are listed backward, so that `pop` gives the earliest.
        let mut old_indices_by_key: FxHashMap<K, Vec<usize>> = FxHashMap::default();
        for (index, &old) in self.only_old.iter().enumerate().rev() {
            if let Some(key) = key_of(old) {
                old_indices_by_key.entry(key).or_default().push(index);
            }
        }

        let mut unpaired_old: Vec<_> = self.only_old.drain(..).map(Some).collect();
        for new in std::mem::take(&mut self.only_new) {
            if let Some(key) = key_of(new)
                && let Some(old_indices) = old_indices_by_key.get_mut(&key)
                && let Some(index) = old_indices.pop()
                && let Some(old) = unpaired_old[index].take()
            {
                self.pairs.push(UnitPair { old, new });
            } else {
                self.only_new.push(new);
            }
        }
        self.only_old.extend(unpaired_old.into_iter().flatten());
    }
}

fn distinctive_fingerprint(unit: &Unit) -> Option<u64> {
    if unit.token_count >= DISTINCTIVE_TOKENS {
        Some(unit.fingerprint)
    } else {
        None
    }
}
