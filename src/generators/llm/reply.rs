//! Puts what is new in a model's reply into the existing test file.
//!
//! A model may send bare tests or the whole file again. It puts prose around the code, and may be
//! cut off in the middle of a line.

use std::collections::BTreeSet;

use crate::domain::TestId;
use crate::language::generation::grafting::add_import;
use crate::language::generation::{Snippet, TestFile, TestSyntax};
use crate::syntax::{PieceKind, pieces};

/// No more lines than this are read of one code block, since each may cost a parse.
const MOST_LINES: usize = 600;

const FENCE: &str = "```";
/// What a reasoning model writes between its thoughts and its answer.
const END_OF_REASONING: &str = "</think>";

/// A copy of the file that has the reply's tests in place of its own.
pub fn with_tests_from_reply(existing: &TestFile, reply: &str) -> TestFile {
    let mut file = existing.clone();
    for block in code_blocks(reply) {
        if let Some(code) = longest_parsable_start(existing.syntax(), &block) {
            add_code(&mut file, &code);
        }
    }
    let old_tests: BTreeSet<TestId> = existing.tests().into_iter().map(|test| test.id).collect();
    file.retain_tests(|id| !old_tests.contains(id));
    file
}

/// A reply with no fences is taken to be code from start to end.
fn code_blocks(reply: &str) -> Vec<String> {
    let answer = reply.rsplit(END_OF_REASONING).next().unwrap_or(reply);
    let answer = answer.replace("\r\n", "\n");
    if !answer.contains(FENCE) {
        return vec![textwrap::dedent(&answer)];
    }
    let mut blocks = Vec::new();
    // Prose and code take turns between the fences.
    for block in answer.split(FENCE).skip(1).step_by(2) {
        if let Some((_language_label, code)) = block.split_once('\n') {
            blocks.push(textwrap::dedent(code));
        }
    }
    blocks
}

/// Drops lines from the end of the code until what is left parses.
fn longest_parsable_start(syntax: &dyn TestSyntax, code: &str) -> Option<String> {
    let lines: Vec<&str> = code.lines().take(MOST_LINES).collect();
    for length in (1..=lines.len()).rev() {
        let start = lines[..length].join("\n");
        // A colon opens a block, and a grammar may accept one whose body has not begun.
        if start.trim_end().ends_with(':') {
            continue;
        }
        for ending in syntax.endings_for_cut_code() {
            let completed = format!("{start}{ending}");
            if !syntax.parse(&completed).has_errors() {
                return Some(completed);
            }
        }
    }
    None
}

fn add_code(file: &mut TestFile, code: &str) {
    let syntax = file.syntax();
    for piece in &pieces(&syntax.parse(code)) {
        let snippet = Snippet { code, piece };
        match piece.kind {
            // The file stays in its own package.
            PieceKind::Package => {}
            PieceKind::Import => add_import(file, snippet.text()),
            PieceKind::Class | PieceKind::Function | PieceKind::Other => {
                syntax.add_definition(file, snippet);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use indoc::indoc;

    use super::*;
    use crate::languages;

    const PYTHON_FILE: &str = indoc! {"
        from shop import total

        class TestTotal:
            def setup_method(self):
                self.count = 1

            def test_old(self):
                assert total(0) == 0
    "};

    const PYTHON_REPLY: &str = indoc! {"
        Sure:
        ```python
        import os
        def total(count): return count
        class TestTotal:
          def test_old(self):
            pass
          def test_in_class(self):
            assert total(1) == 'é'
        def test_function():
          assert total(2) == (
            2)
        ```
        and
        ```
            def test_bare_method(self):
                assert total(self.count)
        ```"};

    const JAVA_FILE: &str = indoc! {"
        package shop;
        import bank.Money;
        class CartTest {
        \tint count = 1;
        \t@Test void old() {}
        }
    "};

    const JAVA_REPLY: &str = indoc! {"
        ```java
        package invented;
        import java.util.List;
        public class MoreTest {
          int count = 2;
          @Test void old() {}
          @Test
          void inClass() {
            total(count);
          }
        }
        ```
        ```java
        @Test void bare() { total(2); }
        ```"};

    fn extend(path: &str, existing: &str, reply: &str) -> TestFile {
        let rules = languages::of_path(path).unwrap().generation().unwrap();
        with_tests_from_reply(&TestFile::new(rules.test_syntax(), path, existing), reply)
    }

    fn test_ids(file: &TestFile) -> Vec<String> {
        file.tests().into_iter().map(|test| test.id.0).collect()
    }

    #[test]
    fn only_what_is_new_is_taken_into_a_python_file() {
        let file = extend("test_shop.py", PYTHON_FILE, PYTHON_REPLY);
        let expected = [
            "test_shop.py::TestTotal::test_in_class",
            "test_shop.py::TestTotal::test_bare_method",
            "test_shop.py::test_function",
        ];
        assert_eq!(test_ids(&file), expected);
        assert!(
            file.source
                .starts_with("from shop import total\nimport os\n")
        );
        assert!(file.source.contains("setup_method"));
        assert!(!file.source.contains("def total("));
    }

    #[test]
    fn only_what_is_new_is_taken_into_a_java_file() {
        let file = extend("CartTest.java", JAVA_FILE, JAVA_REPLY);
        assert_eq!(
            test_ids(&file),
            ["shop.CartTest#inClass", "shop.CartTest#bare"]
        );
        assert!(file.source.contains("import java.util.List;"));
        assert!(!file.source.contains("count = 2"));
    }

    #[test]
    fn a_reply_cut_off_anywhere_leaves_a_file_that_parses() {
        for (path, existing, reply) in [
            ("test_shop.py", PYTHON_FILE, PYTHON_REPLY),
            ("CartTest.java", JAVA_FILE, JAVA_REPLY),
        ] {
            for (end, _) in reply.char_indices() {
                let file = extend(path, existing, &reply[..end]);
                let has_errors = file.syntax().parse(&file.source).has_errors();
                assert!(!has_errors, "{}", file.source);
            }
        }
    }
}
