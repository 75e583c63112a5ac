//! Gathers how the predictor has done on this history, and which files get the fixes.

use super::{eval_risk, export};
use crate::domain::{Job, Result};
use crate::history::FixedFile;
use crate::risk::backtest::Backtest;
use crate::risk::trend::{self, TrendPoint};
use crate::workspace::index::{Index, Locking};
use crate::workspace::{Workspace, risk_settings};

/// All that the Insights tab shows about risk.
pub struct Insights {
    pub backtest: Backtest,
    /// The backtest's figures over time.
    pub points: Vec<TrendPoint>,
    /// The number of commits for which tests were generated.
    pub commits_tested: usize,
    /// The number of those with a find for which the commit is labelled defective.
    pub defects_found: usize,
    /// The files that have been fixed, with the most fixed first.
    pub most_fixed: Vec<FixedFile>,
}

pub fn gather(workspace: &Workspace, job: &Job) -> Result<Insights> {
    let history = export::history(workspace, Locking::Wait, job)?;
    let data = eval_risk::data_set_of(&history, workspace);
    let settings = risk_settings(&workspace.config);
    let backtest = eval_risk::run_backtest(&data, &settings, &mut workspace.backend(job), job)?;

    let head = workspace.repository.require_head()?;
    let most_fixed = Index::with(workspace, Locking::Wait, job, |index| {
        index.stream_to(head)?.most_fixed_files()
    })?;

    let scored = || history.iter().filter_map(|commit| commit.scored.as_ref());
    Ok(Insights {
        points: trend::points(&backtest.judged),
        backtest,
        commits_tested: scored()
            .filter(|commit| commit.generation_verdict.is_some())
            .count(),
        defects_found: scored().filter(|commit| commit.has_standing_find()).count(),
        most_fixed,
    })
}
