//! A method's signals, in words and as lines.

use super::signals::Signals;
use crate::domain::LineSet;
use crate::domain::text::{clipped, pluralize};

const LIST_COLUMNS: usize = 40;

/// Strongest first.
pub fn in_words(
    signals: &Signals,
    changed: &LineSet,
    failing: usize,
    passing: usize,
) -> Vec<String> {
    let at = |lines: &LineSet| {
        (!lines.is_empty()).then(|| {
            format!(
                "line{} {}",
                if lines.len() > 1 { "s" } else { "" },
                clipped(&lines.to_ranges_text(), LIST_COLUMNS)
            )
        })
    };
    let tests = if failing > 1 {
        "a failing test"
    } else {
        "the failing test"
    };
    let change = match at(&signals.changed_and_ran) {
        Some(lines) if signals.at_import => {
            Some(format!("changed at {lines}, which ran on import"))
        }
        Some(lines) => Some(format!("changed at {lines}, which {tests} ran")),
        None => at(changed)
            .map(|lines| format!("changed at {lines}, but no failing test was seen there")),
    };
    let trace = signals.frame.map(|(depth, line)| {
        let line = line
            .map(|line| format!(", at line {line}"))
            .unwrap_or_default();
        if depth == 1 {
            format!("the stack trace ends here{line}")
        } else {
            format!("frame {depth} of the stack trace{line}")
        }
    });
    let spectrum = match signals.failing {
        0 => (signals.at_import && change.is_none()).then(|| "runs on import".into()),
        ran => {
            let failing = if failing > 1 {
                format!("{ran} of {}", pluralize(failing, "failing test"))
            } else {
                tests.into()
            };
            let part = at(&signals.peak)
                .filter(|_| signals.peak != signals.ran)
                .map(|lines| format!("{lines} "))
                .unwrap_or_default();
            Some(format!(
                "{part}run by {failing} and {} of {passing} passing",
                signals.passing_at_peak
            ))
        }
    };
    let said = [
        change,
        trace,
        at(&signals.turned).map(|lines| format!("now branches another way at {lines}")),
        at(&signals.gained.difference(changed)).map(|lines| format!("newly runs {lines}")),
        at(&signals.lost).map(|lines| format!("no longer runs {lines}")),
        spectrum,
        (signals.name_overlap >= 1.0).then(|| format!("{tests} is named after it")),
    ];
    said.into_iter().flatten().collect()
}

/// The most telling set that has any.
pub fn lines(signals: &Signals, changed: &LineSet) -> LineSet {
    let thrown = signals
        .frame
        .and_then(|(_, line)| line)
        .into_iter()
        .collect();
    let sets = [
        &signals.changed_and_ran,
        &thrown,
        &signals.turned,
        &signals.gained,
        &signals.lost,
        &signals.peak,
        changed,
    ];
    sets.into_iter()
        .find(|lines| !lines.is_empty())
        .cloned()
        .unwrap_or_default()
}
