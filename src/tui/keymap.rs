//! Maps keys to actions. The footer and the help read this map, so they stay true after rebinding.

use std::collections::BTreeMap;

use crossterm::event::KeyEvent;

use super::actions::Action;
use super::key::Key;
use crate::domain::{Error, Result};

/// The keys of every action. A key stands for one action, whichever tab is shown.
pub struct Keymap {
    bindings: Vec<Binding>,
}

struct Binding {
    key: Key,
    action: Action,
}

impl Keymap {
    /// Binds `actions` to their default keys, and then applies the user's `[tui.keys]`.
    ///
    /// An action that is named there gets exactly the keys given, and takes them from any other.
    pub fn new(actions: &[Action], configured: &BTreeMap<String, Vec<String>>) -> Result<Self> {
        let mut bindings = default_bindings(actions);
        for (name, spellings) in configured {
            let action = find_action(actions, name)?;
            bindings.retain(|binding| binding.action != action);
            for spelling in spellings {
                let Some(key) = Key::parse(spelling) else {
                    let message = format!("tui.keys.{name}: `{spelling}` is not a key");
                    return Err(
                        Error::input(message).hint("write keys as x, X, enter, f5 or ctrl-x")
                    );
                };
                bindings.retain(|binding| binding.key != key);
                bindings.push(Binding { key, action });
            }
        }
        Ok(Self { bindings })
    }

    pub fn action_for(&self, event: KeyEvent) -> Option<Action> {
        let key = Key::of_event(event);
        let binding = self.bindings.iter().find(|binding| binding.key == key)?;
        Some(binding.action)
    }

    pub fn key_names(&self, action: Action) -> impl Iterator<Item = String> {
        self.bindings
            .iter()
            .filter(move |binding| binding.action == action)
            .map(|binding| binding.key.name())
    }

    /// The key to name in a sentence about the action.
    pub fn key_name(&self, action: Action) -> String {
        let first = self.key_names(action).next();
        first.unwrap_or_else(|| "(no key)".into())
    }
}

fn default_bindings(actions: &[Action]) -> Vec<Binding> {
    let mut bindings = Vec::new();
    for &action in actions {
        for spelling in action.default_keys {
            let key = Key::parse(spelling).expect("default keys are spelled correctly");
            bindings.push(Binding { key, action });
        }
    }
    bindings
}

fn find_action(actions: &[Action], name: &str) -> Result<Action> {
    let hyphenated = name.replace('_', "-");
    if let Some(action) = actions.iter().find(|action| action.name == hyphenated) {
        return Ok(*action);
    }
    let names: Vec<_> = actions.iter().map(|action| action.name).collect();
    Err(Error::input(format!("tui.keys has no action `{name}`"))
        .hint(format!("the actions are {}", names.join(", "))))
}

#[cfg(test)]
mod tests {
    use crossterm::event::KeyCode;

    use super::*;
    use crate::tui::actions::{HELP, PAGE_UP, QUIT};

    #[test]
    fn a_configured_action_gets_exactly_its_keys_and_takes_them_from_others() {
        let configured = BTreeMap::from([("page_up".into(), vec!["q".into(), "?".into()])]);
        let keymap = Keymap::new(&[PAGE_UP, HELP, QUIT], &configured).unwrap();

        assert_eq!(keymap.action_for(KeyCode::Char('q').into()), Some(PAGE_UP));
        assert_eq!(keymap.action_for(KeyCode::PageUp.into()), None);
        assert_eq!(keymap.key_name(QUIT), "Ctrl-c");
        assert_eq!(keymap.key_name(HELP), "(no key)");
    }
}
