//! The plugin's reports of what each test, fixture and import used.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;

use crate::domain::{TestId, Usage};
use crate::language::runner::UsageGraph;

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

impl UsageReport {
    pub fn add_to(self, graph: &mut UsageGraph) {
        let work = match self.owner {
            Owner::Test { name } => graph.tests.entry(name).or_default(),
            Owner::Shared { name } => graph.shared.entry(name).or_default(),
            Owner::Import { name } => graph.imports.entry(name).or_default(),
            Owner::Outside {} => &mut graph.outside_tests,
        };
        let lines = self.lines.into_iter();
        work.usage.add(&Usage {
            lines: lines
                .filter(|(_, lines)| !lines.is_empty())
                .map(|(path, lines)| (path, lines.into_iter().collect()))
                .collect(),
            opened: self.opened,
            probed: self.probed,
            listed: self.listed,
            inspected: self.inspected,
            variables: self.variables,
            blind_spot: self.blind_spot,
        });
        work.uses.extend(self.uses);
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;
    use crate::domain::RunUsage;

    fn finished(reports: Value) -> RunUsage {
        let mut all = UsageGraph::default();
        for report in serde_json::from_value::<Vec<UsageReport>>(reports).unwrap() {
            report.add_to(&mut all);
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
