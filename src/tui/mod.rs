//! The interactive view. It draws and reads keys; whatever is slow runs in a [`task::Task`].

mod app;
mod changes;
mod chart;
mod classes;
mod commits;
mod cursor;
mod diff;
mod editor;
mod failures;
mod insights;
mod keys;
mod search;
mod source;
mod tab;
mod task;
mod terminal;
mod tests;
mod theme;
mod watch;
mod widgets;

use std::time::Duration;

use app::App;
use terminal::{Screen, Signals};
use watch::Watch;

use crate::domain::Result;
use crate::ops::Workspace;

/// How long to wait for a key before looking at the background work again.
const BUSY_TICK: Duration = Duration::from_millis(8);
const IDLE_TICK: Duration = Duration::from_millis(100);

pub fn run(workspace: Workspace) -> Result<()> {
    let signals = Signals::listen()?;
    let watch = Watch::start(&workspace);
    let mut app = App::new(workspace)?;
    let outcome = Screen::enter().and_then(|screen| show(&mut app, screen, &signals, &watch));
    drop(app);
    task::wait_for_cleanup();
    outcome
}

fn show(app: &mut App, mut screen: Screen, signals: &Signals, watch: &Watch) -> Result<()> {
    let mut stale = true;
    while !app.is_done() && !signals.asked_to_end() {
        if watch.saw_a_change() {
            app.refresh();
            stale = true;
        }
        if signals.asked_to_suspend() | app.take_suspend_request() {
            screen.suspend()?;
            stale = true;
        }
        if let Some(place) = app.take_edit_request() {
            let edited = screen.lend(|| editor::open(app.workspace(), &place))?;
            // Ctrl-C in the editor reached us too.
            signals.forget_interrupt();
            app.after_edit(edited);
            stale = true;
        }
        if app.poll() | std::mem::take(&mut stale) {
            screen.draw(|frame| app.draw(frame))?;
        }
        // Every waiting key is handled before the next frame, so holding one down never lags.
        let mut wait = if app.is_busy() { BUSY_TICK } else { IDLE_TICK };
        while !app.wants_the_terminal()
            && let Some(event) = terminal::next_event(wait)?
        {
            stale |= app.handle(&event);
            wait = Duration::ZERO;
        }
    }
    Ok(())
}
