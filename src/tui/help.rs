//! Tells the user which keys work: briefly in the footer, and in full in the help window.

use ratatui::Frame;
use ratatui::layout::Constraint;
use ratatui::text::{Line, Span};
use ratatui::widgets::{Clear, Paragraph};

use super::actions::{self, KeyHint};
use super::shared::SharedState;
use super::theme::Theme;
use super::widgets::pane::{BORDERS, draw_pane};
use super::widgets::text::{fitted, key_with_label};

const HELP_WIDTH: u16 = 52;
const KEYS_WIDTH: usize = 30;

/// The help lists these after the hints of the tab.
const GENERAL_HINTS: &[KeyHint] = &[
    actions::CHECK.hint("check the branch"),
    actions::WATCH.hint("test on each save"),
    actions::UP.hint("up"),
    actions::DOWN.hint("down"),
    actions::PAGE_UP.hint("page up"),
    actions::PAGE_DOWN.hint("page down"),
    actions::TOP.hint("first"),
    actions::BOTTOM.hint("last"),
    actions::REFRESH.hint("refresh"),
    actions::SUSPEND.hint("suspend"),
];

/// The footer and the help both end with these, however little room there is.
const ESSENTIAL_HINTS: &[KeyHint] = &[actions::HELP.hint("keys"), actions::QUIT.hint("quit")];

/// The footer, with as many of the tab's hints as fit in `width`.
pub fn footer(tab_hints: &[KeyHint], width: usize, shared: &SharedState) -> Line<'static> {
    for count in (1..=tab_hints.len()).rev() {
        let line = footer_with(&tab_hints[..count], shared);
        if line.width() <= width {
            return line;
        }
    }
    footer_with(&[], shared)
}

fn footer_with(tab_hints: &[KeyHint], shared: &SharedState) -> Line<'static> {
    let mut spans = Vec::new();
    for hint in tab_hints.iter().chain(ESSENTIAL_HINTS) {
        if let Some(key) = shared.keymap.key_names(hint.action).next() {
            spans.extend(key_with_label(key, hint.label, &shared.theme));
        }
    }
    Line::from(spans)
}

/// Draws the help window over the middle of the screen.
pub fn draw_window(frame: &mut Frame, tab_hints: &[KeyHint], shared: &SharedState) {
    let theme = &shared.theme;
    let mut rows = Vec::new();
    for hint in [tab_hints, GENERAL_HINTS, ESSENTIAL_HINTS].concat() {
        let keys: Vec<_> = shared.keymap.key_names(hint.action).collect();
        rows.push(help_row(&keys.join(" "), hint.label, theme));
    }
    rows.push(help_row("1-6", "switch tab", theme));

    let area = frame.area().centered(
        Constraint::Length(HELP_WIDTH + BORDERS),
        Constraint::Length(rows.len() as u16 + BORDERS),
    );
    frame.render_widget(Clear, area);
    let inside = draw_pane(frame, area, "Keys", "any key closes", theme);
    frame.render_widget(Paragraph::new(rows), inside);
}

fn help_row(keys: &str, label: &'static str, theme: &Theme) -> Line<'static> {
    Line::from(vec![
        Span::styled(format!(" {}", fitted(keys, KEYS_WIDTH)), theme.accent),
        Span::raw(label),
    ])
}
