//! Sorts the lines that tests ran into methods, and fills in what coverage is known to miss.

use std::collections::BTreeMap;

use bstr::ByteSlice;

use super::constants::{ConstantUses, find_constant_uses};
use super::method_table::{MethodTable, OldUnit, OutlinedFile};
use crate::change::FileDiff;
use crate::domain::{ExecutedLines, FileCoverage, Footprint, Frame, LineSet, TestId, TestResult};
use crate::languages;
use crate::syntax::UnitKind;
use crate::triage::case::{FailingTest, LinesByMethod, MethodFrame, MethodIndex};
use crate::triage::evidence::FailureEvidence;

/// A line, with the method that it belongs to.
struct MethodLine {
    method: MethodIndex,
    line: u32,
}

/// Marks the lines that ran outside any test. Definitions and imports always run then, and so they
/// say nothing and are left out.
pub fn mark_lines_run_on_import(table: &mut MethodTable, outside_tests: &Footprint) {
    for (path, executed) in &outside_tests.files {
        let Some(file) = table.files.get(path.as_str()) else {
            continue;
        };
        let lines: Vec<_> = file.text.lines().collect();
        let is_import = |line: u32| {
            let text = lines.get(line as usize - 1);
            text.is_some_and(|text| file.is_import_line(text))
        };
        for (method, in_method) in split_by_method(file, executed) {
            let unit = file.unit_of(method);
            let is_definition = |line: u32| {
                unit.is_some_and(|unit| unit.kind == UnitKind::Method && line <= unit.line)
            };
            table.methods[method].run_on_import = in_method
                .lines
                .filtered(|line| !is_definition(line) && !is_import(line));
        }
    }
}

/// Reads tests' footprints in terms of the methods of a finished table.
pub struct FootprintReader<'a> {
    table: &'a MethodTable<'a>,
    diffs: &'a [FileDiff],
    evidence: &'a FailureEvidence,
    constant_uses: Vec<ConstantUses<'a>>,
}

impl<'a> FootprintReader<'a> {
    pub fn new(
        table: &'a MethodTable<'a>,
        diffs: &'a [FileDiff],
        evidence: &'a FailureEvidence,
    ) -> Self {
        Self {
            table,
            diffs,
            evidence,
            constant_uses: find_constant_uses(table),
        }
    }

    /// What a test ran on the failing code, including the changed constants that it used.
    pub fn lines_run(&self, footprint: &Footprint) -> LinesByMethod {
        let mut ran = LinesByMethod::new();
        for (path, executed) in &footprint.files {
            if let Some(file) = self.table.files.get(path.as_str()) {
                ran.extend(split_by_method(file, executed));
            }
        }
        for uses in &self.constant_uses {
            if uses.are_in(footprint) {
                let changed = &self.table.methods[uses.defined_in].changed;
                ran.entry(uses.defined_in).or_default().lines.add(changed);
            }
        }
        self.add_changed_signatures(&mut ran);
        ran
    }

    /// For each method, the lines that passing tests gained or lost since the good commit. This is
    /// `None` if no passing test ran on both.
    pub fn lines_moved_for_passing_tests(&self) -> Option<BTreeMap<MethodIndex, LineSet>> {
        let mut moved_lines: Option<BTreeMap<MethodIndex, LineSet>> = None;
        let nothing = ExecutedLines::default();
        for (test, footprint) in self.evidence.passing_footprints() {
            let Some(before) = self.lines_run_on_good_commit(test) else {
                continue;
            };
            let now = self.lines_run(footprint);
            let moved_lines = moved_lines.get_or_insert_default();
            for method in now.keys().chain(before.keys()) {
                let lines_now = &now.get(method).unwrap_or(&nothing).lines;
                let lines_before = &before.get(method).unwrap_or(&nothing).lines;
                let moved = moved_lines.entry(*method).or_default();
                moved.add(&lines_now.difference(lines_before));
                moved.add(&lines_before.difference(lines_now));
            }
        }
        moved_lines
    }

