//! A file of tests held in memory, and the syntax by which it is read and edited.

use regex::NoExpand;

use super::removal::{remove_pieces, whole_word};
use crate::domain::text::file_name;
use crate::domain::{LineSet, TestId};
use crate::syntax::{Parsed, Piece, SourceSummary, pieces};

/// How a language's test files are named, read and edited.
pub trait TestSyntax: Sync {
    fn parse<'a>(&self, source: &'a str) -> Parsed<'a>;

    /// The name for a new file of tests for the class or module called `tested`. The language's
    /// runners must all take it for a test's. The `tag` tells it from other such files.
    fn new_file_name(&self, tested: &str, tag: &str) -> String;

    /// What the runner knows the whole file by.
    fn suite_id(&self, file: &TestFile) -> TestId;

    /// What goes before the name of a test to make its id, in a file with this path and package.
    fn test_id_prefix(&self, path: &str, package: &str) -> String;

    /// Whether a file's class has to be renamed along with the file.
    fn names_class_after_file(&self) -> bool;

    /// What must stand in a class that has no members, if the language allows no empty class.
    fn empty_class_body(&self) -> Option<&'static str>;

    /// The word that follows the opening fence of a Markdown code block.
    fn code_block_label(&self) -> &'static str;

    /// Texts that may complete code which was cut off at the end of a line, in the order to try.
    fn endings_for_cut_code(&self) -> &'static [&'static str];

    /// Adds a class, function or variable that a language model wrote, in the place where it
    /// belongs. What the file has already is not replaced.
    fn add_definition(&self, file: &mut TestFile, definition: Snippet);
}

/// A file of tests, from which single tests can be taken out.
#[derive(Clone)]
pub struct TestFile {
    /// Its path in the project.
    pub path: String,
    pub source: String,
    syntax: &'static dyn TestSyntax,
}

/// A test, and the line on which its file defines it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct TestDefinition {
    pub id: TestId,
    pub line: u32,
}

/// One piece of some code that lies outside any file.
#[derive(Clone, Copy)]
pub struct Snippet<'a> {
    /// All of the code, in which the piece's positions count.
    pub code: &'a str,
    pub piece: &'a Piece,
}

impl<'a> Snippet<'a> {
    pub fn text(&self) -> &'a str {
        &self.code[self.piece.bytes.clone()]
    }
}

impl TestFile {
    /// Drops any byte order mark, and gives every line a Unix ending.
    pub fn new(syntax: &'static dyn TestSyntax, path: &str, source: &str) -> Self {
        Self {
            path: path.into(),
            source: source.trim_start_matches('\u{feff}').replace("\r\n", "\n"),
            syntax,
        }
    }

    pub fn syntax(&self) -> &'static dyn TestSyntax {
        self.syntax
    }

    /// The imports, definitions and statements at the top of the file.
    pub fn pieces(&self) -> Vec<Piece> {
        pieces(&self.syntax.parse(&self.source))
    }

    /// The package that the file declares. This is empty if it declares none.
    pub fn package(&self) -> String {
        self.summary().package
    }

    pub fn stem(&self) -> &str {
        file_stem(&self.path)
    }

    /// What the runner knows the whole file by.
    pub fn suite_id(&self) -> TestId {
        self.syntax.suite_id(self)
    }

    /// The tests that a runner would find in the file, in the order of their lines.
    pub fn tests(&self) -> Vec<TestDefinition> {
        let summary = self.summary();
        let prefix = self.syntax.test_id_prefix(&self.path, &summary.package);
        let runnable = summary.tests.iter().filter(|test| test.runs_itself);
        runnable
            .map(|test| TestDefinition {
                id: TestId(format!("{prefix}{}", test.name)),
                line: test.line,
            })
            .collect()
    }

    pub fn has_tests(&self) -> bool {
        !self.tests().is_empty()
    }

    /// A copy of the file at another path, with its class renamed if the language demands that.
    pub fn moved_to(&self, path: &str) -> Self {
        let mut moved = Self::new(self.syntax, path, &self.source);
        if self.syntax.names_class_after_file() {
            let new_name = NoExpand(file_stem(path));
            moved.source = whole_word(self.stem())
                .replace_all(&self.source, new_name)
                .into();
        }
        moved
    }

    /// Takes out every test for which `keep` does not hold.
    pub fn retain_tests(&mut self, keep: impl Fn(&TestId) -> bool) {
        let unwanted = self.tests().into_iter().filter(|test| !keep(&test.id));
        self.remove_lines(&unwanted.map(|test| test.line).collect());
    }

    /// Takes out the innermost import, definition or statement on each of these lines, and says
    /// whether there was any.
    pub fn remove_lines(&mut self, lines: &LineSet) -> bool {
        let length_before = self.source.trim_end().len();
        let pieces = self.pieces();
        remove_pieces(
            &mut self.source,
            &pieces,
            lines,
            self.syntax.empty_class_body(),
        );
        self.source.trim_end().len() != length_before
    }

    fn summary(&self) -> SourceSummary {
        SourceSummary::of(&self.syntax.parse(&self.source))
    }
}

/// The name of a file up to its first dot.
pub fn file_stem(path: &str) -> &str {
    file_name(path).split('.').next().unwrap_or_default()
}
