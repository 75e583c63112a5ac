//! The Commits tab.

use crate::support::{Repo, keys};

#[test]
fn it_opens_on_the_newest_commit_with_its_risk_and_its_diff_a_key_away() {
    let repo = Repo::with_history(60).cloned("clone", "");
    repo.commit_risky("engine");
    let mut tui = repo.tui();
    tui.shows("1 Commits").shows("↑ unpushed");
    tui.shows("high risk").shows("adds 150 lines");
    tui.shows("generate tests");
    tui.press(keys::ENTER).shows("+    engine_0 = compute(0)");
    tui.press(keys::ESCAPE).shows("1 of 61");
}

#[test]
fn arrows_vi_keys_and_the_wheel_move() {
    let repo = Repo::with_history(60);
    let mut tui = repo.tui();
    tui.shows("1 of 60");
    tui.press("j").press(keys::DOWN).shows("3 of 60");
    tui.press("k").shows("2 of 60");
    tui.press(keys::WHEEL_DOWN).shows("5 of 60");
    tui.press("G").shows("60 of 60");
    tui.press("g").shows(" 1 of 60");
}

#[test]
fn any_key_closes_the_help() {
    let repo = Repo::with_history(5);
    let mut tui = repo.tui();
    tui.shows("1 of 5");
    tui.press("?").shows("any key closes");
    tui.press("x").hides("any key closes");
}

#[test]
fn a_search_and_a_filter_narrow_the_list_to_a_commit_that_can_be_labelled() {
    let repo = Repo::with_history(60);
    let risky = repo.commit_risky("engine");
    repo.commit_docs("engine");
    let mut tui = repo.tui();
    tui.shows("low risk");
    tui.press("/ENGINE").press(keys::ENTER).shows("1 of 2");
    tui.press("f").shows("1 of 1").hides("Describe engine");

    tui.press("Ld").shows("[defective]");
    assert_eq!(repo.score(&risky)["label"], "defective");

    tui.press(keys::ESCAPE).hides("matching");
    tui.press(keys::ESCAPE).shows("of 62");
}

#[test]
fn a_new_commit_appears_by_itself_with_its_control_characters_as_text() {
    let repo = Repo::with_history(10);
    let mut tui = repo.tui();
    tui.shows("1 of 10");
    repo.commit("Wipe\x1b[2J 日本語", &[("a.py", "\tx = '\x07'\n")]);
    tui.shows(r"Wipe\u{1b}[2J 日本語");
    tui.shows("1 of 11").shows("a.py");
    tui.press(keys::ENTER).shows(r"+    x = '\u{7}'");
}
