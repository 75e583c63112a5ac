//! The config keys that only Python has.

use crate::config::{LanguageKey, Table, ValueKind};

/// The interpreter that runs the tests.
pub const INTERPRETER: LanguageKey = LanguageKey {
    table: Table::Test,
    name: "python",
    kind: ValueKind::Text,
    repository_may_set: false,
};

/// The folders to import the project's code from, in place of those that we would guess.
pub const IMPORT_PATH: LanguageKey = LanguageKey {
    table: Table::Test,
    name: "python_path",
    kind: ValueKind::TextList,
    repository_may_set: true,
};

/// The Pynguin program, where the project's interpreter lacks it.
pub const PYNGUIN: LanguageKey = LanguageKey {
    table: Table::Generate,
    name: "pynguin",
    kind: ValueKind::Text,
    repository_may_set: false,
};

pub const ALL: &[LanguageKey] = &[INTERPRETER, IMPORT_PATH, PYNGUIN];
