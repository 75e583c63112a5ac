//! Answers questions about a file by asking the languages.

use std::sync::LazyLock;

use super::list::ALL;
use crate::domain::Role;
use crate::domain::text::{extension, file_name, list_with_or};
use crate::language::Language;
use crate::language::roles::RoleTable;
use crate::syntax::{Highlight, highlight};

/// The language of a file, judged by its extension.
pub fn of_path(path: &str) -> Option<&'static dyn Language> {
    let extension = extension(path);
    ALL.iter()
        .copied()
        .find(|language| language.extensions().contains(&extension.as_str()))
}

/// The language of an ordinary source file. Unlike [`of_path`], this passes over type stubs.
pub fn of_source_file(path: &str) -> Option<&'static dyn Language> {
    ALL.iter()
        .copied()
        .find(|language| language.is_source_file(path))
}

/// The language whose runners run the tests in a source file.
pub fn host_of_source_file(path: &str) -> Option<&'static dyn Language> {
    of_source_file(path).map(|language| language.host_or_self())
}

/// Whether the file is source that a compiler turns into code ahead of any run, in a language that
/// forewarn understands.
pub fn is_compiled_source(path: &str) -> bool {
    of_source_file(path).is_some_and(|language| !language.imports().runs_code_on_import())
}

/// What the part of a file is called that lies in no class or function.
pub fn file_unit_name(path: &str) -> &str {
    match of_path(path) {
        Some(language) => language.file_unit_name(path),
        None => file_name(path),
    }
}

/// The names of some languages for a message, in alphabetical order and joined by "or".
pub fn names(is_included: fn(&dyn Language) -> bool) -> String {
    let included = ALL.iter().filter(|language| is_included(**language));
    let mut names: Vec<_> = included.map(|language| language.name()).collect();
    names.sort_unstable();
    list_with_or(&names)
}

/// Judges what a file is for, by its path alone.
pub fn role_of(path: &str) -> Role {
    roles().role_of(path)
}

/// The rules by which [`role_of`] judges, for code that lies below this module.
pub fn roles() -> &'static RoleTable {
    static TABLE: LazyLock<RoleTable> =
        LazyLock::new(|| RoleTable::new(ALL.iter().map(|language| language.files()).collect()));
    &TABLE
}

/// Whether moving a line into or out of a block of this file changes what the line does.
pub fn indentation_matters(path: &str) -> bool {
    let extension = extension(path);
    ALL.iter().any(|language| {
        extension == language.extensions()[0] && language.grammar().indentation_matters()
    })
}

/// Words that the languages add to those of a commit that only tidies comments.
pub fn documentation_words() -> impl Iterator<Item = &'static str> {
    ALL.iter()
        .flat_map(|language| language.files().documentation_words())
        .copied()
}

/// The pieces of a file to colour. A file of an unknown language has none.
pub fn highlights(path: &str, text: &[u8]) -> Vec<Highlight> {
    match of_path(path) {
        Some(language) => highlight(&language.parse(text)),
        None => Vec::new(),
    }
}

#[cfg(test)]
mod tests {
    use super::role_of;
    use crate::domain::Role::*;

    #[test]
    fn paths_get_their_role() {
        let cases = [
            ("src/flask/testing.py", Code),
            ("core/src/main/java/org/x/test/LoadTest.java", Code),
            ("src/Contest.java", Code),
            ("lib/thing.zig", Code),
            ("src/history.py", Code),
            ("core/src/test/java/Helper.java", Test),
            ("pkg/parse_test.go", Test),
            ("web/app.spec.ts", Test),
            ("testing/logging/helpers.py", Test),
            ("docs/conf.py", Docs),
            ("docs/_ext/links.py", Docs),
            ("docs/examples/hello.py", Docs),
            ("docs/views.py", Code),
            ("app/docs/api/views.py", Code),
            ("app/docs/index.html", Docs),
            ("LICENSE-MIT", Docs),
            ("CHANGES.RST", Docs),
            ("pom.xml", Config),
            ("requirements/dev.txt", Config),
            (".github/release.sh", Config),
            ("Cargo.lock", Ignored),
            ("web/package-lock.json", Ignored),
            ("pip/_vendor/six.py", Ignored),
            ("api/user_pb2.py", Ignored),
            ("tests/logo.PNG", Ignored),
        ];
        for (path, role) in cases {
            assert_eq!(role_of(path), role, "{path}");
        }
    }
}
