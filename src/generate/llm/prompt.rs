//! What the model is asked.

use crate::generate::{GenerationRequest, Suite};
use crate::languages::LegacyLanguage;

/// TestGen-LLM's prompts take turns, since each finds tests that the others do not.
const REQUESTS: [&str; 3] = [
    "Write additional unit tests that increase the test coverage of",
    "Write additional unit tests for corner cases and boundary values that the existing tests miss in",
    "Write additional unit tests that check exact results, and the errors raised, for unusual input to",
];

/// `room` bounds the characters of source.
pub fn of(
    GenerationRequest {
        target,
        covered,
        seed,
        ..
    }: &GenerationRequest,
    existing: &Suite,
    room: usize,
) -> String {
    let language = if target.language == LegacyLanguage::Java {
        "java"
    } else {
        "python"
    };
    let lines: Vec<_> = target.source.lines().collect();
    let of_method = |unit: &crate::syntax::Unit| {
        unit.lines
            .clone()
            .filter_map(|line| Some((line, *lines.get(line as usize - 1)?)))
    };
    let methods = || {
        let texts = target.entry_points().map(|unit| {
            of_method(unit)
                .map(|(_, text)| text)
                .collect::<Vec<_>>()
                .join("\n")
        });
        texts.collect::<Vec<_>>().join("\n\n")
    };
    let code = if target.source.len() <= room * 2 / 3 {
        target.source.clone()
    } else {
        methods()
    };
    let bodies = target
        .methods
        .iter()
        .flat_map(|unit| of_method(unit).filter(|(line, _)| *line > unit.line));
    let unrun = bodies
        .filter(|(line, text)| !covered.contains(*line) && text.contains(char::is_alphabetic));
    let unrun = unrun
        .map(|(_, text)| text.trim())
        .collect::<Vec<_>>()
        .join("\n");
    let gaps = if unrun.is_empty() {
        unrun
    } else {
        format!(
            "No test is known to run these lines:\n{}\n\n",
            start_of(&unrun, room / 8)
        )
    };
    format!(
        "Here is code of `{name}`:\n```{language}\n{code}\n```\n\nHere is the test file {path}:\n```{language}\n{tests}\n```\n\n\
         {gaps}{request} {methods}. Each must pass on the code as it is, and assert exact results. \
         Reply with one code block that holds only the new tests, in the style of the test file, and any imports that they need.",
        name = target.name,
        code = start_of(&code, room * 2 / 3),
        path = existing.path,
        tests = start_of(&existing.source, room / 3),
        request = REQUESTS[*seed as usize % REQUESTS.len()],
        methods = target.title(),
    )
}

/// Whole lines, where there are any.
fn start_of(text: &str, room: usize) -> &str {
    let start = &text[..text.floor_char_boundary(room)];
    if start.len() == text.len() {
        text.trim_end()
    } else {
        start.rsplit_once('\n').map_or(start, |(lines, _)| lines)
    }
}
