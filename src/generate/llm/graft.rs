//! Puts what is new in a reply into the existing test file. Models send bare tests or the whole file again,
//! with prose around it, and are cut off in mid-line.

use std::collections::BTreeSet;

use crate::generate::Suite;
use crate::languages::LegacyLanguage;
use crate::syntax::{Piece, PieceKind, pieces};

/// Each may cost a parse.
const MAX_LINES: usize = 600;

/// The file with the reply's tests in place of its own.
pub fn extended(existing: &Suite, reply: &str) -> Suite {
    let mut suite = existing.clone();
    for block in code_blocks(reply) {
        let Some(code) = parsable_start(existing.language(), &block) else {
            continue;
        };
        for piece in pieces(&existing.language().parse(code.as_bytes())) {
            add(&mut suite, &code, &piece);
        }
    }
    let old: BTreeSet<_> = existing.tests().into_iter().map(|(id, _)| id).collect();
    suite.retain(|id| !old.contains(id));
    suite
}

fn code_blocks(reply: &str) -> Vec<String> {
    let answer = reply
        .rsplit("</think>")
        .next()
        .unwrap_or(reply)
        .replace("\r\n", "\n");
    if !answer.contains("```") {
        return vec![textwrap::dedent(&answer)];
    }
    // The rest of a fence's line names the language.
    let fenced = answer
        .split("```")
        .skip(1)
        .step_by(2)
        .filter_map(|block| block.split_once('\n'));
    fenced.map(|(_, code)| textwrap::dedent(code)).collect()
}

fn parsable_start(language: LegacyLanguage, code: &str) -> Option<String> {
    let lines: Vec<_> = code.lines().take(MAX_LINES).collect();
    let endings: &[&str] = if language == LegacyLanguage::Java {
        &["\n", "\n}\n"]
    } else {
        &["\n"]
    };
    let starts = (1..=lines.len())
        .rev()
        .map(|length| lines[..length].join("\n"));
    // The grammar takes a Python definition with no body yet.
    let mut texts = starts
        .filter(|start| !start.trim_end().ends_with(':'))
        .flat_map(|start| endings.iter().map(move |end| format!("{start}{end}")));
    texts.find(|text| !language.parse(text.as_bytes()).has_errors())
}

fn add(suite: &mut Suite, code: &str, piece: &Piece) {
    let (own, text) = (pieces(&suite.parsed()), &code[piece.bytes.clone()]);
    let is_java = suite.language() == LegacyLanguage::Java;
    let classes = || own.iter().filter(|piece| piece.kind == PieceKind::Class);
    let namesake = own
        .iter()
        .find(|other| other.name.is_some() && other.name == piece.name);
    let main_class = || {
        classes()
            .find(|class| class.name.as_deref() == Some(suite.stem()))
            .or(classes().next_back())
    };
    let is_method = is_java || text.contains("(self");
    match piece.kind {
        PieceKind::Package => {}
        PieceKind::Import
            if own
                .iter()
                .any(|other| &suite.source[other.bytes.clone()] == text) => {}
        PieceKind::Import => {
            let last = own
                .iter()
                .rfind(|other| matches!(other.kind, PieceKind::Import | PieceKind::Package));
            let (at, line) = last.map_or((0, format!("{text}\n")), |last| {
                (last.bytes.end, format!("\n{text}"))
            });
            suite.source.insert_str(at, &line);
        }
        // A copy of the code under test would be tested in its place.
        PieceKind::Class if is_java && !text.contains("Test") => {}
        PieceKind::Class if is_java || namesake.is_some() => {
            let class = if is_java { main_class() } else { namesake };
            class
                .into_iter()
                .for_each(|class| add_members(suite, class, code, &piece.members));
        }
        PieceKind::Function | PieceKind::Other
            if is_method && (is_java || piece.kind == PieceKind::Function) =>
        {
            match main_class() {
                Some(class) => add_members(suite, class, code, std::slice::from_ref(piece)),
                None => {
                    suite.source += &format!(
                        "\n\nclass TestGenerated:\n{}\n",
                        indented(code, piece, "    ")
                    )
                }
            }
        }
        _ if piece
            .name
            .as_ref()
            .is_none_or(|name| namesake.is_some() || is_imported(suite, &own, name)) => {}
        _ => suite.source = format!("{}\n\n\n{text}\n", suite.source.trim_end()),
    }
}

