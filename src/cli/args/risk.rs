//! The flags of the commands that score commits, and of those that teach the predictor.

use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, ValueEnum};

use super::testing::RunnerFlags;
use super::{names, values};
use crate::config::Config;
use crate::domain::{CommitLabel, time};
use crate::risk::{RiskModel, SelectorKind};

#[derive(Args)]
pub struct Risk {
    /// A commit or a range [default: the latest 20 commits]
    #[arg(value_name = "REV|RANGE", conflicts_with_all = ["staged", "worktree"])]
    pub revisions: Option<String>,
    /// At most N commits, going back from REV
    #[arg(
        short = 'n',
        long = "max-count",
        value_name = "N",
        conflicts_with_all = ["staged", "worktree"]
    )]
    pub limit: Option<usize>,
    /// Score what is staged, as if committed now
    #[arg(long)]
    pub staged: bool,
    /// Score all uncommitted work, untracked files included
    #[arg(long)]
    pub worktree: bool,
    #[command(flatten)]
    pub predicting: PredictorFlags,
}

#[derive(Args)]
pub struct EvalRisk {
    /// Commits, oldest first, with the columns of `export risk`
    #[arg(value_name = "STREAM.csv")]
    pub stream: Option<PathBuf>,
    #[command(flatten)]
    pub predicting: PredictorFlags,
    /// The share of commits that may be tested [default: 0.2, or as configured]
    #[arg(long, value_name = "SHARE", value_parser = values::share)]
    pub test_share: Option<f64>,
    /// Write each prediction to FILE as CSV
    #[arg(long, value_name = "FILE")]
    pub out: Option<PathBuf>,
}

#[derive(Args)]
pub struct PredictorFlags {
    /// [default: logistic, or as configured]
    #[arg(long, value_enum, ignore_case = true)]
    model: Option<RiskModel>,
    /// Which commits get generated tests [default: adaptive, or as configured]
    #[arg(long, value_enum, ignore_case = true)]
    selector: Option<SelectorKind>,
}

impl PredictorFlags {
    /// Lays the flags over the config, and says whether that changed anything.
    pub fn apply(&self, config: &mut Config) -> bool {
        let model = self.model.unwrap_or(config.risk.model);
        let selector = self.selector.unwrap_or(config.risk.selector);
        let is_changed = model != config.risk.model || selector != config.risk.selector;
        config.risk.model = model;
        config.risk.selector = selector;
        is_changed
    }
}

#[derive(Args)]
pub struct Generate {
    /// A commit, or a range such as main..HEAD [default: HEAD, or with --cover the whole branch]
    #[arg(value_name = "REV")]
    pub revision: Option<String>,
    /// Take the uncommitted work instead
    #[arg(long, conflicts_with_all = ["revision", "cached"])]
    pub worktree: bool,
    /// Write tests for the changed lines that no test runs
    #[arg(long, conflicts_with = "cached")]
    pub cover: bool,
    #[arg(
        long,
        value_parser = names::generator(),
        ignore_case = true,
        help = names::generator_help()
    )]
    pub generator: Option<String>,
    /// How long the whole job may take [default: 60s for amplify, else 3m, or as configured]
    #[arg(long, value_name = "TIME", value_parser = time::parse_duration)]
    pub budget: Option<Duration>,
    /// Where the search starts
    #[arg(long, default_value_t = 1)]
    pub seed: u32,
    /// Use the tests on record for this commit, if there are any
    #[arg(long)]
    pub cached: bool,
    /// Add the kept tests to the project, as new files
    #[arg(long)]
    pub save: bool,
    /// The hook's background job: these commits in turn, without the repository's config
    #[arg(long, hide = true, num_args = 1..)]
    pub for_hook: Vec<String>,
    #[command(flatten)]
    pub running: RunnerFlags,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum LabelWord {
    Defective,
    Clean,
    /// Withdraw an earlier label
    None,
}

impl From<LabelWord> for Option<CommitLabel> {
    fn from(word: LabelWord) -> Self {
        match word {
            LabelWord::Defective => Some(CommitLabel::Defective),
            LabelWord::Clean => Some(CommitLabel::Clean),
            LabelWord::None => None,
        }
    }
}
