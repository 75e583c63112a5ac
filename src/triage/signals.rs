//! The signals that the default technique adds up, each with its weight and its reason in words.
//!
//! To add a signal, add an entry to [`SIGNALS`]. If it needs something that [`MethodFacts`] lacks,
//! gather that in `facts.rs`.

use super::facts::MethodFacts;
use crate::domain::LineSet;
use crate::domain::text::{clipped, pluralize};

/// The score of a changed method that no failing test is seen to reach. It keeps the method on the
/// list, at its end.
const UNREACHED_CHANGE_SCORE: f64 = 0.01;

/// Every test imports the same code, so running on import says less than being called does. These
/// shares of the score are left to a method that changed, and to one that did not.
const CHANGED_ON_IMPORT_SHARE: f64 = 0.75;
const UNCHANGED_ON_IMPORT_SHARE: f64 = 0.25;

/// A test is said to be named after a method if it has all its words, and few other tests do.
const LEAST_OVERLAP_TO_MENTION: f64 = 0.9;

/// A list of line numbers in a reason is cut to this width.
const LINE_LIST_COLUMNS: usize = 40;

/// One sign that a method may be at fault.
struct Signal {
    name: &'static str,
    /// How strongly the method shows the sign. This is never negative.
    measure: fn(&MethodFacts) -> f64,
    weight: f64,
    strength: Strength,
    /// What the user is told of it, if anything.
    reason: Option<Reason>,
}

/// How much a signal says by itself.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Strength {
    /// It says that the failing tests ran the method.
    Strong,
    /// It is weaker, but still enough to make the method a suspect.
    Sufficient,
    /// It only orders methods that are suspects already.
    Supporting,
}

/// How a signal is put into words.
struct Reason {
    /// Reasons are shown in ascending order of this number, which puts the most telling first.
    position: u8,
    in_words: fn(&MethodFacts) -> Vec<String>,
}

/// The weights are set by hand. Fitted ones did no better on bugs that they had not seen.
const SIGNALS: &[Signal] = &[
    Signal {
        name: "Ochiai",
        measure: |facts| facts.spectrum.ochiai,
        weight: 1.0,
        strength: Strength::Strong,
        reason: Some(Reason {
            position: 5,
            in_words: describe_spectrum,
        }),
    },
    Signal {
        name: "a failing test ran a changed line",
        measure: |facts| f64::from(!facts.spectrum.changed_and_ran.is_empty()),
        weight: 1.0,
        strength: Strength::Strong,
        reason: Some(Reason {
            position: 1,
            in_words: describe_change,
        }),
    },
    Signal {
        name: "Ochiai of the changed lines",
        measure: |facts| facts.spectrum.changed_ochiai,
        weight: 1.0,
        strength: Strength::Strong,
        reason: None,
    },
    Signal {
        name: "coverage differs from the good commit",
        measure: |facts| f64::from(!facts.coverage_change.is_empty()),
        weight: 0.5,
        strength: Strength::Sufficient,
        reason: Some(Reason {
            position: 4,
            in_words: describe_gained_and_lost_lines,
        }),
    },
    Signal {
        name: "it differs where that of the passing tests does not",
        measure: |facts| f64::from(facts.moved_only_for_failing_tests),
        weight: 0.25,
        strength: Strength::Supporting,
        reason: None,
    },
    // The fault often lies where the test first took another way, and what ran later only follows.
    Signal {
        name: "a branch went another way",
        measure: |facts| f64::from(!facts.coverage_change.rebranched.is_empty()),
        weight: 0.25,
        strength: Strength::Supporting,
        reason: Some(Reason {
            position: 3,
            in_words: describe_branches,
        }),
    },
    Signal {
        name: "nearness to the throw",
        measure: |facts| match facts.trace_position {
            Some(position) => 1.0 / position.depth as f64,
            None => 0.0,
        },
        weight: 0.5,
        strength: Strength::Sufficient,
        reason: Some(Reason {
            position: 2,
            in_words: describe_trace_position,
        }),
    },
    Signal {
        name: "words shared by the method and the test",
        measure: |facts| facts.name_overlap,
        weight: 0.5,
        strength: Strength::Supporting,
        reason: Some(Reason {
            position: 6,
            in_words: describe_name,
        }),
    },
    Signal {
        name: "words shared by the class and the test",
        measure: |facts| facts.owner_overlap,
        weight: 0.5,
        strength: Strength::Supporting,
        reason: None,
    },
    Signal {
        name: "number of lines run",
        measure: |facts| (facts.spectrum.ran.len() as f64).ln_1p(),
        weight: 0.125,
        strength: Strength::Supporting,
        reason: None,
    },
];

