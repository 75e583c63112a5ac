//! The tabs. To add one, implement [`Tab`] in a module here and name it in [`all`].

mod changes;
mod classes;
mod commits;
mod failures;
mod insights;
mod test_list;

use super::tab::Tab;

/// Every tab, in the order of the tab bar and of the number keys.
pub fn all() -> Vec<Box<dyn Tab>> {
    vec![
        Box::new(commits::CommitsTab::default()),
        Box::new(changes::ChangesTab::default()),
        Box::new(failures::FailuresTab::default()),
        Box::new(test_list::TestsTab::default()),
        Box::new(classes::ClassesTab::default()),
        Box::new(insights::InsightsTab::default()),
    ]
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use indoc::indoc;

    use super::all;
    use crate::tui::key::Key;
    use crate::tui::tab::all_actions;

    /// Users' configs hold these names under `[tui.keys]`.
    const RELEASED_ACTIONS: &str = indoc! {"
        up down page-up page-down top bottom left right open back search risky label generate
        intended save next-file previous-file next-untested previous-untested test edit triage
        trace rerun confirm dismiss culprit affected passed failed blocked more less cancel refresh
        suspend help quit
    "};

    #[test]
    fn every_released_action_can_be_bound() {
        let actions = all_actions(&all());
        for name in RELEASED_ACTIONS.split_whitespace() {
            assert!(actions.iter().any(|action| action.name == name), "{name}");
        }
    }

    #[test]
    fn no_two_actions_share_a_name_or_a_default_key() {
        let mut names = HashSet::new();
        let mut keys = HashSet::new();
        for action in all_actions(&all()) {
            assert!(names.insert(action.name), "{} is taken", action.name);
            for spelling in action.default_keys {
                let key = Key::parse(spelling).unwrap();
                assert!(keys.insert(key.name()), "{spelling} is taken");
            }
        }
    }

    #[test]
    fn a_tab_starts_with_hints_only_for_actions_in_the_keymap() {
        let tabs = all();
        let actions = all_actions(&tabs);
        for hint in tabs.iter().flat_map(|tab| tab.key_hints()) {
            assert!(actions.contains(&hint.action), "{}", hint.action.name);
        }
    }
}
