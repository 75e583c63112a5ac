//! Judges each test by its newest recorded coverage.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use super::listing::ListedTest;
use super::reach::Reach;
use super::shared_work::tests_reusing_work_of;
use crate::deps::TestLink;
use crate::domain::{Observations, TestId};

/// Which of the listed tests a change can affect. A test is identified by its index in the list.
pub struct Impact {
    /// A test with no coverage on record has no entry, and counts as affected.
    exposures: Vec<Option<Exposure>>,
    /// How many tests ran each changed method, by its name.
    tests_by_method: FxHashMap<String, usize>,
    why_all_affected: Option<String>,
}

/// How one test is exposed to the change, according to its coverage.
#[derive(Clone)]
struct Exposure {
    /// The names of the changed methods that it ran.
    changed_methods: Vec<String>,
    /// Whether it may be affected in a way that coverage does not show.
    is_doubtful: bool,
}

impl Impact {
    /// Starts with no coverage, and so with every test affected.
    pub fn new(tests: &[ListedTest]) -> Self {
        Self {
            exposures: vec![None; tests.len()],
            tests_by_method: FxHashMap::default(),
            why_all_affected: None,
        }
    }

    /// Judges the tests that a recorded run has coverage of. Runs must be added newest first, since
    /// the first judgement of a test stands.
    pub fn add_run(&mut self, tests: &[ListedTest], run: &Observations, reach: &Reach) {
        let mut methods_by_test = BTreeMap::new();
        for (test, footprint) in &run.footprints {
            methods_by_test.insert(test, reach.methods_run_in(footprint));
        }
        let reusers = tests_reusing_changed_work(&methods_by_test, run);

        for (index, test) in tests.iter().enumerate() {
            if self.exposures[index].is_some() {
                continue;
            }
            let Some(footprint) = run.footprints.get(&test.id) else {
                continue;
            };
            // A test that has only been skipped has shown nothing of what it runs.
            let is_partly_unseen = footprint.incomplete || test.was_only_skipped;
            let is_doubtful = reach.why_all_affected.is_some()
                || (is_partly_unseen && !reach.is_empty())
                || reusers.contains(&test.id)
                || reach.has_structural_change_for(test.file, footprint);
            let changed_methods = methods_by_test[&test.id].clone();
            for method in &changed_methods {
                *self.tests_by_method.entry(method.clone()).or_default() += 1;
            }
            self.exposures[index] = Some(Exposure {
                changed_methods,
                is_doubtful,
            });
            if self.why_all_affected.is_none() {
                self.why_all_affected.clone_from(&reach.why_all_affected);
            }
        }
    }

    pub fn affects(&self, test: usize) -> bool {
        match &self.exposures[test] {
            Some(exposure) => exposure.is_doubtful || !exposure.changed_methods.is_empty(),
            None => true,
        }
    }

    /// Why every test counts as affected, if they do.
    pub fn why_all_affected(&self) -> Option<String> {
        if self.exposures.iter().all(Option::is_none) {
            return Some("no coverage of single tests is on record yet".into());
        }
        self.why_all_affected.clone()
    }

    /// What the test's coverage says of the change, if it says anything for sure.
    pub(super) fn coverage_link(&self, test: usize) -> Option<TestLink> {
        let exposure = self.exposures[test].as_ref()?;
        let methods = &exposure.changed_methods;
        let tests_running = |method: &&String| self.tests_by_method[*method];
        match methods.iter().min_by_key(tests_running) {
            Some(rarest) => Some(TestLink::Covers {
                rarest_method: rarest.clone(),
                share_of_tests: tests_running(&rarest) as f32 / self.exposures.len() as f32,
                method_count: methods.len(),
            }),
            None if exposure.is_doubtful => None,
            None => Some(TestLink::Misses),
        }
    }
}

/// Where one test alone ran a changed method, it may have done so on behalf of these tests.
fn tests_reusing_changed_work<'a>(
    methods_by_test: &BTreeMap<&TestId, Vec<String>>,
    run: &'a Observations,
) -> BTreeSet<&'a TestId> {
    let mut tests_by_method = FxHashMap::<&str, Vec<&TestId>>::default();
    for (test, methods) in methods_by_test {
        for method in methods {
            tests_by_method.entry(method).or_default().push(test);
        }
    }
    let mut sole_callers = BTreeSet::new();
    for tests in tests_by_method.values() {
        if let [sole_caller] = tests[..] {
            sole_callers.insert(sole_caller);
        }
    }
    sole_callers
        .into_iter()
        .flat_map(|test| tests_reusing_work_of(test, run))
        .collect()
}

#[cfg(test)]
mod tests {
    use indoc::indoc;

    use super::*;
    use crate::domain::Footprint;
    use crate::impact::fixtures::{inventory_of, replacement};
    use crate::impact::listing::list_tests;

    const CART: &str = indoc! {"
        RATE = 1
        def total():
            return 2
        def size():
            return 3
        def configure():
            return 4
        def unused():
            return 5
        configure()
    "};
    const SUITE: &str = indoc! {"
        import cart
        def test_total(): pass
        def test_size(): pass
        def test_subprocess(): pass
        def test_unrecorded(): pass
    "};

    fn footprint(lines: &[u32]) -> Footprint {
        let mut footprint = Footprint::default();
        let executed = footprint.files.entry("cart.py".into()).or_default();
        executed.lines = lines.iter().copied().collect();
        footprint
    }

    fn recorded_run() -> Observations {
        let unmeasured = Footprint {
            incomplete: true,
            ..Footprint::default()
        };
        let footprints = [
            ("test_total", footprint(&[3])),
            ("test_size", footprint(&[5])),
            ("test_subprocess", unmeasured),
        ];
        let mut run = Observations {
            outside_tests: footprint(&[1, 2, 4, 6, 7, 8, 10]),
            ..Observations::default()
        };
        for (name, footprint) in footprints {
            let id = TestId(format!("test_cart.py::{name}"));
            run.footprints.insert(id, footprint);
        }
        run
    }

    #[test]
    fn a_test_is_left_out_only_on_evidence() {
        let inventory = inventory_of(&[("cart.py", CART), ("test_cart.py", SUITE)]);
        let tests = list_tests(&inventory, &[]);
        let run = recorded_run();

        let on_import = Some("code that runs on import changed in cart.py");
        // The flags say whether each test of the suite is affected, in the order written.
        let cases = [
            ("return 2", "return 0", [true, false, true, true], None),
            ("return 3", "return 0", [false, true, true, true], None),
            ("return 5", "return 0", [false, false, true, true], None),
            ("return 2", "return  2", [false, false, false, true], None),
            ("return 4", "return 0", [true; 4], on_import),
            ("RATE = 1", "RATE = 0", [true; 4], on_import),
        ];
        for (from, to, expected, why_all_affected) in cases {
            let diff = replacement("cart.py", CART, from, to);
            let read_file = |_: &str| Ok(Some(CART.into()));
            let reach = Reach::of([&diff], &run.outside_tests, &inventory, read_file).unwrap();
            let mut impact = Impact::new(&tests);
            impact.add_run(&tests, &run, &reach);

            let affected = [0, 1, 2, 3].map(|test| impact.affects(test));
            assert_eq!(affected, expected, "`{from}` to `{to}`");
            assert_eq!(impact.why_all_affected().as_deref(), why_all_affected);
        }
    }
}
