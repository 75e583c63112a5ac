//! What the user can do about generated tests: answer them, keep them, or look into them.

use super::generated_tests::GeneratedTests;
use crate::domain::text::pluralize;
use crate::domain::{CommitLabel, Expectation, Result};
use crate::ops::generate;
use crate::ops::view::commits;
use crate::ops::view::failures::GeneratedFailure;
use crate::tui::actions::{self, Action, KeyHint};
use crate::tui::shared::SharedState;
use crate::tui::tabs::failures;

/// Says that the selected difference was meant.
pub const INTENDED: Action = Action::new("intended", &["i"]);
/// Says that every difference was meant, by labelling the commit clean.
pub const ALL_INTENDED: Action = Action::new("all-intended", &["I"]);
/// Saves the selected test so that it guards the old behaviour.
pub const KEEP_OLD: Action = Action::new("keep-old", &["<"]);
/// Saves the selected test so that it guards the new behaviour, which then counts as meant.
pub const KEEP_NEW: Action = Action::new("keep-new", &[">"]);
pub const SAVE: Action = Action::new("save", &["S"]);

pub fn key_hints(tests: &GeneratedTests) -> Vec<KeyHint> {
    let mut hints = Vec::new();
    if tests.selected_method().is_some() {
        hints.push(actions::EDIT.hint("edit"));
    }
    if let Some((_, test)) = tests.selected()
        && let Some(difference) = &test.difference
    {
        if !tests.report.was_meant(difference) {
            hints.push(INTENDED.hint("meant"));
        }
        hints.push(KEEP_OLD.hint("keep old"));
        if test.written_expecting_new.is_some() {
            hints.push(KEEP_NEW.hint("keep new"));
        }
        hints.push(actions::TRIAGE.hint("triage"));
    }
    if tests.report.open_differences().len() > 1 {
        hints.push(ALL_INTENDED.hint("all meant"));
    }
    if !tests.is_empty() {
        hints.push(SAVE.hint("save all"));
    }
    hints
}

pub fn handle(action: Action, tests: &mut GeneratedTests, shared: &mut SharedState) {
    let outcome = match action {
        INTENDED => mark_as_meant(tests, shared),
        ALL_INTENDED if tests.found_a_defect() => mark_all_as_meant(tests, shared),
        KEEP_OLD => keep(Expectation::OldBehaviour, tests, shared),
        KEEP_NEW => keep(Expectation::NewBehaviour, tests, shared),
        SAVE => save_all(tests, shared),
        _ => return navigate(action, tests, shared),
    };
    shared.ok_or_show_error(outcome);
}

fn navigate(action: Action, tests: &mut GeneratedTests, shared: &mut SharedState) {
    match action {
        actions::EDIT => {
            if let Some(method) = tests.selected_method() {
                shared.request_edit(&method.path, method.line);
            }
        }
        actions::TRIAGE => {
            if let Some((file, test)) = tests.selected() {
                shared.triage_request = Some(GeneratedFailure {
                    commit: tests.report.commit,
                    file: file.clone(),
                    test: test.id.clone(),
                });
                shared.tab_request = Some(failures::TITLE);
            }
        }
        _ => tests.move_selection(action),
    }
}

fn mark_as_meant(tests: &mut GeneratedTests, shared: &mut SharedState) -> Result<()> {
    let Some(difference) = tests.selected_difference().cloned() else {
        return Ok(());
    };
    generate::mark_as_meant(&shared.workspace, &mut tests.report, &difference)?;
    if tests.report.is_intended {
        shared.show_notice(format!("Labelled {} clean", tests.report.commit.short()));
    }
    tests.move_selection(actions::DOWN);
    Ok(())
}

fn mark_all_as_meant(tests: &mut GeneratedTests, shared: &mut SharedState) -> Result<()> {
    let commit = tests.report.commit;
    commits::set_label(&shared.workspace, commit, Some(CommitLabel::Clean))?;
    tests.report.is_intended = true;
    shared.show_notice(format!("Labelled {} clean", commit.short()));
    Ok(())
}

fn keep(
    expectation: Expectation,
    tests: &mut GeneratedTests,
    shared: &mut SharedState,
) -> Result<()> {
    let Some((file, test)) = tests.selected() else {
        return Ok(());
    };
    generate::save_one(&shared.workspace, file, test, expectation)?;
    let notice = format!("Saved {}", test.id.0);
    if expectation == Expectation::NewBehaviour {
        mark_as_meant(tests, shared)?;
    }
    shared.show_notice(notice);
    Ok(())
}

fn save_all(tests: &GeneratedTests, shared: &mut SharedState) -> Result<()> {
    let paths = generate::save(&shared.workspace, &tests.report)?;
    let count = pluralize(paths.len(), "file");
    shared.show_notice(format!("Saved {count}  {}", paths.join(", ")));
    Ok(())
}
