//! A map that loads each entry from a checkpoint when it is first asked for, and saves only the
//! entries that changed. This is why scoring a new commit costs the same however long the history
//! is.

use std::collections::hash_map::Entry;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::domain::Result;
use crate::store::Cache;

/// The low bits of a stored key say which map it belongs to.
const MAP_NAME_BITS: u32 = 2;

/// The cache as it stood at a checkpoint.
#[derive(Clone, Copy)]
pub(super) struct CacheAtCheckpoint<'a> {
    pub cache: &'a Cache,
    /// How many commits the stream had at the checkpoint.
    pub stream_length: u32,
}

/// Tells apart the maps that share the cache's table of facts. The numbers are stored.
#[derive(Clone, Copy)]
pub(super) enum MapName {
    FileHistories = 0,
    FilesByPath = 1,
    Authors = 2,
}

/// A map in which a key that was never edited has the default value.
pub(super) struct CheckpointedMap<'a, V> {
    name: MapName,
    base: CacheAtCheckpoint<'a>,
    loaded: FxHashMap<i64, V>,
    changed: FxHashSet<i64>,
}

impl<'a, V: Default + Serialize + DeserializeOwned> CheckpointedMap<'a, V> {
    pub fn new(name: MapName, base: CacheAtCheckpoint<'a>) -> Self {
        Self {
            name,
            base,
            loaded: FxHashMap::default(),
            changed: FxHashSet::default(),
        }
    }

    pub fn get(&mut self, key: u64) -> Result<&V> {
        Ok(self.load(self.stored_key(key))?)
    }

    /// Returns the value for editing, and marks it to be saved.
    pub fn edit(&mut self, key: u64) -> Result<&mut V> {
        let stored_key = self.stored_key(key);
        self.changed.insert(stored_key);
        self.load(stored_key)
    }

    /// Stores the changed entries, as their values after `stream_length` commits.
    pub fn save(&mut self, stream_length: u32) -> Result<()> {
        let cache = self.base.cache;
        for stored_key in self.changed.drain() {
            cache.put_fact(stored_key, stream_length, &self.loaded[&stored_key])?;
        }
        Ok(())
    }

    fn stored_key(&self, key: u64) -> i64 {
        (key << MAP_NAME_BITS | self.name as u64).cast_signed()
    }

    fn load(&mut self, stored_key: i64) -> Result<&mut V> {
        let vacant = match self.loaded.entry(stored_key) {
            Entry::Occupied(entry) => return Ok(entry.into_mut()),
            Entry::Vacant(entry) => entry,
        };
        let stored = match self.base.stream_length {
            0 => None,
            stream_length => self.base.cache.fact(stored_key, stream_length)?,
        };
        Ok(vacant.insert(stored.unwrap_or_default()))
    }
}
