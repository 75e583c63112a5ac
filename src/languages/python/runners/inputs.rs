//! The settings, variables and arguments that Python and pytest read before our plugin starts.

use crate::domain::text::{extension, file_name};
use crate::language::FileTree;
use crate::language::runner::RunnerInputs;

/// All of each of these files is read at the start.
const STARTUP_FILES: [&str; 6] = [
    "pytest.ini",
    ".pytest.ini",
    "pytest.toml",
    ".pytest.toml",
    "sitecustomize.py",
    "usercustomize.py",
];

/// These options take a value, and only pick tests or shape the report.
const HARMLESS_OPTIONS: [&str; 9] = [
    "-k",
    "-m",
    "-r",
    "--tb",
    "--maxfail",
    "--durations",
    "--color",
    "--deselect",
    "--junitxml",
];
const HARMLESS_FLAGS: [&str; 12] = [
    "-x",
    "--exitfirst",
    "-q",
    "-qq",
    "--quiet",
    "-v",
    "-vv",
    "--verbose",
    "-l",
    "--showlocals",
    "--no-header",
    "--no-summary",
];

pub struct PytestInputs;

impl RunnerInputs for PytestInputs {
    fn first_setting_among<'a>(
        &self,
        changed: &[&'a str],
        old: &dyn FileTree,
        new: &dyn FileTree,
        _is_compiled_source: fn(&str) -> bool,
    ) -> Option<&'a str> {
        changed.iter().copied().find(|path| {
            let settings_in = |tree: &dyn FileTree| settings_of_pytest(path, &tree.read(path)?);
            match file_name(path) {
                "pyproject.toml" | "tox.ini" | "setup.cfg" => settings_in(old) != settings_in(new),
                name => STARTUP_FILES.contains(&name) || extension(name) == "pth",
            }
        })
    }

    fn variable_prefixes(&self) -> &'static [&'static str] {
        &["PYTEST_", "PYTHON"]
    }

    fn arguments_that_matter<'a>(&self, arguments: &'a [String]) -> Vec<&'a str> {
        let mut kept = Vec::new();
        let mut rest = arguments.iter().map(String::as_str);
        let mut may_be_value = false;
        while let Some(argument) = rest.next() {
            let is_path_of_tests = !argument.starts_with('-') && !may_be_value;
            may_be_value = false;
            if HARMLESS_OPTIONS.contains(&argument) {
                rest.next();
            } else if !is_path_of_tests && !is_harmless_alone(argument) {
                may_be_value = argument.starts_with('-') && !argument.contains('=');
                kept.push(argument);
            }
        }
        kept
    }
}

/// Whether the argument is a harmless flag, or a harmless option with its value attached.
fn is_harmless_alone(argument: &str) -> bool {
    let has_attached_value = |option: &&str| match argument.strip_prefix(option) {
        Some(value) => !option.starts_with("--") || value.starts_with('='),
        None => false,
    };
    HARMLESS_FLAGS.contains(&argument) || HARMLESS_OPTIONS.iter().any(has_attached_value)
}

/// The parts of a shared settings file that belong to pytest and its plugins, if there are any.
fn settings_of_pytest(path: &str, content: &[u8]) -> Option<String> {
    let text = String::from_utf8_lossy(content);
    let mut settings = String::new();
    if extension(path) == "toml" {
        // Pytest refuses to start with a file that it cannot parse.
        let Ok(file) = text.parse::<toml::Table>() else {
            return Some(text.into_owned());
        };
        for (tool, table) in file.get("tool")?.as_table()? {
            if tool.starts_with("pytest") {
                settings += &format!("{tool} = {table}\n");
            }
        }
    } else {
        let mut is_in_section = false;
        for line in text.lines() {
            if line.starts_with('[') {
                is_in_section = line.contains("pytest");
            }
            if is_in_section && !line.trim().is_empty() {
                settings += &format!("{line}\n");
            }
        }
    }
    if settings.is_empty() {
        return None;
    }
    Some(settings)
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;

    #[test]
    fn only_the_part_of_a_file_that_is_for_pytest_counts() {
        let project = "[project]\nversion = '1'\n[tool.pytest.ini_options]\naddopts = '-q'\n";
        let tox = "[tox]\nenvlist = py39\n[pytest]\naddopts = -q\n";
        let cases = [
            ("pyproject.toml", project, "'1'", "'2'", false),
            ("pyproject.toml", project, "-q", "-Werror", true),
            ("pyproject.toml", project, "'1'", "'1", true),
            ("tox.ini", tox, "py39", "py314", false),
            ("tox.ini", tox, "-q", "-Werror", true),
            ("sub/pytest.ini", "# one", "one", "two", true),
            ("mkdocs.yml", "one", "one", "two", false),
        ];
        for (path, text, from, to, expected) in cases {
            let edited = text.replace(from, to);
            let old = BTreeMap::from([(path, text)]);
            let new = BTreeMap::from([(path, edited.as_str())]);
            let found = PytestInputs.first_setting_among(&[path], &old, &new, |_| false);
            assert_eq!(found.is_some(), expected, "`{from}` to `{to}` in {path}");
        }
    }

    #[test]
    fn arguments_that_pick_tests_or_shape_the_report_do_not_matter() {
        let cases = [
            ("-x -k cart tests/unit --tb=short -ra", ""),
            ("-W error tests/unit", "-W error"),
            ("--runslow -q --ds=site.other", "--runslow --ds=site.other"),
        ];
        for (written, expected) in cases {
            let arguments: Vec<_> = written.split(' ').map(String::from).collect();
            let kept = PytestInputs.arguments_that_matter(&arguments);
            assert_eq!(kept.join(" "), expected);
        }
    }
}
