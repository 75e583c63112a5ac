//! The published form of a diff.

use serde::Serialize;

use crate::change::FileStatus;
use crate::change::MethodChange;
use crate::domain::LineSet;
use crate::ops::changes::{ChangedFile, Changes};

#[derive(Serialize)]
pub struct Report<'a> {
    base: Option<String>,
    tip: Option<String>,
    files: Vec<File<'a>>,
    unmeasured: Vec<&'a str>,
    patch_coverage: Option<f64>,
    stale: bool,
}

#[derive(Serialize)]
struct File<'a> {
    path: &'a str,
    status: &'static str,
    renamed_from: Option<&'a str>,
    note: Option<&'static str>,
    changed: LineSet,
    covered: &'a LineSet,
    uncovered: &'a LineSet,
    gained: &'a LineSet,
    lost: &'a LineSet,
    branches: Vec<Branch>,
    methods: Vec<Method<'a>>,
    other_methods: Vec<Method<'a>>,
}

#[derive(Serialize)]
struct Branch {
    line: u32,
    taken: u16,
    total: u16,
    taken_before: Option<u16>,
}

#[derive(Serialize)]
struct Method<'a> {
    path: &'a str,
    name: &'a str,
    line: u32,
    change: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    from: Option<Former<'a>>,
}

#[derive(Serialize)]
struct Former<'a> {
    path: &'a str,
    name: &'a str,
}

impl<'a> From<&'a Changes> for Report<'a> {
    fn from(changes: &'a Changes) -> Self {
        Self {
            base: changes.span.base.map(|commit| commit.to_string()),
            tip: changes.span.tip.map(|commit| commit.to_string()),
            files: changes.files.iter().map(File::from).collect(),
            unmeasured: changes.unmeasured(),
            patch_coverage: changes.patch_coverage(),
            stale: changes.stale.is_some(),
        }
    }
}

impl<'a> From<&'a ChangedFile> for File<'a> {
    fn from(ChangedFile { diff, delta, .. }: &'a ChangedFile) -> Self {
        let method = |method: &'a MethodChange| {
            let former = method
                .origin
                .as_ref()
                .filter(|origin| origin.path != diff.path || origin.name != method.name);
            let from = former.map(|origin| Former {
                path: &origin.path,
                name: &origin.name,
            });
            Method {
                path: &diff.path,
                name: &method.name,
                line: method.line,
                change: method.kind.into_str(),
                from,
            }
        };
        let methods = |new_code| {
            diff.methods
                .iter()
                .filter(|method| method.kind.is_new_code() == new_code)
                .map(method)
                .collect()
        };
        let partial = delta.partial.iter().map(|(line, ways)| (line, ways, None));
        let shifts = delta
            .shifts
            .iter()
            .map(|(line, shift)| (line, &shift.after, Some(shift.before.taken)));
        let branches = partial
            .chain(shifts)
            .map(|(&line, ways, taken_before)| Branch {
                line,
                taken: ways.taken,
                total: ways.total,
                taken_before,
            });
        Self {
            path: &diff.path,
            status: match diff.status {
                FileStatus::Added => "added",
                FileStatus::Deleted => "deleted",
                FileStatus::Renamed => "renamed",
                FileStatus::Modified => "modified",
                _ => "unchanged",
            },
            renamed_from: diff.renamed_from.as_deref(),
            note: diff.note,
            changed: diff.changed(),
            covered: &delta.covered,
            uncovered: &delta.uncovered,
            gained: &delta.gained,
            lost: &delta.lost,
            branches: branches.collect(),
            methods: methods(true),
            other_methods: methods(false),
        }
    }
}
