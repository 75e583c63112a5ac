//! A file of generated tests, from which those that fail a filter are taken out.

use std::ops::Range;

use regex::{NoExpand, Regex};

use crate::domain::text::file_name;
use crate::domain::{LineSet, TestId};
use crate::languages::LegacyLanguage;
use crate::syntax::{Parsed, Piece, PieceKind, SourceSummary, pieces};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Suite {
    pub path: String,
    pub source: String,
}

impl Suite {
    pub fn new(path: &str, source: &str) -> Self {
        Self {
            path: path.into(),
            source: source.trim_start_matches('\u{feff}').replace("\r\n", "\n"),
        }
    }

    pub fn language(&self) -> LegacyLanguage {
        LegacyLanguage::of(&self.path).expect("suites are Java or Python")
    }

    pub(super) fn parsed(&self) -> Parsed<'_> {
        self.language().parse(self.source.as_bytes())
    }

    pub(super) fn package(&self) -> String {
        SourceSummary::of(&self.parsed()).package
    }

    pub(super) fn stem(&self) -> &str {
        file_name(&self.path).split('.').next().unwrap_or_default()
    }

    /// What the runner knows the whole file by.
    pub fn id(&self) -> TestId {
        match self.language() {
            LegacyLanguage::Python => TestId(self.path.clone()),
            LegacyLanguage::Java => TestId(
                format!("{}.{}", self.package(), self.stem())
                    .trim_start_matches('.')
                    .into(),
            ),
        }
    }

    /// Each with its line.
    pub fn tests(&self) -> Vec<(TestId, u32)> {
        let summary = SourceSummary::of(&self.parsed());
        let prefix = match self.language() {
            LegacyLanguage::Python => format!("{}::", self.path),
            LegacyLanguage::Java => format!("{}.", summary.package)
                .trim_start_matches('.')
                .into(),
        };
        let tests = summary.tests.iter().filter(|test| test.runs);
        tests
            .map(|test| (TestId(format!("{prefix}{}", test.name)), test.line))
            .collect()
    }

    /// A Java class follows the name of its file.
    pub(super) fn moved_to(&self, path: &str) -> Self {
        let mut moved = Self::new(path, &self.source);
        if self.language() == LegacyLanguage::Java {
            moved.source = word(self.stem())
                .replace_all(&self.source, NoExpand(moved.stem()))
                .into();
        }
        moved
    }

    pub fn retain(&mut self, keep: impl Fn(&TestId) -> bool) {
        self.remove(
            &self
                .tests()
                .iter()
                .filter(|(id, _)| !keep(id))
                .map(|(_, line)| *line)
                .collect(),
        );
    }

    /// Takes out the innermost import, definition or statement on each line.
    pub fn remove(&mut self, lines: &LineSet) {
        let mut cuts = Vec::new();
        self.cuts(&pieces(&self.parsed()), lines, &mut cuts);
        for (bytes, replacement) in cuts.into_iter().rev() {
            let bytes = if replacement.is_empty() {
                self.with_its_space(bytes)
            } else {
                bytes
            };
            self.source.replace_range(bytes, replacement);
        }
        self.source.truncate(self.source.trim_end().len());
        self.source.push('\n');
    }

    /// Gives how many of these pieces go entirely.
    fn cuts(
        &self,
        pieces: &[Piece],
        lines: &LineSet,
        cuts: &mut Vec<(Range<usize>, &'static str)>,
    ) -> usize {
        let mut gone = 0;
        for piece in pieces
            .iter()
            .filter(|piece| lines.iter().any(|line| piece.lines.contains(&line)))
        {
            let first_cut = cuts.len();
            let is_emptied = self.cuts(&piece.members, lines, cuts) == piece.members.len();
            let is_python_class =
                piece.kind == PieceKind::Class && self.language() == LegacyLanguage::Python;
            if cuts.len() > first_cut && !(is_python_class && is_emptied) {
                continue;
            }
            let is_used = || {
                word(piece.name.as_deref().unwrap_or_default())
                    .find_iter(&self.source)
                    .count()
                    > 1
            };
            match cuts.get_mut(first_cut) {
                // Python allows no empty class.
                Some(member) if is_used() => member.1 = "pass",
                _ => {
                    cuts.truncate(first_cut);
                    cuts.push((piece.bytes.clone(), ""));
                    gone += 1;
                }
            }
        }
        gone
    }

    /// With its indentation and the blank lines after it, unless it shares a line.
    fn with_its_space(&self, bytes: Range<usize>) -> Range<usize> {
        let (before, after) = (
            self.source[..bytes.start].trim_end_matches([' ', '\t']),
            &self.source[bytes.end..],
        );
        match after[..after.len() - after.trim_start().len()].rfind('\n') {
            Some(last_break) if before.is_empty() || before.ends_with('\n') => {
                before.len()..bytes.end + last_break + 1
            }
            _ => bytes,
        }
    }

    /// Takes one name out of the Python import on this line, and says whether others are left.
    pub(super) fn remove_import(&mut self, line: u32, name: &str) -> bool {
        let Some(import) = pieces(&self.parsed())
            .into_iter()
            .find(|piece| piece.lines.contains(&line))
        else {
            return false;
        };
        let Some((module, names)) = self.source[import.bytes.clone()].split_once(" import ") else {
            return false;
        };
        let names: Vec<_> = names
            .lines()
            .flat_map(|line| line.split('#').next().unwrap_or(line).split(','))
            .map(|name| name.trim_matches(['(', ')', ' ', '\\']))
            .filter(|name| !name.is_empty())
            .collect();
        let others: Vec<_> = names
            .iter()
            .copied()
            .filter(|other| other.split(' ').next() != Some(name))
            .collect();
        let is_narrower = (1..names.len()).contains(&others.len());
        if is_narrower {
            self.source.replace_range(
                import.bytes,
                &format!("{module} import {}", others.join(", ")),
            );
        }
        is_narrower
    }
}

