//! The pieces that several tabs draw. None of them knows a tab.

pub mod chart;
pub mod cursor;
pub mod layout;
pub mod pane;
pub mod search;
pub mod source;
pub mod text;
