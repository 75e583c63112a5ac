//! Backtests of the risk predictor, on a data set or on the repository's own history.

use std::path::Path;

use rustc_hash::FxHashSet;

use super::export::{self, Reviewed};
use crate::backend::Backend;
use crate::domain::time::{self, DAY, days_between};
use crate::domain::{Advice, Error, Job, Result, RiskLevel};
use crate::history::{Clock, Features, KAMEI_NAMES, Kind};
use crate::learn::metrics::{self, Prediction, Quality};
use crate::reports::table::Table;
use crate::risk::replay::{Recorded, WARM_UP, replay};
use crate::risk::{Assessment, Example, PastCommit, Prior, RiskModel, SelectorKind, Settings};
use crate::workspace::Workspace;
use crate::workspace::index::Locking;

pub struct DataSet {
    stream: Vec<Recorded>,
    ids: Vec<String>,
    first_scored: usize,
    first_tested: usize,
}

pub struct Backtest {
    /// The commits after the warm-up.
    pub predictions: Vec<(String, Assessment)>,
    pub warm_up: usize,
    /// How many predictions could be checked, and how many of those commits were defective.
    pub judged: usize,
    pub defective: usize,
    pub model: Quality,
    pub lines_added: Quality,
    pub brier: Option<f64>,
    pub calibration_error: Option<f64>,
    /// For each level, the share of commits that got it, and the share of those that were defective.
    pub levels: [(RiskLevel, Option<f64>, Option<f64>); 3],
    pub share_tested: Option<f64>,
    /// The share of defective commits that were chosen for testing, and on which tests then failed.
    pub defects_tested: Option<f64>,
    pub fdr: Option<f64>,
    pub(super) timeline: Vec<Judged>,
}

pub(super) struct Judged {
    pub time: i64,
    pub model: Prediction,
    pub baseline: Prediction,
    pub tested: bool,
}

impl DataSet {
    pub fn read(path: &Path) -> Result<Self> {
        let required = [
            &["commit", "time", "fix", "found_after_days"][..],
            &KAMEI_NAMES,
        ]
        .concat();
        let table = Table::read(path, &required)?;
        let column = |name| table.column(name).expect("required columns are present");
        let [commit, time, fix, found_after] =
            ["commit", "time", "fix", "found_after_days"].map(column);
        let (kamei, defective, test_finds) = (
            KAMEI_NAMES.map(column),
            table.column("defective"),
            table.column("test_finds"),
        );

        let mut data = Self {
            stream: Vec::new(),
            ids: Vec::new(),
            first_scored: 0,
            first_tested: WARM_UP,
        };
        let (mut clock, mut seen, mut dates, mut clocks, mut found) = (
            Clock::default(),
            FxHashSet::default(),
            Vec::new(),
            Vec::new(),
            Vec::new(),
        );
        for row in table.rows() {
            let id = row.text(&commit).to_owned();
            if id.is_empty() || !seen.insert(id.clone()) {
                return Err(row.error(format!(
                    "each row needs a commit id of its own, and this one has `{id}`"
                )));
            }
            let mut values = [0.0; 13];
            for (value, column) in values.iter_mut().zip(&kamei) {
                *value = row.amount(column)?.min(1e12) as f32;
            }
            let optional_flag = |column: &Option<_>| {
                column
                    .as_ref()
                    .filter(|column| !row.is_blank(column))
                    .map(|column| row.flag(column))
                    .transpose()
            };
            let date = row.time(&time)?;
            let days = (!row.is_blank(&found_after))
                .then(|| row.amount(&found_after))
                .transpose()?;
            let (now, pause) = (
                clock.advance(date),
                dates.last().map_or(0, |last| date - last),
            );
            data.stream.push(Recorded {
                example: Example::new(
                    &Features::from_kamei(row.flag(&fix)?, values),
                    Kind::Ordinary,
                    date.min(now),
                    pause,
                ),
                clock: now,
                heard_before: None,
                tests_find: optional_flag(&test_finds)?.or(test_finds.as_ref().map(|_| false)),
                truth: if defective.is_some() {
                    optional_flag(&defective)?
                } else {
                    Some(days.is_some())
                },
            });
            data.ids.push(id);
            found.push(days.map(|days| date as f64 + days * DAY as f64));
            dates.push(date);
            clocks.push(now);
        }
        if dates.is_empty() {
            return Err(Error::input(format!(
                "{} has no rows below its header",
                path.display()
            )));
        }
        if 2 * dates.windows(2).filter(|pair| pair[0] > pair[1]).count() > dates.len() {
            return Err(
                Error::input(format!("{} runs backwards in time", path.display()))
                    .hint("sort it oldest first"),
            );
        }
        for (commit, found) in data.stream.iter_mut().zip(found) {
            commit.heard_before =
                found.map(|found| clocks.partition_point(|&clock| (clock as f64) < found));
        }
        data.first_scored = if dates.len() > WARM_UP { WARM_UP } else { 0 };
        Ok(data)
    }

    pub fn of_repository(workspace: &Workspace, job: &Job) -> Result<Self> {
        Ok(Self::of_history(
            &export::history(workspace, Locking::IfFree, job)?,
            workspace,
        ))
    }

