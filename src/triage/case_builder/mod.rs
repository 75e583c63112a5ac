//! Builds a case from the evidence: footprints, traces and diffs become facts about methods.

mod changes;
mod constants;
mod footprints;
mod method_table;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet};

use footprints::FootprintReader;
pub use method_table::MethodSite;
use method_table::MethodTable;

use crate::change::FileDiff;
use crate::domain::Role;
use crate::domain::text::words;
use crate::languages::role_of;
use crate::triage::case::Case;
use crate::triage::evidence::FailureEvidence;

/// A case, with the place in the source of each of its methods.
pub struct LocatedCase {
    pub case: Case,
    /// These are in the same order as [`Case::methods`].
    pub sites: Vec<MethodSite>,
}

/// The files that may hold a suspect: the production code that changed, and every file that a
/// failing test ran or has in its trace.
pub fn paths_to_read<'a>(
    evidence: &'a FailureEvidence,
    diffs: &'a [FileDiff],
) -> BTreeSet<&'a str> {
    let changed_paths = diffs.iter().map(|diff| diff.path.as_str());
    let mut paths: BTreeSet<_> = changed_paths
        .filter(|path| role_of(path) == Role::Code)
        .collect();
    for test in &evidence.failing {
        for observations in [&evidence.on_failing_code, &evidence.on_good_commit] {
            if let Some(footprint) = observations.footprints.get(&test.id) {
                paths.extend(footprint.files.keys().map(String::as_str));
            }
        }
        if let Some(failure) = &test.failure {
            paths.extend(failure.frames.iter().map(|frame| frame.path.as_str()));
        }
    }
    paths
}

/// Builds the case.
///
/// `diffs` lead from the good commit to the failing code, and have their methods filled in.
/// `sources` has the failing code's text of each of the [`paths_to_read`] that exists there.
pub fn build_case(
    evidence: &FailureEvidence,
    diffs: &[FileDiff],
    sources: &BTreeMap<String, Vec<u8>>,
) -> LocatedCase {
    let mut table = MethodTable::new(sources);
    changes::mark_changes(&mut table, diffs, &evidence.on_failing_code.coverage);
    footprints::mark_lines_run_on_import(&mut table, &evidence.on_failing_code.outside_tests);

    let reader = FootprintReader::new(&table, diffs, evidence);
    let mut passing = Vec::new();
    let mut passing_tests_by_word = BTreeMap::new();
    for (test, footprint) in evidence.passing_footprints() {
        passing.push(reader.lines_run(footprint));
        for word in BTreeSet::from_iter(words(&footprints::name_for_matching(test))) {
            *passing_tests_by_word.entry(word).or_default() += 1;
        }
    }
    let lines_moved_for_passing_tests = reader.lines_moved_for_passing_tests();
    let failing_results = evidence.failing.iter();
    let failing = failing_results
        .map(|result| reader.failing_test(result))
        .collect();
    LocatedCase {
        case: Case {
            methods: table.methods,
            failing,
            passing,
            passing_tests_by_word,
            lines_moved_for_passing_tests,
        },
        sites: table.sites,
    }
}
