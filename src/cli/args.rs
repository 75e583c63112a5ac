//! The commands and flags. Doc comments here are the `--help` text.

use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, Parser, Subcommand, ValueEnum, ValueHint};

use crate::class_order;
use crate::config::{self, RunnerKind};
use crate::domain::{Verdict, time};
use crate::ops::Workspace;
use crate::ops::order::Shard;
use crate::risk::{Model, Strategy};
use crate::test_order::{self, Encoder, Objective};
use crate::triage::{Technique, search};

/// Warns about risky commits before you push them. With no command, opens the interactive view.
#[derive(Parser)]
#[command(name = "forewarn", version, max_term_width = 110)]
pub struct Cli {
    /// Run as if started in DIR
    #[arg(short = 'C', value_name = "DIR", value_hint = ValueHint::DirPath)]
    pub directory: Vec<PathBuf>,
    /// In the interactive view, work through this manual test plan
    #[arg(long, value_name = "FILE")]
    pub plan: Option<PathBuf>,
    /// How to print results
    #[arg(long, global = true, value_enum, default_value_t)]
    pub format: Format,
    #[command(subcommand)]
    pub command: Option<Command>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Json,
    /// For a pull request; `diff` only
    Markdown,
    /// For a spreadsheet; `order tests` only
    Csv,
}

#[derive(Subcommand)]
pub enum Command {
    /// Score commits or uncommitted work, with reasons and advice
    Risk(Risk),
    /// Show the methods that a change touched, and the changed lines that no test ran
    Diff(Diff),
    /// Run the tests, and record what each one did and covered
    Test(Test),
    /// Rank the methods most likely to be behind the failing tests
    Triage(Triage),
    /// Find the commits that made tests fail
    Culprit(Culprit),
    /// Propose an order for tests, or for integrating classes
    #[command(subcommand)]
    Order(Order),
    /// Record other tools' test and coverage reports
    Import(Import),
    /// Tell the predictor that a commit was defective, or clean
    Label {
        #[arg(value_name = "REV")]
        revision: String,
        verdict: LabelWord,
    },
    /// Manage the pre-push hook
    #[command(subcommand)]
    Hook(Hook),
    /// Catch up with the history now (other commands do so by themselves)
    Index {
        /// Throw the cache away first; labels are kept
        #[arg(long)]
        rebuild: bool,
    },
    /// Write what was mined as CSV
    #[command(subcommand)]
    Export(Export),
    /// Backtest, to see how far to trust the scores
    #[command(subcommand)]
    Eval(Eval),
    /// Report the test runner and the tools that were found
    Doctor,
    /// Print a shell's completion script
    Completions { shell: clap_complete::Shell },
}

#[derive(Args)]
pub struct Risk {
    /// A commit or a range [default: the latest 20 commits]
    #[arg(value_name = "REV|RANGE", conflicts_with_all = ["staged", "worktree"])]
    pub revisions: Option<String>,
    /// At most N commits, going back from REV
    #[arg(short = 'n', long = "max-count", value_name = "N", conflicts_with_all = ["staged", "worktree"])]
    pub limit: Option<usize>,
    /// Score what is staged, as if committed now
    #[arg(long)]
    pub staged: bool,
    /// Score all uncommitted work, untracked files included
    #[arg(long)]
    pub worktree: bool,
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
    #[arg(long, value_name = "PCT", value_parser = percentage)]
    pub fail_under: Option<f64>,
}