    pub fn failing_test(&self, result: &TestResult) -> FailingTest {
        let mut test = FailingTest {
            name: name_for_matching(&result.id),
            ..FailingTest::default()
        };
        if let Some(footprint) = self.evidence.on_failing_code.footprints.get(&result.id) {
            test.ran = self.lines_run(footprint);
            test.ran_on_good_commit = self.lines_run_on_good_commit(&result.id);
        }
        for frame in result.failure.iter().flat_map(|failure| &failure.frames) {
            self.add_frame(&mut test, &result.id, frame);
        }
        self.add_changed_signatures(&mut test.ran);
        self.leave_out_printing(&mut test, &result.id);
        self.leave_out_class_loading(&mut test, &result.id);
        test
    }

    /// A test tool prints the values of a failure with the project's own methods, such as
    /// `__repr__`. One that the test did not run while it passed is taken to have run for that.
    fn leave_out_printing(&self, test: &mut FailingTest, id: &TestId) {
        let Some(language) = languages::of_test(id) else {
            return;
        };
        let Some(ran_before) = &test.ran_on_good_commit else {
            return;
        };
        let is_only_printing = |method: &MethodIndex| {
            self.table.methods[*method].name == language.failures().printing_method()
                && self.table.methods[*method].changed.is_empty()
                && !ran_before.contains_key(method)
                && test.trace.iter().all(|frame| frame.method != *method)
        };
        test.ran.retain(|method, _| !is_only_printing(method));
    }

    /// A class is initialised for whichever test uses it first, so an initializer that has not
    /// changed says nothing of this one.
    fn leave_out_class_loading(&self, test: &mut FailingTest, id: &TestId) {
        let initializer = languages::of_test(id).and_then(|it| it.failures().class_initializer());
        let is_only_loading = |method: &MethodIndex| {
            initializer == Some(&self.table.methods[*method].name)
                && self.table.methods[*method].changed.is_empty()
                && test.trace.iter().all(|frame| frame.method != *method)
        };
        for ran in [&mut test.ran]
            .into_iter()
            .chain(&mut test.ran_on_good_commit)
        {
            ran.retain(|method, _| !is_only_loading(method));
        }
    }

    /// What the test ran on the good commit, by today's methods and line numbers. This is known
    /// only if it passed there.
    fn lines_run_on_good_commit(&self, test: &TestId) -> Option<LinesByMethod> {
        if !self.evidence.passed_on_good_commit(test) {
            return None;
        }
        let footprint = self.evidence.on_good_commit.footprints.get(test)?;
        let mut ran = LinesByMethod::new();
        for (old_path, executed) in &footprint.files {
            let mut diffs = self.diffs.iter();
            let diff_index = diffs.position(|diff| diff.old_path() == old_path);
            let path = diff_index.map_or(old_path, |index| &self.diffs[index].path);
            let Some(file) = self.table.files.get(path.as_str()) else {
                continue;
            };
            ran.extend(match diff_index {
                Some(index) => split_lines(executed, |line| self.follow_line(file, index, line)),
                None => split_by_method(file, executed),
            });
        }
        Some(ran)
    }

    /// Finds a line of the good commit in today's file, unless the change touched it. A line of a
    /// removed method keeps its old number.
    fn follow_line(&self, file: &OutlinedFile, diff_index: usize, line: u32) -> Option<MethodLine> {
        let diff = &self.diffs[diff_index];
        if let Some(old_outline) = &diff.old.outline {
            let old_unit = OldUnit {
                diff: diff_index,
                unit: old_outline.unit_on_line(line),
            };
            if let Some(&method) = self.table.removed.get(&old_unit) {
                return Some(MethodLine { method, line });
            }
        }
        let line = diff.new_line(line)?;
        let method = file.method_at(line);
        Some(MethodLine { method, line })
    }

