//! Runs tests through Maven and Gradle, with our agent in each test JVM.

mod agent_jars;
mod agent_plan;
mod agent_sources;
mod build_log;
mod build_tool;
mod facts;
mod gradle;
pub(super) mod inputs;
mod installation;
mod jars;
mod maven;
mod maven_facts;
mod measurement;
mod recording;
mod reports;
mod run;
mod source_files;
mod usage;
pub(super) mod warm;

pub use agent_jars::AgentSource;
pub use gradle::Gradle;
pub use jars::fetch_jar;
pub use maven::Maven;

pub use build_tool::{Artifact, BuildTool, SourceSet};

use crate::language::runner::{Runner, Session};

/// The build tool that a session of Java's was opened for.
pub fn build_tool_of(session: &Session) -> &'static dyn BuildTool {
    if session.setup.name == Maven.name() {
        &Maven
    } else {
        &Gradle
    }
}
