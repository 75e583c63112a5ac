//! `generate`.

use serde_json::{Value, json};

use super::console::{BAD, Console, DOUBTFUL, FAINT, GOOD, painted, print_error};
use super::{args, status};
use crate::domain::text::{pluralize, printable};
use crate::domain::{ErrorKind, GenerationVerdict, Result};
use crate::ops::Workspace;
use crate::ops::generate::{self, GenerationReport};

const FAILURES_SHOWN: usize = 5;

pub fn run(
    mut workspace: Workspace,
    arguments: args::Generate,
    console: &mut Console,
) -> Result<u8> {
    if !arguments.for_hook.is_empty() {
        return for_hook(&workspace.with_own_config()?, &arguments, console);
    }
    arguments.running.apply(&mut workspace);
    let settings = &mut workspace.config.generate;
    (settings.generator, settings.budget) = (
        arguments.generator.clone().or(settings.generator.clone()),
        arguments.budget.unwrap_or(settings.budget),
    );
    let commit = workspace.repository.resolve(&arguments.revision)?;
    let trial = match arguments
        .cached
        .then(|| generate::recall(&workspace, commit))
        .transpose()?
        .flatten()
    {
        Some(trial) => trial,
        None => console.with_children(|job| {
            generate::run(
                &workspace,
                commit,
                arguments.seed,
                &arguments.running.arguments,
                job,
            )
        })?,
    };
    let saved = if arguments.save {
        generate::save(&workspace, &trial)?
    } else {
        Vec::new()
    };
    let (mut rows, mut lines) = (Vec::<Value>::new(), Vec::new());
    for (index, (file, test)) in trial.generated.tests().into_iter().enumerate() {
        let path = if saved.contains(&file.path) {
            file.path.clone()
        } else {
            generate::copy_of(&workspace, file)?.display().to_string()
        };
        let (old, new) = test
            .difference
            .as_ref()
            .map(|difference| (&difference.old, &difference.new))
            .unzip();
        rows.push(json!({
            "id": test.id, "path": path, "fails": old.is_some(), "reaches_change": test.reaches_change,
            "generator": file.generator, "old": old, "new": new,
        }));
        if let Some((old, new)) = old.zip(new).filter(|_| index < FAILURES_SHOWN) {
            lines.push(format!(
                "{} {}",
                painted(BAD, "FAIL"),
                printable(&test.id.0)
            ));
            lines.extend([
                format!("     old: {}", printable(old)),
                format!("     new: {}", printable(new)),
            ]);
            lines.push(format!("     {}", painted(FAINT, printable(&path))));
        }
    }
    let finding = trial.generated.verdict();
    let json = json!({"commit": commit.to_string(), "verdict": finding, "tests": rows, "saved": saved, "notes": trial.generated.notes});
    console.result(&json, || [lines, conclusion(&trial, &saved)].concat())?;
    Ok(if finding == GenerationVerdict::Defect {
        status::FINDING
    } else {
        status::DONE
    })
}

fn conclusion(
    GenerationReport {
        commit,
        generated,
        is_intended,
    }: &GenerationReport,
    saved: &[String],
) -> Vec<String> {
    let id = commit.short();
    let (style, next) = match generated.verdict() {
        GenerationVerdict::Defect if *is_intended => (
            DOUBTFUL,
            Some(format!(
                "{id} is labelled clean, so this counts as intended"
            )),
        ),
        GenerationVerdict::Defect => (
            BAD,
            Some(format!(
                "if the change is intended, say so with `forewarn label {id} clean`"
            )),
        ),
        GenerationVerdict::NoDefectFound => (GOOD, None),
        GenerationVerdict::Inconclusive => (DOUBTFUL, None),
    };
    let saving = match saved {
        [] if generated.files.is_empty() => None,
        [] => Some(format!(
            "`forewarn generate {id} --cached --save` adds the kept tests to the project"
        )),
        _ => Some(format!(
            "saved {}: {}",
            pluralize(saved.len(), "file"),
            saved.join(", ")
        )),
    };
    let remarks = generated
        .notes
        .iter()
        .cloned()
        .chain(next)
        .chain(saving)
        .map(|remark| painted(FAINT, printable(&remark)));
    std::iter::once(painted(style, generated.summary()))
        .chain(remarks)
        .collect()
}

/// Its output goes to a log, and the findings to the record.
fn for_hook(
    workspace: &Workspace,
    arguments: &args::Generate,
    console: &mut Console,
) -> Result<u8> {
    // Pushes in quick succession take turns, and then find each other's work on record.
    let turn = std::fs::File::create(workspace.state_dir.join("generate.lock"))?;
    turn.lock()?;
    for revision in &arguments.for_hook {
        let commit = workspace.repository.resolve(revision)?;
        if generate::recall(workspace, commit)?.is_none() {
            match console
                .with_children(|job| generate::run(workspace, commit, arguments.seed, &[], job))
            {
                Ok(trial) => {
                    console.lines(&[format!("{} {}", commit.short(), trial.generated.summary())])?
                }
                Err(error) if error.kind == ErrorKind::Cancelled => return Err(error),
                Err(error) => print_error(&error),
            }
        }
    }
    Ok(status::DONE)
}
