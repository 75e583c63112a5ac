//! Puts what stands behind a score into words. Each reason is a fact that the reader can check,
//! and is about an input that can only raise the prior's score.

use super::inputs::INPUTS;
use crate::domain::RiskLevel;
use crate::domain::text::{file_name, pluralize};
use crate::history::{CommitKind, MinedCommit, MissingFile, RiskiestFile};

/// The note that goes with scores that still lean on the prior.
pub const THIN_HISTORY_NOTE: &str =
    "thin history: few fixes could be traced here, so scores lean on other projects' histories";

/// The main reason comes first, and describes the riskiest file. Those that single inputs give
/// follow, in the order of their table.
pub fn reasons(commit: &MinedCommit, level: RiskLevel) -> Vec<String> {
    if commit.kind == CommitKind::ShallowEdge {
        return vec!["the edge of a shallow clone: what it changed is unknown".into()];
    }
    let Some(riskiest_file) = &commit.riskiest_file else {
        return vec!["changes no production code".into()];
    };
    let mut reasons = vec![main_reason(riskiest_file)];
    for reason in INPUTS.iter().filter_map(|input| input.reason) {
        if let Some(words) = reason(commit, level) {
            reasons.push(words);
        }
    }
    reasons
}

fn main_reason(file: &RiskiestFile) -> String {
    let mut reason = describe_edit(file);
    match file.recent_fixes {
        0 => {}
        1 => reason += ", fixed once within a year",
        fixes => reason += &format!(", fixed {fixes} times within a year"),
    }
    reason
}

fn describe_edit(file: &RiskiestFile) -> String {
    let name = file_name(&file.path);
    let added = file.code_added;
    let deleted = file.code_deleted;
    let lines = |count: u32| pluralize(count as usize, "line");
    if file.is_new {
        format!("adds {name}, {} of new code", lines(added))
    } else if deleted == 0 {
        format!("adds {} to {name}", lines(added))
    } else if added == 0 {
        format!("removes {} from {name}", lines(deleted))
    } else if added > 2 * deleted || deleted > 2 * added {
        format!("adds {} to {name} and removes {deleted}", lines(added))
    } else {
        format!("rewrites {} of {name}", lines(added.max(deleted)))
    }
}

/// Says that a commit leaves out a file, and why that is worth a look.
pub fn describe_missing_file(file: &MissingFile) -> String {
    format!(
        "leaves out {}, which changed with {} {} of the last {} times",
        file.path,
        file_name(&file.usually_changed_with),
        file.times_together,
        file.out_of
    )
}
