//! Learning algorithms, and measures of how well they predict. They take and return numbers, and
//! know nothing of commits, tests or builds.

pub mod boosted_trees;
mod by_class;
pub mod classifiers;
pub mod hoeffding;
pub mod logistic;
pub mod metrics;
mod running_normal;

pub use by_class::ByClass;
pub use running_normal::RunningNormal;
