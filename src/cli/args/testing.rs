//! The flags of the commands that run tests, or read what they did.

use std::path::PathBuf;
use std::time::Duration;

use clap::Args;

use super::order::OrderFlags;
use super::{names, values};
use crate::domain::time;
use crate::language::runner::Runner;
use crate::ops::Workspace;
use crate::ops::order::Shard;
use crate::triage::{Technique, search};

#[derive(Args)]
pub struct Check {
    /// As for `git diff` [default: the branch since its merge base, with uncommitted work]
    pub range: Option<String>,
    /// How long it may take, such as 30s or 5m
    #[arg(long, value_name = "TIME", value_parser = time::parse_duration, default_value = "60s")]
    pub budget: Duration,
    /// Also exit with 1 if patch coverage is below PCT
    #[arg(long, value_name = "PCT", value_parser = values::percentage)]
    pub fail_under: Option<f64>,
    #[command(flatten)]
    pub running: RunnerFlags,
}

#[derive(Args)]
pub struct Forget {
    /// The run's number in --list [default: the latest]
    pub run: Option<i64>,
    /// Show the runs, and forget none
    #[arg(long, conflicts_with = "run")]
    pub list: bool,
}

#[derive(Args)]
pub struct Diff {
    /// As for `git diff` [default: the branch since its merge base, with uncommitted work]
    pub range: Option<String>,
    /// A report on the new code, in place of stored runs
    #[arg(long, value_name = "FILE")]
    pub coverage: Vec<PathBuf>,
    /// A report on the old code, for coverage gained and lost
    #[arg(long, value_name = "FILE")]
    pub base_coverage: Vec<PathBuf>,
    /// Exit with 1 if patch coverage is below PCT
    #[arg(long, value_name = "PCT", value_parser = values::percentage)]
    pub fail_under: Option<f64>,
}

#[derive(Args)]
pub struct Test {
    /// Files, folders, classes or tests [default: all those of the project that you stand in]
    #[arg(value_name = "PATH or ID")]
    pub tests: Vec<String>,
    /// On each save, run the last failures and the tests that the edit can affect
    #[arg(short, long, conflicts_with_all = ["commit", "cached", "shard", "pdb", "last_failed"])]
    pub watch: bool,
    /// Run the tests whose names match, as in "cart and not slow"
    #[arg(short = 'k', value_name = "EXPRESSION")]
    pub keyword: Option<String>,
    /// Stop at the first failure
    #[arg(short = 'x', long = "exitfirst")]
    pub exit_first: bool,
    /// Run the tests that failed last, or all if none did
    #[arg(long = "lf", alias = "last-failed")]
    pub last_failed: bool,
    /// Show what the tests print, as it comes
    #[arg(short = 's', long)]
    pub show_output: bool,
    /// Open the debugger where a test fails
    #[arg(long)]
    pub pdb: bool,
    /// Test this commit in a scratch checkout, in place of the working tree
    #[arg(long, value_name = "REV")]
    pub commit: Option<String>,
    /// Use the stored results if the tree, the arguments and the environment are the same
    #[arg(long)]
    pub cached: bool,
    /// Leave out the tests that the change does not reach
    #[arg(long)]
    pub affected: bool,
    /// Where the change starts [default: the merge base]
    #[arg(long, value_name = "REV")]
    pub since: Option<String>,
    /// Stop after this long, such as 30s or 5m
    #[arg(long, value_name = "TIME", value_parser = time::parse_duration)]
    pub budget: Option<Duration>,
    /// Run part I of N parts of equal length
    #[arg(long, value_name = "I/N", value_parser = values::shard)]
    pub shard: Option<Shard>,
    /// Which tests run first
    #[arg(
        long,
        value_enum,
        default_value_t,
        ignore_case = true,
        conflicts_with = "no_order"
    )]
    pub order: RunOrder,
    /// Keep the runner's own order
    #[arg(long)]
    pub no_order: bool,
    #[command(flatten)]
    pub ordering: OrderFlags,
    #[command(flatten)]
    pub running: RunnerFlags,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum RunOrder {
    /// Those likeliest to fail
    #[default]
    Failures,
    /// Those of the classes that others depend on, as in `order classes`
    Integration,
}

#[derive(Args)]
pub struct Triage {
    /// Tests, classes or files [default: the latest failures]
    #[arg(value_name = "TEST")]
    pub tests: Vec<String>,
    /// A commit where they passed [default: the last one on record, else the merge base]
    #[arg(long, value_name = "REV")]
    pub good: Option<String>,
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    pub technique: Technique,
    /// Find a smallest set of changes whose undoing makes the tests pass, in a scratch checkout
    #[arg(long)]
    pub confirm: bool,
    /// Do as --confirm, and print only the patch that would undo those changes
    #[arg(long)]
    pub patch: bool,
    /// How long --confirm may take
    #[arg(long, value_name = "TIME", value_parser = time::parse_duration, default_value = "2m")]
    pub budget: Duration,
    /// At most N suspects [default: 5 for each group as text, and all as JSON]
    #[arg(short = 'n', long = "max-count", value_name = "N")]
    pub limit: Option<usize>,
    #[command(flatten)]
    pub running: RunnerFlags,
}

#[derive(Args)]
pub struct Culprit {
    #[arg(value_name = "GOOD..BAD")]
    pub range: String,
    /// Tests, classes or files [default: all that fail at BAD]
    #[arg(value_name = "TEST")]
    pub tests: Vec<String>,
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    pub strategy: search::Strategy,
    #[command(flatten)]
    pub running: RunnerFlags,
}

#[derive(Args)]
pub struct EvalTriage {
    #[arg(value_name = "CASE.json.gz", required = true)]
    pub cases: Vec<PathBuf>,
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    pub technique: Technique,
    /// The faulty methods of each case [default: a truth.json beside the cases or their folder]
    #[arg(long, value_name = "FILE")]
    pub truth: Option<PathBuf>,
    /// Write each ranking to FILE as a line of JSON
    #[arg(long, value_name = "FILE")]
    pub out: Option<PathBuf>,
}

/// What every command that runs tests takes.
#[derive(Args)]
pub struct RunnerFlags {
    /// Which runner to use [default: by the project's files]
    #[arg(long, value_parser = names::runner())]
    runner: Option<&'static dyn Runner>,
    /// The longest wait for the next test to end [default: 10m, or as configured]
    #[arg(long, value_name = "TIME", value_parser = time::parse_duration)]
    timeout: Option<Duration>,
    /// Start the runner afresh, in the way that you would yourself
    #[arg(long)]
    cold: bool,
    #[arg(last = true, help = names::runner_arguments_help(), value_name = "RUNNER ARGS")]
    pub arguments: Vec<String>,
}

impl RunnerFlags {
    /// Lays the flags over the config.
    pub fn apply(&self, workspace: &mut Workspace) {
        let settings = &mut workspace.config.test;
        if let Some(runner) = self.runner {
            settings.runner = Some(runner.name().into());
        }
        if self.cold {
            settings.warm = false;
        }
        if let Some(timeout) = self.timeout {
            settings.timeout = timeout;
        }
    }
}

#[derive(Args)]
pub struct Import {
    /// JUnit, JaCoCo or Cobertura XML, LCOV, coverage.py's data or JSON, a Go cover profile, a
    /// folder of them, a table of manual results, or CI builds
    #[arg(value_name = "FILE", required = true)]
    pub files: Vec<PathBuf>,
    /// The commit that the reports are of [default: the working tree]
    #[arg(long, value_name = "REV")]
    pub commit: Option<String>,
}
