//! The record's account of what the tests of a run depended on.
//!
//! The blob is a postcard value like those of `packing.rs`, so the fields of these types may be
//! renamed, but never reordered, added or removed. Most texts occur many times, so each is stored
//! once and referred to by its index.

use std::collections::{BTreeMap, BTreeSet};

use rusqlite::params;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::packing::{PackedLines, append, compress, unpack};
use super::record::Record;
use crate::domain::{Result, RunUsage, SharedWork, Surroundings, TestId, Usage};

/// The index of a text in [`PackedRunUsage::texts`].
type TextIndex = usize;

/// The blob in `usage`.
#[derive(Serialize, Deserialize)]
struct PackedRunUsage {
    texts: Vec<String>,
    tests: Vec<(TextIndex, PackedUsage)>,
    shared_work: Vec<PackedSharedWork>,
    imports: Vec<(TextIndex, PackedUsage)>,
    outside_tests: PackedUsage,
    installation: BTreeMap<String, String>,
    file_digests: BTreeMap<String, u64>,
    listing_digests: BTreeMap<String, u64>,
    variable_digests: BTreeMap<String, u64>,
    setting_digests: BTreeMap<String, u64>,
}

#[derive(Serialize, Deserialize)]
struct PackedSharedWork {
    name: String,
    usage: PackedUsage,
    users: Vec<TextIndex>,
}

#[derive(Serialize, Deserialize)]
struct PackedUsage {
    lines: Vec<(TextIndex, PackedLines)>,
    opened: Vec<TextIndex>,
    probed: Vec<TextIndex>,
    listed: Vec<TextIndex>,
    inspected: Vec<TextIndex>,
    variables: Vec<TextIndex>,
    blind_spot: Option<TextIndex>,
}

impl Record {
    pub fn add_usage(&self, run: i64, usage: &RunUsage) -> Result<()> {
        let blob = pack_usage(usage);
        let sql = "INSERT INTO usage VALUES (?, ?)";
        self.in_transaction(|database| database.execute(sql, params![run, blob]).map(drop))
    }

    /// Gives `None` if the run's tests were not watched, or its usage has been pruned.
    pub fn usage(&self, run: i64) -> Result<Option<RunUsage>> {
        let blob = self.blob("usage", run)?;
        blob.as_deref().map(unpack_usage).transpose()
    }
}

fn pack_usage(run: &RunUsage) -> Vec<u8> {
    let mut packer = Packer::default();
    let mut tests = Vec::new();
    for (test, usage) in &run.tests {
        tests.push((packer.index_of(&test.0), packer.pack(usage)));
    }
    let mut imports = Vec::new();
    for (path, usage) in &run.imports {
        imports.push((packer.index_of(path), packer.pack(usage)));
    }
    let mut shared_work = Vec::new();
    for work in &run.shared_work {
        let users = work.users.iter().map(|test| packer.index_of(&test.0));
        shared_work.push(PackedSharedWork {
            name: work.name.clone(),
            users: users.collect(),
            usage: packer.pack(&work.usage),
        });
    }
    let packed = PackedRunUsage {
        outside_tests: packer.pack(&run.outside_tests),
        texts: packer.texts,
        tests,
        shared_work,
        imports,
        installation: run.installation.clone(),
        file_digests: run.surroundings.files.clone(),
        listing_digests: run.surroundings.listings.clone(),
        variable_digests: run.surroundings.variables.clone(),
        setting_digests: run.surroundings.settings.clone(),
    };
    compress(&append(Vec::new(), &packed))
}

fn unpack_usage(blob: &[u8]) -> Result<RunUsage> {
    let packed: PackedRunUsage = unpack(blob)?;
    let unpacker = Unpacker {
        texts: packed.texts,
    };
    let mut run = RunUsage {
        outside_tests: unpacker.unpack(packed.outside_tests),
        installation: packed.installation,
        surroundings: Surroundings {
            files: packed.file_digests,
            listings: packed.listing_digests,
            variables: packed.variable_digests,
            settings: packed.setting_digests,
        },
        ..RunUsage::default()
    };
    for (test, usage) in packed.tests {
        let test = TestId(unpacker.text(test));
        run.tests.insert(test, unpacker.unpack(usage));
    }
    for (path, usage) in packed.imports {
        let path = unpacker.text(path);
        run.imports.insert(path, unpacker.unpack(usage));
    }
    for work in packed.shared_work {
        let users = work.users.iter().map(|&test| TestId(unpacker.text(test)));
        run.shared_work.push(SharedWork {
            name: work.name,
            users: users.collect(),
            usage: unpacker.unpack(work.usage),
        });
    }
    Ok(run)
}

