//! How the predictor has done on this history, and where the fixes go.

use super::eval_risk::{Backtest, DataSet, Judged};
use super::{Workspace, export, risk_settings};
use crate::domain::{CommitLabel, GenerationVerdict, Job, Result};
use crate::learn::metrics::{Prediction, ratio};
use crate::workspace::index::{Index, Locking};

const POINTS: usize = 120;
/// Each point looks back over at least so many commits, and over a tenth of a long history.
const SHORTEST_WINDOW: usize = 100;

pub struct Insights {
    pub backtest: Backtest,
    pub points: Vec<Point>,
    pub trials: usize,
    /// Those that no person has called intended.
    pub finds: usize,
    /// With the number of fixes, most first.
    pub fixed_files: Vec<(String, usize)>,
}

pub struct Point {
    pub time: i64,
    /// G-mean, precision and recall, of the model and of lines added.
    pub figures: [[Option<f64>; 2]; 3],
    /// So far: the commits that needed no generated tests, and the defects among the others.
    pub skipped: usize,
    pub defects_tested: usize,
    pub commits: usize,
    pub defects: usize,
}

pub fn gather(workspace: &Workspace, job: &Job) -> Result<Insights> {
    let history = export::history(workspace, Locking::Wait, job)?;
    let backtest = DataSet::of_history(&history, workspace).backtest(
        &risk_settings(&workspace.config),
        &mut workspace.backend(job),
        job,
    )?;
    let tried: Vec<_> = history
        .iter()
        .filter_map(|commit| commit.scored.as_ref())
        .filter(|scored| scored.finding.is_some())
        .collect();
    let finds = tried.iter().filter(|scored| {
        scored.finding == Some(GenerationVerdict::Defect)
            && scored.label == Some(CommitLabel::Defective)
    });

    let head = workspace.repository.require_head()?;
    let mut fixed_files = Index::with(workspace, Locking::Wait, job, |index| {
        index.stream_to(head)?.fixed_files()
    })?;
    fixed_files.sort_by(|a, b| b.1.cmp(&a.1).then(a.0.cmp(&b.0)));
    Ok(Insights {
        points: points(&backtest.timeline),
        backtest,
        trials: tried.len(),
        finds: finds.count(),
        fixed_files,
    })
}

fn points(timeline: &[Judged]) -> Vec<Point> {
    let window = SHORTEST_WINDOW.max(timeline.len() / 10);
    let mut ends: Vec<_> = (1..=POINTS)
        .map(|step| (timeline.len() * step).div_ceil(POINTS))
        .filter(|end| *end > 0)
        .collect();
    ends.dedup();
    let point = |end: usize| {
        let (so_far, recent) = (&timeline[..end], &timeline[end.saturating_sub(window)..end]);
        let (model, baseline) = (
            figures(recent, |commit| commit.model),
            figures(recent, |commit| commit.baseline),
        );
        let count = |wanted: fn(&&Judged) -> bool| so_far.iter().filter(wanted).count();
        Point {
            time: timeline[end - 1].time,
            figures: std::array::from_fn(|figure| [model[figure], baseline[figure]]),
            skipped: count(|commit| !commit.tested),
            defects_tested: count(|commit| commit.tested && commit.model.actual),
            commits: end,
            defects: count(|commit| commit.model.actual),
        }
    };
    ends.into_iter().map(point).collect()
}

fn figures(commits: &[Judged], said: fn(&Judged) -> Prediction) -> [Option<f64>; 3] {
    let count = |actual, flagged| {
        commits
            .iter()
            .map(said)
            .filter(|p| (p.actual, p.flagged) == (actual, flagged))
            .count()
    };
    let (caught, missed, alarms, cleared) = (
        count(true, true),
        count(true, false),
        count(false, true),
        count(false, false),
    );
    let recall = ratio(caught, caught + missed);
    let g_mean = recall
        .zip(ratio(cleared, cleared + alarms))
        .map(|(recall, specificity)| (recall * specificity).sqrt());
    [g_mean, ratio(caught, caught + alarms), recall]
}
