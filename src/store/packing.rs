//! The record's blobs: postcard values under deflate. They are spelled in plain types here, so
//! that no change elsewhere can alter what is stored.

use std::collections::BTreeMap;
use std::io::{Read, Write};

use flate2::Compression;
use flate2::read::DeflateDecoder;
use flate2::write::DeflateEncoder;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::domain::{
    Branches, Context, Coverage, ExecutedLines, FileCoverage, Footprint, LineSet, Outcome, Result,
    TestId, TestResult,
};

/// Each line as its distance from the one before.
type Gaps = Vec<u32>;
/// The row in `tests`; 0 passed, 1 failed, 2 skipped; whether flaky; microseconds.
pub type PackedResult = (i64, u8, bool, u64);
/// The path; executable and covered lines; each line's branches taken and in all.
type PackedFile = (String, Gaps, Gaps, Vec<(u32, u16, u16)>);
/// Whether incomplete; for each file its place in the list of paths, its lines, and each line's branch bits.
type PackedFootprint = (bool, Vec<(usize, Gaps, Vec<(u32, u32)>)>);
/// The paths; what ran outside tests; each test's id and footprint.
type PackedFootprints = (Vec<String>, PackedFootprint, Vec<(String, PackedFootprint)>);

const OUTCOMES: [Outcome; 3] = [Outcome::Pass, Outcome::Fail, Outcome::Skip];
const DAMAGED: &str = "a stored test run is damaged";

pub fn pack(value: &impl Serialize) -> Vec<u8> {
    deflated(&extended(Vec::new(), value))
}

fn extended(plain: Vec<u8>, value: &impl Serialize) -> Vec<u8> {
    postcard::to_extend(value, plain).expect("plain values serialize")
}

fn deflated(plain: &[u8]) -> Vec<u8> {
    let mut packer = DeflateEncoder::new(Vec::new(), Compression::fast());
    packer
        .write_all(plain)
        .and_then(|()| packer.finish())
        .expect("memory takes every write")
}

pub fn unpack<T: DeserializeOwned>(packed: &[u8]) -> Result<T> {
    let mut plain = Vec::new();
    DeflateDecoder::new(packed)
        .read_to_end(&mut plain)
        .or_environment(DAMAGED)?;
    postcard::from_bytes(&plain).or_environment(DAMAGED)
}

pub fn pack_result(test: i64, result: &TestResult) -> PackedResult {
    let outcome = OUTCOMES
        .iter()
        .position(|known| *known == result.outcome)
        .expect("every outcome is listed");
    (
        test,
        outcome as u8,
        result.flaky,
        (result.seconds * 1e6).round() as u64,
    )
}

pub fn unpack_result(id: TestId, (_, outcome, flaky, micros): PackedResult) -> TestResult {
    TestResult {
        flaky,
        ..TestResult::new(
            id,
            OUTCOMES[usize::from(outcome).min(2)],
            micros as f64 / 1e6,
        )
    }
}

pub fn pack_coverage(coverage: &Coverage) -> Vec<u8> {
    let file = |(path, file): (&String, &FileCoverage)| -> PackedFile {
        let branches = file
            .branches
            .iter()
            .map(|(line, ways)| (*line, ways.taken, ways.total))
            .collect();
        (
            path.clone(),
            gaps(&file.executable),
            gaps(&file.covered),
            branches,
        )
    };
    // The bytes of the whole list, made a file at a time so that a large report is not held twice.
    let plain = coverage
        .iter()
        .map(file)
        .fold(extended(Vec::new(), &coverage.len()), |plain, file| {
            extended(plain, &file)
        });
    deflated(&plain)
}

pub fn unpack_coverage(packed: &[u8]) -> Result<Coverage> {
    let file = |(path, executable, covered, branches): PackedFile| {
        let branches = branches
            .into_iter()
            .map(|(line, taken, total)| (line, Branches { taken, total }))
            .collect();
        (
            path,
            FileCoverage {
                executable: lines(executable),
                covered: lines(covered),
                branches,
            },
        )
    };
    Ok(unpack::<Vec<PackedFile>>(packed)?
        .into_iter()
        .map(file)
        .collect())
}

pub fn pack_footprints(ambient: &Footprint, tests: &BTreeMap<TestId, Footprint>) -> Vec<u8> {
    let paths: std::collections::BTreeSet<_> = tests
        .values()
        .chain([ambient])
        .flat_map(|test| test.files.keys())
        .collect();
    let paths: Vec<String> = paths.into_iter().cloned().collect();
    let footprint = |footprint: &Footprint| -> PackedFootprint {
        let file = |(path, touched): (&String, &ExecutedLines)| {
            let place = paths.binary_search(path).expect("every path is listed");
            (
                place,
                gaps(&touched.lines),
                touched.branches.clone().into_iter().collect(),
            )
        };
        (
            footprint.incomplete,
            footprint.files.iter().map(file).collect(),
        )
    };
    let (ambient, tests) = (
        footprint(ambient),
        tests
            .iter()
            .map(|(id, test)| (id.0.clone(), footprint(test)))
            .collect(),
    );
    let packed: PackedFootprints = (paths, ambient, tests);
    pack(&packed)
}

pub fn unpack_footprints(packed: &[u8]) -> Result<(Footprint, BTreeMap<TestId, Footprint>)> {
    let (paths, ambient, tests): PackedFootprints = unpack(packed)?;
    let footprint = |(incomplete, files): PackedFootprint| {
        let file = |(place, ran, branches): (usize, Gaps, Vec<(u32, u32)>)| {
            Some((
                paths.get(place)?.clone(),
                ExecutedLines {
                    lines: lines(ran),
                    branches: branches.into_iter().collect(),
                },
            ))
        };
        Footprint {
            incomplete,
            files: files.into_iter().filter_map(file).collect(),
        }
    };
    Ok((
        footprint(ambient),
        tests
            .into_iter()
            .map(|(id, test)| (TestId(id), footprint(test)))
            .collect(),
    ))
}

fn gaps(lines: &LineSet) -> Gaps {
    lines
        .iter()
        .scan(0, |last, line| Some(line - std::mem::replace(last, line)))
        .collect()
}

fn lines(gaps: Gaps) -> LineSet {
    let mut line = 0u32;
    let mut step = |gap| {
        line = line.saturating_add(gap);
        line
    };
    gaps.into_iter().map(&mut step).collect()
}

#[cfg(test)]
mod tests {
    use proptest::collection::{btree_map, vec};
    use proptest::prelude::*;

    use super::*;

    fn footprint() -> impl Strategy<Value = Footprint> {
        let touched = (
            vec(any::<u32>(), 0..9),
            btree_map(any::<u32>(), any::<u32>(), 0..3),
        )
            .prop_map(|(lines, branches)| ExecutedLines {
                lines: lines.into_iter().collect(),
                branches,
            });
        (btree_map("[aé/]{1,3}", touched, 0..4), any::<bool>())
            .prop_map(|(files, incomplete)| Footprint { files, incomplete })
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 64, rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn footprints_come_back_whole(ambient in footprint(), tests in btree_map(".*".prop_map(TestId), footprint(), 0..4)) {
            prop_assert_eq!(unpack_footprints(&pack_footprints(&ambient, &tests)).unwrap(), (ambient, tests));
        }
    }
}
