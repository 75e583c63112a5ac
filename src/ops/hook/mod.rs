//! The pre-push hook: putting it in place, and reviewing a push.

mod background;
mod install;
mod large_files;
mod pushed_commits;
mod pushed_tests;
mod review;
mod scoring;
mod script;
mod untested;

pub use install::{InstalledHook, install, uninstall};
pub use large_files::upload_large_files;
pub use pushed_tests::{check_push, run_tests};
pub use review::{PushReview, review};
pub use script::hook_command;
pub use untested::UntestedLines;
