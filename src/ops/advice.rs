//! Says whether a generator here can work on a change, so that no advice leads to a refusal.

use crate::change::{self, OutlineDetail};
use crate::domain::{Job, Result};
use crate::generate;
use crate::generators;
use crate::git::Sources;
use crate::languages;
use crate::workspace::{ChangeRange, Workspace};

/// Whether the change edits code that its parent has, in a language whose generator is set up.
pub fn can_generate_for(workspace: &Workspace, range: &ChangeRange, job: &Job) -> Result<bool> {
    let mut diffs = change::compare(&range.objects.open()?, range.old_tree, range.new_tree, job)?;
    diffs.retain(|diff| has_generator(workspace, &diff.path));
    if diffs.is_empty() {
        return Ok(false);
    }
    let mut files: Vec<_> = diffs.iter_mut().collect();
    change::find_methods(&mut files, OutlineDetail::AllUnits, job)?;
    let parent = Sources::of(&range.objects, range.old_tree, workspace.repository.root())?;
    let choice = generate::choose_targets(&diffs, &parent, |_| 0.0);
    Ok(!choice.targets.is_empty())
}

fn has_generator(workspace: &Workspace, path: &str) -> bool {
    let settings = &workspace.config.generate;
    let Some(rules) = languages::of_path(path).and_then(|language| language.generation()) else {
        return false;
    };
    let generator = generators::find(rules, generators::chosen_name(rules, settings));
    generator.is_some_and(|generator| (generator.is_set_up)(settings))
}
