//! The config keys that only Java has.

use crate::config::{LanguageKey, Table, ValueKind};

/// An EvoSuite jar, in place of the published one.
pub const EVOSUITE_JAR: LanguageKey = LanguageKey {
    table: Table::Generate,
    name: "evosuite_jar",
    kind: ValueKind::Text,
    repository_may_set: false,
};

/// The home of the JDK that runs EvoSuite.
pub const EVOSUITE_JDK: LanguageKey = LanguageKey {
    table: Table::Generate,
    name: "evosuite_jdk",
    kind: ValueKind::Text,
    repository_may_set: false,
};

pub const ALL: &[LanguageKey] = &[EVOSUITE_JAR, EVOSUITE_JDK];
