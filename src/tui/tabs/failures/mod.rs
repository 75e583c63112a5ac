//! The Failures tab, which shows groups of failing tests, their suspects, and a suspect's source.

mod code_pane;
mod evidence;
mod lists;
mod selection;
mod tab;
mod work;

pub use tab::{FailuresTab, TITLE};
