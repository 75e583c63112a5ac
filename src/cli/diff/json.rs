//! The JSON that `diff` prints. Scripts depend on these names and on their order.

use serde::Serialize;

use crate::change::{FileStatus, MethodChange};
use crate::coverage::{ChangedFile, CoverageDelta};
use crate::deps::classes::NewCycle;
use crate::domain::LineSet;
use crate::ops::changes::Changes;

#[derive(Serialize)]
pub(super) struct DiffJson<'a> {
    base: Option<String>,
    tip: Option<String>,
    files: Vec<FileJson<'a>>,
    unmeasured: Vec<&'a str>,
    patch_coverage: Option<f64>,
    stale: bool,
    /// This is null if the tree is too large to look.
    new_cycles: Option<&'a [NewCycle]>,
}

#[derive(Serialize)]
struct FileJson<'a> {
    path: &'a str,
    status: &'static str,
    renamed_from: Option<&'a str>,
    note: Option<&'static str>,
    changed: Vec<u32>,
    covered: Vec<u32>,
    uncovered: Vec<u32>,
    gained: Vec<u32>,
    lost: Vec<u32>,
    branches: Vec<BranchesJson>,
    /// The methods with new code.
    methods: Vec<MethodJson<'a>>,
    /// The methods that were only removed, moved, renamed or reformatted.
    other_methods: Vec<MethodJson<'a>>,
}

#[derive(Serialize)]
struct BranchesJson {
    line: u32,
    taken: u16,
    total: u16,
    /// Only an unchanged line has a count from before.
    taken_before: Option<u16>,
}

#[derive(Serialize)]
struct MethodJson<'a> {
    path: &'a str,
    name: &'a str,
    line: u32,
    change: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    from: Option<OriginJson<'a>>,
}

/// The path and the name that a method had before, if either differs.
#[derive(Serialize)]
struct OriginJson<'a> {
    path: &'a str,
    name: &'a str,
}

impl<'a> DiffJson<'a> {
    pub fn new(changes: &'a Changes) -> Self {
        Self {
            base: changes.range.base.map(|commit| commit.to_string()),
            tip: changes.range.tip.map(|commit| commit.to_string()),
            files: changes.files.iter().map(FileJson::new).collect(),
            unmeasured: changes.unmeasured_paths(),
            patch_coverage: changes.totals().percent(),
            stale: changes.stale_reason.is_some(),
            new_cycles: changes.new_cycles.as_deref(),
        }
    }
}

impl<'a> FileJson<'a> {
    fn new(file: &'a ChangedFile) -> Self {
        let ChangedFile { diff, delta, .. } = file;
        let mut methods = Vec::new();
        let mut other_methods = Vec::new();
        for method in &diff.methods {
            let json = MethodJson::new(method, &diff.path);
            if method.kind.is_new_code() {
                methods.push(json);
            } else {
                other_methods.push(json);
            }
        }
        Self {
            path: &diff.path,
            status: status_name(diff.status),
            renamed_from: diff.renamed_from.as_deref(),
            note: diff.note,
            changed: line_numbers(&diff.changed_lines()),
            covered: line_numbers(&delta.covered),
            uncovered: line_numbers(&delta.uncovered),
            gained: line_numbers(&delta.gained),
            lost: line_numbers(&delta.lost),
            branches: branches_of(delta),
            methods,
            other_methods,
        }
    }
}

impl<'a> MethodJson<'a> {
    fn new(method: &'a MethodChange, path: &'a str) -> Self {
        let from = match &method.origin {
            Some(origin) if origin.path != path || origin.name != method.name => Some(OriginJson {
                path: &origin.path,
                name: &origin.name,
            }),
            _ => None,
        };
        Self {
            path,
            name: &method.name,
            line: method.line,
            change: method.kind.into_str(),
            from,
        }
    }
}

fn status_name(status: FileStatus) -> &'static str {
    match status {
        FileStatus::Added => "added",
        FileStatus::Deleted => "deleted",
        FileStatus::Renamed => "renamed",
        FileStatus::Modified => "modified",
        FileStatus::Unchanged => "unchanged",
    }
}

fn line_numbers(lines: &LineSet) -> Vec<u32> {
    lines.iter().collect()
}

/// The changed lines that missed a branch, and then the unchanged ones whose branches moved.
fn branches_of(delta: &CoverageDelta) -> Vec<BranchesJson> {
    let mut rows = Vec::new();
    for (line, branches) in &delta.missed_branches {
        rows.push(BranchesJson {
            line: *line,
            taken: branches.taken,
            total: branches.total,
            taken_before: None,
        });
    }
    for (line, shift) in &delta.branch_shifts {
        rows.push(BranchesJson {
            line: *line,
            taken: shift.after.taken,
            total: shift.after.total,
            taken_before: Some(shift.before.taken),
        });
    }
    rows
}
