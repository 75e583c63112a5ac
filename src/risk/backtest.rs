//! Replays a data set, and measures how the model and the selector did against the truth and
//! against ranking by size alone.

use super::assessment::Assessment;
use super::data_set::DataSet;
use super::dqn::TrainAgent;
use super::replay::replay;
use super::settings::RiskSettings;
use crate::config::{RiskModel, SelectorKind};
use crate::domain::{Job, Result, RiskLevel};
use crate::learn::metrics::{self, Prediction, Quality, ratio};

/// The results of a backtest. A figure that is undefined is `None`.
pub struct Backtest {
    /// What was said of each commit after the warm-up, whether or not its truth is known.
    pub assessed: Vec<AssessedCommit>,
    pub warm_up: usize,
    /// The commits after the warm-up whose truth is known. All figures are about these.
    pub judged: Vec<JudgedCommit>,
    /// How many of the judged commits were defective.
    pub defective: usize,
    pub model: Quality,
    /// The baseline that ranks commits by lines added alone.
    pub lines_added: Quality,
    /// The stronger baseline, which counts only lines of production code.
    pub code_added: Quality,
    pub brier: Option<f64>,
    pub calibration_error: Option<f64>,
    /// The highest level comes first.
    pub levels: [LevelFigures; 3],
    pub selection: SelectionFigures,
}

pub struct AssessedCommit {
    pub id: String,
    pub assessment: Assessment,
}

/// What was said of a commit, beside the truth.
pub struct JudgedCommit {
    pub(super) stream_time: i64,
    pub(super) model: Prediction,
    pub(super) lines_added: Prediction,
    pub(super) code_added: Prediction,
    pub(super) level: RiskLevel,
    pub(super) was_tested: bool,
    pub(super) tests_found_defect: bool,
}

/// How often a risk level was given, and how often it was deserved.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct LevelFigures {
    pub level: RiskLevel,
    pub share_of_commits: Option<f64>,
    /// The share of defective commits among those that got this level.
    pub share_defective: Option<f64>,
}

/// How well the selector spent its tests.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct SelectionFigures {
    pub share_tested: Option<f64>,
    /// The share of the defective commits that were chosen for testing.
    pub defects_tested: Option<f64>,
    /// The paper's FDR: the number of commits on which tests then failed, over the number of
    /// defective commits. It is defined only if the data says what tests would find.
    pub fault_detection_rate: Option<f64>,
}

/// `train_agent` is called only if the selector is the DQN.
pub fn run(
    data: &DataSet,
    settings: &RiskSettings,
    train_agent: &mut TrainAgent,
    job: &Job,
) -> Result<Backtest> {
    let baseline = |model| RiskSettings {
        model,
        selector: SelectorKind::None,
        ..*settings
    };
    let by_model = replay(data, settings, train_agent, job)?;
    let by_lines = replay(data, &baseline(RiskModel::LinesAdded), train_agent, job)?;
    let by_code = replay(data, &baseline(RiskModel::CodeAdded), train_agent, job)?;

    let mut assessed = Vec::new();
    let mut judged = Vec::new();
    for (position, commit) in data.commits.iter().enumerate().skip(data.warm_up) {
        let Some(assessment) = by_model[position] else {
            continue;
        };
        assessed.push(AssessedCommit {
            id: commit.id.clone(),
            assessment,
        });
        if let Some(is_defective) = commit.is_defective
            && let Some(of_lines) = by_lines[position]
            && let Some(of_code) = by_code[position]
        {
            let was_tested = assessment.advises_tests();
            judged.push(JudgedCommit {
                stream_time: commit.stream_time,
                model: prediction(&assessment, is_defective),
                lines_added: prediction(&of_lines, is_defective),
                code_added: prediction(&of_code, is_defective),
                level: assessment.level,
                was_tested,
                tests_found_defect: was_tested && commit.tests_would_find == Some(true),
            });
        }
    }
    Ok(Backtest::new(data, assessed, judged))
}

fn prediction(assessment: &Assessment, is_defective: bool) -> Prediction {
    Prediction {
        actual: is_defective,
        flagged: assessment.is_flagged(),
        score: assessment.probability.into(),
    }
}

