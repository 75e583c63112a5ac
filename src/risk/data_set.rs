//! Builds the stream that a backtest replays, from a data file's rows or from a mined history.

use super::example::Example;
use super::inputs::HORIZON_DAYS;
use crate::domain::time::{DAY, days_between};
use crate::history::{CommitKind, Features, MinedCommit, StreamClock};

/// In a stream that is long enough, this many commits at the start are only learned from.
const WARM_UP: usize = 500;

/// A stream of commits, each with what became of it and when that became known.
pub struct DataSet {
    pub(super) commits: Vec<BacktestCommit>,
    /// How many commits at the start are left out of the figures.
    pub(super) warm_up: usize,
    /// The commits before this position get no tests.
    pub(super) first_testable: usize,
    pub(super) is_from_file: bool,
}

pub(super) struct BacktestCommit {
    pub id: String,
    /// The commit as it looked when it was made.
    pub example: Example,
    pub stream_time: i64,
    /// The position of the first commit before which this one's defect is known.
    pub defect_known_from: Option<usize>,
    /// The same, if only sure fixes count.
    pub sure_defect_known_from: Option<usize>,
    /// Whether generated tests would find a defect, if the data says. The predictor hears of this
    /// only if it selects the commit.
    pub tests_would_find: Option<bool>,
    /// The truth, or `None` where it is too early to tell. Only the figures and a simulated
    /// inspector may read it.
    pub is_defective: Option<bool>,
}

/// One commit of a data file.
pub struct DataFileRow {
    pub id: String,
    pub authored_at: i64,
    pub features: Features,
    pub found_after_days: Option<f64>,
    /// This is `None` where the file does not know.
    pub is_defective: Option<bool>,
    pub tests_would_find: Option<bool>,
}

/// One commit of a mined history, with what later showed it to be defective.
pub struct CommitWithHindsight<'a> {
    pub commit: &'a MinedCommit,
    pub seconds_since_previous: i64,
    /// When a fix or a label first showed a defect.
    pub defect_found_at: Option<i64>,
    /// The stream position of the first fix that indicts it.
    pub first_fix_position: Option<usize>,
    pub first_sure_fix_position: Option<usize>,
}

impl DataSet {
    /// The rows must come oldest first.
    pub fn from_rows(rows: Vec<DataFileRow>) -> Self {
        let mut clock = StreamClock::default();
        let stream_times: Vec<i64> = rows
            .iter()
            .map(|row| clock.advance(row.authored_at))
            .collect();

        let mut commits = Vec::with_capacity(rows.len());
        let mut previous_authored_at = None;
        for (row, &stream_time) in rows.into_iter().zip(&stream_times) {
            let authored_at = row.authored_at;
            let seconds_since_previous = authored_at - previous_authored_at.unwrap_or(authored_at);
            previous_authored_at = Some(authored_at);
            commits.push(BacktestCommit {
                example: Example::new(
                    row.features,
                    CommitKind::Ordinary,
                    authored_at.min(stream_time),
                    seconds_since_previous,
                ),
                stream_time,
                defect_known_from: row.defect_known_from(&stream_times),
                sure_defect_known_from: row.defect_known_from(&stream_times),
                tests_would_find: row.tests_would_find,
                is_defective: row.is_defective,
                id: row.id,
            });
        }
        Self {
            warm_up: if commits.len() > WARM_UP { WARM_UP } else { 0 },
            first_testable: WARM_UP,
            is_from_file: true,
            commits,
        }
    }

    /// A commit with no known defect counts as clean if it is `waiting_days` old at `now`.
    pub fn from_history(history: &[CommitWithHindsight], waiting_days: u16, now: i64) -> Self {
        let mut commits = Vec::with_capacity(history.len());
        for known in history {
            commits.push(BacktestCommit {
                id: known.commit.id.to_string(),
                example: Example::of_commit(known.commit, known.seconds_since_previous),
                stream_time: known.commit.stream_time,
                defect_known_from: known.defect_known_from(history),
                sure_defect_known_from: known.sure_defect_known_from(history),
                tests_would_find: None,
                is_defective: known.is_defective(waiting_days, now),
            });
        }
        Self {
            warm_up: if commits.len() > 2 * WARM_UP {
                WARM_UP
            } else {
                0
            },
            first_testable: 0,
            is_from_file: false,
            commits,
        }
    }

    /// Whether the data says what generated tests would have found.
    pub(super) fn has_test_results(&self) -> bool {
        let mut commits = self.commits.iter();
        commits.any(|commit| commit.tests_would_find.is_some())
    }
}

impl DataFileRow {
    fn defect_known_from(&self, stream_times: &[i64]) -> Option<usize> {
        let found_at = self.authored_at as f64 + self.found_after_days? * DAY as f64;
        Some(stream_times.partition_point(|&time| (time as f64) < found_at))
    }
}

