//! What a test runner must provide, and the machinery that all runners share: a session that
//! watches child processes, the events that report results, and their tally. Stores nothing.

mod command;
mod detected;
mod events;
mod finished;
mod inputs;
mod interface;
mod keyword;
mod log_copy;
mod log_tail;
mod options;
mod plan;
mod report_files;
mod request;
mod session;
mod setup;
mod tally;
mod usage_graph;
mod witnesses;

pub use command::CommandRunner;
pub use detected::DetectedRunner;
pub use events::{EventReader, Measurement};
pub use finished::FinishedRun;
pub use inputs::RunnerInputs;
pub use interface::Runner;
pub use options::RunOptions;
pub use plan::{RunPlan, ShardAssignment};
pub use report_files::new_report_files;
pub use request::{ReportReaders, RunRequest};
pub use session::{ProcessEnd, Session};
pub use setup::{PhaseReader, ProjectFiles, ProjectPlace, RunnerSetup};
pub use tally::Tally;
pub use usage_graph::{UsageGraph, Work};
pub use witnesses::{RunnerVerdict, Witnesses};
