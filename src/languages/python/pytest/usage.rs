//! Adds up the plugin's reports of what was used, and works out who uses each piece of shared work.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;

use crate::domain::{RunUsage, SharedWork, TestId, Usage};

/// The piece of work that a report is about.
#[derive(Deserialize, PartialEq, Eq, PartialOrd, Ord)]
#[serde(tag = "kind", rename_all = "lowercase")]
enum Owner {
    Test {
        name: TestId,
    },
    /// The name is a description for people, which also serves as the key.
    Shared {
        name: String,
    },
    /// The name is the path of the imported file.
    Import {
        name: String,
    },
    Outside {},
}

/// Some of what one piece of work used. [`Usage`] describes the fields.
#[derive(Deserialize)]
pub struct UsageReport {
    owner: Owner,
    #[serde(default)]
    lines: BTreeMap<String, Vec<u32>>,
    #[serde(default)]
    opened: BTreeSet<String>,
    #[serde(default)]
    probed: BTreeSet<String>,
    #[serde(default)]
    listed: BTreeSet<String>,
    #[serde(default)]
    inspected: BTreeSet<String>,
    #[serde(default)]
    variables: BTreeSet<String>,
    blind_spot: Option<String>,
    /// The names of the shared work whose results it may have used.
    #[serde(default)]
    uses: BTreeSet<String>,
}

/// All that was reported of one piece of work.
#[derive(Default)]
struct Work {
    usage: Usage,
    uses: BTreeSet<String>,
}

/// The reports of one run so far, from all of its processes.
#[derive(Default)]
pub struct UsageReports {
    tests: BTreeMap<TestId, Work>,
    shared: BTreeMap<String, Work>,
    imports: BTreeMap<String, Work>,
    outside_tests: Work,
}

impl UsageReports {
    pub fn add(&mut self, report: UsageReport) {
        let work = match report.owner {
            Owner::Test { name } => self.tests.entry(name).or_default(),
            Owner::Shared { name } => self.shared.entry(name).or_default(),
            Owner::Import { name } => self.imports.entry(name).or_default(),
            Owner::Outside {} => &mut self.outside_tests,
        };
        let lines = report.lines.into_iter();
        work.usage.add(&Usage {
            lines: lines
                .filter(|(_, lines)| !lines.is_empty())
                .map(|(path, lines)| (path, lines.into_iter().collect()))
                .collect(),
            opened: report.opened,
            probed: report.probed,
            listed: report.listed,
            inspected: report.inspected,
            variables: report.variables,
            blind_spot: report.blind_spot,
        });
        work.uses.extend(report.uses);
    }

    /// A test's lines come with its footprint, which has no room for a file that the tree lacks.
    pub fn add_untracked_code(&mut self, test: &TestId, path: &str) {
        if let Some(work) = self.tests.get_mut(test) {
            work.usage.opened.insert(path.into());
        }
    }

    /// `is_tracked` says whether the tested tree holds a path.
    pub fn finish(mut self, is_tracked: &dyn Fn(&str) -> bool) -> RunUsage {
        let all_work = (self.tests.values_mut())
            .chain(self.shared.values_mut())
            .chain(self.imports.values_mut())
            .chain([&mut self.outside_tests]);
        for work in all_work {
            count_untracked_code_as_opened(&mut work.usage, is_tracked);
        }

        let mut run = RunUsage::default();
        let mut users: BTreeMap<&str, BTreeSet<TestId>> = BTreeMap::new();
        for (test, work) in &self.tests {
            let mut usage = work.usage.clone();
            for name in self.shared_work_behind(work, &mut usage) {
                users.entry(name).or_default().insert(test.clone());
            }
            run.tests.insert(test.clone(), usage);
        }
        for (name, users) in users {
            let usage = &self.shared[name].usage;
            if *usage != Usage::default() {
                run.shared_work.push(SharedWork {
                    name: name.to_owned(),
                    usage: usage.clone(),
                    users,
                });
            }
        }
        run.outside_tests = self.with_shared_work(&self.outside_tests);
        for (path, work) in &self.imports {
            let mut usage = self.with_shared_work(work);
            if !is_tracked(path) {
                // No diff will show what changed in it, so nobody can follow its names.
                run.outside_tests.opened.insert(path.clone());
                usage.opened.insert(path.clone());
            }
            run.imports.insert(path.clone(), usage);
        }
        run
    }

