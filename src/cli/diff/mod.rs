//! `diff`.

mod json;
mod markdown;
mod text;

use super::args::{self, Format};
use super::console::{Console, warn};
use super::status;
use crate::change::MethodChange;
use crate::domain::Result;
use crate::domain::text::count;
use crate::ops::Workspace;
use crate::ops::changes::{ChangedFile, Changes, Given, Span};

pub fn run(workspace: &Workspace, arguments: args::Diff, console: &mut Console) -> Result<u8> {
    let given = Given { after: arguments.coverage, before: arguments.base_coverage };
    let changes = console.with_progress(|job| {
        let span = Span::resolve(workspace, arguments.range.as_deref())?;
        Changes::of_lines(span, job)?.with_methods(job)?.with_coverage(workspace, &given, job)
    })?;
    changes.notes.iter().for_each(|note| warn(note));
    match console.format {
        Format::Markdown => console.raw(markdown::render(&changes).as_bytes())?,
        _ => console.result(&json::Report::from(&changes), || text::lines(&changes))?,
    }
    if let Some(cause) = changes.stale.as_ref().filter(|_| console.format == Format::Json) {
        warn(&format!("the coverage is stale: {cause}"));
    }
    let shortfall = arguments.fail_under.and_then(|least| match changes.patch_coverage() {
        Some(percent) => (percent < least).then(|| format!("{} is under {least}%", changes.summary())),
        // Knowing nothing is no reason to pass.
        None => Some(changes.unmeasured().len())
            .filter(|files| *files > 0 && least > 0.0)
            .map(|files| format!("--fail-under is not met: there is no coverage of {}", count(files, "changed file"))),
    });
    Ok(shortfall.inspect(|shortfall| warn(shortfall)).map_or(status::DONE, |_| status::FINDING))
}

/// `moved from a.py`, `renamed from A.old`, or the plain word.
fn what_happened(file: &ChangedFile, method: &MethodChange) -> String {
    match &method.origin {
        Some(origin) if origin.path != file.diff.old_path() => format!("{} from {}", method.kind.word(), origin.path),
        Some(origin) if !method.kind.is_new_code() && origin.name != method.name => {
            format!("{} from {}", method.kind.word(), origin.name)
        }
        _ => method.kind.word().into(),
    }
}

/// Each as a label and its lines.
fn findings(file: &ChangedFile) -> Vec<(&'static str, String)> {
    let delta = &file.delta;
    let partial = delta.partial.iter().map(|(line, ways)| format!("{line} ({} of {})", ways.taken, ways.total));
    let shifts = delta.shifts.iter().map(|(line, shift)| {
        format!("{line} ({} → {} of {})", shift.before.taken, shift.after.taken, shift.after.total)
    });
    let all = [
        ("untested", delta.uncovered.spelled()),
        ("branches missed", partial.collect::<Vec<_>>().join(", ")),
        ("lost coverage", delta.lost.spelled()),
        ("gained coverage", delta.gained.spelled()),
        ("branches moved", shifts.collect::<Vec<_>>().join(", ")),
    ];
    all.into_iter().filter(|(_, lines)| !lines.is_empty()).collect()
}
