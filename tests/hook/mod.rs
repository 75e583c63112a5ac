//! The pre-push hook.

mod install;
mod push;
