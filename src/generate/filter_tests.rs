//! Tests the filter with a runner that follows a script.

use std::collections::VecDeque;

use indoc::indoc;

use super::filter::{TestFilter, TestedVersion, VersionRunner};
use super::lines_to_reach::ChangeToReach;
use crate::domain::{
    Error, ExecutedLines, Failure, Footprint, Frame, GeneratedFile, Outcome, Result, TestResult,
};
use crate::language::generation::{GenerationRules, TestFile};
use crate::language::runner::FinishedRun;
use crate::languages;
use crate::syntax::Outline;
use Step::{Fail, FailToBuild, FailToLoad, Pass, Skip};

const CODE_PATH: &str = "shop/prices.py";
const CODE: &str = indoc! {"
    def total(count):
        if count > 9:
            return 0
        return count * 2
"};
const CHANGED_LINE: u32 = 4;
const UNCHANGED_LINE: u32 = 3;

const TEST_PATH: &str = "tests/test_prices.py";
const TEST: &str = indoc! {"
    from shop.prices import total, invented

    def test_total():
        price = total(1)
        assert price == 2
"};
const IMPORT_LINE: u32 = 1;
const ASSERTION_LINE: u32 = 5;

/// What happens in one run of the file.
#[derive(Clone, Copy)]
enum Step {
    /// Every test passes, and runs this line of the code.
    Pass(u32),
    Skip,
    /// Every test fails at its assertion with this message.
    Fail(&'static str),
    /// Loading the file fails on the first line of the file at this path, with this message.
    FailToLoad(&'static str, &'static str),
    /// Nothing runs, and the runner prints this.
    FailToBuild(&'static str),
}

const REACHES: Step = Pass(CHANGED_LINE);
const MISSES: Step = Pass(UNCHANGED_LINE);
const WRONG: Step = Fail("assert 3 == 2");

/// The steps for each version. The last step repeats.
struct ScriptedRunner {
    on_parent: VecDeque<Step>,
    on_commit: VecDeque<Step>,
}

impl VersionRunner for ScriptedRunner {
    fn run(&mut self, version: TestedVersion, file: &TestFile, _: bool) -> Result<FinishedRun> {
        let steps = match version {
            TestedVersion::Parent => &mut self.on_parent,
            TestedVersion::Commit => &mut self.on_commit,
        };
        let step = steps[0];
        if steps.len() > 1 {
            steps.pop_front();
        }
        Ok(play(step, file))
    }

    fn read_on_commit(&self, _path: &str) -> Option<Vec<u8>> {
        None
    }
}

fn play(step: Step, file: &TestFile) -> FinishedRun {
    let mut run = FinishedRun::default();
    let observations = &mut run.observations;
    let tests = file.tests().into_iter().map(|test| test.id);
    match step {
        Pass(line) => {
            for test in tests {
                observations
                    .footprints
                    .insert(test.clone(), footprint(line));
                observations
                    .results
                    .push(TestResult::new(test, Outcome::Pass, 0.0));
            }
        }
        Skip => {
            let results = tests.map(|test| TestResult::new(test, Outcome::Skip, 0.0));
            observations.results.extend(results);
        }
        Fail(message) => {
            let failure = failure(&file.path, ASSERTION_LINE, message);
            let results = tests.map(|test| TestResult::failed(test, 0.0, failure.clone()));
            observations.results.extend(results);
        }
        FailToLoad(path, message) => {
            let failure = failure(path, IMPORT_LINE, message);
            observations
                .results
                .push(TestResult::failed(file.suite_id(), 0.0, failure));
            run.broken = Some(Error::environment("a file did not load"));
        }
        FailToBuild(output) => {
            run.output = output.into();
            run.broken = Some(Error::environment("the build failed"));
        }
    }
    run
}

fn footprint(line: u32) -> Footprint {
    let executed = ExecutedLines {
        lines: [line].into_iter().collect(),
        ..ExecutedLines::default()
    };
    Footprint {
        files: [(CODE_PATH.into(), executed)].into(),
        ..Footprint::default()
    }
}

fn failure(path: &str, line: u32, message: &str) -> Failure {
    Failure {
        message: message.into(),
        trace: message.into(),
        frames: vec![Frame {
            path: path.into(),
            line,
        }],
    }
}

fn rules_for(path: &str) -> &'static dyn GenerationRules {
    languages::of_path(path).unwrap().generation().unwrap()
}

fn test_file(path: &str, source: &str) -> TestFile {
    TestFile::new(rules_for(path).test_syntax(), path, source)
}

fn change() -> ChangeToReach {
    let parsed = languages::of_path(CODE_PATH)
        .unwrap()
        .parse(CODE.as_bytes());
    let outline = Outline::of(&parsed, "<module>").unwrap();
    let method = outline.units.last().unwrap();
    let changed = [CHANGED_LINE].into_iter().collect();
    let mut change = ChangeToReach::default();
    change
        .on_parent
        .add(CODE_PATH, CODE.as_bytes(), method, &changed);
    change
}

/// What the filter gave and noted.
struct Filtered {
    kept: Result<Option<GeneratedFile>>,
    notes: Vec<String>,
}

fn filter(
    file: TestFile,
    on_parent: &[Step],
    on_commit: &[Step],
    covered: Option<&mut Footprint>,
) -> Filtered {
    let mut runner = ScriptedRunner {
        on_parent: on_parent.iter().copied().collect(),
        on_commit: on_commit.iter().copied().collect(),
    };
    let mut notes = Vec::new();
    let mut filter = TestFilter {
        rules: rules_for(&file.path),
        runner: &mut runner,
        change: &change(),
        generator: "scripted",
        covered,
        notes: &mut notes,
    };
    let kept = filter.apply(file);
    Filtered { kept, notes }
}

impl Filtered {
    /// Says in words what became of a file with one test.
    fn fate(&self) -> String {
        let test = match &self.kept {
            Err(error) => return format!("error: {}", error.message),
            Ok(None) => return self.notes.join("; "),
            Ok(Some(file)) => &file.tests[0],
        };
        match &test.difference {
            Some(difference) => format!("was {}, is {}", difference.old, difference.new),
            None if test.reaches_change => "reaches the change".into(),
            None => "misses the change".into(),
        }
    }
}

#[track_caller]
fn assert_fates(cases: &[(&[Step], &[Step], &str)]) {
    for (on_parent, on_commit, expected) in cases {
        let filtered = filter(test_file(TEST_PATH, TEST), on_parent, on_commit, None);
        assert_eq!(filtered.fate(), *expected);
    }
}

#[test]
fn a_test_must_pass_five_times_on_the_parent() {
    let unreliable = "dropped 1 test that did not pass reliably";
    assert_fates(&[
        (
            &[WRONG],
            &[],
            "dropped 1 test that did not pass on the parent",
        ),
        (
            &[Skip],
            &[],
            "dropped 1 test that did not pass on the parent",
        ),
        (&[MISSES, WRONG], &[], unreliable),
        (&[MISSES, MISSES, MISSES, MISSES, WRONG], &[], unreliable),
        (
            &[MISSES, MISSES, MISSES, MISSES, MISSES, WRONG],
            &[MISSES],
            "misses the change",
        ),
    ]);
}

#[test]
fn a_passing_test_counts_only_if_it_ran_the_change_and_was_not_skipped() {
    assert_fates(&[
        (&[REACHES], &[MISSES], "reaches the change"),
        (&[MISSES], &[MISSES], "misses the change"),
        (&[REACHES], &[Skip], "misses the change"),
    ]);
}

#[test]
fn a_failure_on_the_commit_must_repeat_and_be_no_change_of_api() {
    let old_call = Fail("TypeError: total() takes 0 positional arguments but 1 was given");
    let became_none = Fail("AttributeError: 'NoneType' object has no attribute 'real'");
    assert_fates(&[
        (
            &[MISSES],
            &[WRONG, WRONG, WRONG, MISSES],
            "was price = total(1); assert price == 2, is assert 3 == 2",
        ),
        (
            &[MISSES],
            &[WRONG, WRONG, MISSES],
            "dropped 1 test that failed only at times on the commit",
        ),
        (
            &[MISSES],
            &[old_call],
            "dropped 1 test that no longer built, since an API changed",
        ),
        (
            &[MISSES],
            &[became_none],
            "was price = total(1); assert price == 2, \
             is AttributeError: 'NoneType' object has no attribute 'real'",
        ),
    ]);
}

#[test]
fn code_that_does_not_load_is_a_find_only_on_the_commit() {
    let crash = FailToLoad(CODE_PATH, "ZeroDivisionError");
    let no_package = FailToLoad(CODE_PATH, "ModuleNotFoundError: bank");
    assert_fates(&[
        (&[crash], &[], "dropped 1 test that did not build"),
        (
            &[MISSES],
            &[crash],
            "was the test passed, is ZeroDivisionError",
        ),
        (
            &[no_package],
            &[],
            "error: the code cannot be loaded: ModuleNotFoundError: bank",
        ),
        (
            &[FailToBuild("out of memory")],
            &[],
            "error: the build failed",
        ),
    ]);
}

#[test]
fn an_invented_import_is_taken_out_and_the_test_is_kept() {
    let invented = FailToLoad(TEST_PATH, "ImportError: cannot import name 'invented'");
    let filtered = filter(
        test_file(TEST_PATH, TEST),
        &[invented, MISSES],
        &[MISSES],
        None,
    );
    let kept = filtered.kept.unwrap().unwrap();
    assert_eq!(kept.source, TEST.replace(", invented", ""));
}

#[test]
fn a_test_that_does_not_compile_goes_alone() {
    let source = indoc! {"
        class CartTest {
            @Test void invented() { Cart.wrap(); }
            @Test void total() { Cart.total(); }
        }
    "};
    let complaint = FailToBuild("/shop/CartTest.java:2: error: cannot find symbol");
    let filtered = filter(
        test_file("CartTest.java", source),
        &[complaint, MISSES],
        &[MISSES],
        None,
    );
    assert_eq!(filtered.notes, ["dropped 1 test that did not build"]);
    assert_eq!(
        filtered.kept.unwrap().unwrap().tests[0].id.0,
        "CartTest#total"
    );
}

#[test]
fn a_test_that_must_add_coverage_is_kept_only_once() {
    let mut covered = footprint(UNCHANGED_LINE);
    for expected in [
        "reaches the change",
        "dropped 1 test that added no coverage",
    ] {
        let file = test_file(TEST_PATH, TEST);
        let filtered = filter(file, &[REACHES], &[REACHES], Some(&mut covered));
        assert_eq!(filtered.fate(), expected);
    }
}

const NESTED_PYTHON_TESTS: &str = indoc! {"
    import os

    class TestBase:
        @mark
        def test_decorated(self):
            pass

        def test_on_one_line(self): pass
    class TestHeir(TestBase):
        def test_in_heir(self):
            pass
    def test_function():
        'é'
"};

const NESTED_JAVA_TESTS: &str = indoc! {"
    package shop;
    class CartTest { @Test void onFirstLine() {}
    @Test
     void annotated() {
    }

      class Inner {
     @Test void inner() {}
     }
      @Test void last() {}
    }
"};

#[test]
fn dropping_any_tests_leaves_a_file_that_parses_and_holds_exactly_the_others() {
    let ids =
        |file: &TestFile| -> Vec<_> { file.tests().into_iter().map(|test| test.id).collect() };
    for whole in [
        test_file("test_nested.py", NESTED_PYTHON_TESTS),
        test_file("CartTest.java", NESTED_JAVA_TESTS),
    ] {
        let all = ids(&whole);
        assert_eq!(all.len(), 4);
        // Each bit of the subset says whether one test is kept.
        for subset in 0..1 << all.len() {
            let kept_indexes = (0..all.len()).filter(|index| subset >> index & 1 == 1);
            let wanted: Vec<_> = kept_indexes.map(|index| all[index].clone()).collect();
            let mut file = whole.clone();
            file.retain_tests(|id| wanted.contains(id));
            assert!(
                !file.syntax().parse(&file.source).has_errors(),
                "{}",
                file.source
            );
            assert_eq!(ids(&file), wanted);
        }
    }
}
