//! How files of Java tests are named, read and edited.

use crate::domain::TestId;
use crate::language::generation::grafting::{main_class, new_members_text};
use crate::language::generation::{Snippet, TestFile, TestSyntax};
use crate::languages::java::grammar::JavaGrammar;
use crate::syntax::{Parsed, PieceKind};

pub struct JavaTestSyntax;

impl TestSyntax for JavaTestSyntax {
    fn parse<'a>(&self, source: &'a str) -> Parsed<'a> {
        Parsed::new(&JavaGrammar, source.as_bytes())
    }

    /// Surefire and Gradle both take a class that ends in `Test` for a test.
    fn new_file_name(&self, tested: &str, tag: &str) -> String {
        format!("{tested}_{tag}_Test.java")
    }

    fn suite_id(&self, file: &TestFile) -> TestId {
        TestId(qualified_name(&file.package(), file.stem()))
    }

    fn test_id_prefix(&self, _path: &str, package: &str) -> String {
        qualified_name(package, "")
    }

    fn names_class_after_file(&self) -> bool {
        true
    }

    fn empty_class_body(&self) -> Option<&'static str> {
        None
    }

    fn code_block_label(&self) -> &'static str {
        "java"
    }

    /// The code may be bare methods, or a class that still needs its closing brace.
    fn endings_for_cut_code(&self) -> &'static [&'static str] {
        &["\n", "\n}\n"]
    }

    /// Everything goes into the file's main class, including the members of a whole class.
    fn add_definition(&self, file: &mut TestFile, definition: Snippet) {
        let members = match definition.piece.kind {
            // A copy of the code under test would be tested in its place.
            PieceKind::Class if !definition.text().contains("Test") => return,
            PieceKind::Class => &definition.piece.members,
            _ => std::slice::from_ref(definition.piece),
        };
        let pieces = file.pieces();
        let Some(class) = main_class(file, &pieces) else {
            return;
        };
        let text = new_members_text(file, class, definition.code, members) + "\n";
        let closing_brace = class.bytes.end - 1;
        let end_of_last_member = file.source[..closing_brace].trim_end().len();
        file.source
            .replace_range(end_of_last_member..closing_brace, &text);
    }
}

/// Puts the package before a name, unless it is the unnamed package.
pub fn qualified_name(package: &str, name: &str) -> String {
    if package.is_empty() {
        name.into()
    } else {
        format!("{package}.{name}")
    }
}
