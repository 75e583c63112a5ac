//! `triage`: prints the suspects of failing tests, as text or as JSON.

use serde::Serialize;

use super::args::{self, Format};
use super::console::{BAD, BOLD, Console, DOUBTFUL, FAINT, GOOD, painted, warn};
use crate::domain::text::{clipped, pluralize, printable};
use crate::domain::{Result, TestResult};
use crate::ops::triage::{self, FailureGroup, Findings, Proof, Suspect, TriageRequest};
use crate::workspace::Workspace;

/// Without `--limit`, each group shows this many suspects. The JSON's overall list shows them all.
const SUSPECTS_IN_TEXT: usize = 5;
const SUSPECTS_IN_JSON: usize = 10;

/// The text names this many of a group's failing tests.
const TESTS_SHOWN: usize = 3;

/// A failure's message is cut to this width.
const MESSAGE_COLUMNS: usize = 160;

/// The lines under a failure or a suspect start with this.
const INDENT: &str = "     ";

pub fn run(mut workspace: Workspace, arguments: args::Triage, console: &mut Console) -> Result<()> {
    arguments.running.apply(&mut workspace);
    let mut request = TriageRequest {
        failing_code: None,
        tests: triage::test_names(&workspace, &arguments.tests),
        good_revision: arguments.good,
        technique: arguments.technique,
        runner_arguments: None,
    };
    if !arguments.running.arguments.is_empty() {
        request.runner_arguments = Some(arguments.running.arguments);
    }
    let findings = console.with_children(|job| {
        let mut findings = triage::investigate(&workspace, &request, job)?;
        if arguments.confirm {
            let job = job.prefixed("confirming: ".into());
            triage::confirm(&workspace, &mut findings, None, arguments.budget, &job)?;
        }
        Ok(findings)
    })?;

    if console.format == Format::Json {
        for note in &findings.notes {
            warn(note);
        }
    }
    console.result(&TriageJson::new(&findings, arguments.limit), || {
        text_lines(&findings, arguments.limit.unwrap_or(SUSPECTS_IN_TEXT))
    })
}

/// What `triage` prints as JSON.
#[derive(Serialize)]
struct TriageJson<'a> {
    failures: Vec<&'a str>,
    flaky: Vec<&'a str>,
    good: Option<String>,
    groups: Vec<GroupJson<'a>>,
    notes: &'a [String],
    runs: usize,
    suspects: Vec<SuspectJson<'a>>,
}

#[derive(Serialize)]
struct GroupJson<'a> {
    failures: Vec<&'a str>,
    suspects: Vec<SuspectJson<'a>>,
}

#[derive(Serialize)]
pub(super) struct SuspectJson<'a> {
    /// Whether undoing its change cured a failure. This is null if that could not be tried.
    confirmed: Option<bool>,
    evidence: &'a [String],
    line: u32,
    lines: Vec<u32>,
    name: &'a str,
    path: &'a str,
    score: f64,
}

impl<'a> TriageJson<'a> {
    fn new(findings: &'a Findings, limit: Option<usize>) -> Self {
        let group_json = |group: &'a FailureGroup| GroupJson {
            failures: ids_of(&group.failures),
            suspects: SuspectJson::list(&group.suspects, limit.unwrap_or(SUSPECTS_IN_JSON)),
        };
        Self {
            failures: ids_of(findings.failures()),
            flaky: ids_of(&findings.flaky),
            good: findings.good_commit.map(|commit| commit.to_string()),
            groups: findings.groups.iter().map(group_json).collect(),
            notes: &findings.notes,
            runs: findings.run_count,
            suspects: SuspectJson::list(&findings.suspects, limit.unwrap_or(usize::MAX)),
        }
    }
}

impl<'a> SuspectJson<'a> {
    fn list(suspects: &'a [Suspect], limit: usize) -> Vec<Self> {
        suspects.iter().take(limit).map(Self::new).collect()
    }

