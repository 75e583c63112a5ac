//! Finds the method behind a failing test, and the commit that broke it.
//!
//! The way from a red run to a list of suspects:
//!
//! 1. [`build_case`] turns the [`FailureEvidence`], which speaks of files and lines, into a
//!    [`Case`], which speaks of methods.
//! 2. [`rank_failures`] groups the failures by likely cause. For each group it gathers the facts
//!    about each method, and scores them by a [`Technique`]. The default one adds up the table in
//!    `signals.rs`.
//! 3. A [`CauseSearch`] undoes sets of changes until it has a smallest one that cures the failures,
//!    and [`apply_cause`] moves the methods of that to the top.
//!
//! Everything here takes values and returns values, so live use and `eval` run the same code.

mod case;
mod case_builder;
mod cause;
mod cause_search;
mod changed_methods;
mod evidence;
mod facts;
mod groups;
pub mod metrics;
mod neighbours;
mod proof;
pub mod recorded_case;
mod reduction;
mod rescoring;
pub mod search;
mod signals;
mod suspects;
mod technique;

pub use case_builder::{build_case, paths_to_read};
pub use cause::{Cause, CauseHunk, CauseMethod};
pub use cause_search::{CauseSearch, Cure, Trial};
pub use changed_methods::{in_order_of_suspicion, is_part_of};
pub use evidence::FailureEvidence;
pub use neighbours::{ENOUGH_NEIGHBOURS, neighbouring_suites};
pub use proof::{CuredCount, Proof};
pub use rescoring::{apply_cause, apply_lone_trials};
pub use suspects::{FailureGroup, Suspect, rank_failures, sort_suspects};
pub use technique::Technique;