#[derive(Args)]
pub struct Test {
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
    #[arg(long, value_name = "TIME", value_parser = time::duration)]
    pub budget: Option<Duration>,
    /// Run part I of N parts of equal length
    #[arg(long, value_name = "I/N", value_parser = shard)]
    pub shard: Option<Shard>,
    /// Keep the runner's own order
    #[arg(long)]
    pub no_order: bool,
    #[command(flatten)]
    pub ordering: Ordering,
    #[command(flatten)]
    pub running: Running,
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
    /// Undo the change to each top suspect in a scratch checkout, and see whether the tests pass
    #[arg(long)]
    pub confirm: bool,
    /// How long --confirm may take
    #[arg(long, value_name = "TIME", value_parser = time::duration, default_value = "2m")]
    pub budget: Duration,
    /// At most N suspects [default: 5 for each group as text, and all as JSON]
    #[arg(short = 'n', long = "max-count", value_name = "N")]
    pub limit: Option<usize>,
    #[command(flatten)]
    pub running: Running,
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
    pub running: Running,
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

#[derive(Subcommand)]
pub enum Order {
    /// List the tests, likeliest to fail first
    Tests(OrderTests),
    /// Plan the integration of classes, with the cheapest stubs
    Classes(OrderClasses),
}

#[derive(Args)]
pub struct OrderClasses {
    /// A folder or a file [default: the whole repository]
    pub path: Option<PathBuf>,
    /// Order this JSON graph, in place of source
    #[arg(long, value_name = "FILE", conflicts_with_all = ["path", "changed"])]
    pub graph: Option<PathBuf>,
    /// Only the classes that a change touches, and those that depend on them [default: the branch]
    #[arg(long, value_name = "RANGE")]
    pub changed: Option<Option<String>>,
    /// Leave out calls that reach a class only through its supertype
    #[arg(long = "static")]
    pub is_static: bool,
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    pub solver: class_order::Solver,
    /// After this long, give the best order so far
    #[arg(long, value_name = "TIME", value_parser = time::duration, default_value = "60s")]
    pub time_limit: Duration,
    /// The cost worth paying to move the most important or fault-prone class from last to first
    #[arg(long, value_name = "COST", value_parser = weight, default_value = "0")]
    pub priority_weight: f64,
    /// Also write the graph to FILE: as Graphviz if it ends in .dot or .gv, and else as JSON
    #[arg(long, value_name = "FILE")]
    pub export_graph: Option<PathBuf>,
    /// Check the solver against the metamorphic relations, and exit with 1 if one fails
    #[arg(long)]
    pub verify: bool,
}

#[derive(Args)]
pub struct OrderTests {
    /// The change, as for `diff`
    pub range: Option<String>,
    /// Order this manual plan, a CSV or xlsx of ids and steps
    #[arg(long, value_name = "FILE")]
    pub plan: Option<PathBuf>,
    /// Leave out the tests that the change does not reach
    #[arg(long)]
    pub affected: bool,
    /// At most N tests [default: 20 as text, and otherwise all]
    #[arg(short = 'n', long = "max-count", value_name = "N")]
    pub limit: Option<usize>,
    /// Print arguments for this runner, one a line
    #[arg(long = "for", value_name = "RUNNER", value_enum, conflicts_with = "plan")]
    pub runner: Option<RunnerKind>,
    /// Also write the order to FILE as CSV
    #[arg(long, value_name = "FILE")]
    pub out: Option<PathBuf>,
    #[command(flatten)]
    pub ordering: Ordering,
}

#[derive(Args)]
pub struct EvalTests {
    /// A folder with runs.csv.gz and changes.csv.gz [default: the runs on record]
    #[arg(value_name = "DATASET_DIR", value_hint = ValueHint::DirPath)]
    pub data_set: Option<PathBuf>,
    /// Write each run's order to FILE as a line of JSON
    #[arg(long, value_name = "FILE")]
    pub out: Option<PathBuf>,
    #[command(flatten)]
    pub ordering: Ordering,
}

/// What every command that orders tests takes.
#[derive(Args)]
pub struct Ordering {
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    model: test_order::Model,
    /// How texts become vectors
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    encoder: Encoder,
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    objective: Objective,
}

impl Ordering {
    pub fn settings(&self) -> test_order::Settings {
        test_order::Settings { model: self.model, objective: self.objective }
    }
}

/// What every command that runs tests takes.
#[derive(Args)]
pub struct Running {
    /// Which runner to use [default: by the project's files]
    #[arg(long, value_enum)]
    runner: Option<RunnerKind>,
    /// The longest wait for the next test to end [default: 10m, or as configured]
    #[arg(long, value_name = "TIME", value_parser = time::duration)]
    timeout: Option<Duration>,
    /// Passed on to pytest, Maven, Gradle or the configured command
    #[arg(last = true, value_name = "RUNNER ARGS")]
    pub arguments: Vec<String>,
}

impl Running {
    pub fn apply(&self, workspace: &mut Workspace) {
        let settings = &mut workspace.config.test;
        settings.runner = self.runner.or(settings.runner);
        settings.timeout = self.timeout.unwrap_or(settings.timeout);
    }
}

#[derive(Args)]
pub struct Import {
    /// JUnit, JaCoCo or Cobertura XML, LCOV, a .coverage file, a folder of them, or a table of manual results
    #[arg(value_name = "FILE", required = true)]
    pub files: Vec<PathBuf>,
    /// The commit that the reports are of [default: the working tree]
    #[arg(long, value_name = "REV")]
    pub commit: Option<String>,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum LabelWord {
    Defective,
    Clean,
    /// Withdraw an earlier label
    None,
}

impl From<LabelWord> for Option<Verdict> {
    fn from(word: LabelWord) -> Self {
        match word {
            LabelWord::Defective => Some(Verdict::Defective),
            LabelWord::Clean => Some(Verdict::Clean),
            LabelWord::None => None,
        }
    }
}

#[derive(Subcommand)]
pub enum Hook {
    /// Add forewarn to this repository's pre-push hook, and index the history
    Install,
    /// Take forewarn out of the pre-push hook
    Uninstall,
    /// What the hook runs; takes git's arguments and input
    PrePush(PrePush),
}

#[derive(Args)]
pub struct PrePush {
    /// The exit status with which a gate stops the push
    #[arg(long, hide = true, default_value_t = super::status::FINDING)]
    pub gate_status: u8,
    /// The remote's name and address
    #[arg(value_name = "REMOTE", trailing_var_arg = true, allow_hyphen_values = true)]
    pub remote: Vec<std::ffi::OsString>,
}

#[derive(Subcommand)]
pub enum Export {
    /// Every commit but merges, with its features and the fixes that indict it
    Risk,
}

#[derive(Subcommand)]
pub enum Eval {
    /// Replay the risk predictor over this repository, or over a recorded stream
    Risk(EvalRisk),
    /// Rank the methods of recorded failures
    Triage(EvalTriage),
    /// Replay the test order over recorded runs
    Tests(EvalTests),
    /// Fit a prior to these repositories and print it
    #[command(hide = true)]
    Prior {
        #[arg(required = true)]
        repositories: Vec<PathBuf>,
    },
}

#[derive(Args)]
pub struct EvalRisk {
    /// Commits, oldest first, with the columns of `export risk`
    #[arg(value_name = "STREAM.csv")]
    pub stream: Option<PathBuf>,
    #[arg(long, value_enum, default_value_t)]
    pub model: Model,
    /// Which commits get generated tests
    #[arg(long, value_enum, default_value_t)]
    pub selector: Strategy,
    /// The share of commits that may be tested [default: 0.2, or as configured]
    #[arg(long, value_name = "SHARE", value_parser = share)]
    pub test_share: Option<f64>,
    /// Write each prediction to FILE as CSV
    #[arg(long, value_name = "FILE")]
    pub out: Option<PathBuf>,
}

fn share(text: &str) -> Result<f64, String> {
    config::checked_share(text.parse().map_err(|_| "a share is a number such as 0.2")?)
}

fn weight(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|weight| (0.0..=1e6).contains(weight)).ok_or("a weight is a number from 0 to 1000000")
}

fn percentage(text: &str) -> Result<f64, &'static str> {
    let number = text.trim().trim_end_matches('%').parse().ok();
    number.filter(|percent| (0.0..=100.0).contains(percent)).ok_or("a percentage lies between 0 and 100")
}

fn shard(text: &str) -> Result<Shard, &'static str> {
    let numbers = text
        .split_once('/')
        .and_then(|(index, count)| index.trim().parse::<usize>().ok().zip(count.trim().parse().ok()));
    let (index, count) =
        numbers.filter(|(index, count)| (1..=*count).contains(index)).ok_or("a shard is I/N, with I from 1 to N")?;
    Ok(Shard { index: index - 1, count })
}
