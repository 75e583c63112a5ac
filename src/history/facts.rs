//! A map that loads entries from a checkpoint when first asked, and saves only those that changed.
//! This is why scoring a new commit costs the same however long the history is.

use std::collections::hash_map::Entry;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::domain::Result;
use crate::store::Cache;

/// The cache as it stood after `length` commits.
#[derive(Clone, Copy)]
pub(super) struct Past<'a> {
    pub cache: &'a Cache,
    pub length: u32,
}

#[derive(Clone, Copy)]
pub(super) enum Topic {
    File,
    Path,
    Author,
}

pub(super) struct Facts<V> {
    topic: Topic,
    loaded: FxHashMap<i64, V>,
    changed: FxHashSet<i64>,
}

impl<V: Default + Serialize + DeserializeOwned> Facts<V> {
    pub fn new(topic: Topic) -> Self {
        Self {
            topic,
            loaded: FxHashMap::default(),
            changed: FxHashSet::default(),
        }
    }

    pub fn get(&mut self, past: Past, key: u64) -> Result<&V> {
        self.load(past, self.stored_key(key)).map(|value| &*value)
    }

    pub fn edit(&mut self, past: Past, key: u64) -> Result<&mut V> {
        let key = self.stored_key(key);
        self.changed.insert(key);
        self.load(past, key)
    }

    pub fn save(&mut self, cache: &Cache, length: u32) -> Result<()> {
        self.changed
            .drain()
            .try_for_each(|key| cache.put_fact(key, length, &self.loaded[&key]))
    }

    fn stored_key(&self, key: u64) -> i64 {
        (key << 2 | self.topic as u64).cast_signed()
    }

    fn load(&mut self, past: Past, key: i64) -> Result<&mut V> {
        Ok(match self.loaded.entry(key) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) if past.length == 0 => entry.insert(V::default()),
            Entry::Vacant(entry) => {
                entry.insert(past.cache.fact(key, past.length)?.unwrap_or_default())
            }
        })
    }
}
