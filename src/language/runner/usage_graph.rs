//! Works out which tests use each piece of shared work, from what each piece is known to use.

use std::collections::{BTreeMap, BTreeSet};

use crate::domain::{RunUsage, SharedWork, TestId, Usage};

/// All that was seen of one piece of work.
#[derive(Default, Clone)]
pub struct Work {
    pub usage: Usage,
    /// The names of the shared work whose results it may have used.
    pub uses: BTreeSet<String>,
}

/// The work of one run so far, from all of its processes.
#[derive(Default)]
pub struct UsageGraph {
    pub tests: BTreeMap<TestId, Work>,
    /// The key is a description for people.
    pub shared: BTreeMap<String, Work>,
    /// The key is the path of the imported file.
    pub imports: BTreeMap<String, Work>,
    pub outside_tests: Work,
}

impl Work {
    pub fn add(&mut self, other: &Self) {
        self.usage.add(&other.usage);
        self.uses.extend(other.uses.iter().cloned());
    }
}

impl UsageGraph {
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
