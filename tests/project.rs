//! The project's own rules.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use crate::support::{ROOT, Repo};

/// As in docs/architecture.md. A module imports from rows above its own; the first three rows
/// may also import from modules listed earlier in their own.
const ROWS: [&str; 7] = [
    "domain process",
    "git syntax reports store config learn backend language languages",
    "history change deps coverage runner",
    "risk triage test_order class_order generate ci",
    "workspace",
    "ops",
    "cli tui",
];

fn sources(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let files = entries.flat_map(|path| {
        if path.is_dir() {
            sources(&path)
        } else {
            vec![path]
        }
    });
    files
        .filter(|path| path.extension().is_some_and(|extension| extension == "rs"))
        .collect()
}

#[test]
fn modules_import_only_from_above() {
    let place = |module: &str| {
        let found = ROWS.iter().enumerate().find_map(|(row, names)| {
            Some((row, names.split(' ').position(|name| name == module)?))
        });
        found.unwrap_or_else(|| panic!("`{module}` has no row"))
    };
    let (import, src) = (
        regex::Regex::new(r"crate::(\w+|\{)").unwrap(),
        Path::new(ROOT).join("src"),
    );
    for file in sources(&src)
        .into_iter()
        .filter(|file| file.parent() != Some(&src) && !file.starts_with(src.join("bin")))
    {
        let module = file
            .strip_prefix(&src)
            .unwrap()
            .iter()
            .next()
            .unwrap()
            .to_str()
            .unwrap();
        let text = fs::read_to_string(&file).unwrap();
        for imported in import
            .captures_iter(&text)
            .map(|found| found[1].to_owned())
            .collect::<BTreeSet<_>>()
        {
            let (ours, theirs) = (place(module), place(&imported));
            assert!(
                theirs == ours || theirs.0 < ours.0 || (ours.0 < 3 && theirs < ours),
                "{} imports {imported}",
                file.display()
            );
        }
    }
}

#[test]
fn completions_are_fresh() {
    for (shell, file) in [
        ("bash", "forewarn.bash"),
        ("zsh", "_forewarn"),
        ("fish", "forewarn.fish"),
    ] {
        let stored = fs::read_to_string(Path::new(ROOT).join("completions").join(file)).unwrap();
        assert!(
            stored == Repo::folder().ok(&["completions", shell]),
            "run `forewarn completions {shell} > completions/{file}`"
        );
    }
}
