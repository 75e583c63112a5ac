//! The record's blobs, which are postcard values compressed with deflate.
//!
//! The blobs have types of their own here, so that no change elsewhere can alter what is stored.
//! Postcard writes a struct as its fields in order and without their names, so the fields of these
//! types may be renamed, but never reordered, added or removed.

use std::collections::BTreeSet;
use std::io::{Read, Write};

use flate2::Compression;
use flate2::read::DeflateDecoder;
use flate2::write::DeflateEncoder;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::domain::{
    Branches, Context, Coverage, ExecutedLines, FileCoverage, Footprint, LineSet, Observations,
    Outcome, Result, TestId, TestResult, Way,
};

const PASSED: u8 = 0;
const FAILED: u8 = 1;
const SKIPPED: u8 = 2;

const MICROSECONDS_PER_SECOND: f64 = 1e6;
const DAMAGED: &str = "a stored test run is damaged";

/// One test's result. The blob in `results` is a list of these.
#[derive(Serialize, Deserialize)]
pub(super) struct PackedResult {
    /// The id of the row in `tests` that holds the test's name.
    pub test_row: i64,
    /// One of [`PASSED`], [`FAILED`] and [`SKIPPED`].
    outcome: u8,
    flaky: bool,
    microseconds: u64,
}

/// One file's total coverage. The blob in `coverage` is a list of these, and then a list of
/// [`PackedMissedWays`]. Version 0.1.0 wrote only the first list.
#[derive(Serialize, Deserialize)]
struct PackedFileCoverage {
    path: String,
    executable: PackedLines,
    covered: PackedLines,
    branches: Vec<PackedBranches>,
}

/// How many of the ways out of one line were taken.
#[derive(Serialize, Deserialize)]
struct PackedBranches {
    line: u32,
    taken: u16,
    total: u16,
}

/// The ways out of one line that were not taken.
#[derive(Serialize, Deserialize)]
struct PackedMissedWays {
    /// The file's index in the list of [`PackedFileCoverage`].
    file_index: usize,
    line: u32,
    /// The naming and the name of each way.
    ways: Vec<(u32, u32)>,
}

/// The blob in `footprints`.
#[derive(Serialize, Deserialize)]
struct PackedFootprints {
    /// Every path that a footprint names, sorted.
    paths: Vec<String>,
    outside_tests: PackedFootprint,
    tests: Vec<PackedTestFootprint>,
}

#[derive(Serialize, Deserialize)]
struct PackedTestFootprint {
    test: String,
    footprint: PackedFootprint,
}

#[derive(Serialize, Deserialize)]
struct PackedFootprint {
    incomplete: bool,
    files: Vec<PackedExecutedLines>,
}

#[derive(Serialize, Deserialize)]
struct PackedExecutedLines {
    /// The file's index in [`PackedFootprints::paths`].
    path_index: usize,
    lines: PackedLines,
    /// Each line with a choice, and a bit for each of its ways out that was taken.
    branches: Vec<(u32, u32)>,
}

/// A set of lines, each as its distance from the one before. Small numbers take fewer bytes.
#[derive(Serialize, Deserialize)]
pub(super) struct PackedLines {
    gaps: Vec<u32>,
}

pub(super) fn pack_results(results: &[PackedResult]) -> Vec<u8> {
    compress(&append(Vec::new(), &results))
}

pub(super) fn unpack_results(blob: &[u8]) -> Result<Vec<PackedResult>> {
    unpack(blob)
}

/// Gives `None` if there is no coverage to store.
pub(super) fn pack_coverage(coverage: &Coverage) -> Option<Vec<u8>> {
    if coverage.is_empty() {
        return None;
    }
    // These are the bytes of the whole list: its length, and then its items. They are made a file
    // at a time, so that a large report is not held twice.
    let mut bytes = append(Vec::new(), &coverage.len());
    for (path, file) in coverage {
        bytes = append(bytes, &PackedFileCoverage::new(path, file));
    }
    Some(compress(&append(bytes, &missed_ways_in(coverage))))
}

fn missed_ways_in(coverage: &Coverage) -> Vec<PackedMissedWays> {
    let mut packed = Vec::new();
    for (file_index, file) in coverage.values().enumerate() {
        for (line, branches) in &file.branches {
            if branches.missed_ways.is_empty() {
                continue;
            }
            let ways = branches.missed_ways.iter();
            packed.push(PackedMissedWays {
                file_index,
                line: *line,
                ways: ways.map(|way| (way.naming, way.name)).collect(),
            });
        }
    }
    packed
}