impl Backtest {
    fn new(data: &DataSet, assessed: Vec<AssessedCommit>, judged: Vec<JudgedCommit>) -> Self {
        let by_model: Vec<_> = judged.iter().map(|commit| commit.model).collect();
        let by_lines: Vec<_> = judged.iter().map(|commit| commit.lines_added).collect();
        let by_code: Vec<_> = judged.iter().map(|commit| commit.code_added).collect();
        let levels = [RiskLevel::High, RiskLevel::Medium, RiskLevel::Low];
        Self {
            assessed,
            warm_up: data.warm_up,
            defective: count(&judged, JudgedCommit::is_defective),
            model: metrics::quality(&by_model),
            lines_added: metrics::quality(&by_lines),
            code_added: metrics::quality(&by_code),
            brier: metrics::brier(&by_model),
            calibration_error: metrics::calibration_error(&by_model),
            levels: levels.map(|level| LevelFigures::new(level, &judged)),
            selection: SelectionFigures::new(&judged, data.has_test_results()),
            judged,
        }
    }

    /// Says in a sentence what the scores are good for, unless no defect is known.
    pub fn headline(&self) -> Option<String> {
        Some(format!(
            "The riskiest tenth of commits held {:.0}% of those later fixed; the tenth that added \
             most code held {:.0}%.",
            self.model.share_in_top_tenth? * 100.0,
            self.code_added.share_in_top_tenth? * 100.0
        ))
    }
}

impl JudgedCommit {
    pub(super) fn is_defective(&self) -> bool {
        self.model.actual
    }

    pub(super) fn is_tested_defect(&self) -> bool {
        self.was_tested && self.is_defective()
    }
}

impl LevelFigures {
    fn new(level: RiskLevel, judged: &[JudgedCommit]) -> Self {
        let at_level = count(judged, |commit| commit.level == level);
        let defective = count(judged, |commit| {
            commit.level == level && commit.is_defective()
        });
        Self {
            level,
            share_of_commits: ratio(at_level, judged.len()),
            share_defective: ratio(defective, at_level),
        }
    }
}

impl SelectionFigures {
    fn new(judged: &[JudgedCommit], has_test_results: bool) -> Self {
        let defective = count(judged, JudgedCommit::is_defective);
        let fault_detection_rate = if has_test_results {
            ratio(count(judged, |commit| commit.tests_found_defect), defective)
        } else {
            None
        };
        Self {
            share_tested: ratio(count(judged, |commit| commit.was_tested), judged.len()),
            defects_tested: ratio(count(judged, JudgedCommit::is_tested_defect), defective),
            fault_detection_rate,
        }
    }
}

