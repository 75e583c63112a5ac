//! The table that `order classes --verify` prints, with a row for each metamorphic relation.

use crate::class_order::verify::{RelationResult, RelationStatus};
use crate::cli::console::{BAD, BOLD, FAINT, GOOD, painted};

const FIGURE_TITLES: [&str; 6] = ["Kendall", "OCplx", "stubs", "imp.pos", "err.pos", "reward"];

pub fn table(relations: &[RelationResult]) -> Vec<String> {
    let mut heading = format!("{:44}", "relation");
    for title in FIGURE_TITLES {
        heading.push_str(&format!("{title:>8}"));
    }
    let mut lines = vec![painted(BOLD, heading)];
    for relation in relations {
        lines.push(row(relation));
        if relation.status == RelationStatus::Fails {
            let expectation = format!("        expected: {}", relation.expected);
            lines.push(painted(BAD, expectation));
        }
    }
    lines.push(tally(relations));
    lines
}

fn row(relation: &RelationResult) -> String {
    let mark = match relation.status {
        RelationStatus::Holds => painted(GOOD, "✓"),
        RelationStatus::Fails => painted(BAD, "✗"),
        RelationStatus::GraphTooSmall => painted(FAINT, "-"),
    };
    let shifts = &relation.shifts;
    let figures = [
        format!("{:>8.3}", shifts.kendall_distance),
        format!("{:>+8.3}", shifts.cost),
        format!("{:>+8}", shifts.stub_count),
        format!("{:>8.3}", shifts.important_positions),
        format!("{:>8.3}", shifts.fault_prone_positions),
        format!("{:>+8.3}", shifts.reward),
    ]
    .concat();
    format!("{mark} {} {:36}{figures}", relation.id, relation.change)
}

fn tally(relations: &[RelationResult]) -> String {
    let holding = count(relations, RelationStatus::Holds);
    let failing = count(relations, RelationStatus::Fails);
    match count(relations, RelationStatus::GraphTooSmall) {
        0 => format!("{holding} hold, {failing} fail"),
        unjudged => format!("{holding} hold, {failing} fail, {unjudged} need a larger graph"),
    }
}

fn count(relations: &[RelationResult], status: RelationStatus) -> usize {
    relations
        .iter()
        .filter(|relation| relation.status == status)
        .count()
}
