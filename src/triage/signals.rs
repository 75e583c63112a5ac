//! What the tests and the change say of each method.

use std::collections::{BTreeMap, BTreeSet};

use super::{Case, Method, Trial};
use crate::domain::LineSet;
use crate::domain::text::words;

#[derive(Default, Clone)]
pub struct Signals {
    /// Lines that a failing test ran, and how many of those tests ran any.
    pub ran: LineSet,
    pub failing: usize,
    /// The highest of its lines, with those lines and the passing tests that ran them.
    pub ochiai: f64,
    pub peak: LineSet,
    pub passing_at_peak: usize,
    /// Changed lines that a failing test ran, and the highest Ochiai among them.
    pub changed_and_ran: LineSet,
    pub changed_ochiai: f64,
    /// It ran only on import.
    pub at_import: bool,
    /// As `gained`, but a test with no earlier run gains every line, as in the paper.
    pub new_to_test: LineSet,
    pub gained: LineSet,
    pub lost: LineSet,
    /// Lines at which a failing test now branches another way.
    pub turned: LineSet,
    /// Counted from one among the frames outside test code, with its line.
    pub frame: Option<(usize, Option<u32>)>,
    /// The share of the words of its name, and of its owner's, that a failing test's name has too.
    pub name_overlap: f64,
    pub owner_overlap: f64,
}

/// For each method that the failing tests touched, then or now, or that changed.
pub fn gather(case: &Case, failing: &[&Trial]) -> BTreeMap<usize, Signals> {
    let touched = failing.iter().flat_map(|test| {
        let before = test.before.iter().flat_map(|before| before.keys());
        test.ran
            .keys()
            .chain(before)
            .chain(test.trace.iter().map(|(method, _)| method))
            .copied()
    });
    let others = (0..case.methods.len())
        .filter(|&id| !case.methods[id].changed.is_empty() || !case.methods[id].ambient.is_empty());
    let test_words: BTreeSet<_> = failing.iter().flat_map(|test| words(&test.name)).collect();
    let overlap = |name: &str| {
        let own: BTreeSet<_> = words(name).collect();
        own.intersection(&test_words).count() as f64 / own.len().max(1) as f64
    };
    let signals = |id: usize| {
        let method = &case.methods[id];
        let mut signals = spectrum(case, failing, id, method);
        failing
            .iter()
            .for_each(|test| signals.compare(case, test, id));
        (
            id,
            Signals {
                name_overlap: overlap(&method.name),
                owner_overlap: overlap(&method.owner),
                ..signals
            },
        )
    };
    touched
        .chain(others)
        .collect::<BTreeSet<_>>()
        .into_iter()
        .map(signals)
        .collect()
}

fn spectrum(case: &Case, failing: &[&Trial], id: usize, method: &Method) -> Signals {
    // Failing and passing tests by line.
    let (mut counts, mut signals) = (BTreeMap::<u32, (usize, usize)>::new(), Signals::default());
    for touched in failing.iter().filter_map(|test| test.ran.get(&id)) {
        signals.failing += 1;
        touched
            .lines
            .iter()
            .for_each(|line| counts.entry(line).or_default().0 += 1);
    }
    for touched in case.passing.iter().filter_map(|test| test.get(&id)) {
        touched
            .lines
            .iter()
            .for_each(|line| _ = counts.entry(line).and_modify(|count| count.1 += 1));
    }
    signals.ran = counts.keys().copied().collect();
    signals.at_import = counts.is_empty() && !method.ambient.is_empty();
    if signals.at_import {
        counts.extend(
            method
                .ambient
                .iter()
                .map(|line| (line, (failing.len(), case.passing.len()))),
        );
    }
    let ochiai = |&(failed, passed): &(usize, usize)| {
        failed as f64 / ((failing.len() * (failed + passed)) as f64).sqrt()
    };
    signals.ochiai = counts.values().map(ochiai).fold(0.0, f64::max);
    signals.peak = counts
        .iter()
        .filter(|(_, count)| ochiai(count) == signals.ochiai)
        .map(|(line, _)| *line)
        .collect();
    signals.passing_at_peak = signals.peak.iter().next().map_or(0, |line| counts[&line].1);
    signals.changed_and_ran = method.changed.filtered(|line| counts.contains_key(&line));
    signals.changed_ochiai = signals
        .changed_and_ran
        .iter()
        .map(|line| ochiai(&counts[&line]))
        .fold(0.0, f64::max);
    signals
}

impl Signals {
    fn compare(&mut self, case: &Case, test: &Trial, id: usize) {
        let frames = (1..).zip(
            test.trace
                .iter()
                .filter(|(method, _)| !case.methods[*method].is_test),
        );
        let frame = frames
            .filter(|(_, (method, _))| *method == id)
            .map(|(depth, (_, line))| (depth, *line))
            .next();
        self.frame = [self.frame, frame].into_iter().flatten().min();

        let nothing = Default::default();
        let Some(before) = &test.before else {
            return self
                .new_to_test
                .add(&test.ran.get(&id).unwrap_or(&nothing).lines);
        };
        let [was, is] = [before, &test.ran].map(|ran| ran.get(&id).unwrap_or(&nothing));
        self.gained.add(&is.lines.difference(&was.lines));
        self.new_to_test.add(&self.gained);
        self.lost.add(&was.lines.difference(&is.lines));
        let turned = is
            .branches
            .iter()
            .filter(|(line, ways)| was.branches.get(line).is_some_and(|old| old != *ways));
        self.turned.add(&turned.map(|(line, _)| *line).collect());
    }
}
