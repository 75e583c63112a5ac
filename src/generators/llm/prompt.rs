//! Words the request to the model.

use crate::language::generation::{GenerationRequest, Target, TestFile};
use crate::syntax::Unit;

/// TestGen-LLM's prompts. They take turns by the seed, since each finds tests that the others miss.
const TASKS: [&str; 3] = [
    "Write additional unit tests that increase the test coverage of",
    "Write additional unit tests for corner cases and boundary values that the existing tests miss \
     in",
    "Write additional unit tests that check exact results, and the errors raised, for unusual \
     input to",
];

const INSTRUCTIONS: &str = "Each must pass on the code as it is, and assert exact results. Reply \
    with one code block that holds only the new tests, in the style of the test file, and any \
    imports that they need.";

/// Asks for more tests in the `existing` file. The code under test gets two thirds of the
/// `source_limit` in bytes, and that file one third. Uncovered lines may add an eighth.
pub fn write_prompt(
    request: &GenerationRequest,
    existing: &TestFile,
    source_limit: usize,
) -> String {
    let target = request.target;
    let label = request.syntax.code_block_label();
    let code = code_under_test(target, source_limit * 2 / 3);
    let tests = shortened(&existing.source, source_limit / 3);
    let mut paragraphs = vec![
        format!(
            "Here is code of `{}`:\n```{label}\n{code}\n```",
            target.name
        ),
        format!(
            "Here is the test file {}:\n```{label}\n{tests}\n```",
            existing.path
        ),
    ];
    let uncovered = uncovered_code(request);
    if !uncovered.is_empty() {
        let uncovered = shortened(&uncovered, source_limit / 8);
        paragraphs.push(format!("No test is known to run these lines:\n{uncovered}"));
    }
    let task = TASKS[request.seed as usize % TASKS.len()];
    paragraphs.push(format!("{task} {}. {INSTRUCTIONS}", target.title()));
    paragraphs.join("\n\n")
}

/// The whole file if it fits, and otherwise only the methods that lead to the change.
fn code_under_test(target: &Target, limit: usize) -> String {
    if target.source.len() <= limit {
        return target.source.trim_end().into();
    }
    let mut methods = Vec::new();
    for method in target.entry_points() {
        let lines: Vec<&str> = numbered_lines(target, method)
            .map(|(_, text)| text)
            .collect();
        methods.push(lines.join("\n"));
    }
    shortened(&methods.join("\n\n"), limit).into()
}

/// The lines in the bodies of the changed methods that no test has run.
fn uncovered_code(request: &GenerationRequest) -> String {
    let mut uncovered = Vec::new();
    for method in &request.target.methods {
        for (number, text) in numbered_lines(request.target, method) {
            let is_in_body = number > method.line;
            let is_more_than_brackets = text.contains(char::is_alphabetic);
            if is_in_body && is_more_than_brackets && !request.covered_lines.contains(number) {
                uncovered.push(text.trim());
            }
        }
    }
    uncovered.join("\n")
}

fn numbered_lines<'a>(target: &'a Target, method: &Unit) -> impl Iterator<Item = (u32, &'a str)> {
    let lines_before = *method.lines.start() as usize - 1;
    method
        .lines
        .clone()
        .zip(target.source.lines().skip(lines_before))
}

/// Cuts the text to at most `limit` bytes, at the end of a line if there is one.
fn shortened(text: &str, limit: usize) -> &str {
    if text.len() <= limit {
        return text.trim_end();
    }
    let start = &text[..text.floor_char_boundary(limit)];
    match start.rsplit_once('\n') {
        Some((whole_lines, _)) => whole_lines,
        None => start,
    }
}