#[derive(Default)]
struct Packer<'a> {
    texts: Vec<String>,
    indices: FxHashMap<&'a str, TextIndex>,
}

impl<'a> Packer<'a> {
    fn index_of(&mut self, text: &'a str) -> TextIndex {
        *self.indices.entry(text).or_insert_with(|| {
            self.texts.push(text.into());
            self.texts.len() - 1
        })
    }

    fn indices_of(&mut self, texts: &'a BTreeSet<String>) -> Vec<TextIndex> {
        texts.iter().map(|text| self.index_of(text)).collect()
    }

    fn pack(&mut self, usage: &'a Usage) -> PackedUsage {
        let mut lines = Vec::new();
        for (path, lines_of_file) in &usage.lines {
            lines.push((self.index_of(path), PackedLines::new(lines_of_file)));
        }
        PackedUsage {
            lines,
            opened: self.indices_of(&usage.opened),
            probed: self.indices_of(&usage.probed),
            listed: self.indices_of(&usage.listed),
            inspected: self.indices_of(&usage.inspected),
            variables: self.indices_of(&usage.variables),
            blind_spot: usage.blind_spot.as_ref().map(|text| self.index_of(text)),
        }
    }
}

struct Unpacker {
    texts: Vec<String>,
}

impl Unpacker {
    fn text(&self, index: TextIndex) -> String {
        self.texts.get(index).cloned().unwrap_or_default()
    }

    fn texts_at(&self, indices: &[TextIndex]) -> BTreeSet<String> {
        indices.iter().map(|&index| self.text(index)).collect()
    }

    fn unpack(&self, packed: PackedUsage) -> Usage {
        let lines = packed.lines.into_iter();
        let lines = lines.map(|(path, lines)| (self.text(path), lines.into_lines()));
        Usage {
            lines: lines.collect(),
            opened: self.texts_at(&packed.opened),
            probed: self.texts_at(&packed.probed),
            listed: self.texts_at(&packed.listed),
            inspected: self.texts_at(&packed.inspected),
            variables: self.texts_at(&packed.variables),
            blind_spot: packed.blind_spot.map(|index| self.text(index)),
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::{btree_map, btree_set, vec};
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    const TEXT: &str = "[aé/]{0,2}";

    fn any_usage() -> impl Strategy<Value = Usage> {
        let lines = btree_map(TEXT, vec(any::<u32>(), 0..4), 0..3);
        let sets = vec(btree_set(TEXT, 0..3), 5);
        (lines, sets, proptest::option::of(TEXT)).prop_map(|(lines, sets, blind_spot)| Usage {
            lines: lines
                .into_iter()
                .map(|(path, lines)| (path, lines.into_iter().collect()))
                .collect(),
            opened: sets[0].clone(),
            probed: sets[1].clone(),
            listed: sets[2].clone(),
            inspected: sets[3].clone(),
            variables: sets[4].clone(),
            blind_spot,
        })
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 32,
            rng_seed: RngSeed::Fixed(1),
            ..ProptestConfig::default()
        })]

        #[test]
        fn usage_comes_back_whole(
            tests in btree_map(TEXT.prop_map(TestId), any_usage(), 0..3),
            imports in btree_map(TEXT, any_usage(), 0..3),
            outside_tests in any_usage(),
            shared in any_usage(),
            installation in btree_map(TEXT, TEXT, 0..3),
            digests in vec(btree_map(TEXT, any::<u64>(), 0..3), 4),
        ) {
            let work = SharedWork {
                name: "a fixture".into(),
                usage: shared,
                users: tests.keys().cloned().collect(),
            };
            let surroundings = Surroundings {
                files: digests[0].clone(),
                listings: digests[1].clone(),
                variables: digests[2].clone(),
                settings: digests[3].clone(),
            };
            let shared_work = vec![work];
            let run = RunUsage { tests, shared_work, imports, outside_tests, installation, surroundings };
            prop_assert_eq!(unpack_usage(&pack_usage(&run)).unwrap(), run);
        }
    }
}
