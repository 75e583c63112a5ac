//! `culprit`.

use serde_json::json;

use super::args;
use super::console::{BAD, Console, DOUBTFUL, FAINT, painted, warn};
use crate::domain::text::{pluralize, printable};
use crate::domain::{CommitId, Result};
use crate::ops::culprit::{self, Answer, Culprit, Question};
use crate::ops::{Workspace, triage};

const TESTS_SHOWN: usize = 10;

pub fn run(
    mut workspace: Workspace,
    arguments: args::Culprit,
    console: &mut Console,
) -> Result<()> {
    let tests = triage::test_names(&workspace, &arguments.tests);
    arguments.running.apply(&mut workspace);
    let question = Question {
        range: arguments.range,
        tests,
        strategy: arguments.strategy,
        arguments: arguments.running.arguments,
    };
    let answer = console.with_children(|job| culprit::find(&workspace, &question, job))?;
    answer.notes.iter().for_each(|note| warn(note));
    let row = |Culprit {
                   commit,
                   subject,
                   tests,
                   unbuilt,
                   labelled,
               }: &Culprit| {
        let unbuilt: Vec<_> = unbuilt.iter().map(CommitId::to_string).collect();
        json!({"commit": commit.to_string(), "subject": subject, "tests": tests, "unbuilt": unbuilt, "labelled": labelled})
    };
    let culprits: Vec<_> = answer.culprits.iter().map(row).collect();
    console.result(
        &json!({"culprits": culprits, "runs": answer.runs, "notes": answer.notes}),
        || lines(&answer),
    )
}

fn lines(answer: &Answer) -> Vec<String> {
    let mut lines = Vec::new();
    for culprit in &answer.culprits {
        let labelled = if culprit.labelled {
            painted(FAINT, "  (labelled defective)")
        } else {
            String::new()
        };
        lines.push(format!(
            "{}  {}{labelled}",
            painted(BAD, culprit.commit.short()),
            printable(&culprit.subject)
        ));
        lines.extend(
            culprit
                .tests
                .iter()
                .take(TESTS_SHOWN)
                .map(|test| format!("    breaks {}", printable(&test.0))),
        );
        lines.extend(
            (culprit.tests.len() > TESTS_SHOWN)
                .then(|| format!("    and {} more", culprit.tests.len() - TESTS_SHOWN)),
        );
        let unbuilt: Vec<_> = culprit.unbuilt.iter().map(CommitId::short).collect();
        lines.extend((!unbuilt.is_empty()).then(|| {
            painted(
                DOUBTFUL,
                format_args!(
                    "    or one just before it that does not build: {}",
                    unbuilt.join(", ")
                ),
            )
        }));
    }
    lines.push(painted(
        FAINT,
        format_args!(
            "{} in {}",
            pluralize(answer.culprits.len(), "culprit"),
            pluralize(answer.runs, "test run")
        ),
    ));
    lines
}
