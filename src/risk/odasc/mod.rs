//! ODaSC (Song, Li, Minku and Yao): online bagging of Hoeffding trees, which oversamples the rarer
//! class and weighs each label by its confidence. The AuDITee paper's four predictors are all
//! ODaSC, and differ in when it hears of a label.

mod clusters;
mod ensemble;

pub(super) use ensemble::Odasc;