impl CommitWithHindsight<'_> {
    fn defect_known_from(&self, history: &[CommitWithHindsight]) -> Option<usize> {
        let found_at = self.defect_found_at?;
        match self.first_fix_position {
            Some(fix_position) => Some(fix_position + 1),
            None => Some(history.partition_point(|other| other.commit.stream_time <= found_at)),
        }
    }

    /// A defect that no fix shows is known from a label, which is sure.
    fn sure_defect_known_from(&self, history: &[CommitWithHindsight]) -> Option<usize> {
        let known_from = self.defect_known_from(history)?;
        match self.first_fix_position {
            Some(_) => Some(self.first_sure_fix_position? + 1),
            None => Some(known_from),
        }
    }

    /// A score is the chance of a fix within the horizon, so a later fix does not count against it.
    fn is_defective(&self, waiting_days: u16, now: i64) -> Option<bool> {
        if self.commit.kind != CommitKind::Ordinary {
            return None;
        }
        if let Some(found_at) = self.defect_found_at {
            let is_labelled = self.first_fix_position.is_none();
            let days = days_between(self.commit.committed_at, found_at);
            return Some(is_labelled || days <= HORIZON_DAYS);
        }
        if days_between(self.commit.committed_at, now) >= f64::from(waiting_days) {
            return Some(false);
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::domain::CommitId;

    fn row(day: i64, found_after_days: Option<f64>) -> DataFileRow {
        DataFileRow {
            id: format!("day {day}"),
            authored_at: day * DAY,
            features: Features::default(),
            found_after_days,
            is_defective: None,
            tests_would_find: None,
        }
    }

    fn mined(day: i64, kind: CommitKind) -> MinedCommit {
        MinedCommit {
            id: "1".repeat(40).parse::<CommitId>().unwrap(),
            patch: None,
            kind,
            subject: String::new(),
            authored_at: day * DAY,
            committed_at: day * DAY,
            stream_time: day * DAY,
            landed_at: day * DAY,
            features: Features::default(),
            changes_known_language: false,
            riskiest_file: None,
            missing_files: Vec::new(),
            indicted_positions: Vec::new(),
        }
    }

    fn without_defect(commit: &MinedCommit) -> CommitWithHindsight<'_> {
        CommitWithHindsight {
            commit,
            seconds_since_previous: 0,
            defect_found_at: None,
            first_fix_position: None,
            first_sure_fix_position: None,
        }
    }

    #[test]
    fn a_rows_defect_is_known_from_the_first_commit_that_is_not_earlier() {
        // Each case gives the days until the first commit's defect is found, and the position.
        let cases = [
            (None, None),
            (Some(5.0), Some(1)),
            (Some(10.0), Some(1)),
            (Some(10.5), Some(2)),
            (Some(99.0), Some(3)),
        ];
        for (found_after_days, known_from) in cases {
            let rows = vec![row(0, found_after_days), row(10, None), row(20, None)];
            let first = &DataSet::from_rows(rows).commits[0];
            assert_eq!(first.defect_known_from, known_from, "{found_after_days:?}");
        }
    }

    #[test]
    fn a_mined_defect_is_known_after_its_fix_or_else_after_its_label() {
        let commits = [0, 10, 20, 30].map(|day| mined(day, CommitKind::Ordinary));
        // Each case gives the day of the find, the position of the fix, and the position expected.
        let cases = [
            ("no defect", None, None, None),
            ("a fix", Some(20), Some(2), Some(3)),
            ("a label", Some(15), None, Some(2)),
            ("a label at the time of a commit", Some(10), None, Some(2)),
            ("a fix, but labelled clean", None, Some(2), None),
        ];
        for (case, found_on_day, first_fix_position, known_from) in cases {
            let mut history = commits.each_ref().map(without_defect);
            history[0].defect_found_at = found_on_day.map(|day| day * DAY);
            history[0].first_fix_position = first_fix_position;
            let data = DataSet::from_history(&history, 15, 100 * DAY);
            assert_eq!(data.commits[0].defect_known_from, known_from, "{case}");
        }
    }

    #[test]
    fn a_mined_commit_is_judged_once_it_has_waited_or_shown_a_defect() {
        use CommitKind::{Import, Ordinary};
        // Each case gives the kind, the age in days, when a defect was found, and the truth.
        let cases = [
            (Ordinary, 14, None, None),
            (Ordinary, 15, None, Some(false)),
            (Ordinary, 1, Some(DAY), Some(true)),
            (Import, 99, Some(DAY), None),
        ];
        for (kind, age_days, defect_found_at, is_defective) in cases {
            let commit = mined(0, kind);
            let known = CommitWithHindsight {
                defect_found_at,
                ..without_defect(&commit)
            };
            let data = DataSet::from_history(&[known], 15, age_days * DAY);
            assert_eq!(
                data.commits[0].is_defective, is_defective,
                "{kind:?}, {age_days} days"
            );
        }
    }

    #[test]
    fn only_a_long_stream_has_a_warm_up() {
        let commit = mined(0, CommitKind::Ordinary);
        // Each case gives a length, and the warm-ups of a file and of a history that long.
        let cases = [(500, 0, 0), (501, 500, 0), (1000, 500, 0), (1001, 500, 500)];
        for (length, of_file, of_history) in cases {
            let rows = (0..length).map(|day| row(day, None)).collect();
            assert_eq!(DataSet::from_rows(rows).warm_up, of_file, "{length}");
            let history: Vec<_> = (0..length).map(|_| without_defect(&commit)).collect();
            let data = DataSet::from_history(&history, 15, 0);
            assert_eq!(data.warm_up, of_history, "{length}");
        }
    }
}