    /// Adds a frame to the test's trace, and the lines that must have run before it to its lines.
    fn add_frame(&self, test: &mut FailingTest, id: &TestId, frame: &Frame) {
        let Some(file) = self.table.files.get(frame.path.as_str()) else {
            return;
        };
        let method = file.method_at(frame.line);
        let line = Some(frame.line);
        test.trace.push(MethodFrame { method, line });

        let ran = &mut test.ran.entry(method).or_default().lines;
        if let Some(coverage) = self.evidence.on_failing_code.coverage.get(&frame.path) {
            let unseen = unseen_lines_before_throw(frame.line, coverage, ran);
            ran.add(&unseen.filtered(|line| file.method_at(line) == method));
        }
        ran.add(&LineSet::from_iter([frame.line]));

        // Where coverage cannot see the branches that led to the throw, they are taken to be the
        // same as on the good commit.
        let sees_path_to_throw = languages::of_test(id)
            .is_some_and(|language| language.failures().coverage_sees_path_to_throw());
        if !sees_path_to_throw
            && let Some(ran_before) = &test.ran_on_good_commit
            && let Some(before) = ran_before.get(&method)
        {
            ran.add(&before.lines.filtered(|line| line < frame.line));
        }
    }

    /// A call runs the signature too, with its defaults and decorators, though no tracer says so.
    fn add_changed_signatures(&self, ran: &mut LinesByMethod) {
        for (&method, executed) in ran {
            let name_line = self.table.sites[method].line;
            let changed = &self.table.methods[method].changed;
            let changed_signature = changed.filtered(|line| line <= name_line);
            executed.lines.add(&changed_signature);
        }
    }
}

/// The parts of a test's id whose words are compared with the names of methods.
pub fn name_for_matching(test: &TestId) -> String {
    let suite = test.suite();
    let bare_suite = match languages::of_test(test) {
        Some(language) => language.failures().bare_suite_name(suite),
        None => suite.rsplit(['/', '.']).next().unwrap_or(suite),
    };
    let after_suite = &test.without_parameters()[suite.len()..];
    format!("{bare_suite} {after_suite}")
}

/// A tool that marks each block of code at its end misses the lines between the last branch and a
/// throw. They are the executable lines above the throw, up to one that was seen or that branches.
fn unseen_lines_before_throw(throw_line: u32, coverage: &FileCoverage, seen: &LineSet) -> LineSet {
    if seen.contains(throw_line) {
        return LineSet::default();
    }
    let upward = coverage.executable.iter().rev();
    upward
        .skip_while(|&line| line >= throw_line)
        .take_while(|&line| !seen.contains(line) && !coverage.branches.contains_key(&line))
        .collect()
}

fn split_by_method(file: &OutlinedFile, executed: &ExecutedLines) -> LinesByMethod {
    split_lines(executed, |line| {
        // A compiler may number inlined code from the end of the file on.
        if !file.text.is_empty() && line as usize > file.line_count {
            return None;
        }
        let method = file.method_at(line);
        Some(MethodLine { method, line })
    })
}

/// Sorts the lines of one file into methods. `locate` may renumber a line, or leave it out.
fn split_lines(
    executed: &ExecutedLines,
    locate: impl Fn(u32) -> Option<MethodLine>,
) -> LinesByMethod {
    let mut ran = LinesByMethod::new();
    // A set of lines is slow to grow one by one, so they are gathered in lists first.
    let mut line_lists = BTreeMap::<MethodIndex, Vec<u32>>::new();
    for recorded_line in executed.lines.iter() {
        let Some(MethodLine { method, line }) = locate(recorded_line) else {
            continue;
        };
        line_lists.entry(method).or_default().push(line);
        if let Some(&ways) = executed.branches.get(&recorded_line) {
            ran.entry(method).or_default().branches.insert(line, ways);
        }
    }
    for (method, lines) in line_lists {
        ran.entry(method).or_default().lines = lines.into_iter().collect();
    }
    ran
}
