//! The Insights tab, which shows how far to trust the predictions here and what they save.
//!
//! It has one page on the risk of commits, and one on CI builds.

mod build_panes;
mod builds;
mod risk;
mod risk_panes;
mod tab;
mod what_if;

pub use tab::InsightsTab;
