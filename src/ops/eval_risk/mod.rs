//! Backtests the risk predictor on a data file or on a repository's history.

mod data_file;

use std::path::{Path, PathBuf};

pub use data_file::read_data_file;

use super::export::{self, ReviewedCommit};
use crate::backend::Backend;
use crate::domain::{Job, Result, time};
use crate::risk::backtest::{self, Backtest, SelectionFigures};
use crate::risk::data_set::DataSet;
use crate::risk::prior_fitting::ObservedHistory;
use crate::risk::{RiskSettings, SelectorKind};
use crate::workspace::Workspace;
use crate::workspace::index::Locking;

/// A backtest, with what is needed to put it in context.
pub struct RiskEvaluation {
    pub backtest: Backtest,
    /// If the selector is the DQN, this is how the default one does when it tests as many commits.
    pub default_selector: Option<SelectionFigures>,
    /// Whether a simulated inspector told the model the truth about flagged commits.
    pub reads_truth: bool,
}

pub fn evaluate(
    data: &DataSet,
    settings: &RiskSettings,
    backend: &mut Backend,
    job: &Job,
) -> Result<RiskEvaluation> {
    let backtest = run_backtest(data, settings, backend, job)?;
    let mut default_selector = None;
    if settings.uses_dqn() {
        let with_same_budget = RiskSettings {
            selector: SelectorKind::default(),
            test_share: backtest.selection.share_tested,
            ..*settings
        };
        default_selector = Some(run_backtest(data, &with_same_budget, backend, job)?.selection);
    }
    Ok(RiskEvaluation {
        backtest,
        default_selector,
        reads_truth: settings.uses_inspector(),
    })
}

pub(super) fn run_backtest(
    data: &DataSet,
    settings: &RiskSettings,
    backend: &mut Backend,
    job: &Job,
) -> Result<Backtest> {
    if settings.uses_dqn() {
        backend.require_worker()?;
    }
    let mut train_agent = |agent, batches| backend.train_dqn(agent, batches);
    backtest::run(data, settings, &mut train_agent, job)
}

/// Loads HEAD's history as a data set.
pub fn read_repository(workspace: &Workspace, job: &Job) -> Result<DataSet> {
    let history = export::history(workspace, Locking::IfFree, job)?;
    Ok(data_set_of(&history, workspace))
}

pub(super) fn data_set_of(history: &[ReviewedCommit], workspace: &Workspace) -> DataSet {
    let commits: Vec<_> = history.iter().map(ReviewedCommit::with_hindsight).collect();
    DataSet::from_history(&commits, workspace.config.risk.waiting_days, time::now())
}

/// Mines these repositories, for a prior to be fitted to them.
pub fn observe(repositories: &[PathBuf], job: &Job) -> Result<Vec<ObservedHistory>> {
    let paths = repositories.iter();
    paths.map(|path| observe_history(path, job)).collect()
}

fn observe_history(path: &Path, job: &Job) -> Result<ObservedHistory> {
    let workspace = Workspace::open(path)?;
    let history = export::history(&workspace, Locking::Wait, job)?;
    let commits: Vec<_> = history.iter().map(ReviewedCommit::with_hindsight).collect();

    let folder = workspace.repository.root().file_name().unwrap_or_default();
    let head = workspace.repository.require_head()?;
    let name = format!("{} at {}", folder.to_string_lossy(), head.short());
    Ok(ObservedHistory::new(name, &commits))
}