pub(super) fn unpack_coverage(blob: &[u8]) -> Result<Coverage> {
    let bytes = decompress(blob)?;
    let (files, rest): (Vec<PackedFileCoverage>, _) =
        postcard::take_from_bytes(&bytes).or_environment(DAMAGED)?;
    let mut files: Vec<_> = files
        .into_iter()
        .map(PackedFileCoverage::into_entry)
        .collect();
    let mut missed_ways: Vec<PackedMissedWays> = Vec::new();
    if !rest.is_empty() {
        missed_ways = postcard::from_bytes(rest).or_environment(DAMAGED)?;
    }
    for missed in missed_ways {
        if let Some((_, file)) = files.get_mut(missed.file_index)
            && let Some(branches) = file.branches.get_mut(&missed.line)
        {
            let ways = missed.ways.into_iter();
            branches.missed_ways = ways.map(|(naming, name)| Way { naming, name }).collect();
        }
    }
    Ok(files.into_iter().collect())
}

/// Packs what each test ran, and what ran outside tests. Gives `None` if no test has a footprint.
pub(super) fn pack_footprints(observations: &Observations) -> Option<Vec<u8>> {
    if observations.footprints.is_empty() {
        return None;
    }
    let mut paths: BTreeSet<&String> = observations.outside_tests.files.keys().collect();
    for footprint in observations.footprints.values() {
        paths.extend(footprint.files.keys());
    }
    let paths: Vec<String> = paths.into_iter().cloned().collect();

    let mut tests = Vec::with_capacity(observations.footprints.len());
    for (test, footprint) in &observations.footprints {
        tests.push(PackedTestFootprint {
            test: test.0.clone(),
            footprint: PackedFootprint::new(footprint, &paths),
        });
    }
    let packed = PackedFootprints {
        outside_tests: PackedFootprint::new(&observations.outside_tests, &paths),
        paths,
        tests,
    };
    Some(compress(&append(Vec::new(), &packed)))
}

/// Gives observations that have footprints alone, with no results or total coverage.
pub(super) fn unpack_footprints(blob: &[u8]) -> Result<Observations> {
    let packed: PackedFootprints = unpack(blob)?;
    let paths = &packed.paths;
    let footprints = packed
        .tests
        .into_iter()
        .map(|entry| (TestId(entry.test), entry.footprint.into_footprint(paths)));
    Ok(Observations {
        footprints: footprints.collect(),
        outside_tests: packed.outside_tests.into_footprint(paths),
        ..Observations::default()
    })
}

pub(super) fn append(bytes: Vec<u8>, value: &impl Serialize) -> Vec<u8> {
    postcard::to_extend(value, bytes).expect("plain values serialize")
}

pub(super) fn compress(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = DeflateEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).expect("memory takes every write");
    encoder.finish().expect("memory takes every write")
}

pub(super) fn unpack<T: DeserializeOwned>(blob: &[u8]) -> Result<T> {
    postcard::from_bytes(&decompress(blob)?).or_environment(DAMAGED)
}

fn decompress(blob: &[u8]) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    DeflateDecoder::new(blob)
        .read_to_end(&mut bytes)
        .or_environment(DAMAGED)?;
    Ok(bytes)
}

impl PackedResult {
    pub fn new(test_row: i64, result: &TestResult) -> Self {
        let outcome = match result.outcome {
            Outcome::Pass => PASSED,
            Outcome::Fail => FAILED,
            Outcome::Skip => SKIPPED,
        };
        Self {
            test_row,
            outcome,
            flaky: result.flaky,
            microseconds: (result.seconds * MICROSECONDS_PER_SECOND).round() as u64,
        }
    }

    /// The result without the details of its failure, which lie in a table of their own.
    pub fn to_result(&self, id: TestId) -> TestResult {
        let outcome = match self.outcome {
            PASSED => Outcome::Pass,
            FAILED => Outcome::Fail,
            _ => Outcome::Skip,
        };
        let seconds = self.microseconds as f64 / MICROSECONDS_PER_SECOND;
        TestResult {
            flaky: self.flaky,
            ..TestResult::new(id, outcome, seconds)
        }
    }
}