/// The method's score under the default technique. Zero means that it is no suspect.
pub fn score(facts: &MethodFacts) -> f64 {
    let mut strong_sum = 0.0;
    let mut weaker_sum = 0.0;
    let mut is_suspect = false;
    for signal in SIGNALS {
        let measured = (signal.measure)(facts);
        debug_assert!(measured >= 0.0, "`{}` is negative", signal.name);
        is_suspect |= measured > 0.0 && signal.strength != Strength::Supporting;
        match signal.strength {
            Strength::Strong => strong_sum += signal.weight * measured,
            Strength::Sufficient | Strength::Supporting => weaker_sum += signal.weight * measured,
        }
    }

    let sum = strong_sum + weaker_sum;
    let is_changed = !facts.changed.is_empty();
    let was_only_imported = facts.spectrum.only_on_import && facts.trace_position.is_none();
    match (is_suspect, is_changed) {
        (false, true) => UNREACHED_CHANGE_SCORE,
        (false, false) => 0.0,
        (true, true) if was_only_imported => sum * CHANGED_ON_IMPORT_SHARE,
        (true, false) if was_only_imported => sum * UNCHANGED_ON_IMPORT_SHARE,
        (true, _) => sum,
    }
}

/// Why the method is a suspect, with the most telling reason first.
pub fn reasons(facts: &MethodFacts) -> Vec<String> {
    let mut reasons: Vec<&Reason> = SIGNALS.iter().flat_map(|signal| &signal.reason).collect();
    reasons.sort_by_key(|reason| reason.position);
    reasons
        .into_iter()
        .flat_map(|reason| (reason.in_words)(facts))
        .collect()
}

fn describe_change(facts: &MethodFacts) -> Vec<String> {
    if facts.changed.is_empty() {
        return Vec::new();
    }
    let spectrum = &facts.spectrum;
    if spectrum.changed_and_ran.is_empty() {
        let lines = line_list(&facts.changed);
        return vec![format!(
            "changed at {lines}, but no failing test was seen there"
        )];
    }
    let lines = line_list(&spectrum.changed_and_ran);
    if spectrum.only_on_import {
        vec![format!("changed at {lines}, which ran on import")]
    } else {
        let test = any_failing_test(facts);
        vec![format!("changed at {lines}, which {test} ran")]
    }
}

fn describe_trace_position(facts: &MethodFacts) -> Vec<String> {
    let Some(position) = facts.trace_position else {
        return Vec::new();
    };
    let frame = match position.depth {
        1 => "the stack trace ends here".to_owned(),
        depth => format!("frame {depth} of the stack trace"),
    };
    match position.line {
        Some(line) => vec![format!("{frame}, at line {line}")],
        None => vec![frame],
    }
}

fn describe_branches(facts: &MethodFacts) -> Vec<String> {
    let rebranched = &facts.coverage_change.rebranched;
    if rebranched.is_empty() {
        return Vec::new();
    }
    let lines = line_list(rebranched);
    vec![format!("now branches another way at {lines}")]
}

fn describe_gained_and_lost_lines(facts: &MethodFacts) -> Vec<String> {
    let mut sentences = Vec::new();
    // A line that one failing test gained and another lost says nothing of the group.
    let moved = &facts.coverage_change;
    let gained = facts.gained_unchanged_lines();
    let gained = gained.filtered(|line| !moved.lost.contains(line));
    if !gained.is_empty() {
        sentences.push(format!("newly runs {}", line_list(&gained)));
    }
    let lost = moved.lost.filtered(|line| !moved.gained.contains(line));
    if !lost.is_empty() {
        sentences.push(format!("no longer runs {}", line_list(&lost)));
    }
    sentences
}