fn word(name: &str) -> Regex {
    Regex::new(&format!(r"\b{}\b", regex::escape(name)))
        .expect("an escaped name is a valid pattern")
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const PYTHON: &str = "import os\n\nclass TestA:\n    @mark\n    def test_0(self):\n        pass\n\n    def test_1(self): pass\n\
        class TestB(TestA):\n    def test_2(self):\n        pass\ndef test_3():\n    'é'\n";
    const JAVA: &str = "package a;\nclass T { @Test void t0() {}\n@Test\n void t1() {\n}\n\n  class In {\n @Test void t2() {}\n }\n  @Test void t3() {}\n}\n";

    proptest! {
        #![proptest_config(ProptestConfig { cases: 64, rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn what_is_left_parses_and_holds_exactly_the_kept_tests(kept in prop::array::uniform4(any::<bool>())) {
            for mut suite in [Suite::new("test_a.py", PYTHON), Suite::new("T.java", JAVA)] {
                let ids = |suite: &Suite| suite.tests().into_iter().map(|test| test.0).collect::<Vec<_>>();
                let wanted: Vec<_> = ids(&suite).into_iter().zip(kept).filter(|test| test.1).map(|test| test.0).collect();
                suite.retain(|id| wanted.contains(id));
                prop_assert!(!suite.parsed().has_errors(), "{}", suite.source);
                prop_assert_eq!(ids(&suite), wanted);
            }
        }
    }

    #[test]
    fn a_missing_name_leaves_the_rest_of_its_import() {
        let mut suite = Suite::new(
            "test_a.py",
            "from a import (\n    b,  # first\n    c as d,\n)\n",
        );
        assert!(suite.remove_import(1, "c") && !suite.remove_import(1, "b"));
        assert_eq!(suite.source, "from a import b\n");
    }
}