impl PackedFileCoverage {
    fn new(path: &str, file: &FileCoverage) -> Self {
        let branches = file.branches.iter().map(|(line, ways)| PackedBranches {
            line: *line,
            taken: ways.taken,
            total: ways.total,
        });
        Self {
            path: path.into(),
            executable: PackedLines::new(&file.executable),
            covered: PackedLines::new(&file.covered),
            branches: branches.collect(),
        }
    }

    fn into_entry(self) -> (String, FileCoverage) {
        let branches = self
            .branches
            .into_iter()
            .map(|PackedBranches { line, taken, total }| (line, Branches::counted(taken, total)));
        let file = FileCoverage {
            executable: self.executable.into_lines(),
            covered: self.covered.into_lines(),
            branches: branches.collect(),
        };
        (self.path, file)
    }
}

impl PackedFootprint {
    fn new(footprint: &Footprint, sorted_paths: &[String]) -> Self {
        let mut files = Vec::with_capacity(footprint.files.len());
        for (path, executed) in &footprint.files {
            files.push(PackedExecutedLines {
                path_index: sorted_paths
                    .binary_search(path)
                    .expect("every path is listed"),
                lines: PackedLines::new(&executed.lines),
                branches: executed.branches.clone().into_iter().collect(),
            });
        }
        Self {
            incomplete: footprint.incomplete,
            files,
        }
    }

    fn into_footprint(self, paths: &[String]) -> Footprint {
        let files = self
            .files
            .into_iter()
            .filter_map(|file| file.into_entry(paths));
        Footprint {
            incomplete: self.incomplete,
            files: files.collect(),
        }
    }
}

impl PackedExecutedLines {
    fn into_entry(self, paths: &[String]) -> Option<(String, ExecutedLines)> {
        let path = paths.get(self.path_index)?.clone();
        let executed = ExecutedLines {
            lines: self.lines.into_lines(),
            branches: self.branches.into_iter().collect(),
        };
        Some((path, executed))
    }
}

impl PackedLines {
    pub fn new(lines: &LineSet) -> Self {
        let mut gaps = Vec::with_capacity(lines.len());
        let mut previous = 0;
        for line in lines.iter() {
            gaps.push(line - previous);
            previous = line;
        }
        Self { gaps }
    }

    pub fn into_lines(self) -> LineSet {
        // The gaps become lines in place, which saves an allocation for each set.
        let mut lines = self.gaps;
        for index in 1..lines.len() {
            lines[index] = lines[index - 1].saturating_add(lines[index]);
        }
        lines.into_iter().collect()
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::{btree_map, vec};
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn any_executed_lines() -> impl Strategy<Value = ExecutedLines> {
        let lines = vec(any::<u32>(), 0..9);
        let branches = btree_map(any::<u32>(), any::<u32>(), 0..3);
        (lines, branches).prop_map(|(lines, branches)| ExecutedLines {
            lines: lines.into_iter().collect(),
            branches,
        })
    }

    fn any_footprint() -> impl Strategy<Value = Footprint> {
        let files = btree_map("[aé/]{1,3}", any_executed_lines(), 0..4);
        (files, any::<bool>()).prop_map(|(files, incomplete)| Footprint { files, incomplete })
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 64,
            rng_seed: RngSeed::Fixed(1),
            ..ProptestConfig::default()
        })]

        #[test]
        fn footprints_come_back_whole(
            outside_tests in any_footprint(),
            footprints in btree_map(".*".prop_map(TestId), any_footprint(), 1..4),
        ) {
            let observations = Observations { footprints, outside_tests, ..Default::default() };
            let blob = pack_footprints(&observations).unwrap();
            prop_assert_eq!(unpack_footprints(&blob).unwrap(), observations);
        }
    }

    /// Postcard writes a tuple as it writes a struct, so this pins the order of the fields.
    #[test]
    fn footprints_are_stored_in_the_released_layout() {
        let executed = ExecutedLines {
            lines: [3, 10].into_iter().collect(),
            branches: [(3, 2)].into(),
        };
        let footprint = Footprint {
            files: [("a".into(), executed)].into(),
            incomplete: true,
        };
        let observations = Observations {
            footprints: [(TestId("t".into()), footprint)].into(),
            ..Observations::default()
        };

        let file = (0_usize, vec![3_u32, 7], vec![(3_u32, 2_u32)]);
        let outside_tests = (false, Vec::<()>::new());
        let layout = (vec!["a"], outside_tests, vec![("t", (true, vec![file]))]);
        let expected = compress(&append(Vec::new(), &layout));
        assert_eq!(pack_footprints(&observations), Some(expected));
    }
}
