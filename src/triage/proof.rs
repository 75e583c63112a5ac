//! What came of undoing the change to a suspect and running the failing tests again.

use crate::domain::text::pluralize;

/// The result of undoing the change to one method.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Proof {
    /// Some or all of the failing tests then pass.
    Cures(CuredCount),
    NoEffect,
    DoesNotBuild,
}

/// How many of a group's failing tests pass once a change is undone.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct CuredCount {
    pub cured: usize,
    pub failing: usize,
}

impl Proof {
    pub fn cures(self) -> bool {
        matches!(self, Self::Cures(_))
    }

    pub(super) fn in_words(self) -> String {
        match self {
            Self::Cures(count) => count.in_words(),
            Self::NoEffect => "undoing this alone does not help".into(),
            Self::DoesNotBuild => "this cannot be undone alone: the rest needs it".into(),
        }
    }
}

impl CuredCount {
    fn in_words(self) -> String {
        let Self { cured, failing } = self;
        let finding = "undoing this makes the test pass";
        if cured < failing {
            let failures = pluralize(failing, "failure");
            format!("{finding}, for {cured} of {failures}")
        } else if failing > 1 {
            format!("{finding}, for all {failing} failures")
        } else {
            finding.into()
        }
    }
}
