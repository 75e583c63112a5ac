//! The outlines of a file's two versions.

use super::FileDiff;
use crate::syntax::GrammarKind;
use crate::syntax::Outline;
use crate::syntax::skim::{self, Function};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Detail {
    Whole,
    /// Functions that the change left alone may be missing, which saves most of the parsing.
    Changes,
}

pub(super) fn fill(file: &mut FileDiff, detail: Detail) {
    let Some(language) = GrammarKind::of(&file.path).filter(|_| file.note.is_none()) else {
        return;
    };
    let skimmed = (detail == Detail::Changes)
        .then(|| skimmed(language, file))
        .flatten();
    match skimmed.or_else(|| both(language, &file.old.text, &file.new.text)) {
        Some((old, new)) => (file.old.outline, file.new.outline) = (Some(old), Some(new)),
        None => {
            file.note = Some("does not parse or nests too deep, so only its lines are compared")
        }
    }
}

fn both(language: GrammarKind, old: &[u8], new: &[u8]) -> Option<(Outline, Outline)> {
    let outline = |text| Outline::of(&crate::syntax::Parsed::new(language, text));
    let (old, new) = rayon::join(|| outline(old), || outline(new));
    old.zip(new)
}

/// `None` if a function that was left out turns out to have another name now, or the rest does not parse.
fn skimmed(language: GrammarKind, file: &FileDiff) -> Option<(Outline, Outline)> {
    let [old, new] = [&file.old, &file.new].map(|side| skim::functions(language, &side.text));
    let is_untouched = |lines: &std::ops::Range<u32>| {
        let next = file.hunks.get(
            file.hunks
                .partition_point(|hunk| hunk.old.end <= lines.start),
        );
        next.is_none_or(|hunk| hunk.old.start >= lines.end)
    };
    let twin = |function: &Function| {
        let lines = &function.lines;
        let start = file
            .new_line(lines.start + 1)
            .filter(|_| is_untouched(lines))?
            - 1;
        let twin = &new[new
            .binary_search_by_key(&start, |other| other.lines.start)
            .ok()?];
        (twin.lines.len() == lines.len()).then_some(twin)
    };
    let twins: Vec<_> = old
        .iter()
        .filter_map(|function| Some((function, twin(function)?)))
        .collect();
    // A whole run of them goes at once, with the signatures and comments in it.
    let runs = twins.chunk_by(|(was, is), (next_was, next_is)| {
        is_untouched(&(was.lines.start..next_was.lines.end))
            && was.adjoins(next_was, language, &file.old.text)
            && is.adjoins(next_is, language, &file.new.text)
    });
    let merged = runs.map(|run| {
        (
            run[0].0.through(run[run.len() - 1].0),
            run[0].1.through(run[run.len() - 1].1),
        )
    });
    let (was, is): (Vec<_>, Vec<_>) = merged.filter(|(was, _)| was.lines.len() > 2).unzip();
    let (old, new) = both(
        language,
        &skim::without(language, &file.old.text, &was),
        &skim::without(language, &file.new.text, &is),
    )?;
    let names = |outline: &Outline, functions: &[Function]| -> Vec<_> {
        let ends = functions
            .iter()
            .flat_map(|function| [function.lines.start + 1, function.lines.end - 1]);
        ends.map(|line| outline.units[outline.owner(line)].name.clone())
            .collect()
    };
    (names(&old, &was) == names(&new, &is)).then_some((old, new))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::domain::Job;

    const PYTHON: [&str; 7] = [
        "class A:\n    x = 1\n",
        "class B:\n    '''\ndef f():\n    '''\n",
        "    @cached\n    def f(self):\n        a = (\n1)\n        return '\\''\n",
        "    def g(self):\n        # it's\n        return 1\n",
        "    def h(self):\n        # it's\n        return 1\n",
        "    y = 2\n",
        "def top(): pass\nclass D:\n    def i(self): pass\n",
    ];
    const JAVA: [&str; 7] = [
        "} class B {\n",
        "@Old(1)\nint f() {\n/* } */ return '}';\n}\n",
        "void g(int a) {\nif (a > 0) {\nf();\n}\n}\n",
        "void h(int a) {\nif (a > 0) {\nf();\n}\n}\n",
        "Object o = new Object() {\nint i;\nint j;\n};\n",
        "/** Doc */ void a() {} void b() {}\n",
        "record R(int x) {\n}\n",
    ];

    proptest! {
        #![proptest_config(ProptestConfig { cases: 500, rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn skimming_finds_the_same_changes(old in prop::sample::subsequence(vec![0, 1, 2, 3, 4, 5, 6], 0..7).prop_shuffle(), new in prop::sample::subsequence(vec![0, 1, 2, 3, 4, 5, 6], 0..7).prop_shuffle()) {
            for (path, start, parts, end) in [("a.py", "class C:\n    z = 0\n", &PYTHON[..], ""), ("C.java", "class C {\n", &JAVA[..], "}\n")] {
                let text = |picks: &[usize]| [start, &picks.iter().filter_map(|pick| parts.get(*pick).copied()).collect::<String>(), end].concat().into_bytes();
                let changes = |detail| {
                    let mut diff = FileDiff::between(path, text(&old), text(&new));
                    crate::change::find_methods(&mut [&mut diff], detail, &Job::default()).unwrap();
                    diff.methods.into_iter().map(|method| (method.name, method.kind.into_str(), method.line)).collect::<Vec<_>>()
                };
                prop_assert_eq!(changes(Detail::Changes), changes(Detail::Whole));
            }
        }
    }
}
