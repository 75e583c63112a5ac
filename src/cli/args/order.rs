//! The flags of the commands that order tests and classes.

use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, ValueHint};

use super::{names, values};
use crate::class_order;
use crate::deps::classes::Level;
use crate::domain::time;
use crate::language::runner::Runner;
use crate::test_order::{self, Encoder, Objective};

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
    /// Give the plan for packages or modules, with the references that would break their cycles
    #[arg(
        long,
        value_name = "LEVEL",
        value_enum,
        default_value_t,
        ignore_case = true
    )]
    pub by: Level,
    /// Write the skeleton of an integration test into DIR for each step that needs stubs
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath, conflicts_with_all = ["graph", "by"])]
    pub write_stubs: Option<PathBuf>,
    /// Also show the cost of each stub, and the research measures of the order
    #[arg(long)]
    pub measures: bool,
    /// Leave out calls that reach a class only through its supertype
    #[arg(long = "static")]
    pub is_static: bool,
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    pub solver: class_order::Solver,
    /// After this long, give the best order so far
    #[arg(long, value_name = "TIME", value_parser = time::parse_duration, default_value = "60s")]
    pub time_limit: Duration,
    /// How many episodes a learning solver trains for
    #[arg(
        long,
        value_name = "N",
        default_value_t = class_order::Settings::default().episodes,
        value_parser = clap::value_parser!(u32).range(1..)
    )]
    pub episodes: u32,
    /// Where a learning solver starts
    #[arg(long, default_value_t = class_order::Settings::default().seed)]
    pub seed: u32,
    /// The cost worth paying to move the most important or fault-prone class from last to first
    #[arg(long, value_name = "COST", value_parser = values::priority_weight, default_value = "0")]
    pub priority_weight: f64,
    /// Also write the graph to FILE: as Graphviz (.dot, .gv), Mermaid (.mmd, .md) or else JSON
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
    #[arg(
        long = "for",
        value_name = "RUNNER",
        value_parser = names::runner(), conflicts_with = "plan"
    )]
    pub runner: Option<&'static dyn Runner>,
    /// Also write the order to FILE as CSV
    #[arg(long, value_name = "FILE")]
    pub out: Option<PathBuf>,
    #[command(flatten)]
    pub ordering: OrderFlags,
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
    pub ordering: OrderFlags,
}

/// What every command that orders tests takes.
#[derive(Args)]
pub struct OrderFlags {
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    model: test_order::OrderModel,
    /// How texts become vectors
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    encoder: Encoder,
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    objective: Objective,
}

impl OrderFlags {
    pub fn settings(&self) -> test_order::OrderSettings {
        test_order::OrderSettings {
            model: self.model,
            encoder: self.encoder,
            objective: self.objective,
        }
    }
}
