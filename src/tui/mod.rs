//! The interactive view, which draws and reads keys.
//!
//! Whatever loads or computes is a function of `ops`, and whatever is slow runs in a
//! [`task::Task`]. [`tabs`] lists the tabs, [`tab::Tab`] says what each must provide, and
//! [`app::App`] is the frame around them.

mod actions;
mod app;
mod branch_check;
mod cleanup;
mod diff;
mod event_loop;
mod help;
mod key;
mod keymap;
mod scanner;
mod shared;
mod signals;
mod tab;
mod tabs;
mod task;
mod terminal;
mod test_run;
mod theme;
mod top_bar;
mod widgets;

use app::App;
use signals::Signals;

use crate::domain::Result;
use crate::ops::Workspace;
use crate::ops::view::watch::RepositoryWatch;

/// Shows the TUI until the user quits.
pub fn run(workspace: Workspace) -> Result<()> {
    let signals = Signals::listen()?;
    let watch = RepositoryWatch::start(&workspace);
    let app = App::new(workspace, tabs::all())?;
    let outcome = event_loop::run(app, &signals, &watch);
    // The app has been dropped, which has cancelled all of its background work.
    cleanup::wait();
    outcome
}
