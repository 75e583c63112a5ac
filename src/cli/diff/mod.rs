//! `diff`.

mod json;
mod markdown;
mod text;

use super::args::{self, Format};
use super::console::{Console, warn};
use super::status;
use crate::change::MethodChange;
use crate::domain::Result;
use crate::domain::text::pluralize;
use crate::ops::Workspace;
use crate::ops::changes::{ChangeRange, ChangedFile, Changes, Given};

pub fn run(workspace: &Workspace, arguments: args::Diff, console: &mut Console) -> Result<u8> {
    let given = Given {
        after: arguments.coverage,
        before: arguments.base_coverage,
    };
    let changes = console.with_progress(|job| {
        let span = ChangeRange::resolve(workspace, arguments.range.as_deref())?;
        Changes::of_lines(span, job)?
            .with_methods(job)?
            .with_coverage(workspace, &given, job)
    })?;
    changes.notes.iter().for_each(|note| warn(note));
    match console.format {
        Format::Markdown => console.raw(markdown::render(&changes).as_bytes())?,
        _ => console.result(&json::Report::from(&changes), || text::lines(&changes))?,
    }
    if let Some(cause) = changes
        .stale
        .as_ref()
        .filter(|_| console.format == Format::Json)
    {
        warn(&format!("the coverage is stale: {cause}"));
    }
    let shortfall = arguments
        .fail_under
        .and_then(|least| match changes.patch_coverage() {
            Some(percent) => {
                (percent < least).then(|| format!("{} is under {least}%", changes.summary()))
            }
            // Knowing nothing is no reason to pass.
            None => Some(changes.unmeasured().len())
                .filter(|files| *files > 0 && least > 0.0)
                .map(|files| {
                    format!(
                        "--fail-under is not met: there is no coverage of {}",
                        pluralize(files, "changed file")
                    )
                }),
        });
    Ok(shortfall
        .inspect(|shortfall| warn(shortfall))
        .map_or(status::DONE, |_| status::FINDING))
}

/// `moved from a.py`, `renamed from A.old`, or the plain word.
fn what_happened(file: &ChangedFile, method: &MethodChange) -> String {
    match &method.origin {
        Some(origin) if origin.path != file.diff.old_path() => {
            format!("{} from {}", method.kind.into_str(), origin.path)
        }
        Some(origin) if !method.kind.is_new_code() && origin.name != method.name => {
            format!("{} from {}", method.kind.into_str(), origin.name)
        }
        _ => method.kind.into_str().into(),
    }
}

/// Each as a label and its lines.
fn findings(file: &ChangedFile) -> Vec<(&'static str, String)> {
    let delta = &file.delta;
    let partial = delta
        .partial
        .iter()
        .map(|(line, ways)| format!("{line} ({} of {})", ways.taken, ways.total));
    let shifts = delta.shifts.iter().map(|(line, shift)| {
        format!(
            "{line} ({} → {} of {})",
            shift.before.taken, shift.after.taken, shift.after.total
        )
    });
    let all = [
        ("untested", delta.uncovered.to_ranges_text()),
        ("branches missed", partial.collect::<Vec<_>>().join(", ")),
        ("lost coverage", delta.lost.to_ranges_text()),
        ("gained coverage", delta.gained.to_ranges_text()),
        ("branches moved", shifts.collect::<Vec<_>>().join(", ")),
    ];
    all.into_iter()
        .filter(|(_, lines)| !lines.is_empty())
        .collect()
}
