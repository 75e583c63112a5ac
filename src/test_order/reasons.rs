//! Says in words why a test has its place in the order.

use super::text::Terms;
use super::track_record::TrackRecord;
use crate::deps::TestLink;
use crate::domain::text::pluralize;

/// Above this cosine, a change is called similar to one that broke the test.
const SIMILAR_CHANGE_COSINE: f32 = 0.25;

/// The reasons for one test. Its track record comes first if it has failed lately, and else last.
///
/// `text_likeness` says how the test's text is like that of the change, if it is.
pub fn reasons(
    record: &TrackRecord,
    links: &[TestLink],
    text_likeness: Option<String>,
    change: &Terms,
) -> Vec<String> {
    let mut reasons: Vec<_> = links.iter().map(describe_link).collect();
    reasons.extend(text_likeness);
    if record.likeness_to_breaking_changes(change) > SIMILAR_CHANGE_COSINE {
        reasons.push("has failed after a similar change".into());
    }
    if record.recent_failures() > 0 || record.is_flaky() {
        reasons.insert(0, describe_track_record(record));
    } else {
        reasons.push(describe_track_record(record));
    }
    reasons
}

fn describe_track_record(record: &TrackRecord) -> String {
    if record.runs == 0 {
        return "has not run before".into();
    }
    if record.is_flaky() {
        return "flaky: it has both passed and failed on the same code".into();
    }
    let runs = record.recent_runs() as usize;
    match record.recent_failures() {
        0 => format!("passed its last {}", pluralize(runs, "run")),
        1 if record.failed_last() => "failed in its last run".into(),
        failures if record.failed_last() => {
            format!("failed {failures} of its last {runs} runs, the latest too")
        }
        failures => format!("failed {failures} of its last {runs} runs"),
    }
}

fn describe_link(link: &TestLink) -> String {
    match link {
        TestLink::Edited => "the test is new or changed".into(),
        TestLink::Covers {
            rarest_method,
            method_count,
            ..
        } => match method_count - 1 {
            0 => format!("covers changed {rarest_method}"),
            others => format!("covers changed {rarest_method} and {others} more"),
        },
        TestLink::Misses => "covers no changed method".into(),
        TestLink::Names { method } => format!("names changed {method}"),
        TestLink::Imports { length, path } => match length {
            0 => "its file changed".into(),
            1 => format!("imports changed {path}"),
            _ => format!("{length} imports away from changed {path}"),
        },
    }
}