    /// The shared work that `work` uses, directly or through other shared work. If some of it was
    /// never reported, as after a crash, `usage` gets a blind spot.
    fn shared_work_behind<'a>(&'a self, work: &'a Work, usage: &mut Usage) -> BTreeSet<&'a str> {
        let mut found = BTreeSet::new();
        let mut to_visit: Vec<&String> = work.uses.iter().collect();
        while let Some(name) = to_visit.pop() {
            match self.shared.get(name) {
                Some(shared) => {
                    if found.insert(name.as_str()) {
                        to_visit.extend(&shared.uses);
                    }
                }
                None => usage.blind_spot = Some(format!("used {name}, which was not watched")),
            }
        }
        found
    }

    /// Only tests can be the users of shared work, so anything else takes it in as its own.
    fn with_shared_work(&self, work: &Work) -> Usage {
        let mut usage = work.usage.clone();
        for name in self.shared_work_behind(work, &mut usage) {
            usage.add(&self.shared[name].usage);
        }
        usage
    }
}

/// Changes to generated code that git ignores can be seen only by its digest.
fn count_untracked_code_as_opened(usage: &mut Usage, is_tracked: &dyn Fn(&str) -> bool) {
    let untracked = (usage.lines.keys())
        .chain(&usage.inspected)
        .filter(|path| !is_tracked(path));
    usage.opened.extend(untracked.cloned());
    usage.lines.retain(|path, _| is_tracked(path));
    usage.inspected.retain(|path| is_tracked(path));
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    fn finished(reports: Value) -> RunUsage {
        let mut all = UsageReports::default();
        for report in serde_json::from_value::<Vec<UsageReport>>(reports).unwrap() {
            all.add(report);
        }
        all.finish(&|path| path != "generated.py")
    }

    #[test]
    fn shared_work_counts_for_those_who_use_it_through_other_shared_work() {
        let run = finished(json!([
            {"owner": {"kind": "shared", "name": "pool"}, "opened": ["a"], "uses": ["client"]},
            {"owner": {"kind": "shared", "name": "client"}, "uses": ["pool"]},
            {"owner": {"kind": "shared", "name": "pool"}, "opened": ["b"]},
            {"owner": {"kind": "test", "name": "user"}, "uses": ["client"]},
            {"owner": {"kind": "test", "name": "other"}},
            {"owner": {"kind": "import", "name": "app.py"}, "uses": ["client"]},
        ]));
        let [pool] = &run.shared_work[..] else {
            panic!("{:?}", run.shared_work);
        };
        assert_eq!(pool.users, [TestId("user".into())].into());
        assert_eq!(pool.usage.opened, ["a".into(), "b".into()].into());
        assert_eq!(run.imports["app.py"], pool.usage);
    }

    #[test]
    fn shared_work_that_was_never_reported_is_a_blind_spot() {
        let run = finished(json!([{"owner": {"kind": "test", "name": "user"}, "uses": ["pool"]}]));
        assert!(run.tests[&TestId("user".into())].blind_spot.is_some());
    }

    #[test]
    fn code_that_git_does_not_track_counts_as_opened() {
        let lines = json!({"generated.py": [1], "app.py": [2]});
        let run = finished(json!([{"owner": {"kind": "outside", "name": ""}, "lines": lines}]));
        assert_eq!(run.outside_tests.opened, ["generated.py".into()].into());
        assert_eq!(Vec::from_iter(run.outside_tests.lines.keys()), ["app.py"]);
    }
}
