//! Where the bug is, and which commit brought it. Takes values and returns values, so live use and
//! `eval` run the same code.

mod case;
mod evidence;
mod groups;
pub mod metrics;
pub mod search;
mod signals;
mod technique;

pub use case::{Case, Method, Ran, Trial};
pub use groups::{Group, group};
pub use technique::{Ranked, Technique, rank};
