//! The `check` command, which says whether a branch is ready to push.

pub mod formats;
mod json;

use super::args::{self, Format};
use super::console::{Console, to_stderr};
use super::status;
use crate::domain::Result;
use crate::ops::Workspace;
use crate::ops::check::{self, CheckRequest};

/// Gives the exit status.
pub fn run(mut workspace: Workspace, arguments: args::Check, console: &mut Console) -> Result<u8> {
    arguments.running.apply(&mut workspace);
    let request = CheckRequest {
        budget: arguments.budget,
        fail_under: arguments.fail_under,
        runner_arguments: arguments.running.arguments,
    };
    let range = arguments.range.as_deref();
    let report = console.with_children(|job| check::run(&workspace, range, &request, job))?;
    match console.format {
        Format::Markdown => console.lines(&formats::markdown(&report))?,
        Format::Github => console.lines(&formats::github_annotations(&report))?,
        Format::Lines => {
            let (placed, others) = formats::lines_for_editors(&report);
            console.lines(&placed)?;
            others.iter().for_each(to_stderr);
        }
        _ => console.result(&json::CheckJson::new(&report), || formats::text(&report))?,
    }
    match &report.broken {
        Some(error) if report.new_failures.is_empty() => Err(error.clone()),
        _ if report.has_finding() => Ok(status::FINDING),
        _ => Ok(status::DONE),
    }
}
