//! What stands behind a score, in words. Each reason is a fact that the reader can check.

use crate::domain::RiskLevel;
use crate::domain::text::{file_name, pluralize};
use crate::history::{Companion, Hotspot, Kind, MinedCommit};

pub const THIN_HISTORY: &str =
    "thin history: few fixes could be traced here, so scores lean on other projects' histories";
const SPREAD_FILES: f32 = 4.0;

/// The main reason comes first.
pub fn reasons(commit: &MinedCommit, level: RiskLevel) -> Vec<String> {
    let features = &commit.features;
    let hotspot = match (commit.kind, &commit.hotspot) {
        (Kind::ShallowEdge, _) => {
            return vec!["the edge of a shallow clone: what it changed is unknown".into()];
        }
        (_, None) => return vec!["changes no production code".into()],
        (_, Some(hotspot)) => hotspot,
    };
    let mut reasons = vec![describe(hotspot, features.exp > 0.0)];
    if commit.kind == Kind::Import && features.nf >= SPREAD_FILES {
        reasons.push(format!(
            "brings in {} at once",
            pluralize(features.nf as usize, "file")
        ));
    } else if features.nf >= SPREAD_FILES {
        reasons.push(format!(
            "spreads {} of code over {} in {}",
            pluralize(
                (features.code_added + features.code_deleted) as usize,
                "changed line"
            ),
            pluralize(features.nf as usize, "file"),
            pluralize(features.nd as usize, "folder"),
        ));
    }
    if level > RiskLevel::Low && features.exp == 0.0 && commit.kind == Kind::Ordinary {
        reasons.push("the author's first commit here".into());
    }
    if level > RiskLevel::Low && !commit.changes_tests {
        reasons.push("changes no test".into());
    }
    reasons
}

fn describe(file: &Hotspot, known_author: bool) -> String {
    let (name, lines) = (file_name(&file.path), |lines: u32| {
        pluralize(lines as usize, "line")
    });
    let mut reason = match (file.added, file.deleted) {
        (added, _) if file.is_new => format!("adds {name}, {} of new code", lines(added)),
        (added, 0) => format!("adds {} to {name}", lines(added)),
        (0, deleted) => format!("removes {} from {name}", lines(deleted)),
        (added, deleted) if added > 2 * deleted || deleted > 2 * added => {
            format!("adds {} to {name} and removes {deleted}", lines(added))
        }
        (added, deleted) => format!("rewrites {} of {name}", lines(added.max(deleted))),
    };
    match file.recent_fixes {
        0 => {}
        1 => reason += ", fixed once within a year",
        fixes => reason += &format!(", fixed {fixes} times within a year"),
    }
    if file.new_to_author && known_author {
        reason += "; the author's first change there";
    }
    reason
}

pub fn missing_file(companion: &Companion) -> String {
    let Companion {
        path,
        follows,
        together,
        out_of,
    } = companion;
    format!(
        "leaves out {path}, which changed with {} {together} of the last {out_of} times",
        file_name(follows)
    )
}
