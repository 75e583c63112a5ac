//! Sorts a change by how well coverage can follow it.
//!
//! A change inside the body of a method matters only to the tests that ran that method. Any other
//! change to source is called *structural*, and may matter to whatever depends on the file. A
//! change to a file that is not source may matter to every test.

use std::collections::{BTreeMap, BTreeSet};

use bstr::ByteSlice;

use crate::change::{ChangeKind, FileDiff, FileStatus, MethodChange};
use crate::domain::text::extension;
use crate::domain::{LineSet, Role};
use crate::languages::{self, role_of};
use crate::syntax::{Outline, Unit, UnitKind};

/// The methods and files that some diffs changed.
#[derive(Default)]
pub struct ChangedCode<'a> {
    /// The names of the changed methods, by path. Each is there as it was and as it is.
    pub method_names: BTreeMap<&'a str, BTreeSet<&'a str>>,
    /// The files that changed outside the bodies of their methods.
    pub structural_files: BTreeSet<&'a str>,
    /// The files with a new function, which the code there may already call by that name.
    pub files_with_new_functions: BTreeSet<&'a str>,
    /// Why the change may matter to every test, if it may.
    pub why_all_affected: Option<String>,
}

/// The outlines of both versions of a file.
#[derive(Clone, Copy)]
struct Outlines<'a> {
    old: &'a Outline,
    new: &'a Outline,
}

impl<'a> ChangedCode<'a> {
    /// Stops at the first diff that may matter to every test.
    pub fn of(diffs: impl IntoIterator<Item = &'a FileDiff>) -> Self {
        let mut changed = Self::default();
        for diff in diffs {
            let path = diff.path.as_str();
            if is_prose(path) {
                changed.structural_files.insert(path);
            } else if coverage_can_follow(diff) {
                changed.add_source_file(diff);
            } else {
                changed.why_all_affected = Some(format!(
                    "{path} changed, and coverage cannot tell which tests need it"
                ));
                break;
            }
        }
        changed
    }

    fn add_source_file(&mut self, diff: &'a FileDiff) {
        let paths = [diff.path.as_str(), diff.old_path()];
        let Some(outlines) = Outlines::of(diff) else {
            self.structural_files.extend(paths);
            return;
        };
        let mut is_structural = changes_file_declarations(diff, outlines);
        for method in &diff.methods {
            if method.kind == ChangeKind::Reformatted {
                continue;
            }
            self.add_method_names(diff, method);
            let edit = UnitEdit::of(diff, method, outlines);
            if matches!(edit, UnitEdit::MethodAdded(_)) && role_of(&diff.path) == Role::Code {
                self.files_with_new_functions.insert(&diff.path);
            }
            is_structural |= edit.is_structural(diff);
        }
        if is_structural {
            self.structural_files.extend(paths);
        }
    }

    fn add_method_names(&mut self, diff: &'a FileDiff, method: &'a MethodChange) {
        let names = self.method_names.entry(&diff.path).or_default();
        names.insert(&method.name);
        if let Some(origin) = &method.origin {
            let old_names = self.method_names.entry(&origin.path).or_default();
            old_names.insert(&origin.name);
        }
    }
}

impl<'a> Outlines<'a> {
    /// Gives `None` if either version does not parse.
    fn of(diff: &'a FileDiff) -> Option<Self> {
        Some(Self {
            old: diff.old.outline.as_ref()?,
            new: diff.new.outline.as_ref()?,
        })
    }
}

/// What happened to one unit of a file. A method that came from another file counts as added.
enum UnitEdit<'a> {
    MethodAdded(&'a Unit),
    MethodEdited {
        old: &'a Unit,
        new: &'a Unit,
    },
    MethodRemoved,
    /// The unit holds the lines of a class or file that lie outside its methods.
    OutsideMethods,
}

impl<'a> UnitEdit<'a> {
    fn of(diff: &FileDiff, method: &MethodChange, outlines: Outlines<'a>) -> Self {
        let old_unit = match &method.origin {
            Some(origin) if origin.path == diff.old_path() => {
                Some(&outlines.old.units[origin.unit])
            }
            _ => None,
        };
        let new_unit = method.unit.map(|unit| &outlines.new.units[unit]);
        let kind = old_unit.or(new_unit).map(|unit| unit.kind);
        if kind != Some(UnitKind::Method) {
            return Self::OutsideMethods;
        }
        match (old_unit, new_unit) {
            (Some(old), Some(new)) => Self::MethodEdited { old, new },
            (None, Some(new)) => Self::MethodAdded(new),
            (_, None) => Self::MethodRemoved,
        }
    }

    fn is_structural(&self, diff: &FileDiff) -> bool {
        match self {
            Self::MethodAdded(new) => new_method_is_structural(diff, new),
            Self::MethodEdited { old, new } => {
                let new_header = header(&diff.new.text, new);
                header(&diff.old.text, old) != new_header || is_cached(diff, &new_header)
            }
            Self::MethodRemoved => role_of(&diff.path) == Role::Code,
            Self::OutsideMethods => true,
        }
    }
}

/// Whether the file is documentation that no code reads. Text that lies beside code may be read by
/// it, so that does not count.
fn is_prose(path: &str) -> bool {
    let is_text_beside_code =
        extension(path) == "txt" && path.contains('/') && !path.starts_with("doc");
    role_of(path) == Role::Docs && !is_text_beside_code && !path.contains("src/")
}

