//! The pre-push hook.

mod install;
mod large_files;
mod push;
