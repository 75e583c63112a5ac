//! Checks one config file by itself, so that an error can name its file and line.

use std::ops::Range;

use serde::Deserialize;
use strum::VariantArray;
use toml::Spanned;
use toml::de::{DeTable, DeValue, ValueDeserializer};

use super::extensions::{Extensions, Table, ValueKind};
use super::settings::Config;
use crate::domain::{Error, Result};

/// A line that holds one of these may hold a secret, which must not reach a log.
const SECRET_WORDS: [&str; 3] = ["key", "token", "secret"];

/// What is wrong with a file, and where in its text.
struct Fault {
    message: String,
    span: Option<Range<usize>>,
}

impl From<toml::de::Error> for Fault {
    fn from(error: toml::de::Error) -> Self {
        Self {
            message: error.message().to_owned(),
            span: error.span(),
        }
    }
}

/// Parses a file that would be a valid config on its own.
pub fn parse_checked(text: &str, file_name: &str, extensions: &Extensions) -> Result<toml::Table> {
    parse(text, extensions).map_err(|fault| describe(&fault, text, file_name))
}

fn parse(text: &str, extensions: &Extensions) -> std::result::Result<toml::Table, Fault> {
    let mut document = DeTable::parse(text)?;
    let whole_document = document.clone();
    for &table in Table::VARIANTS {
        if let Some(value) = document.get_mut().get_mut(table.into_str())
            && let DeValue::Table(entries) = value.get_mut()
        {
            check_name(table, entries, extensions)?;
            check_and_remove_language_keys(table, entries, extensions)?;
        }
    }
    if let Err(error) = Config::deserialize(toml::Deserializer::from(document)) {
        return Err(with_language_keys_listed(
            error.into(),
            whole_document.get_ref(),
            extensions,
        ));
    }
    Ok(toml::Table::deserialize(toml::Deserializer::from(
        whole_document,
    ))?)
}

/// Checks the key of the table that names a runner or a generator.
fn check_name(
    table: Table,
    entries: &DeTable,
    extensions: &Extensions,
) -> std::result::Result<(), Fault> {
    let (key, known_names) = match table {
        Table::Test => ("runner", &extensions.runner_names),
        Table::Generate => ("generator", &extensions.generator_names),
    };
    let Some(value) = entries.get(key) else {
        return Ok(());
    };
    let name: String = read_value(value)?;
    if known_names.contains(&name.as_str()) {
        return Ok(());
    }
    let expected: Vec<_> = known_names.iter().map(|name| format!("`{name}`")).collect();
    Err(Fault {
        message: format!(
            "unknown variant `{name}`, expected one of {}",
            expected.join(", ")
        ),
        span: Some(value.span()),
    })
}

/// The languages' keys are removed because [`Config`] would refuse them as unknown.
fn check_and_remove_language_keys(
    table: Table,
    entries: &mut DeTable,
    extensions: &Extensions,
) -> std::result::Result<(), Fault> {
    for key in extensions.keys_in(table) {
        let Some(value) = entries.remove(key.name) else {
            continue;
        };
        match key.kind {
            ValueKind::Text => {
                read_value::<String>(&value)?;
            }
            ValueKind::TextList => {
                read_value::<Vec<String>>(&value)?;
            }
        }
    }
    Ok(())
}

fn read_value<'a, T: Deserialize<'a>>(
    value: &Spanned<DeValue<'a>>,
) -> std::result::Result<T, Fault> {
    Ok(T::deserialize(ValueDeserializer::from(value.clone()))?)
}

/// An error about an unknown key ends with the keys that [`Config`] knows. This adds the others.
fn with_language_keys_listed(
    mut fault: Fault,
    document: &DeTable,
    extensions: &Extensions,
) -> Fault {
    for &table in Table::VARIANTS {
        let Some(entries) = document
            .get(table.into_str())
            .and_then(|value| value.get_ref().as_table())
        else {
            continue;
        };
        let is_about_a_key = entries.keys().any(|key| Some(key.span()) == fault.span);
        if is_about_a_key {
            for key in extensions.keys_in(table) {
                fault.message += &format!(", `{}`", key.name);
            }
        }
    }
    fault
}

fn describe(fault: &Fault, text: &str, file_name: &str) -> Error {
    let start = fault.span.as_ref().map_or(0, |span| span.start);
    let line_index = text[..start].matches('\n').count();
    let line = text.lines().nth(line_index).unwrap_or_default().trim();
    let lowercase_line = line.to_lowercase();
    let quoted = if SECRET_WORDS
        .iter()
        .any(|word| lowercase_line.contains(word))
    {
        line.split(['=', ':', ' ']).next().unwrap_or_default()
    } else {
        line
    };
    Error::input(format!(
        "{file_name}, line {}, `{quoted}`: {}",
        line_index + 1,
        fault.message
    ))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::config::LanguageKey;

    const COMPILER: LanguageKey = LanguageKey {
        table: Table::Test,
        name: "compiler",
        kind: ValueKind::Text,
        repository_may_set: false,
    };

    #[test]
    fn a_fault_is_named_with_its_line() {
        let extensions = Extensions {
            language_keys: vec![&COMPILER],
            runner_names: vec!["make", "command"],
            generator_names: Vec::new(),
        };
        let cases = [
            (
                "compiler = 3",
                "invalid type: integer `3`, expected a string",
            ),
            (
                "runner = 'mak'",
                "unknown variant `mak`, expected one of `make`, `command`",
            ),
            ("compilr = 'cc'", "`keep_coverage`, `compiler`"),
            ("timeout = 'soon'", "such as 30s or 5m"),
        ];
        for (line, ending) in cases {
            let text = format!("[test]\n{line}\n");
            let message = parse_checked(&text, "a.toml", &extensions)
                .unwrap_err()
                .message;
            assert!(
                message.starts_with(&format!("a.toml, line 2, `{line}`: ")),
                "{message}"
            );
            assert!(message.ends_with(ending), "{message}");
        }
    }
}
