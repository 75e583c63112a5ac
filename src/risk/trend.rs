//! Follows a backtest's figures over time, for charts.

use super::backtest::{JudgedCommit, count};
use crate::learn::metrics::{ConfusionMatrix, Prediction};

const MAX_POINTS: usize = 120;
/// Each point looks back over at least this many commits.
const MIN_WINDOW: usize = 100;
/// In a long history, each point looks back over one part in this many.
const WINDOW_DIVISOR: usize = 10;

/// The figures of a backtest as they stood after some number of commits.
#[derive(Debug, Clone, PartialEq)]
pub struct TrendPoint {
    /// The stream time of the last of those commits.
    pub time: i64,
    pub model: RecentQuality,
    /// The baseline, which ranks commits by lines of production code added alone.
    pub code_added: RecentQuality,
    /// How many commits have been judged so far.
    pub commits: usize,
    /// How many of them needed no generated tests.
    pub skipped: usize,
    /// How many of them were defective.
    pub defects: usize,
    /// How many of the defective ones were chosen for testing.
    pub defects_tested: usize,
}

/// How good the predictions were over the commits just before a point.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct RecentQuality {
    pub g_mean: Option<f64>,
    pub precision: Option<f64>,
    pub recall: Option<f64>,
}

impl RecentQuality {
    fn of(predictions: impl Iterator<Item = Prediction>) -> Self {
        let matrix = ConfusionMatrix::count(predictions);
        Self {
            g_mean: matrix.g_mean(),
            precision: matrix.precision(),
            recall: matrix.recall(),
        }
    }
}

/// Returns points that are evenly spaced in commits. The last one covers all the commits.
pub fn points(judged: &[JudgedCommit]) -> Vec<TrendPoint> {
    if judged.is_empty() {
        return Vec::new();
    }
    let window = MIN_WINDOW.max(judged.len() / WINDOW_DIVISOR);
    let mut ends: Vec<usize> = (1..=MAX_POINTS)
        .map(|point| (judged.len() * point).div_ceil(MAX_POINTS))
        .collect();
    ends.dedup();
    ends.into_iter()
        .map(|end| point_after(&judged[..end], window))
        .collect()
}

fn point_after(so_far: &[JudgedCommit], window: usize) -> TrendPoint {
    let recent = &so_far[so_far.len().saturating_sub(window)..];
    TrendPoint {
        time: so_far[so_far.len() - 1].stream_time,
        model: RecentQuality::of(recent.iter().map(|commit| commit.model)),
        code_added: RecentQuality::of(recent.iter().map(|commit| commit.code_added)),
        commits: so_far.len(),
        skipped: count(so_far, |commit| !commit.was_tested),
        defects: count(so_far, JudgedCommit::is_defective),
        defects_tested: count(so_far, JudgedCommit::is_tested_defect),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::domain::RiskLevel;

    /// Makes a commit of each letter: `D` and `d` are defective, `C` and `c` are clean, and the
    /// model flagged and tested the capitals. The baseline flagged nothing.
    fn judged(letters: &str) -> Vec<JudgedCommit> {
        let mut commits = Vec::new();
        for (position, letter) in letters.chars().enumerate() {
            let prediction = |flagged| Prediction {
                actual: letter.eq_ignore_ascii_case(&'d'),
                flagged,
                score: 0.0,
            };
            commits.push(JudgedCommit {
                stream_time: position as i64,
                model: prediction(letter.is_uppercase()),
                lines_added: prediction(false),
                code_added: prediction(false),
                level: RiskLevel::Low,
                was_tested: letter.is_uppercase(),
                tests_found_defect: false,
            });
        }
        commits
    }

    fn last_point(letters: &str) -> TrendPoint {
        points(&judged(letters)).pop().unwrap()
    }

    #[test]
    fn there_is_a_point_for_each_commit_up_to_a_limit() {
        for (commits, point_count) in [(0, 0), (1, 1), (7, 7), (120, 120), (1000, 120)] {
            let points = points(&judged(&"c".repeat(commits)));
            assert_eq!(points.len(), point_count, "{commits} commits");
            assert_eq!(points.last().map_or(0, |last| last.commits), commits);
        }
    }

    #[test]
    fn quality_comes_from_plain_counts() {
        // Each case gives the commits, and then the G-mean, the precision and the recall.
        let cases = [
            ("Dc", Some(1.0), Some(1.0), Some(1.0)),
            ("DdCc", Some(0.5), Some(0.5), Some(0.5)),
            ("DCCCc", Some(0.5), Some(0.25), Some(1.0)),
            ("dc", Some(0.0), None, Some(0.0)),
            ("Cc", None, Some(0.0), None),
        ];
        for (letters, g_mean, precision, recall) in cases {
            let expected = RecentQuality {
                g_mean,
                precision,
                recall,
            };
            assert_eq!(last_point(letters).model, expected, "{letters}");
        }
    }

    #[test]
    fn quality_forgets_old_commits_and_the_totals_do_not() {
        let point = last_point(&format!("ddD{}", "c".repeat(MIN_WINDOW - 1)));
        assert_eq!(point.model.recall, Some(1.0));
        assert_eq!(point.code_added.recall, Some(0.0));
        assert_eq!(point.defects, 3);
        assert_eq!(point.defects_tested, 1);
        assert_eq!(point.skipped, 101);
        assert_eq!(point.time, 101);
    }
}
