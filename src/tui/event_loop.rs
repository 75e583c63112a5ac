//! The main loop, which takes in signals, results and keys, and draws when the picture changes.

use std::time::Duration;

use super::app::App;
use super::signals::Signals;
use super::terminal::{self, Screen};
use crate::domain::Result;
use crate::ops::view::editor;
use crate::ops::view::watch::RepositoryWatch;

/// How long to wait for a key while background work may finish at any moment.
const WAIT_WHILE_BUSY: Duration = Duration::from_millis(8);
const WAIT_WHILE_IDLE: Duration = Duration::from_millis(100);

/// Holds the terminal until the user quits or a signal ends the process.
pub fn run(mut app: App, signals: &Signals, watch: &RepositoryWatch) -> Result<()> {
    let mut screen = Screen::enter()?;
    let mut needs_drawing = true;
    while !app.has_quit() && !signals.end_was_requested() {
        if watch.take_change() {
            app.refresh();
            needs_drawing = true;
        }
        let suspended_by_signal = signals.take_suspend_request();
        let suspended_by_key = app.take_suspend_request();
        if suspended_by_signal || suspended_by_key {
            screen.suspend()?;
            needs_drawing = true;
        }
        if let Some(target) = app.take_edit_request() {
            let outcome = screen.lend_to(|| editor::open(app.workspace(), &target))?;
            // A Ctrl-C that was meant for the editor has reached this process too.
            signals.forget_interrupt();
            app.return_from_editor(outcome);
            needs_drawing = true;
        }
        needs_drawing |= app.poll();
        if needs_drawing {
            screen.draw(|frame| app.draw(frame))?;
        }
        needs_drawing = handle_input(&mut app)?;
    }
    Ok(())
}

/// Waits briefly for input, and says whether the picture may have changed.
///
/// Every waiting key is handled before the next frame, so holding one down never lags.
fn handle_input(app: &mut App) -> Result<bool> {
    let mut wait = if app.is_busy() {
        WAIT_WHILE_BUSY
    } else {
        WAIT_WHILE_IDLE
    };
    let mut has_changed = false;
    while !app.is_giving_up_the_terminal() {
        let Some(event) = terminal::next_event(wait)? else {
            break;
        };
        has_changed |= app.handle_event(&event);
        wait = Duration::ZERO;
    }
    Ok(has_changed)
}
