//! A diff for a pull request.

use super::{findings, what_happened};
use crate::domain::text::printable;
use crate::ops::changes::{ChangedFile, Changes};

const METHODS_SHOWN: usize = 12;
/// GitHub refuses a comment of more than 65,536 characters.
const MAX_TABLE_BYTES: usize = 60_000;

pub fn render(changes: &Changes) -> String {
    let summary = if changes.files.is_empty() {
        "no changes".into()
    } else {
        changes.summary()
    };
    let mut page = format!("### {}{}\n", summary[..1].to_uppercase(), &summary[1..]);
    if let Some(cause) = &changes.stale {
        page += &format!("\n**The coverage is stale:** {}.\n", code(cause));
    }
    let mut rows: Vec<_> = changes
        .files
        .iter()
        .filter(|file| file.unmeasured || !file.diff.methods.is_empty() || file.coverage.is_some())
        .collect();
    rows.sort_by_key(|file| {
        (
            file.delta.uncovered.is_empty() && file.delta.lost.is_empty(),
            !file.unmeasured,
        )
    });
    if !rows.is_empty() {
        page += "\n| File | Covered | To look at | Methods |\n| --- | ---: | --- | --- |\n";
    }
    for (shown, file) in rows.iter().enumerate() {
        let row = row(file);
        if page.len() + row.len() > MAX_TABLE_BYTES {
            return page + &format!("\nFiles not shown: {}.\n", rows.len() - shown);
        }
        page += &row;
    }
    page
}

fn row(file: &ChangedFile) -> String {
    let covered = match (file.delta.covered.len(), file.delta.uncovered.len()) {
        _ if file.unmeasured => "unmeasured".into(),
        (0, 0) => String::new(),
        (covered, uncovered) => format!("{covered} of {}", covered + uncovered),
    };
    let findings: Vec<_> = findings(file)
        .into_iter()
        .map(|(label, lines)| format!("{label}: {lines}"))
        .collect();
    let all = &file.diff.methods;
    let method = |method: &crate::change::MethodChange| match what_happened(file, method)
        .split_once(" from ")
    {
        Some((word, origin)) => format!("{} {word} from {}", code(&method.name), code(origin)),
        None => format!("{} {}", code(&method.name), method.kind.into_str()),
    };
    let more =
        (all.len() > METHODS_SHOWN).then(|| format!("and {} more", all.len() - METHODS_SHOWN));
    let methods: Vec<_> = all
        .iter()
        .take(METHODS_SHOWN)
        .map(method)
        .chain(more)
        .collect();
    format!(
        "| {} | {covered} | {} | {} |\n",
        code(&file.diff.path),
        findings.join("<br>"),
        methods.join("<br>")
    )
}

/// A code span, inside which nothing is markup, a link or a mention. Only a table's bar still needs an escape.
fn code(text: &str) -> String {
    let text = printable(text).replace('|', "\\|");
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let (fence, gap) = ("`".repeat(longest + 1), if longest > 0 { " " } else { "" });
    format!("{fence}{gap}{text}{gap}{fence}")
}
