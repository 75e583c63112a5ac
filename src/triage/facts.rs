//! Gathers what the tests and the change say of each method. Nothing is weighed here.

use std::collections::{BTreeMap, BTreeSet};

use super::case::{Case, FailingTest, Method, MethodIndex};
use crate::domain::text::words;
use crate::domain::{ExecutedLines, LineSet};

/// What is known of one method, with regard to one group of failing tests.
#[derive(Default)]
pub struct MethodFacts {
    /// The lines that changed since the good commit.
    pub changed: LineSet,
    pub spectrum: Spectrum,
    pub coverage_change: CoverageChange,
    /// Its innermost place in any of the stack traces.
    pub trace_position: Option<TracePosition>,
    /// Its coverage moved for the failing tests on some line where it did not for passing ones.
    pub moved_only_for_failing_tests: bool,
    /// The share of the words of its name that a failing test's name has too. A word counts less
    /// the more passing tests have it.
    pub name_overlap: f64,
    /// The share for the name of its class or file, which a whole suite is often named after.
    pub owner_overlap: f64,
}

/// How the failing and the passing tests ran a method.
#[derive(Default)]
pub struct Spectrum {
    /// How many tests there are in all, whether or not they ran the method.
    pub all_tests: TestCounts,
    /// How many of the failing tests ran it.
    pub failing_visitors: usize,
    /// The lines that a failing test ran.
    pub ran: LineSet,
    /// Whether it ran on import, while no failing test ran it.
    pub only_on_import: bool,
    /// The highest Ochiai score of any of its lines.
    pub ochiai: f64,
    /// The lines that have that score.
    pub peak_lines: LineSet,
    /// How many tests ran the first of those lines.
    pub visitors_at_peak: TestCounts,
    /// The changed lines that a failing test ran, or that ran on import.
    pub changed_and_ran: LineSet,
    /// The highest Ochiai score among those changed lines.
    pub changed_ochiai: f64,
}

/// A number of failing tests and a number of passing ones.
#[derive(Default, Clone, Copy)]
pub struct TestCounts {
    pub failing: usize,
    pub passing: usize,
}

/// How the failing tests' way through a method differs from their way on the good commit.
#[derive(Default)]
pub struct CoverageChange {
    /// The lines that a test runs now and did not run then.
    pub gained: LineSet,
    /// As `gained`, but a test with no run on the good commit gains every line, as in the paper.
    pub new_to_test: LineSet,
    /// The lines that a test ran then and does not run now.
    pub lost: LineSet,
    /// The lines at which a test now takes another branch.
    pub rebranched: LineSet,
}

/// Where a method stands in a stack trace.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct TracePosition {
    /// Counted from one at the innermost frame outside test code.
    pub depth: usize,
    pub line: Option<u32>,
}

/// The facts of each method that changed, that ran on import, or that the failing tests touched
/// now or on the good commit.
pub fn gather_facts(case: &Case, failing: &[&FailingTest]) -> BTreeMap<MethodIndex, MethodFacts> {
    let test_words: BTreeSet<_> = failing.iter().flat_map(|test| words(&test.name)).collect();
    let rarity = |word: &String| {
        let passing_count = case.passing_tests_by_word.get(word).copied();
        1.0 - passing_count.unwrap_or(0) as f64 / (case.passing.len() + 1) as f64
    };
    let mut facts = BTreeMap::new();
    for index in involved_methods(case, failing) {
        let method = &case.methods[index];
        let coverage_change = CoverageChange::of(failing, index);
        let method_facts = MethodFacts {
            moved_only_for_failing_tests: coverage_change.is_particular(case, index),
            changed: method.changed.clone(),
            spectrum: Spectrum::of(case, failing, index),
            coverage_change,
            trace_position: innermost_position(case, failing, index),
            name_overlap: word_overlap(&method.name, &test_words, rarity),
            owner_overlap: word_overlap(&method.owner, &test_words, |_| 1.0),
        };
        facts.insert(index, method_facts);
    }
    facts
}

fn involved_methods(case: &Case, failing: &[&FailingTest]) -> BTreeSet<MethodIndex> {
    let mut involved = BTreeSet::new();
    for test in failing {
        involved.extend(test.ran.keys());
        involved.extend(test.trace.iter().map(|frame| frame.method));
        if let Some(ran_before) = &test.ran_on_good_commit {
            involved.extend(ran_before.keys());
        }
    }
    for (index, method) in case.methods.iter().enumerate() {
        if !method.changed.is_empty() || !method.run_on_import.is_empty() {
            involved.insert(index);
        }
    }
    involved
}

fn innermost_position(
    case: &Case,
    failing: &[&FailingTest],
    method: MethodIndex,
) -> Option<TracePosition> {
    let position_in_trace = |test: &&FailingTest| {
        let mut frames = (1..).zip(case.production_frames(test));
        let (depth, frame) = frames.find(|(_, frame)| frame.method == method)?;
        let line = frame.line;
        Some(TracePosition { depth, line })
    };
    failing.iter().filter_map(position_in_trace).min()
}

/// The share of the words of `name` that are among `test_words`.
fn word_overlap(name: &str, test_words: &BTreeSet<String>, weight: impl Fn(&String) -> f64) -> f64 {
    let own_words: BTreeSet<_> = words(name).collect();
    let shared: f64 = own_words.intersection(test_words).map(weight).sum();
    shared / own_words.len().max(1) as f64
}

