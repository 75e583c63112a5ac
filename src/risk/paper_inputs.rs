//! The inputs that the AuDITee paper gives to ODaSC and to its DQN selector.

use crate::history::Features;

pub(super) const PAPER_INPUT_COUNT: usize = 12;

/// Applies the authors' transformation to Kamei's features.
pub(super) fn paper_inputs(features: &Features) -> [f32; PAPER_INPUT_COUNT] {
    let lines_before = features.lines_before.max(1.0);
    let files = features.files.max(1.0);
    let values = [
        f32::from(features.is_fix),
        features.subsystems,
        features.files,
        features.entropy / files.log2().max(1.0),
        features.lines_added / lines_before,
        features.lines_deleted / lines_before,
        features.lines_before / files,
        features.earlier_authors,
        features.days_unchanged,
        features.earlier_changes / files,
        features.experience,
        features.subsystem_experience,
    ];
    values.map(|value| (1.0 + value).log2())
}