/// Whether coverage and imports can show which tests need the file.
fn coverage_can_follow(diff: &FileDiff) -> bool {
    let Some(language) = languages::of_path(&diff.path) else {
        return false;
    };
    if language.imports().is_loaded_by_runner(&diff.path) {
        return false;
    }
    match role_of(&diff.path) {
        Role::Test => true,
        Role::Code => !matches!(diff.status, FileStatus::Deleted | FileStatus::Renamed),
        Role::Docs | Role::Config | Role::Ignored => false,
    }
}

/// Whether the file's own declarations changed, such as its imports. Where those lines are code
/// that runs on import, their change is already among the diff's methods.
fn changes_file_declarations(diff: &FileDiff, outlines: Outlines) -> bool {
    let Some(language) = languages::of_source_file(&diff.path) else {
        return false;
    };
    if language.imports().runs_code_on_import() {
        return false;
    }
    has_file_level_code(outlines.old, &diff.removed_lines())
        || has_file_level_code(outlines.new, &diff.changed_lines())
}

fn has_file_level_code(outline: &Outline, lines: &LineSet) -> bool {
    lines
        .iter()
        .any(|line| outline.unit_on_line(line) == Outline::FILE_UNIT && outline.has_code(line))
}

/// A new test stands alone. A new method may override another, and a decorator runs on import.
fn new_method_is_structural(diff: &FileDiff, unit: &Unit) -> bool {
    if role_of(&diff.path) == Role::Test && looks_like_test(diff, unit) {
        return false;
    }
    let is_member = unit.name.contains('.');
    let is_decorated = unit.line > *unit.lines.start();
    is_member || is_decorated
}

fn looks_like_test(diff: &FileDiff, unit: &Unit) -> bool {
    languages::of_path(&diff.path).is_some_and(|language| {
        language
            .imports()
            .looks_like_test(unit.simple_name(), &header(&diff.new.text, unit))
    })
}

/// A cached result is worked out for one test and handed to the rest, whose coverage then lacks it.
fn is_cached(diff: &FileDiff, header: &[&[u8]]) -> bool {
    languages::of_path(&diff.path).is_some_and(|language| language.imports().caches_result(header))
}

/// A method's decorators or annotations, and the line of its name.
fn header<'t>(text: &'t [u8], unit: &Unit) -> Vec<&'t [u8]> {
    let lines_before = *unit.lines.start() as usize - 1;
    text.lines()
        .take(unit.line as usize)
        .skip(lines_before)
        .collect()
}

#[cfg(test)]
mod tests {
    use indoc::indoc;

    use super::*;
    use crate::impact::fixtures::replacement;

    #[derive(Debug, Clone, Copy, PartialEq)]
    enum Extent {
        MethodBodies,
        Structural,
        AllTests,
    }

    /// Takes a replacement in the text, and how far it should reach.
    fn check(path: &str, text: &str, cases: &[(&str, &str, Extent)]) {
        for &(from, to, expected) in cases {
            let diff = replacement(path, text, from, to);
            let changed = ChangedCode::of([&diff]);
            let extent = if changed.why_all_affected.is_some() {
                Extent::AllTests
            } else if changed.structural_files.contains(path) {
                Extent::Structural
            } else {
                Extent::MethodBodies
            };
            assert_eq!(extent, expected, "`{from}` to `{to}` in {path}");
        }
    }

    #[test]
    fn only_a_change_to_a_plain_body_stays_within_its_method() {
        let module = indoc! {"
            RATE = 1
            def total(prices):
                return sum(prices)
            @functools.cache
            def limit():
                return 10
            class Cart:
                def size(self):
                    return 0
                # end of class
            # end of file
        "};
        let cases = [
            ("sum(prices)", "max(prices)", Extent::MethodBodies),
            ("# end of file", "def new(): pass", Extent::MethodBodies),
            ("RATE = 1", "RATE = 2", Extent::Structural),
            ("total(prices)", "total(*prices)", Extent::Structural),
            ("return 10", "return 20", Extent::Structural),
            ("# end of class", "def new(self): pass", Extent::Structural),
            ("return 0", "return (", Extent::Structural),
        ];
        check("cart.py", module, &cases);
    }

    #[test]
    fn a_new_test_stands_alone_but_an_import_does_not() {
        let class = indoc! {"
            import a.Cart;
            class CartTest {
                // end of class
            }
        "};
        let end = "// end of class";
        let cases = [
            (end, "@Test void adds() {}", Extent::MethodBodies),
            (end, "@Before void setUp() {}", Extent::Structural),
            ("a.Cart", "b.Cart", Extent::Structural),
        ];
        check("CartTest.java", class, &cases);
    }

    #[test]
    fn a_file_that_coverage_cannot_follow_affects_all_tests() {
        let cases = [
            ("pyproject.toml", Extent::AllTests),
            ("tests/conftest.py", Extent::AllTests),
            ("shop/words.txt", Extent::AllTests),
            ("src/shop/help.md", Extent::AllTests),
            ("README.md", Extent::Structural),
        ];
        for (path, expected) in cases {
            check(path, "x = 1", &[("1", "2", expected)]);
        }
    }
}
