//! A key with its modifiers, as the terminal reports it, the config spells it and hints name it.

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};

const MODIFIER_PREFIXES: [(KeyModifiers, &str); 3] = [
    (KeyModifiers::CONTROL, "Ctrl-"),
    (KeyModifiers::ALT, "Alt-"),
    (KeyModifiers::SHIFT, "Shift-"),
];

/// A key press in a form that is the same on every terminal.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Key {
    code: KeyCode,
    modifiers: KeyModifiers,
}

impl Key {
    /// Terminals disagree on whether `?` and `G` come with Shift, so the character alone decides.
    pub fn of_event(event: KeyEvent) -> Self {
        let mut modifiers = event.modifiers;
        let is_shifted = modifiers.contains(KeyModifiers::SHIFT);
        let code = match event.code {
            KeyCode::Char(character) if is_shifted => KeyCode::Char(character.to_ascii_uppercase()),
            KeyCode::Tab if is_shifted => KeyCode::BackTab,
            code => code,
        };
        if matches!(code, KeyCode::Char(_) | KeyCode::BackTab) {
            modifiers.remove(KeyModifiers::SHIFT);
        }
        Self { code, modifiers }
    }

    /// Reads a key as the config spells it, such as `x`, `X`, `enter` or `ctrl-x`.
    pub fn parse(spelling: &str) -> Option<Self> {
        if let Ok(character) = spelling.parse::<char>() {
            return Some(Self {
                code: KeyCode::Char(character),
                modifiers: KeyModifiers::NONE,
            });
        }
        let combination = crokey::parse(spelling).ok()?;
        Some(Self::of_event(combination.into()))
    }

    /// The name to show the user, such as `↑` or `Ctrl-x`.
    pub fn name(self) -> String {
        let mut name = String::new();
        for (modifier, prefix) in MODIFIER_PREFIXES {
            if self.modifiers.contains(modifier) {
                name.push_str(prefix);
            }
        }
        match self.code {
            KeyCode::Up => name.push('↑'),
            KeyCode::Down => name.push('↓'),
            KeyCode::Left => name.push('←'),
            KeyCode::Right => name.push('→'),
            KeyCode::BackTab => name.push_str("Shift-Tab"),
            code => name.push_str(&code.to_string().replace(' ', "")),
        }
        name
    }
}
