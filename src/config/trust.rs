//! Limits what a repository's own config file may set, since a cloned repository is not trusted.

use super::extensions::Extensions;

/// The keys that a repository may set, by table. A key that is not listed here, or marked so by its
/// language, is the user's alone. That keeps to the user what the hook runs, the programs that are
/// started, and where anything is sent.
const REPOSITORY_KEYS: [(&str, &[&str]); 7] = [
    ("history", &["fix_pattern", "ignore"]),
    ("risk", &["model", "selector", "test_share", "waiting_days"]),
    ("hook", &["gate", "wait", "stop_on_failure"]),
    ("tui", &["theme", "colors", "keys"]),
    ("diff", &["base", "exclude"]),
    (
        "test",
        &[
            "runner",
            "directory",
            "command",
            "reports",
            "arguments",
            "timeout",
            "setup",
            "carry",
            "order",
            "warm",
            "shard_by_duration",
            "always_run",
            "ignored_paths",
            "plan",
            "keep_coverage",
        ],
    ),
    (
        "generate",
        &["budget", "command", "reply_tokens", "timeout"],
    ),
];

/// Takes the keys that a repository may not set out of its file, and names them.
pub fn remove_untrusted_keys(file: &mut toml::Table, extensions: &Extensions) -> Vec<String> {
    let mut removed = Vec::new();
    for (table_name, value) in file.iter_mut() {
        let Some(table) = value.as_table_mut() else {
            // Serde would take a list for the table's values in order, which names no key to check.
            removed.push(table_name.clone());
            *value = toml::Table::new().into();
            continue;
        };
        table.retain(|key, _| {
            let is_allowed = repository_may_set(table_name, key, extensions);
            if !is_allowed {
                removed.push(format!("{table_name}.{key}"));
            }
            is_allowed
        });
    }
    removed
}

fn repository_may_set(table: &str, key: &str, extensions: &Extensions) -> bool {
    let is_listed = REPOSITORY_KEYS
        .iter()
        .any(|(listed_table, keys)| *listed_table == table && keys.contains(&key));
    is_listed
        || extensions.language_keys.iter().any(|language_key| {
            language_key.repository_may_set
                && language_key.table.into_str() == table
                && language_key.name == key
        })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::config::{LanguageKey, Table, ValueKind};

    const SEARCH_PATH: LanguageKey = LanguageKey {
        table: Table::Test,
        name: "search_path",
        kind: ValueKind::TextList,
        repository_may_set: true,
    };
    const COMPILER: LanguageKey = LanguageKey {
        name: "compiler",
        repository_may_set: false,
        ..SEARCH_PATH
    };

    #[test]
    fn a_repository_sets_only_what_is_allowed() {
        let extensions = Extensions {
            language_keys: vec![&SEARCH_PATH, &COMPILER],
            runner_names: Vec::new(),
            generator_names: Vec::new(),
        };
        let cases: [(&str, &[&str]); 7] = [
            ("test.command = 'make check'", &[]),
            ("test.search_path = ['lib']", &[]),
            ("test.compiler = ['./cc']", &["test.compiler"]),
            ("generate.search_path = ['lib']", &["generate.search_path"]),
            ("hook = { gate = 'high', tests = '1m' }", &["hook.tests"]),
            (
                "tui.key_of_a_later_release = 1",
                &["tui.key_of_a_later_release"],
            ),
            ("torch = ['./worker']", &["torch"]),
        ];
        for (text, expected) in cases {
            let mut file: toml::Table = text.parse().unwrap();
            assert_eq!(
                remove_untrusted_keys(&mut file, &extensions),
                expected,
                "{text}"
            );
            let left_to_remove = remove_untrusted_keys(&mut file, &extensions);
            assert!(left_to_remove.is_empty(), "{text}");
        }
    }
}
