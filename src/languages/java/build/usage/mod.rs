//! Turns what the agent saw in each JVM into what each test depended on.
//!
//! The agent cuts the life of a JVM into periods, at each start and end of a test or a test class.
//! `events.rs` describes what it sends, `classes.rs` and `build_output.rs` translate that into the
//! repository's files, and `sharing.rs` works out whose results each test may have used.

mod build_output;
mod classes;
mod events;
mod sharing;

pub use events::UsageEvent;

use std::collections::BTreeMap;

use build_output::BuildOutput;
use events::JvmLog;

use super::installation;
use crate::domain::RunUsage;
use crate::language::runner::{RunRequest, UsageGraph};

/// The events of one run so far, by the name of their JVM.
#[derive(Default)]
pub struct JvmLogs(BTreeMap<String, JvmLog>);

impl JvmLogs {
    pub fn add(&mut self, event: UsageEvent) {
        self.0.entry(event.jvm).or_default().add(event.observation);
    }

    pub fn finish(self, request: &RunRequest) -> RunUsage {
        if self.0.is_empty() {
            return RunUsage::default();
        }
        let output = BuildOutput::new(request, self.0.values());
        let mut graph = UsageGraph::default();
        for (number, log) in (1..).zip(self.0.values()) {
            sharing::add_jvm(number, log, &output, request, &mut graph);
        }
        let mut usage = graph.finish(&|path| request.sources.has(path));
        usage.installation = installation::of_run(
            self.0.values().filter_map(|log| log.java_home.as_deref()),
            self.0.values().flat_map(|log| &log.class_path),
            request.root,
        );
        usage
    }
}
