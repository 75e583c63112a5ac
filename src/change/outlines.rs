//! Makes the outlines of a file's two versions, parsing as little of them as it can.

use std::ops::Range;

use super::file_diff::FileDiff;
use crate::language::Language;
use crate::languages;
use crate::syntax::Outline;
use crate::syntax::skim::{self, SkimmedFunction, Skimmer};

/// A run of untouched functions is left out only if it has at least this many lines.
const FEWEST_LINES_LEFT_OUT: usize = 3;

/// How much of a file its outlines must show.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum OutlineDetail {
    /// Every unit is there.
    AllUnits,
    /// Functions that the change left alone may be missing, which saves most of the parsing.
    ChangedUnits,
}

struct Outlines {
    old: Outline,
    new: Outline,
}

/// A function that the change left alone, or a run of them, in both versions.
struct Untouched {
    old: SkimmedFunction,
    new: SkimmedFunction,
}

/// Gives both versions their outlines, or else gives the file a note that says why it has none.
pub(super) fn fill_outlines(file: &mut FileDiff, detail: OutlineDetail) {
    let Some(language) = languages::of_path(&file.path) else {
        return;
    };
    if file.note.is_some() {
        return;
    }
    let skimmed = match detail {
        OutlineDetail::ChangedUnits => skimmed_outlines(language, file),
        OutlineDetail::AllUnits => None,
    };
    let outline_of = |text: &[u8]| language.outline(&file.path, text);
    match skimmed.or_else(|| outline_both(outline_of, &file.old.text, &file.new.text)) {
        Some(outlines) => {
            file.old.outline = Some(outlines.old);
            file.new.outline = Some(outlines.new);
        }
        None => {
            file.note = Some("does not parse or nests too deep, so only its lines are compared");
        }
    }
}

fn outline_both(
    outline_of: impl Fn(&[u8]) -> Option<Outline> + Sync,
    old: &[u8],
    new: &[u8],
) -> Option<Outlines> {
    let (old, new) = rayon::join(|| outline_of(old), || outline_of(new));
    Some(Outlines {
        old: old?,
        new: new?,
    })
}

/// Outlines both versions with their untouched functions emptied.
///
/// Returns `None` if the rest does not parse, or if an emptied function turns out to have another
/// name in the new version, as it does when its class was renamed.
fn skimmed_outlines(language: &'static dyn Language, file: &FileDiff) -> Option<Outlines> {
    let skimmer = language.grammar().skimmer();
    let mut old_runs = Vec::new();
    let mut new_runs = Vec::new();
    for run in untouched_runs(skimmer, file) {
        if run.old.lines.len() >= FEWEST_LINES_LEFT_OUT {
            old_runs.push(run.old);
            new_runs.push(run.new);
        }
    }
    let old_text = skim::empty_functions(skimmer, &file.old.text, &old_runs);
    let new_text = skim::empty_functions(skimmer, &file.new.text, &new_runs);
    let file_unit_name = language.file_unit_name(&file.path);
    let outline_of = |text: &[u8]| Outline::of(&language.parse(text), file_unit_name);
    let outlines = outline_both(outline_of, &old_text, &new_text)?;

    let old_names = names_at_ends(&outlines.old, &old_runs);
    let new_names = names_at_ends(&outlines.new, &new_runs);
    if old_names.eq(new_names) {
        Some(outlines)
    } else {
        None
    }
}

/// Merges adjacent untouched functions, so that the signatures and comments between them are left
/// out as well.
fn untouched_runs(skimmer: &dyn Skimmer, file: &FileDiff) -> Vec<Untouched> {
    let functions = untouched_functions(skimmer, file);
    let runs = functions.chunk_by(|function, next| {
        is_untouched(file, &(function.old.lines.start..next.old.lines.end))
            && skimmer.are_adjacent(&file.old.text, &function.old, &next.old)
            && skimmer.are_adjacent(&file.new.text, &function.new, &next.new)
    });
    runs.map(merge_run).collect()
}

fn merge_run(run: &[Untouched]) -> Untouched {
    let first = &run[0];
    let last = &run[run.len() - 1];
    Untouched {
        old: first.old.merged_through(&last.old),
        new: first.new.merged_through(&last.new),
    }
}

fn untouched_functions(skimmer: &dyn Skimmer, file: &FileDiff) -> Vec<Untouched> {
    let new_functions = skim::find_functions(skimmer, &file.new.text);
    let mut untouched = Vec::new();
    for old in skim::find_functions(skimmer, &file.old.text) {
        if let Some(new) = untouched_counterpart(file, &old, &new_functions) {
            let new = new.clone();
            untouched.push(Untouched { old, new });
        }
    }
    untouched
}

/// The function of the new version that has exactly the lines of `old`, if there is one.
fn untouched_counterpart<'a>(
    file: &FileDiff,
    old: &SkimmedFunction,
    new_functions: &'a [SkimmedFunction],
) -> Option<&'a SkimmedFunction> {
    if !is_untouched(file, &old.lines) {
        return None;
    }
    let new_start = file.new_line(old.lines.start + 1)? - 1;
    let index = new_functions
        .binary_search_by_key(&new_start, |function| function.lines.start)
        .ok()?;
    let new = &new_functions[index];
    if new.lines.len() == old.lines.len() {
        Some(new)
    } else {
        None
    }
}

/// Whether no hunk lies within these lines of the old version, which are counted from zero.
fn is_untouched(file: &FileDiff, old_lines: &Range<u32>) -> bool {
    let earlier_hunks = file
        .hunks
        .partition_point(|hunk| hunk.old.end <= old_lines.start);
    match file.hunks.get(earlier_hunks) {
        Some(next_hunk) => next_hunk.old.start >= old_lines.end,
        None => true,
    }
}

/// The names of the units on the first line of each run, and on the line before its last.
fn names_at_ends<'a>(
    outline: &'a Outline,
    runs: &[SkimmedFunction],
) -> impl Iterator<Item = &'a str> {
    runs.iter()
        .flat_map(|run| [run.lines.start + 1, run.lines.end - 1])
        .map(|line| outline.units[outline.unit_on_line(line)].name.as_str())
}
