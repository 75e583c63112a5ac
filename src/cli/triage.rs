//! `triage`.

use serde_json::{Value, json};

use super::args;
use super::console::{BAD, BOLD, Console, DOUBTFUL, FAINT, GOOD, painted, warn};
use crate::domain::text::{clipped, pluralize, printable};
use crate::domain::{Result, TestResult};
use crate::ops::Workspace;
use crate::ops::triage::{self, Findings, Group, Proof, Question, Suspect};

const TESTS_SHOWN: usize = 3;
const MESSAGE_COLUMNS: usize = 160;

pub fn run(mut workspace: Workspace, arguments: args::Triage, console: &mut Console) -> Result<()> {
    let tests = triage::test_names(&workspace, &arguments.tests);
    arguments.running.apply(&mut workspace);
    let given = Some(arguments.running.arguments).filter(|given| !given.is_empty());
    let question = Question {
        tests,
        good: arguments.good,
        technique: arguments.technique,
        arguments: given,
    };
    let findings = console.with_children(|job| {
        let mut findings = triage::investigate(&workspace, &question, job)?;
        if arguments.confirm {
            triage::confirm(
                &workspace,
                &mut findings,
                None,
                arguments.budget,
                &job.prefixed("confirming: ".into()),
            )?;
        }
        Ok(findings)
    })?;
    if console.format == args::Format::Json {
        findings.notes.iter().for_each(|note| warn(note));
    }
    console.result(&json(&findings, arguments.limit), || {
        lines(&findings, arguments.limit.unwrap_or(5))
    })
}

fn json(findings: &Findings, limit: Option<usize>) -> Value {
    let ids = |tests: &[TestResult]| tests.iter().map(|test| test.id.clone()).collect::<Vec<_>>();
    let suspect = |Suspect {
                       site,
                       score,
                       evidence,
                       lines,
                       proof,
                       ..
                   }: &Suspect| {
        let confirmed = proof
            .filter(|proof| *proof != Proof::DoesNotBuild)
            .map(Proof::cures);
        json!({"path": site.path, "name": site.name, "line": site.line, "score": score, "evidence": evidence, "lines": lines, "confirmed": confirmed})
    };
    let suspects =
        |suspects: &[Suspect], limit| suspects.iter().take(limit).map(suspect).collect::<Vec<_>>();
    let group = |group: &Group| json!({"failures": ids(&group.failures), "suspects": suspects(&group.suspects, limit.unwrap_or(10))});
    json!({
        "failures": findings.failures().map(|test| &test.id).collect::<Vec<_>>(),
        "flaky": ids(&findings.flaky),
        "good": findings.good.map(|good| good.to_string()),
        "suspects": suspects(&findings.suspects, limit.unwrap_or(usize::MAX)),
        "groups": findings.groups.iter().map(group).collect::<Vec<_>>(),
        "notes": findings.notes,
        "runs": findings.runs,
    })
}

fn lines(findings: &Findings, limit: usize) -> Vec<String> {
    let mut lines = Vec::new();
    for group in &findings.groups {
        lines.extend(
            group
                .failures
                .iter()
                .take(TESTS_SHOWN)
                .map(|test| format!("{} {}", painted(BAD, "FAIL"), printable(&test.id.0))),
        );
        let more = group.failures.len().saturating_sub(TESTS_SHOWN);
        lines
            .extend((more > 0).then(|| format!("     and {more} more with the same likely cause")));
        let message = group.failures[0]
            .failure
            .as_ref()
            .and_then(|failure| failure.message.lines().next());
        lines.extend(message.map(|message| format!("     {}", clipped(message, MESSAGE_COLUMNS))));
        lines.push(String::new());
        for (place, suspect) in (1..).zip(group.suspects.iter().take(limit)) {
            let site = painted(
                FAINT,
                format_args!("{}:{}", printable(&suspect.site.path), suspect.focus()),
            );
            lines.push(format!(
                "{place:>3}. {}  {site}  {:.2}",
                painted(BOLD, printable(&suspect.site.name)),
                suspect.score
            ));
            let is_proof = |index| index == 0 && suspect.proof.is_some_and(Proof::cures);
            let said = suspect.evidence.iter().enumerate().map(|(index, said)| {
                if is_proof(index) {
                    painted(GOOD, said)
                } else {
                    said.clone()
                }
            });
            lines.extend(said.map(|said| format!("     {said}")));
        }
        lines.extend(
            group
                .suspects
                .is_empty()
                .then(|| "     no suspect was found".into()),
        );
        lines.push(String::new());
    }
    let flaky = painted(DOUBTFUL, "flaky");
    lines.extend(findings.flaky.iter().map(|test| {
        format!(
            "{flaky} {}: it passed when run again, and is not ranked",
            printable(&test.id.0)
        )
    }));
    lines.extend(
        findings
            .notes
            .iter()
            .map(|note| painted(DOUBTFUL, printable(note))),
    );
    lines.push(match (findings.failures().count(), findings.good) {
        (0, _) if findings.flaky.is_empty() => "No test is failing.".into(),
        (0, _) => "No test fails every time.".into(),
        (failures, good) => {
            let since = good
                .map(|good| format!(", compared with {}", good.short()))
                .unwrap_or_default();
            let can_confirm = findings
                .suspects
                .iter()
                .all(|suspect| suspect.proof.is_none())
                && good.is_some();
            let next = if can_confirm {
                "; --confirm tries undoing the top suspects"
            } else {
                ""
            };
            painted(
                FAINT,
                format_args!(
                    "{} in {}{since}{next}",
                    pluralize(failures, "failure"),
                    pluralize(findings.groups.len(), "group")
                ),
            )
        }
    });
    lines
}
