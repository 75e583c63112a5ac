//! Keys map to actions. The footer and the help are read from this map, so they stay true after
//! rebinding.

use std::collections::BTreeMap;

use crokey::KeyCombination;
use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};

use crate::domain::{Error, Result};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Action {
    Up,
    Down,
    PageUp,
    PageDown,
    Top,
    Bottom,
    Left,
    Right,
    Open,
    Back,
    Search,
    Risky,
    Label,
    Generate,
    Intended,
    Save,
    NextFile,
    PreviousFile,
    NextUntested,
    PreviousUntested,
    Test,
    Edit,
    Triage,
    Trace,
    Rerun,
    Confirm,
    Dismiss,
    Culprit,
    Affected,
    Passed,
    Failed,
    Blocked,
    More,
    Less,
    Cancel,
    Refresh,
    Suspend,
    Help,
    Quit,
}

/// Each action with its name in the config and its default keys.
const DEFAULTS: &[(Action, &str, &str)] = &[
    (Action::Up, "up", "up k"),
    (Action::Down, "down", "down j"),
    (Action::PageUp, "page-up", "pageup ctrl-b ctrl-u"),
    (
        Action::PageDown,
        "page-down",
        "pagedown ctrl-f ctrl-d space",
    ),
    (Action::Top, "top", "home g"),
    (Action::Bottom, "bottom", "end G"),
    (Action::Left, "left", "left h"),
    (Action::Right, "right", "right l"),
    (Action::Open, "open", "enter"),
    (Action::Back, "back", "esc"),
    (Action::Search, "search", "/"),
    (Action::Risky, "risky", "f"),
    (Action::Label, "label", "L"),
    (Action::Generate, "generate", "w"),
    (Action::Intended, "intended", "i"),
    (Action::Save, "save", "S"),
    (Action::NextFile, "next-file", "tab ]"),
    (Action::PreviousFile, "previous-file", "shift-backtab ["),
    (Action::NextUntested, "next-untested", "n"),
    (Action::PreviousUntested, "previous-untested", "N"),
    (Action::Test, "test", "t"),
    (Action::Edit, "edit", "e"),
    (Action::Triage, "triage", "T"),
    (Action::Trace, "trace", "s"),
    (Action::Rerun, "rerun", "r"),
    (Action::Confirm, "confirm", "c"),
    (Action::Dismiss, "dismiss", "d"),
    (Action::Culprit, "culprit", "b"),
    (Action::Affected, "affected", "a"),
    (Action::Passed, "passed", "P"),
    (Action::Failed, "failed", "F"),
    (Action::Blocked, "blocked", "B"),
    (Action::More, "more", "+ ="),
    (Action::Less, "less", "-"),
    (Action::Cancel, "cancel", "x"),
    (Action::Refresh, "refresh", "ctrl-r"),
    (Action::Suspend, "suspend", "ctrl-z"),
    (Action::Help, "help", "?"),
    (Action::Quit, "quit", "q ctrl-c"),
];

/// An action with what it does in the view that offers it.
pub type Offer = (Action, &'static str);

pub const MOVES: &[Offer] = &[
    (Action::Up, "up"),
    (Action::Down, "down"),
    (Action::PageUp, "page up"),
    (Action::PageDown, "page down"),
    (Action::Top, "first"),
    (Action::Bottom, "last"),
];
pub const EVERYWHERE: &[Offer] = &[
    (Action::Refresh, "refresh"),
    (Action::Suspend, "suspend"),
    (Action::Help, "keys"),
    (Action::Quit, "quit"),
];

pub struct Keymap(Vec<(Action, Key)>);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
struct Key(KeyCode, KeyModifiers);

impl Key {
    /// Terminals disagree on whether `?` and `G` come with Shift, so the character alone decides.
    fn of(
        KeyEvent {
            code, modifiers, ..
        }: KeyEvent,
    ) -> Self {
        match code {
            KeyCode::Char(c) if modifiers.contains(KeyModifiers::SHIFT) => Self(
                KeyCode::Char(c.to_ascii_uppercase()),
                modifiers - KeyModifiers::SHIFT,
            ),
            KeyCode::Tab if modifiers.contains(KeyModifiers::SHIFT) => {
                Self(KeyCode::BackTab, modifiers - KeyModifiers::SHIFT)
            }
            KeyCode::BackTab => Self(code, modifiers - KeyModifiers::SHIFT),
            _ => Self(code, modifiers),
        }
    }

    fn parse(name: &str) -> Option<Self> {
        match name.chars().collect::<Vec<_>>()[..] {
            [c] => Some(Self(KeyCode::Char(c), KeyModifiers::NONE)),
            _ => crokey::parse(name)
                .ok()
                .map(|key: KeyCombination| Self::of(key.into())),
        }
    }

    fn name(self) -> String {
        let key = match self.0 {
            KeyCode::Up => "↑".into(),
            KeyCode::Down => "↓".into(),
            KeyCode::Left => "←".into(),
            KeyCode::Right => "→".into(),
            KeyCode::BackTab => "Shift-Tab".into(),
            code => code.to_string().replace(' ', ""),
        };
        let held = [
            (KeyModifiers::CONTROL, "Ctrl-"),
            (KeyModifiers::ALT, "Alt-"),
            (KeyModifiers::SHIFT, "Shift-"),
        ];
        held.into_iter()
            .filter(|(modifier, _)| self.1.contains(*modifier))
            .map(|(_, name)| name)
            .chain([&*key])
            .collect()
    }
}

impl Keymap {
    /// An action in `patch` gets exactly the keys given, and takes them from any other.
    pub fn new(patch: &BTreeMap<String, Vec<String>>) -> Result<Self> {
        let defaults = DEFAULTS.iter().flat_map(|(action, _, keys)| {
            keys.split(' ')
                .map(|key| (*action, Key::parse(key).expect("defaults parse")))
        });
        let mut bindings: Vec<_> = defaults.collect();
        for (name, keys) in patch {
            let known = || {
                DEFAULTS
                    .iter()
                    .map(|default| default.1)
                    .collect::<Vec<_>>()
                    .join(", ")
            };
            let unknown = || {
                Error::input(format!("tui.keys has no action `{name}`"))
                    .hint(format!("the actions are {}", known()))
            };
            let action = DEFAULTS
                .iter()
                .find(|default| default.1 == name.replace('_', "-"))
                .ok_or_else(unknown)?
                .0;
            bindings.retain(|binding| binding.0 != action);
            for key in keys {
                let bad = || {
                    Error::input(format!("tui.keys.{name}: `{key}` is not a key"))
                        .hint("write keys as x, X, enter, f5 or ctrl-x")
                };
                let key = Key::parse(key).ok_or_else(bad)?;
                bindings.retain(|binding| binding.1 != key);
                bindings.push((action, key));
            }
        }
        Ok(Self(bindings))
    }

    pub fn action(&self, key: KeyEvent) -> Option<Action> {
        self.0
            .iter()
            .find(|binding| binding.1 == Key::of(key))
            .map(|binding| binding.0)
    }

    pub fn keys(&self, action: Action) -> impl Iterator<Item = String> {
        self.0
            .iter()
            .filter(move |binding| binding.0 == action)
            .map(|binding| binding.1.name())
    }

    /// The key to name in a sentence.
    pub fn key(&self, action: Action) -> String {
        self.keys(action)
            .next()
            .unwrap_or_else(|| "(no key)".into())
    }
}