impl Spectrum {
    fn of(case: &Case, failing: &[&FailingTest], index: MethodIndex) -> Self {
        let method = &case.methods[index];
        let mut visitors_by_line = count_visitors(case, failing, index);
        let failing_visitors = failing.iter().filter(|test| test.ran.contains_key(&index));
        let mut spectrum = Self {
            all_tests: TestCounts {
                failing: failing.len(),
                passing: case.passing.len(),
            },
            failing_visitors: failing_visitors.count(),
            ran: visitors_by_line.keys().copied().collect(),
            only_on_import: visitors_by_line.is_empty() && !method.run_on_import.is_empty(),
            ..Self::default()
        };
        if spectrum.only_on_import {
            for line in method.run_on_import.iter() {
                visitors_by_line.insert(line, spectrum.all_tests);
            }
        }
        spectrum.score_lines(method, &visitors_by_line);
        spectrum
    }

    fn score_lines(&mut self, method: &Method, visitors_by_line: &BTreeMap<u32, TestCounts>) {
        let all_failing = self.all_tests.failing;
        let score = |line: u32| ochiai(visitors_by_line[&line], all_failing);
        let lines = visitors_by_line.keys().copied();

        self.ochiai = lines.clone().map(score).fold(0.0, f64::max);
        self.peak_lines = lines.filter(|&line| score(line) == self.ochiai).collect();
        if let Some(first_peak) = self.peak_lines.iter().next() {
            self.visitors_at_peak = visitors_by_line[&first_peak];
        }
        self.changed_and_ran = method
            .changed
            .filtered(|line| visitors_by_line.contains_key(&line));
        self.changed_ochiai = self.changed_and_ran.iter().map(score).fold(0.0, f64::max);
    }
}

/// Counts the tests that ran each line of the method. Lines that no failing test ran are left out.
fn count_visitors(
    case: &Case,
    failing: &[&FailingTest],
    method: MethodIndex,
) -> BTreeMap<u32, TestCounts> {
    let mut visitors_by_line = BTreeMap::<u32, TestCounts>::new();
    for executed in failing.iter().filter_map(|test| test.ran.get(&method)) {
        for line in executed.lines.iter() {
            visitors_by_line.entry(line).or_default().failing += 1;
        }
    }
    for executed in case.passing.iter().filter_map(|ran| ran.get(&method)) {
        for line in executed.lines.iter() {
            if let Some(visitors) = visitors_by_line.get_mut(&line) {
                visitors.passing += 1;
            }
        }
    }
    visitors_by_line
}

/// Ochiai's formula. It gives one to a line that every failing test and no passing test ran.
fn ochiai(visitors: TestCounts, all_failing: usize) -> f64 {
    let all_visitors = visitors.failing + visitors.passing;
    visitors.failing as f64 / ((all_failing * all_visitors) as f64).sqrt()
}

impl CoverageChange {
    fn of(failing: &[&FailingTest], method: MethodIndex) -> Self {
        let nothing = ExecutedLines::default();
        let mut change = Self::default();
        for test in failing {
            let now = test.ran.get(&method).unwrap_or(&nothing);
            match &test.ran_on_good_commit {
                Some(ran_before) => change.add(ran_before.get(&method).unwrap_or(&nothing), now),
                None => change.new_to_test.add(&now.lines),
            }
        }
        change
    }

    /// Takes in how one test's way through the method has changed.
    fn add(&mut self, before: &ExecutedLines, now: &ExecutedLines) {
        let gained = now.lines.difference(&before.lines);
        self.gained.add(&gained);
        self.new_to_test.add(&gained);
        self.lost.add(&before.lines.difference(&now.lines));

        let mut rebranched = Vec::new();
        for (line, ways_now) in &now.branches {
            let ways_before = before.branches.get(line);
            if ways_before.is_some_and(|ways_before| ways_before != ways_now) {
                rebranched.push(*line);
            }
        }
        self.rebranched.add(&rebranched.into_iter().collect());
    }

    fn is_particular(&self, case: &Case, method: MethodIndex) -> bool {
        let Some(moved_for_passing_tests) = &case.lines_moved_for_passing_tests else {
            return false;
        };
        let common = moved_for_passing_tests.get(&method);
        let mut moved = self.gained.iter().chain(self.lost.iter());
        moved.any(|line| !common.is_some_and(|common| common.contains(line)))
    }

    pub fn is_empty(&self) -> bool {
        self.gained.is_empty() && self.lost.is_empty() && self.rebranched.is_empty()
    }
}

impl MethodFacts {
    /// The lines that the failing tests newly run, apart from those that are themselves new.
    pub fn gained_unchanged_lines(&self) -> LineSet {
        self.coverage_change.gained.difference(&self.changed)
    }

    /// The lines to look at first: the most telling set of lines that is not empty.
    pub fn most_telling_lines(&self) -> LineSet {
        let line_in_trace = self.trace_position.and_then(|position| position.line);
        let most_telling_first = [
            &self.spectrum.changed_and_ran,
            &LineSet::from_iter(line_in_trace),
            &self.coverage_change.rebranched,
            &self.coverage_change.gained,
            &self.coverage_change.lost,
            &self.spectrum.peak_lines,
            &self.changed,
        ];
        let mut candidates = most_telling_first.into_iter();
        let found = candidates.find(|lines| !lines.is_empty());
        found.cloned().unwrap_or_default()
    }
}