fn describe_spectrum(facts: &MethodFacts) -> Vec<String> {
    let spectrum = &facts.spectrum;
    if spectrum.failing_visitors == 0 {
        // For a method that changed, the reason about the change covers this.
        if spectrum.only_on_import && facts.changed.is_empty() {
            return vec!["runs on import".into()];
        }
        return Vec::new();
    }
    let failing = if spectrum.all_tests.failing > 1 {
        let all_failing = pluralize(spectrum.all_tests.failing, "failing test");
        format!("{} of {all_failing}", spectrum.visitors_at_peak.failing)
    } else {
        any_failing_test(facts).into()
    };
    let visitors = format!(
        "run by {failing} and {} of {} passing",
        spectrum.visitors_at_peak.passing, spectrum.all_tests.passing
    );
    if spectrum.peak_lines.is_empty() || spectrum.peak_lines == spectrum.ran {
        vec![visitors]
    } else {
        vec![format!("{} {visitors}", line_list(&spectrum.peak_lines))]
    }
}

fn describe_name(facts: &MethodFacts) -> Vec<String> {
    if facts.name_overlap < LEAST_OVERLAP_TO_MENTION {
        return Vec::new();
    }
    vec![format!("{} is named after it", any_failing_test(facts))]
}

fn any_failing_test(facts: &MethodFacts) -> &'static str {
    if facts.spectrum.all_tests.failing > 1 {
        "a failing test"
    } else {
        "the failing test"
    }
}

/// Gives text such as `line 3` or `lines 3, 7-9`.
fn line_list(lines: &LineSet) -> String {
    let noun = if lines.len() > 1 { "lines" } else { "line" };
    let numbers = clipped(&lines.to_ranges_text(), LINE_LIST_COLUMNS);
    format!("{noun} {numbers}")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::triage::case::{Case, FailingTest, Method, MethodFrame, lines_by_method};
    use crate::triage::facts::gather_facts;

    /// One method and one failing test, with the score and the reasons that they should give.
    #[derive(Default)]
    struct Example {
        changed: &'static [u32],
        run_on_import: &'static [u32],
        thrown_at: Option<u32>,
        ran_on_good_commit: Option<&'static [u32]>,
        score: f64,
        reasons: &'static [&'static str],
    }

    fn facts_of(example: &Example) -> MethodFacts {
        let method = Method {
            changed: example.changed.iter().copied().collect(),
            run_on_import: example.run_on_import.iter().copied().collect(),
            ..Method::default()
        };
        let case = Case {
            methods: vec![method],
            ..Case::default()
        };
        let mut test = FailingTest::default();
        if let Some(lines) = example.ran_on_good_commit {
            test.ran_on_good_commit = Some(lines_by_method(&[(0, lines)]));
        }
        if example.thrown_at.is_some() {
            let line = example.thrown_at;
            test.trace.push(MethodFrame { method: 0, line });
        }
        gather_facts(&case, &[&test]).remove(&0).unwrap()
    }

    #[test]
    fn each_kind_of_evidence_gives_its_score_and_its_reason() {
        let examples = [
            Example {
                changed: &[4, 5],
                score: UNREACHED_CHANGE_SCORE,
                reasons: &["changed at lines 4-5, but no failing test was seen there"],
                ..Example::default()
            },
            Example {
                run_on_import: &[1],
                score: UNCHANGED_ON_IMPORT_SHARE,
                reasons: &["runs on import"],
                ..Example::default()
            },
            Example {
                changed: &[1],
                run_on_import: &[1],
                score: 3.0 * CHANGED_ON_IMPORT_SHARE,
                reasons: &["changed at line 1, which ran on import"],
                ..Example::default()
            },
            Example {
                thrown_at: Some(7),
                ran_on_good_commit: Some(&[8]),
                score: 1.0,
                reasons: &[
                    "the stack trace ends here, at line 7",
                    "no longer runs line 8",
                ],
                ..Example::default()
            },
        ];
        for example in examples {
            let facts = facts_of(&example);
            assert_eq!(reasons(&facts), example.reasons);
            assert_eq!(score(&facts), example.score, "{:?}", example.reasons);
        }
    }
}
