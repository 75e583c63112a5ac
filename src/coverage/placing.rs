//! Reads a report, and finds the repository's file for each path in it.

use std::collections::BTreeMap;
use std::path::Path;

use super::sources::normalized;
use super::test_names::{frames, python_module, test_id};
use super::{PythonTraces, Sources};
use crate::domain::text::{common_prefix_depth, pluralize};
use crate::domain::{
    Coverage, FileCoverage, Job, Observations, Outcome, Result, TestId, merge_coverage,
};
use crate::reports::{Arcs, Kind, Report, ReportedFile};

pub struct Placed {
    pub kind: Kind,
    pub counts: Counts,
    pub observations: Observations,
    /// As the report spells them.
    pub unmatched: Vec<String>,
    /// Paths that fit several files equally well, and were left out.
    pub ambiguous: Vec<String>,
}

/// Over the whole report, matched or not.
#[derive(Debug, Clone, Copy, serde::Serialize)]
#[serde(untagged)]
pub enum Counts {
    Tests {
        tests: usize,
        failed: usize,
        skipped: usize,
        broken_suites: usize,
    },
    Lines {
        files: usize,
        lines: usize,
        covered: usize,
    },
    Builds {
        builds: usize,
        passed: usize,
        failed: usize,
        cancelled: usize,
        errored: usize,
        left_out: usize,
        new: usize,
    },
}

impl Placed {
    pub fn warnings(&self) -> Vec<String> {
        let unmatched =
            self.unmatched
                .first()
                .map(|example| match self.observations.coverage.len() {
                    0 => format!("no path matches a file in the repository, such as {example}"),
                    _ => {
                        format!(
                            "no file in the repository matches {}, such as {example}",
                            pluralize(self.unmatched.len(), "path")
                        )
                    }
                });
        let ambiguous = self.ambiguous.first().map(|example| {
            format!(
                "left out {} that could be several files, such as {example}; keep the report in its module's folder",
                pluralize(self.ambiguous.len(), "path")
            )
        });
        let broken = matches!(
            self.counts,
            Counts::Tests {
                broken_suites: 1..,
                ..
            }
        )
        .then(|| "the run failed: a suite did not load".into());
        [unmatched, ambiguous, broken]
            .into_iter()
            .flatten()
            .collect()
    }
}

pub fn place(path: &Path, sources: &Sources, job: &Job) -> Result<Placed> {
    let report = Report::read(path, &mut |case| test_id(case, sources), job)?;
    let absolute = path.canonicalize()?.display().to_string();
    let mut finder = Finder {
        sources,
        kind: report.kind,
        roots: &report.roots,
        report_path: sources.relative(&absolute).unwrap_or_default(),
        unmatched: Vec::new(),
        ambiguous: Vec::new(),
    };
    let mut observations = Observations {
        results: report.cases,
        ..Observations::default()
    };
    let counts = match report.kind {
        Kind::Junit => {
            let [failed, skipped] =
                [Outcome::Fail, Outcome::Skip].map(|outcome| observations.count(outcome));
            let (tests, broken_suites) = (observations.results.len(), report.broken_suites.len());
            observations.results.extend(report.broken_suites);
            for failure in observations
                .results
                .iter_mut()
                .filter_map(|result| result.failure.as_mut())
            {
                failure.frames = frames(&failure.trace, sources);
            }
            Counts::Tests {
                tests,
                failed,
                skipped,
                broken_suites,
            }
        }
        Kind::CoveragePy => finder.place_traces(report.traces, &mut observations),
        _ => {
            let counts = line_counts(report.files.values());
            observations.coverage = finder.place_files(report.files);
            counts
        }
    };
    Ok(Placed {
        kind: report.kind,
        counts,
        observations,
        unmatched: finder.unmatched,
        ambiguous: finder.ambiguous,
    })
}

fn line_counts<'a>(files: impl Iterator<Item = &'a FileCoverage>) -> Counts {
    let sizes = files
        .map(|file| (file.executable.len(), file.covered.len()))
        .filter(|(lines, _)| *lines > 0);
    let (files, lines, covered) = sizes.fold((0, 0, 0), |sum, file| {
        (sum.0 + 1, sum.1 + file.0, sum.2 + file.1)
    });
    Counts::Lines {
        files,
        lines,
        covered,
    }
}

struct Finder<'a> {
    sources: &'a Sources,
    kind: Kind,
    roots: &'a [String],
    /// Empty if the report lies outside the checkout.
    report_path: &'a str,
    unmatched: Vec<String>,
    ambiguous: Vec<String>,
}

impl<'a> Finder<'a> {
    fn place_files(&mut self, files: BTreeMap<ReportedFile, FileCoverage>) -> Coverage {
        let paths = self.find_all(files.keys());
        let mut coverage = Coverage::new();
        let placed = paths.into_iter().zip(files.into_values());
        merge_coverage(
            &mut coverage,
            placed.filter_map(|(path, file)| Some((path?.to_owned(), file))),
        );
        coverage
    }

