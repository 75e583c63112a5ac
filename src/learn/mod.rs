//! Learners and their metrics. Numbers in, numbers out.

pub mod classifiers;
pub mod hoeffding;
pub mod logistic;
pub mod metrics;
