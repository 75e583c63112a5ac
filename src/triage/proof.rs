//! What came of undoing the change to a suspect and running the failing tests again.

use crate::domain::text::pluralize;

/// The result of undoing the change to one method.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Proof {
    /// It is part of the cause, along with some number of other methods.
    Cures {
        count: CuredCount,
        other_method_count: usize,
    },
    NoEffect,
    FailsInAnotherWay,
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
        matches!(self, Self::Cures { .. })
    }

    pub(super) fn in_words(self) -> String {
        match self {
            Self::Cures {
                count,
                other_method_count: 0,
            } => count.in_words("this"),
            Self::Cures {
                count,
                other_method_count,
            } => {
                let others = pluralize(other_method_count, "other method");
                count.in_words(&format!("this together with {others}"))
            }
            Self::FailsInAnotherWay => "undoing this alone makes it fail in another way".into(),
            Self::NoEffect => "undoing this alone does not help".into(),
            Self::DoesNotBuild => "this cannot be undone alone: the rest needs it".into(),
        }
    }
}

impl CuredCount {
    pub fn in_words(self, what_is_undone: &str) -> String {
        let Self { cured, failing } = self;
        let finding = format!("undoing {what_is_undone} makes the test pass");
        if cured < failing {
            let failures = pluralize(failing, "failure");
            format!("{finding}, for {cured} of {failures}")
        } else if failing > 1 {
            format!("{finding}, for all {failing} failures")
        } else {
            finding
        }
    }
}
