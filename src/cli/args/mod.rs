//! The commands and flags. Doc comments in this folder are the `--help` text.

mod ci;
mod names;
mod order;
mod risk;
mod testing;
mod values;

use std::path::PathBuf;
use std::time::Duration;

pub use ci::{Ci, EvalBuilds, Simulate};
use clap::{Args, Parser, Subcommand, ValueEnum, ValueHint};
pub use order::{EvalTests, OrderClasses, OrderTests};
pub use risk::{EvalRisk, Generate, LabelWord, Risk};
pub use testing::{Check, Culprit, Diff, EvalTriage, Forget, Import, RunOrder, Test, Triage};

use crate::config::{Device, Torch};
use crate::domain::time;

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
    #[command(flatten)]
    pub neural: NeuralFlags,
    #[command(subcommand)]
    pub command: Option<Command>,
}

// The flags for the methods that run in the libtorch worker. A doc comment would become help text.
#[derive(Args)]
pub struct NeuralFlags {
    /// Where the neural methods run: auto, cpu, cuda, cuda:N or mps
    #[arg(long, global = true, value_parser = values::device)]
    device: Option<Device>,
    /// For --encoder sbert: a name on the Hugging Face hub, or a folder
    #[arg(long, global = true, value_name = "MODEL")]
    sentence_model: Option<String>,
}

impl NeuralFlags {
    /// Lays the flags over the configured settings.
    pub fn over(&self, mut settings: Torch) -> Torch {
        if let Some(device) = &self.device {
            settings.device = device.clone();
        }
        if let Some(model) = &self.sentence_model {
            settings.sentence_model = model.clone();
        }
        settings
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Json,
    /// For a pull request; `check` and `diff` only
    Markdown,
    /// Annotations for GitHub Actions; `check` only
    Github,
    /// As path:line: message, for editors; `check` only
    Lines,
    /// For a spreadsheet; `order tests` only
    Csv,
}

#[derive(Subcommand)]
pub enum Command {
    /// Say whether the branch is ready to push: run the affected tests, and look for what they miss
    Check(Check),
    /// Score commits or uncommitted work, with reasons and advice
    Risk(Risk),
    /// Show the methods that a change touched, and the changed lines that no test ran
    Diff(Diff),
    /// Run the tests, and record what each one did and covered
    Test(Test),
    /// Generate tests that show what behaviour a commit changed, or that cover new code
    Generate(Generate),
    /// Rank the methods most likely to be behind the failing tests
    Triage(Triage),
    /// Find the commits that made tests fail
    Culprit(Culprit),
    /// Propose an order for tests, or for integrating classes
    #[command(subcommand)]
    Order(Order),
    /// Predict the build, or simulate batching builds
    #[command(subcommand)]
    Ci(Ci),
    /// Record other tools' test and coverage reports, or CI builds
    Import(Import),
    /// Take a run of tests off the record, such as one with a wrong setup
    Forget(Forget),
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
        /// The hook's background job, which must not start libtorch
        #[arg(long, hide = true)]
        for_hook: bool,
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
    /// Write a man page for each command into a folder
    Man { folder: std::path::PathBuf },
}

#[derive(Subcommand)]
pub enum Order {
    /// List the tests, likeliest to fail first
    Tests(OrderTests),
    /// Plan the integration of classes, with the cheapest stubs
    Classes(OrderClasses),
}

#[derive(Subcommand)]
pub enum Hook {
    /// Add forewarn to this repository's pre-push hook, and index the history
    Install {
        /// Run `check` on each push, and stop the push for a new failure or a crash [default: 60s]
        #[arg(long, value_name = "BUDGET", num_args = 0..=1, default_missing_value = "60s", value_parser = time::parse_duration)]
        check: Option<Duration>,
    },
    /// Take forewarn out of the pre-push hook
    Uninstall,
    /// What the hook runs; takes git's arguments and input
    PrePush(PrePush),
}

#[derive(Args)]
pub struct PrePush {
    /// The exit status with which a gate stops the push
    #[arg(long, hide = true, default_value_t = crate::cli::status::FINDING)]
    pub gate_status: u8,
    /// Run `check` on what is pushed, for this long
    #[arg(long, value_name = "BUDGET", value_parser = time::parse_duration)]
    pub check: Option<Duration>,
    /// The remote's name and address
    #[arg(
        value_name = "REMOTE",
        trailing_var_arg = true,
        allow_hyphen_values = true
    )]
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
    /// Replay the build predictor over recorded builds
    Builds(EvalBuilds),
    /// Print the sentence embeddings of a JSON list of texts
    #[command(hide = true)]
    Embed { texts: PathBuf },
    /// Fit a prior to these repositories and print it
    #[command(hide = true)]
    Prior {
        #[arg(required = true)]
        repositories: Vec<PathBuf>,
        /// Fit the default model's trees, in place of the linear prior
        #[arg(long)]
        trees: bool,
    },
}