    pub(super) fn of_history(history: &[Reviewed], workspace: &Workspace) -> Self {
        let truth = |Reviewed {
                         entry, found_at, ..
                     }: &Reviewed| {
            let waited = days_between(entry.commit.made_at, time::now())
                >= workspace.config.risk.waiting_days.into();
            (entry.commit.kind == Kind::Ordinary && (waited || found_at.is_some()))
                .then_some(found_at.is_some())
        };
        let recorded = |commit: &Reviewed| {
            let by_time =
                |found| history.partition_point(|later| later.entry.commit.clock <= found);
            let heard_before = commit.found_at.map(|found| {
                commit
                    .fixed_by
                    .first()
                    .map_or_else(|| by_time(found), |fix| fix.0 + 1)
            });
            Recorded {
                example: commit.entry.example(),
                clock: commit.entry.commit.clock,
                heard_before,
                tests_find: None,
                truth: truth(commit),
            }
        };
        Self {
            stream: history.iter().map(recorded).collect(),
            ids: history
                .iter()
                .map(|commit| commit.entry.commit.id.to_string())
                .collect(),
            first_scored: if history.len() > 2 * WARM_UP {
                WARM_UP
            } else {
                0
            },
            first_tested: 0,
        }
    }

    pub fn backtest(
        &self,
        settings: &Settings,
        backend: &mut Backend,
        job: &Job,
    ) -> Result<Backtest> {
        let mut run = |settings| replay(&self.stream, self.first_tested, settings, backend, job);
        let assessments = run(settings)?;
        let baseline = run(&Settings {
            model: RiskModel::LinesAdded,
            strategy: SelectorKind::None,
            ..*settings
        })?;
        let scored = self.first_scored..self.stream.len();
        let judged = |assessments: &[Option<Assessment>]| -> Vec<(usize, Assessment, bool)> {
            scored
                .clone()
                .filter_map(|i| Some((i, assessments[i]?, self.stream[i].truth?)))
                .collect()
        };
        let predictions = |judged: &[(usize, Assessment, bool)]| -> Vec<Prediction> {
            let prediction = |&(_, said, actual): &(usize, Assessment, bool)| Prediction {
                actual,
                flagged: said.level > RiskLevel::Low,
                score: said.probability.into(),
            };
            judged.iter().map(prediction).collect()
        };
        let (rows, baseline) = (judged(&assessments), predictions(&judged(&baseline)));
        let run = predictions(&rows);
        let count = |wanted: &dyn Fn(usize, &Assessment, bool) -> bool| {
            rows.iter()
                .filter(|row| wanted(row.0, &row.1, row.2))
                .count()
        };
        let tested = |said: &Assessment| said.advice == Advice::GenerateTests;
        let defective = count(&|_, _, actual| actual);
        let found = count(&|i, said, _| tested(said) && self.stream[i].tests_find == Some(true));
        Ok(Backtest {
            predictions: scored
                .clone()
                .filter_map(|i| Some((self.ids[i].clone(), assessments[i]?)))
                .collect(),
            timeline: (rows.iter().zip(&run).zip(&baseline))
                .map(|((row, model), baseline)| Judged {
                    time: self.stream[row.0].clock,
                    model: *model,
                    baseline: *baseline,
                    tested: tested(&row.1),
                })
                .collect(),
            warm_up: self.first_scored,
            judged: rows.len(),
            defective,
            model: metrics::quality(&run),
            lines_added: metrics::quality(&baseline),
            brier: metrics::brier(&run),
            calibration_error: metrics::calibration_error(&run),
            levels: [RiskLevel::High, RiskLevel::Medium, RiskLevel::Low].map(|level| {
                let given = count(&|_, said, _| said.level == level);
                (
                    level,
                    metrics::ratio(given, rows.len()),
                    metrics::ratio(
                        count(&|_, said, actual| said.level == level && actual),
                        given,
                    ),
                )
            }),
            share_tested: metrics::ratio(count(&|_, said, _| tested(said)), rows.len()),
            defects_tested: metrics::ratio(
                count(&|_, said, actual| tested(said) && actual),
                defective,
            ),
            fdr: metrics::ratio(found, defective)
                .filter(|_| self.stream.iter().any(|commit| commit.tests_find.is_some())),
        })
    }
}

/// Fits a prior to forewarn's own mining of these repositories.
pub fn fit_prior(repositories: &[impl AsRef<Path>], job: &Job) -> Result<Prior> {
    let mine = |path: &Path| {
        let workspace = Workspace::open(path)?;
        let history = export::history(&workspace, Locking::Wait, job)?;
        let end = history.last().map_or(0, |last| last.entry.commit.clock);
        let past = |Reviewed {
                        entry, found_at, ..
                    }: &Reviewed| PastCommit {
            features: entry.commit.features,
            pause: entry.pause,
            observed_days: days_between(entry.commit.made_at, end),
            found_after_days: found_at.map(|found| days_between(entry.commit.made_at, found)),
        };
        let name = workspace
            .repository
            .root()
            .file_name()
            .unwrap_or_default()
            .to_string_lossy();
        let name = format!("{name} at {}", workspace.repository.require_head()?.short());
        Ok((
            name,
            history
                .iter()
                .filter(|commit| commit.entry.commit.kind == Kind::Ordinary)
                .map(past)
                .collect(),
        ))
    };
    Ok(Prior::fit(
        &repositories
            .iter()
            .map(|path| mine(path.as_ref()))
            .collect::<Result<Vec<_>>>()?,
    ))
}
