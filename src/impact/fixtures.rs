//! Builds the inputs that the unit tests of this folder share.

use super::inventory::Inventory;
use crate::change::{FileDiff, OutlineDetail, find_methods};
use crate::domain::Job;
use crate::language::imports::SummarizedFile;
use crate::languages;
use crate::syntax::SourceSummary;

/// Takes the path and the text of each file, sorted by path.
pub fn inventory_of(files: &[(&str, &str)]) -> Inventory {
    let mut summarized = Vec::new();
    for &(path, text) in files {
        let language = languages::of_path(path).unwrap();
        summarized.push(SummarizedFile {
            path: path.into(),
            summary: SourceSummary::of(&language.parse(text.as_bytes())),
        });
    }
    Inventory::new(summarized)
}

/// The diff that replaces `from` with `to` in a file's text.
pub fn replacement(path: &str, text: &str, from: &str, to: &str) -> FileDiff {
    assert!(text.contains(from), "{path} lacks `{from}`");
    let mut diff = FileDiff::between(path, text.into(), text.replace(from, to).into());
    find_methods(&mut [&mut diff], OutlineDetail::AllUnits, &Job::default()).unwrap();
    diff
}
