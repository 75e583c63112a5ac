//! LCOV tracefiles.

use std::io::{BufRead, Read};

use super::report::{KINDS, Lines};
use super::{Kind, Report};
use crate::domain::text::clipped;
use crate::domain::{Context, Error, Job, Result};

const MAX_LINE_MEGABYTES: usize = 1;

/// `None` if the text is something else.
pub(super) fn read(mut text: impl BufRead, job: &Job) -> Result<Option<Report>> {
    let (mut report, mut is_lcov) = (Report::new(Kind::Lcov), false);
    let mut open: Option<(String, Lines)> = None;
    let (mut line, limit) = (String::new(), MAX_LINE_MEGABYTES << 20);
    for number in 1_usize.. {
        line.clear();
        match text
            .by_ref()
            .take(limit as u64)
            .read_line(&mut line)
            .or_input(format_args!("is not text at line {number}"))?
        {
            0 => break,
            length if length == limit => {
                return Err(Error::input(format!(
                    "is no report: line {number} is over the limit of {MAX_LINE_MEGABYTES} MB"
                ))
                .hint(KINDS));
            }
            _ => {}
        }
        let damaged = || {
            Error::input(format!(
                "is damaged at line {number}: `{}`",
                clipped(line.trim(), 80)
            ))
        };
        let (key, value) = line.trim().split_once(':').unwrap_or((line.trim(), ""));
        let mut fields = value.split(',');
        match (key, &mut open) {
            ("SF" | "end_of_record", _) => {
                job.check_cancelled()?;
                let next = (key == "SF").then(|| (value.to_owned(), Lines::default()));
                if let Some((path, lines)) = std::mem::replace(&mut open, next) {
                    report.add_file("", &path, lines);
                }
                is_lcov = true;
            }
            ("DA", Some((_, lines))) => {
                fields
                    .next()
                    .zip(fields.next())
                    .and_then(|(line, hits)| lines.add(line, hits))
                    .ok_or_else(damaged)?;
            }
            ("BRDA", Some((_, lines))) => {
                let line = fields
                    .next()
                    .and_then(|line| line.trim().parse().ok())
                    .ok_or_else(damaged)?;
                let taken = fields
                    .next_back()
                    .is_some_and(|hits| hits.trim().parse::<f64>().is_ok_and(|hits| hits > 0.0));
                let ways = lines.branches.entry(line).or_default();
                (ways.taken, ways.total) = (
                    ways.taken.saturating_add(taken.into()),
                    ways.total.saturating_add(1),
                );
            }
            ("DA" | "BRDA", None) => {
                return Err(damaged().hint("a record starts with SF: and a path"));
            }
            _ => {}
        }
    }
    match open {
        Some((path, _)) => Err(Error::input(format!(
            "is cut short: the record of {path} has no end_of_record"
        ))),
        None => Ok(is_lcov.then_some(report)),
    }
}