    pub fn new(suspect: &'a Suspect) -> Self {
        Self {
            confirmed: match suspect.proof {
                Some(Proof::Cures(_)) => Some(true),
                Some(Proof::NoEffect) => Some(false),
                Some(Proof::DoesNotBuild) | None => None,
            },
            evidence: &suspect.reasons,
            line: suspect.site.line,
            lines: suspect.lines.iter().collect(),
            name: &suspect.site.name,
            path: &suspect.site.path,
            score: suspect.score,
        }
    }
}

fn ids_of<'a>(results: impl IntoIterator<Item = &'a TestResult>) -> Vec<&'a str> {
    results.into_iter().map(|test| test.id.0.as_str()).collect()
}

fn text_lines(findings: &Findings, suspects_shown: usize) -> Vec<String> {
    let mut lines = Vec::new();
    for group in &findings.groups {
        lines.extend(failure_lines(&group.failures));
        lines.push(String::new());
        for (place, suspect) in (1..).zip(group.suspects.iter().take(suspects_shown)) {
            lines.extend(suspect_lines(place, suspect));
        }
        if group.suspects.is_empty() {
            lines.push(format!("{INDENT}no suspect was found"));
        }
        lines.push(String::new());
    }
    for test in &findings.flaky {
        lines.push(format!(
            "{} {}: it passed when run again, and is not ranked",
            painted(DOUBTFUL, "flaky"),
            printable(&test.id.0)
        ));
    }
    for note in &findings.notes {
        lines.push(painted(DOUBTFUL, printable(note)));
    }
    lines.push(summary_line(findings));
    lines
}

/// Names a group's failing tests, and gives the message of the first.
fn failure_lines(failures: &[TestResult]) -> Vec<String> {
    let mut lines = Vec::new();
    let label = painted(BAD, "FAIL");
    for test in failures.iter().take(TESTS_SHOWN) {
        lines.push(format!("{label} {}", printable(&test.id.0)));
    }
    if failures.len() > TESTS_SHOWN {
        let more = failures.len() - TESTS_SHOWN;
        lines.push(format!(
            "{INDENT}and {more} more with the same likely cause"
        ));
    }
    if let Some(failure) = &failures[0].failure
        && let Some(message) = failure.message.lines().next()
    {
        lines.push(format!("{INDENT}{}", clipped(message, MESSAGE_COLUMNS)));
    }
    lines
}

fn suspect_lines(place: usize, suspect: &Suspect) -> Vec<String> {
    let name = painted(BOLD, printable(&suspect.site.name));
    let path = printable(&suspect.site.path);
    let location = painted(FAINT, format_args!("{path}:{}", suspect.line_to_open()));
    let score = suspect.score;
    let mut lines = vec![format!("{place:>3}. {name}  {location}  {score:.2}")];
    for (index, reason) in suspect.reasons.iter().enumerate() {
        // The first reason of a proven suspect is its proof.
        if index == 0 && suspect.is_proven() {
            lines.push(format!("{INDENT}{}", painted(GOOD, reason)));
        } else {
            lines.push(format!("{INDENT}{reason}"));
        }
    }
    lines
}

fn summary_line(findings: &Findings) -> String {
    let failure_count = findings.failures().count();
    if failure_count == 0 && findings.flaky.is_empty() {
        return "No test is failing.".into();
    }
    if failure_count == 0 {
        return "No test fails every time.".into();
    }
    let failures = pluralize(failure_count, "failure");
    let groups = pluralize(findings.groups.len(), "group");
    let mut summary = format!("{failures} in {groups}");
    if let Some(good_commit) = findings.good_commit {
        summary += &format!(", compared with {}", good_commit.short());
        let mut suspects = findings.suspects.iter();
        if suspects.all(|suspect| suspect.proof.is_none()) {
            summary += "; --confirm tries undoing the top suspects";
        }
    }
    painted(FAINT, summary)
}