fn is_imported(suite: &Suite, own: &[Piece], name: &str) -> bool {
    let imports = own.iter().filter(|piece| piece.kind == PieceKind::Import);
    imports
        .flat_map(|import| suite.source[import.bytes.clone()].split([' ', ',', '(', ')', '\n']))
        .any(|word| word == name)
}

fn add_members(suite: &mut Suite, class: &Piece, code: &str, members: &[Piece]) {
    let indent = class.members.first().map_or("    ", |first| {
        &suite.source[first.bytes.start - first.column..first.bytes.start]
    });
    let indent = if indent.trim().is_empty() {
        indent
    } else {
        "    "
    };
    let mut names: BTreeSet<_> = class
        .members
        .iter()
        .map(|member| &member.name)
        .chain([&None])
        .collect();
    let new = members.iter().filter(|member| names.insert(&member.name));
    let text: String = new
        .map(|member| format!("\n\n{}", indented(code, member, indent)))
        .collect();
    match suite.language() {
        LegacyLanguage::Python => suite.source.insert_str(class.bytes.end, &text),
        LegacyLanguage::Java => {
            let end = suite.source[..class.bytes.end - 1].trim_end().len();
            suite
                .source
                .replace_range(end..class.bytes.end - 1, &(text + "\n"));
        }
    }
}

fn indented(code: &str, piece: &Piece, indent: &str) -> String {
    let lead = &code[piece.bytes.start - piece.column..piece.bytes.start];
    let lines = code[piece.bytes.clone()]
        .lines()
        .map(|line| line.strip_prefix(lead).unwrap_or(line));
    textwrap::indent(&lines.collect::<Vec<_>>().join("\n"), indent)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const PYTHON: &str = "from m import f\n\nclass TestF:\n    def setup_method(self):\n        self.n = 1\n\n    def test_old(self):\n        assert f(0) == 0\n";
    const PYTHON_REPLY: &str = "Sure:\n```python\nimport os\ndef f(n): return n\nclass TestF:\n  def test_old(self):\n    pass\n  def test_a(self):\n    \
        assert f(1) == 'é'\ndef test_b():\n  assert f(2) == (\n    2)\n```\nand\n```\n    def test_c(self):\n        assert f(self.n)\n```";
    const JAVA: &str =
        "package a;\nimport b.C;\nclass FTest {\n\tint n = 1;\n\t@Test void old() {}\n}\n";
    const JAVA_REPLY: &str = "```java\npackage x;\nimport java.util.List;\npublic class MoreTest {\n  int n = 2;\n  @Test void old() {}\n  @Test\n  void a() {\n    f(n);\n  }\n}\n```\n\
        ```java\n@Test void b() { f(2); }\n```";

    fn names(suite: &Suite) -> Vec<String> {
        suite.tests().into_iter().map(|test| test.0.0).collect()
    }

    #[test]
    fn only_what_is_new_is_taken() {
        let python = extended(&Suite::new("t.py", PYTHON), PYTHON_REPLY);
        assert_eq!(
            names(&python),
            ["t.py::TestF::test_a", "t.py::TestF::test_c", "t.py::test_b"]
        );
        assert!(
            python.source.starts_with("from m import f\nimport os\n")
                && python.source.contains("setup_method")
        );
        assert!(!python.source.contains("def f("));
        let java = extended(&Suite::new("FTest.java", JAVA), JAVA_REPLY);
        assert_eq!(names(&java), ["a.FTest#a", "a.FTest#b"]);
        assert!(java.source.contains("import java.util.List;") && !java.source.contains("n = 2"));
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 200, rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn a_reply_cut_off_anywhere_leaves_a_file_that_parses(length in 0..PYTHON_REPLY.len()) {
            for (path, existing, reply) in [("t.py", PYTHON, PYTHON_REPLY), ("FTest.java", JAVA, JAVA_REPLY)] {
                let suite = extended(&Suite::new(path, existing), &reply[..reply.floor_char_boundary(length)]);
                prop_assert!(!suite.parsed().has_errors(), "{}", suite.source);
            }
        }
    }
}
