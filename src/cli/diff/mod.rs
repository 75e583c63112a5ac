//! The `diff` command, which shows a change with its methods and its coverage.

mod json;
mod markdown;
mod text;
mod wording;

use crate::cli::args::{self, Format};
use crate::cli::console::{Console, warn};
use crate::cli::status;
use crate::domain::Result;
use crate::ops::changes::{Changes, CoverageReports};
use crate::workspace::{ChangeRange, Workspace};

/// The search reads every class, which in a larger tree would take longer than a diff should.
const MOST_FILES_SEARCHED_FOR_CYCLES: usize = 1000;

pub fn run(workspace: &Workspace, arguments: args::Diff, console: &mut Console) -> Result<u8> {
    let reports = CoverageReports {
        after: arguments.coverage,
        before: arguments.base_coverage,
    };
    let changes = console.with_progress(|job| {
        let range = ChangeRange::resolve(workspace, arguments.range.as_deref())?;
        Changes::of_lines(range, job)?
            .with_methods(job)?
            .with_cycles(workspace, MOST_FILES_SEARCHED_FOR_CYCLES, job)?
            .with_coverage(workspace, &reports, job)
    })?;
    for note in &changes.notes {
        warn(note);
    }
    print(&changes, console)?;

    let lacks_base = changes
        .range
        .lacks_base(workspace, arguments.range.as_deref())?;
    if lacks_base {
        warn(
            "this shallow clone lacks the commit that the change starts from, so the diff is not \
             that of the change; fetch it with `git fetch --unshallow`, and the base branch too",
        );
    }
    let Some(required_percent) = arguments.fail_under else {
        return Ok(status::DONE);
    };
    if lacks_base && required_percent > 0.0 {
        warn("--fail-under is not met, since the change is not known");
        return Ok(status::FINDING);
    }
    if let Some(shortfall) = changes.shortfall(required_percent) {
        warn(&shortfall);
        return Ok(status::FINDING);
    }
    Ok(status::DONE)
}

fn print(changes: &Changes, console: &mut Console) -> Result<()> {
    match console.format {
        Format::Markdown => console.raw(markdown::render(changes).as_bytes()),
        Format::Json => {
            console.json(&json::DiffJson::new(changes))?;
            // The JSON says only that the coverage is stale, and not why.
            if let Some(reason) = &changes.stale_reason {
                warn(&format!("the coverage is stale: {reason}"));
            }
            Ok(())
        }
        _ => console.lines(&text::render(changes)),
    }
}