pub(super) fn count(commits: &[JudgedCommit], matches: impl Fn(&JudgedCommit) -> bool) -> usize {
    commits.iter().filter(|commit| matches(commit)).count()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::backend::{DQN_HIDDEN_UNITS, DQN_INPUTS, DqnAgent};
    use crate::domain::time::DAY;
    use crate::history::Features;
    use crate::risk::data_set::DataFileRow;

    const COMMITS: i64 = 600;

    /// One commit a day. Every fifth is large and defective, and is found out after three days.
    /// Tests would find every other one of those defects.
    fn rows() -> Vec<DataFileRow> {
        let mut rows = Vec::new();
        for day in 0..COMMITS {
            let is_defective = day % 5 == 0;
            let lines = if is_defective { 500.0 } else { 5.0 };
            rows.push(DataFileRow {
                id: day.to_string(),
                authored_at: day * DAY,
                features: Features {
                    lines_added: lines,
                    code_added: lines,
                    ..Features::default()
                },
                found_after_days: if is_defective { Some(3.0) } else { None },
                is_defective: Some(is_defective),
                tests_would_find: Some(day % 10 == 0),
            });
        }
        rows
    }

    fn settings(model: RiskModel, selector: SelectorKind) -> RiskSettings {
        RiskSettings {
            model,
            selector,
            test_share: None,
            waiting_days: 15,
            reads_data_file: false,
        }
    }

    fn backtest(rows: Vec<DataFileRow>, settings: RiskSettings) -> Backtest {
        let data = DataSet::from_rows(rows);
        let mut no_training = |_, _| panic!("only the DQN is trained");
        run(&data, &settings, &mut no_training, &Job::default()).unwrap()
    }

    #[test]
    fn models_that_learn_find_a_plain_pattern() {
        for model in [
            RiskModel::Boosted,
            RiskModel::Logistic,
            RiskModel::Odasc,
            RiskModel::Humla,
        ] {
            let backtest = backtest(rows(), settings(model, SelectorKind::None));
            assert_eq!(backtest.judged.len(), 100, "{model:?}");
            assert_eq!(backtest.defective, 20, "{model:?}");
            assert_eq!(backtest.model.auc, Some(1.0), "{model:?}");
        }
    }

    #[test]
    fn the_figures_of_a_selector_follow_from_what_it_tested() {
        // Each case gives the share tested, the share of defects tested, and the share found.
        let cases = [
            (SelectorKind::None, 0.0, 0.0, 0.0),
            (SelectorKind::Threshold, 0.2, 1.0, 0.5),
        ];
        for (selector, share_tested, defects_tested, share_found) in cases {
            let backtest = backtest(rows(), settings(RiskModel::LinesAdded, selector));
            let expected = SelectionFigures {
                share_tested: Some(share_tested),
                defects_tested: Some(defects_tested),
                fault_detection_rate: Some(share_found),
            };
            assert_eq!(backtest.selection, expected, "{selector:?}");
        }
    }

    #[test]
    fn each_level_gets_its_share_of_commits_and_of_defects() {
        let backtest = backtest(rows(), settings(RiskModel::LinesAdded, SelectorKind::None));
        let expected = [
            (RiskLevel::High, Some(0.0), None),
            (RiskLevel::Medium, Some(0.2), Some(1.0)),
            (RiskLevel::Low, Some(0.8), Some(0.0)),
        ];
        let actual = backtest.levels.map(|figures| {
            (
                figures.level,
                figures.share_of_commits,
                figures.share_defective,
            )
        });
        assert_eq!(actual, expected);
    }

    #[test]
    fn what_the_data_does_not_know_is_left_out_of_the_figures() {
        let mut rows = rows();
        for row in &mut rows {
            row.tests_would_find = None;
        }
        rows[599].is_defective = None;
        let backtest = backtest(rows, settings(RiskModel::Prior, SelectorKind::Threshold));
        assert_eq!(backtest.assessed.len(), 100);
        assert_eq!(backtest.judged.len(), 99);
        assert_eq!(backtest.selection.fault_detection_rate, None);
    }

    #[test]
    fn a_defect_changes_no_score_before_it_is_found() {
        let scores = |found_after_days| {
            let mut rows = rows();
            rows[501].found_after_days = found_after_days;
            let backtest = backtest(rows, settings(RiskModel::Logistic, SelectorKind::None));
            let assessed = backtest.assessed.iter();
            Vec::from_iter(assessed.map(|commit| commit.assessment.probability))
        };
        let never_found = scores(None);
        let found_on_day_550 = scores(Some(49.0));
        assert_eq!(never_found[..50], found_on_day_550[..50]);
        assert_ne!(never_found[50..], found_on_day_550[50..]);
    }

    #[test]
    fn the_dqn_follows_the_agent_that_training_returns() {
        let weight_count = (DQN_INPUTS + 1) * DQN_HIDDEN_UNITS + (DQN_HIDDEN_UNITS + 1) * 2;
        // The last weight is the bias of the value of testing.
        for (bias_for_testing, expected_share) in [(1.0, 0.85..=1.0), (-1.0, 0.0..=0.15)] {
            let mut weights = vec![0.0; weight_count];
            *weights.last_mut().unwrap() = bias_for_testing;
            let mut steps = 0;
            let mut train_agent = |_, batches: Vec<_>| {
                steps += batches.len() as i32;
                Ok(DqnAgent {
                    weights: weights.clone(),
                    steps,
                    ..DqnAgent::default()
                })
            };
            let settings = settings(RiskModel::Prior, SelectorKind::Dqn);
            let data = DataSet::from_rows(rows());
            let backtest = run(&data, &settings, &mut train_agent, &Job::default()).unwrap();
            let share_tested = backtest.selection.share_tested.unwrap();
            assert!(expected_share.contains(&share_tested), "{share_tested}");
        }
    }
}
