//! The commands `hook install`, `hook uninstall` and `hook pre-push`.

mod install;
mod pre_push;
mod review_text;

pub use install::{install, uninstall};
pub use pre_push::pre_push;