    fn place_traces(
        &mut self,
        traces: BTreeMap<String, BTreeMap<String, Arcs>>,
        into: &mut Observations,
    ) -> Counts {
        let files: Vec<_> = traces
            .keys()
            .map(|path| ReportedFile {
                path: path.clone(),
                group: String::new(),
            })
            .collect();
        let (mut python, mut elsewhere) = (PythonTraces::new(self.sources), Vec::new());
        let mut ids = BTreeMap::new();
        for (path, contexts) in self
            .find_all(files.iter())
            .into_iter()
            .zip(traces.into_values())
        {
            let Some(path) = path else {
                // Without the source, the lines that ran are the only ones known.
                let lines = contexts
                    .values()
                    .flatten()
                    .flat_map(|(from, to)| [*from, *to])
                    .filter(|line| *line > 0);
                let covered: crate::domain::LineSet = lines.map(i32::cast_unsigned).collect();
                elsewhere.push(FileCoverage {
                    executable: covered.clone(),
                    covered,
                    ..FileCoverage::default()
                });
                continue;
            };
            for (context, arcs) in contexts {
                let Some(touched) = python
                    .add(path, &arcs)
                    .filter(|touched| !touched.lines.is_empty())
                else {
                    continue;
                };
                let footprint = match ids
                    .entry(context)
                    .or_insert_with_key(|context| self.test_of(context))
                {
                    Some(id) => into.footprints.entry(id.clone()).or_default(),
                    None => &mut into.outside_tests,
                };
                footprint
                    .files
                    .entry(path.into())
                    .or_default()
                    .add(&touched);
            }
        }
        into.coverage = python.totals();
        line_counts(into.coverage.values().chain(&elsewhere))
    }

    /// From pytest-cov's `node id|phase`, or `dynamic_context`'s dotted name; either may follow a static context.
    fn test_of(&self, context: &str) -> Option<TestId> {
        let name = ["|run", "|setup", "|teardown"]
            .iter()
            .find_map(|phase| context.strip_suffix(phase))
            .unwrap_or(context);
        if let Some((file, rest)) = name.split_once("::") {
            let file = file.rsplit('|').next()?;
            let path = match self.sources.matching(file)[..] {
                [only] => only,
                _ => file,
            };
            return Some(TestId(format!("{path}::{rest}")));
        }
        let (path, names) = python_module(name.rsplit('|').next()?, "", self.sources)?;
        (!names.is_empty()).then(|| TestId(format!("{path}::{}", names.join("::"))))
    }

    /// `/ci/app/gone/util.py` ends like a root `util.py`, but the other paths show that the root was `/ci/app`.
    fn find_all<'f>(
        &mut self,
        files: impl Iterator<Item = &'f ReportedFile>,
    ) -> Vec<Option<&'a str>> {
        let found: Vec<_> = files
            .map(|file| (normalized(&file.path), self.find(file)))
            .collect();
        let prefix = |(reported, path): &(String, Option<&str>)| {
            reported.strip_suffix((*path)?).map(str::to_owned)
        };
        let mut votes = BTreeMap::<String, usize>::new();
        found
            .iter()
            .filter_map(prefix)
            .for_each(|prefix| *votes.entry(prefix).or_default() += 1);
        let is_outvoted = |ours: &String| {
            let mut shorter = [0]
                .into_iter()
                .chain(ours.match_indices('/').map(|(at, _)| at + 1))
                .filter(|end| *end < ours.len());
            shorter.any(|end| {
                (end > 0 || !ours.starts_with('/'))
                    && votes
                        .get(&ours[..end])
                        .is_some_and(|theirs| *theirs >= votes[ours])
            })
        };
        let keep = |entry: &(String, Option<&'a str>)| {
            let outvoted = prefix(entry).is_some_and(|prefix| is_outvoted(&prefix));
            self.unmatched.extend(outvoted.then(|| entry.0.clone()));
            entry.1.filter(|_| !outvoted)
        };
        found.iter().map(keep).collect()
    }

    fn find(&mut self, file: &ReportedFile) -> Option<&'a str> {
        let sources = self.sources;
        let is_absolute = file.path.starts_with('/') || file.path.get(1..3) == Some(":/");
        let mut candidates = match self.kind {
            Kind::Jacoco => sources.in_package(&file.path),
            _ if is_absolute => sources.matching(&file.path),
            _ => {
                let rooted = self
                    .roots
                    .iter()
                    .flat_map(|root| sources.matching(&format!("{root}/{}", file.path)));
                let rooted: Vec<_> = rooted
                    .filter(|path| path.ends_with(&normalized(&file.path)))
                    .collect();
                if rooted.is_empty() {
                    sources.matching(&file.path)
                } else {
                    rooted
                }
            }
        };
        candidates.sort_unstable();
        candidates.dedup();
        let fit = |path: &str| {
            let in_group = path
                .split('/')
                .filter(|step| file.group.split(['/', ':']).any(|name| name == *step))
                .count();
            let near_report = common_prefix_depth(path, self.report_path);
            // With several roots, a path as short as the report's says nothing.
            let is_exact = self.roots.len() < 2 && path == normalized(&file.path);
            (in_group, near_report, is_exact, path.contains("src/main/"))
        };
        let best = candidates.iter().map(|path| fit(path)).max();
        candidates.retain(|path| Some(fit(path)) == best);
        match candidates[..] {
            [only] => return Some(only),
            [] => self.unmatched.push(file.path.clone()),
            _ => self.ambiguous.push(file.path.clone()),
        }
        None
    }
}
