//! Builds cases from one file and one failing test, and checks what is said of a suspect.

use std::collections::BTreeMap;

use indoc::indoc;

use super::build_case;
use crate::change::{FileDiff, OutlineDetail, find_methods};
use crate::domain::{Failure, Footprint, Frame, Job, Outcome, TestId, TestResult};
use crate::triage::evidence::FailureEvidence;
use crate::triage::suspects::{Suspect, rank_failures};
use crate::triage::technique::Technique;

/// A change to one file, what the failing test ran there, and what should be said of one suspect.
#[derive(Default)]
struct Example {
    description: &'static str,
    path: &'static str,
    old_text: &'static str,
    new_text: &'static str,
    executable: &'static [u32],
    run_on_import: &'static [u32],
    ran_on_good_commit: Option<&'static [u32]>,
    ran: &'static [u32],
    thrown_at: Option<u32>,
    suspect: &'static str,
    first_reason: &'static str,
}

impl Example {
    fn footprint(&self, lines: &[u32]) -> Footprint {
        let mut footprint = Footprint::default();
        let executed = footprint.files.entry(self.path.into()).or_default();
        executed.lines = lines.iter().copied().collect();
        footprint
    }

    fn evidence(&self) -> FailureEvidence {
        let test = TestId("CheckTest#works".into());
        let mut failure = Failure::default();
        if let Some(line) = self.thrown_at {
            let path = self.path.into();
            failure.frames.push(Frame { path, line });
        }
        let mut evidence = FailureEvidence {
            failing: vec![TestResult::failed(test.clone(), 0.0, failure)],
            ..FailureEvidence::default()
        };

        let now = &mut evidence.on_failing_code;
        now.footprints
            .insert(test.clone(), self.footprint(self.ran));
        now.outside_tests = self.footprint(self.run_on_import);
        let coverage = now.coverage.entry(self.path.into()).or_default();
        coverage.executable = self.executable.iter().copied().collect();

        if let Some(lines) = self.ran_on_good_commit {
            let before = &mut evidence.on_good_commit;
            before
                .footprints
                .insert(test.clone(), self.footprint(lines));
            before.results = vec![TestResult::new(test, Outcome::Pass, 0.0)];
        }
        evidence
    }

    fn suspects(&self) -> Vec<Suspect> {
        let mut diff = FileDiff::between(self.path, self.old_text.into(), self.new_text.into());
        find_methods(&mut [&mut diff], OutlineDetail::AllUnits, &Job::default()).unwrap();
        let sources = BTreeMap::from([(self.path.into(), self.new_text.into())]);
        let evidence = self.evidence();
        let case = build_case(&evidence, &[diff], &sources);
        rank_failures(&case, &evidence.failing, Technique::Default).suspects
    }
}

fn check(examples: &[Example]) {
    for example in examples {
        let description = example.description;
        let suspects = example.suspects();
        let suspect = suspects
            .iter()
            .find(|suspect| suspect.site.name == example.suspect)
            .expect(description);
        assert_eq!(suspect.reasons[0], example.first_reason, "{description}");
    }
}

#[test]
fn a_change_is_marked_on_a_line_that_coverage_can_name() {
    check(&[
        Example {
            description: "a change inside a statement is marked on its first line",
            path: "cart.py",
            old_text: indoc! {"
                def total(prices):
                    return sum(
                        prices, 0)
            "},
            new_text: indoc! {"
                def total(prices):
                    return sum(
                        prices, 1)
            "},
            executable: &[1, 2],
            ran: &[2],
            suspect: "total",
            first_reason: "changed at line 2, which the failing test ran",
            ..Example::default()
        },
        Example {
            description: "a deletion is marked on the statement after it",
            path: "cart.py",
            old_text: indoc! {"
                def total(prices):
                    prices = list(prices)
                    prices.sort()
                    return prices
            "},
            new_text: indoc! {"
                def total(prices):
                    prices = list(prices)
                    return prices
            "},
            executable: &[1, 2, 3],
            ran: &[2, 3],
            suspect: "total",
            first_reason: "changed at line 3, which the failing test ran",
            ..Example::default()
        },
        Example {
            description: "an inlined function is run by those who run a line that names it",
            path: "Cart.kt",
            old_text: "inline fun twice(x: Int): Int = x * 2\nfun total(): Int = twice(4)\n",
            new_text: "inline fun twice(x: Int): Int = x * 3\nfun total(): Int = twice(4)\n",
            executable: &[1, 2, 5],
            ran: &[2, 5],
            suspect: "twice(Int)",
            first_reason: "changed at line 1, which the failing test ran",
            ..Example::default()
        },
        Example {
            description: "a file of an unknown language is one method",
            path: "cart.lua",
            old_text: "return 0",
            new_text: "return 1",
            ran: &[1],
            suspect: "cart.lua",
            first_reason: "changed at line 1, which the failing test ran",
            ..Example::default()
        },
        Example {
            description: "a removed method is a suspect if the test ran it",
            path: "cart.py",
            old_text: indoc! {"
                def check():
                    return 1
                def total():
                    return 2
            "},
            new_text: indoc! {"
                def total():
                    return 2
            "},
            ran_on_good_commit: Some(&[2, 4]),
            ran: &[2],
            suspect: "check",
            first_reason: "was removed, and ran for the failing test on the good commit",
            ..Example::default()
        },
    ]);
}

#[test]
fn lines_that_coverage_misses_count_as_run() {
    let old_constant = indoc! {"
        RATE = 1
        def total():
            return RATE
    "};
    let new_constant = indoc! {"
        RATE = 2
        def total():
            return RATE
    "};
    check(&[
        Example {
            description: "a constant is run by a test that ran a line naming it",
            path: "cart.py",
            old_text: old_constant,
            new_text: new_constant,
            run_on_import: &[1, 2],
            ran: &[3],
            suspect: "<module>",
            first_reason: "changed at line 1, which the failing test ran",
            ..Example::default()
        },
        Example {
            description: "a constant that the test did not use only ran on import",
            path: "cart.py",
            old_text: old_constant,
            new_text: new_constant,
            run_on_import: &[1, 2],
            suspect: "<module>",
            first_reason: "changed at line 1, which ran on import",
            ..Example::default()
        },
        Example {
            description: "a call runs the signature",
            path: "cart.py",
            old_text: indoc! {"
                def total(rate=1):
                    return rate
            "},
            new_text: indoc! {"
                def total(rate=2):
                    return rate
            "},
            executable: &[1, 2],
            ran: &[2],
            suspect: "total",
            first_reason: "changed at line 1, which the failing test ran",
            ..Example::default()
        },
        Example {
            description: "the lines between the last branch and a throw ran",
            path: "Cart.java",
            old_text: indoc! {"
                class Cart {
                    int share() {
                        int people = 1;
                        return 10 / people;
                    }
                }
            "},
            new_text: indoc! {"
                class Cart {
                    int share() {
                        int people = 0;
                        return 10 / people;
                    }
                }
            "},
            executable: &[3, 4],
            thrown_at: Some(4),
            suspect: "Cart.share()",
            first_reason: "changed at line 3, which the failing test ran",
            ..Example::default()
        },
    ]);
}
