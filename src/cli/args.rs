//! The commands and flags. Doc comments here are the `--help` text.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum, ValueHint};

use crate::config;
use crate::domain::Verdict;
use crate::risk::{Model, Strategy};

/// Warns about risky commits before you push them. With no command, opens the interactive view.
#[derive(Parser)]
#[command(name = "forewarn", version, max_term_width = 110)]
pub struct Cli {
    /// Run as if started in DIR
    #[arg(short = 'C', value_name = "DIR", value_hint = ValueHint::DirPath)]
    pub directory: Vec<PathBuf>,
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
}

#[derive(Subcommand)]
pub enum Command {
    /// Score commits or uncommitted work, with reasons and advice
    Risk(Risk),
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
