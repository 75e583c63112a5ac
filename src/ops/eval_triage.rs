//! `eval triage`: reads recorded cases and the truth about them, for ranking and scoring.

use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;

use crate::config::read_text;
use crate::domain::{Context, Error, Job, Result};
use crate::triage::Technique;
use crate::triage::metrics::RankingQuality;
use crate::triage::recorded_case::{self, CaseRanking, RecordedCase};

const TRUTH_FILE: &str = "truth.json";

/// Ranks the case in each file.
pub fn rank_cases(paths: &[PathBuf], technique: Technique, job: &Job) -> Result<Vec<CaseRanking>> {
    let mut rankings = Vec::<CaseRanking>::new();
    for path in paths {
        job.report("ranking", rankings.len(), paths.len());
        let case: RecordedCase = read_json(path)?;
        if rankings.iter().any(|ranking| ranking.case_id == case.id) {
            return Err(Error::input(format!("case {} is given twice", case.id)));
        }
        rankings.push(case.rank(technique).or_input(path.display())?);
    }
    Ok(rankings)
}

/// Looks for the file of faulty methods in the folder of a case, and in the folder above that.
pub fn find_truth_beside(case_path: &Path) -> Option<PathBuf> {
    let folders = case_path.ancestors().skip(1).take(2);
    folders
        .map(|folder| folder.join(TRUTH_FILE))
        .find(|truth_path| truth_path.exists())
}

/// The quality of the rankings for each bug whose faulty methods the file names.
pub fn quality_by_bug(rankings: &[CaseRanking], truth_path: &Path) -> Result<Vec<RankingQuality>> {
    let truth = read_json(truth_path)?;
    Ok(recorded_case::quality_by_bug(rankings, &truth))
}

fn read_json<T: DeserializeOwned>(path: &Path) -> Result<T> {
    let text = read_text(path)?;
    serde_json::from_str(&text).or_input(format_args!("cannot read {}", path.display()))
}
