//! Ranks recorded failures, and scores the rankings where the faulty methods are known.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::config::read_text;
use crate::domain::{Context, Error, ExecutedLines, Job, LineSet, Result, Role};
use crate::languages::role_of;
use crate::triage::metrics::{Quality, quality};
use crate::triage::{self, Case, Method, Technique, Trial};

type Lines = BTreeMap<String, Vec<u32>>;

#[derive(Deserialize)]
struct Recorded {
    id: String,
    methods: Vec<RecordedMethod>,
    changed: Lines,
    tests: Vec<RecordedTest>,
}

#[derive(Deserialize)]
struct RecordedMethod {
    id: String,
    file: String,
}

#[derive(Deserialize)]
struct RecordedTest {
    id: String,
    failed: bool,
    covered: Lines,
    covered_before: Option<Lines>,
    trace: Option<Vec<String>>,
}

pub struct Ranking {
    pub case: String,
    pub suspects: Vec<(String, f64)>,
}

pub fn rank(paths: &[PathBuf], technique: Technique, job: &Job) -> Result<Vec<Ranking>> {
    let mut rankings = Vec::<Ranking>::new();
    for path in paths {
        job.report("ranking", rankings.len(), paths.len());
        let recorded: Recorded = read_json(path)?;
        if rankings.iter().any(|ranking| ranking.case == recorded.id) {
            return Err(Error::input(format!("case {} is given twice", recorded.id)));
        }
        let case = case_of(&recorded).or_input(path.display())?;
        let ranked = triage::rank(&case, &case.failing.iter().collect::<Vec<_>>(), technique);
        let suspects = ranked
            .iter()
            .map(|ranked| (recorded.methods[ranked.method].id.clone(), ranked.score))
            .collect();
        rankings.push(Ranking {
            case: recorded.id,
            suspects,
        });
    }
    Ok(rankings)
}

/// One for each bug that `truth` knows. Cases whose ids agree up to the first dot are failures of one bug.
pub fn quality_by_bug(rankings: &[Ranking], truth: &Path) -> Result<Vec<Quality>> {
    let truth: HashMap<String, Vec<String>> = read_json(truth)?;
    let mut bugs = BTreeMap::<_, Vec<Quality>>::new();
    for (ranking, faulty) in rankings
        .iter()
        .filter_map(|ranking| Some((ranking, truth.get(&ranking.case)?)))
    {
        let marked: Vec<_> = ranking
            .suspects
            .iter()
            .map(|(method, score)| (*score, faulty.contains(method)))
            .collect();
        bugs.entry(ranking.case.split('.').next())
            .or_default()
            .push(quality(&marked, faulty.len().max(1)));
    }
    let mean = |cases: Vec<Quality>| {
        std::array::from_fn(|at| {
            cases.iter().map(|case| case[at]).sum::<f64>() / cases.len() as f64
        })
    };
    Ok(bugs.into_values().map(mean).collect())
}

fn read_json<T: DeserializeOwned>(path: &Path) -> Result<T> {
    let unreadable = format!("cannot read {}", path.display());
    serde_json::from_str(&read_text(path)?).or_input(unreadable)
}

fn case_of(recorded: &Recorded) -> std::result::Result<Case, String> {
    let places: HashMap<_, _> = recorded
        .methods
        .iter()
        .enumerate()
        .map(|(place, method)| (&method.id, place))
        .collect();
    let place = |id: &String| {
        places
            .get(id)
            .copied()
            .ok_or_else(|| format!("{id} is not among the methods"))
    };
    let set = |lines: &Vec<u32>| lines.iter().copied().collect::<LineSet>();
    let ran = |lines: &Lines| -> std::result::Result<_, String> {
        lines
            .iter()
            .map(|(id, lines)| {
                Ok((
                    place(id)?,
                    ExecutedLines {
                        lines: set(lines),
                        ..ExecutedLines::default()
                    },
                ))
            })
            .collect()
    };
    let unqualified = |name: &str| name.rsplit('.').next().unwrap_or(name).to_owned();
    let method = |method: &RecordedMethod| {
        let (class, name) = method.id.split_once('#').unwrap_or(("", &method.id));
        let changed = recorded
            .changed
            .get(&method.id)
            .map(set)
            .unwrap_or_default();
        Method {
            name: name.into(),
            owner: unqualified(class),
            is_test: role_of(&method.file) == Role::Test,
            changed,
            ..Method::default()
        }
    };
    let mut case = Case {
        methods: recorded.methods.iter().map(method).collect(),
        ..Case::default()
    };
    for test in &recorded.tests {
        if !test.failed {
            case.passing.push(ran(&test.covered)?);
            continue;
        }
        let trace = test
            .trace
            .iter()
            .flatten()
            .filter_map(|id| Some((place(id).ok()?, None)))
            .collect();
        let before = test.covered_before.as_ref().map(ran).transpose()?;
        case.failing.push(Trial {
            name: unqualified(&test.id),
            ran: ran(&test.covered)?,
            before,
            trace,
        });
    }
    Ok(case)
}
