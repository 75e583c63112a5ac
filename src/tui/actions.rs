//! What an action is, and the actions that mean the same in several tabs.
//!
//! An action that only one tab responds to is declared in that tab's own files.

/// Something that the user can ask for with a key.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Action {
    /// Its name under `[tui.keys]` in the config.
    pub name: &'static str,
    /// Its keys as the config spells them. The first is the one that the footer shows.
    pub default_keys: &'static [&'static str],
}

impl Action {
    pub const fn new(name: &'static str, default_keys: &'static [&'static str]) -> Self {
        Self { name, default_keys }
    }

    pub const fn hint(self, label: &'static str) -> KeyHint {
        KeyHint {
            action: self,
            label,
        }
    }
}

/// An entry of the footer or the help, which says what an action does in the current view.
#[derive(Clone, Copy)]
pub struct KeyHint {
    pub action: Action,
    pub label: &'static str,
}

pub const UP: Action = Action::new("up", &["up", "k"]);
pub const DOWN: Action = Action::new("down", &["down", "j"]);
pub const PAGE_UP: Action = Action::new("page-up", &["pageup", "ctrl-b", "ctrl-u"]);
pub const PAGE_DOWN: Action = Action::new("page-down", &["pagedown", "ctrl-f", "ctrl-d", "space"]);
pub const TOP: Action = Action::new("top", &["home", "g"]);
pub const BOTTOM: Action = Action::new("bottom", &["end", "G"]);
pub const LEFT: Action = Action::new("left", &["left", "h"]);
pub const RIGHT: Action = Action::new("right", &["right", "l"]);
pub const OPEN: Action = Action::new("open", &["enter"]);
pub const BACK: Action = Action::new("back", &["esc"]);

/// The actions for getting about, which are in the keymap without any tab listing them.
pub const NAVIGATION: &[Action] = &[
    UP, DOWN, PAGE_UP, PAGE_DOWN, TOP, BOTTOM, LEFT, RIGHT, OPEN, BACK,
];

pub const SEARCH: Action = Action::new("search", &["/"]);
/// Goes to the next of whatever the tab is divided into: files, groups, stubs or pages.
pub const NEXT_SECTION: Action = Action::new("next-file", &["tab", "]"]);
pub const PREVIOUS_SECTION: Action = Action::new("previous-file", &["shift-backtab", "["]);
pub const RUN_TESTS: Action = Action::new("test", &["t"]);
pub const EDIT: Action = Action::new("edit", &["e"]);
pub const TRIAGE: Action = Action::new("triage", &["T"]);
pub const RERUN: Action = Action::new("rerun", &["r"]);
/// Keeps to what the branch's changes can affect.
pub const AFFECTED: Action = Action::new("affected", &["a"]);

pub const CHECK: Action = Action::new("check", &["C"]);
pub const WATCH: Action = Action::new("watch", &["W"]);
pub const CANCEL: Action = Action::new("cancel", &["x"]);
pub const REFRESH: Action = Action::new("refresh", &["ctrl-r"]);
pub const SUSPEND: Action = Action::new("suspend", &["ctrl-z"]);
pub const HELP: Action = Action::new("help", &["?"]);
pub const QUIT: Action = Action::new("quit", &["q", "ctrl-c"]);

/// The actions that the app carries out itself, and that never reach a tab.
pub const APP_WIDE: &[Action] = &[CHECK, WATCH, CANCEL, REFRESH, SUSPEND, HELP, QUIT];
