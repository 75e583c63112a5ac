//! Picks from the risk backtest the numbers that the Insights tab charts.

pub use crate::history::FixedFile;
pub use crate::risk::trend::TrendPoint;

use crate::learn::metrics::ratio;
use crate::ops::insights::Insights;

/// A measure of how well risky commits were told from others.
#[derive(Clone, Copy)]
pub enum QualityMeasure {
    GMean,
    Precision,
    Recall,
}

/// One of the two ways of telling risky commits that the backtest compares.
#[derive(Clone, Copy)]
pub enum ComparedModel {
    Forewarn,
    /// The baseline, which goes by the added lines of production code alone.
    CodeAdded,
}

/// The measure over the whole history, if it is defined there.
pub fn overall_quality(
    insights: &Insights,
    measure: QualityMeasure,
    model: ComparedModel,
) -> Option<f64> {
    let quality = match model {
        ComparedModel::Forewarn => &insights.backtest.model,
        ComparedModel::CodeAdded => &insights.backtest.code_added,
    };
    match measure {
        QualityMeasure::GMean => quality.g_mean,
        QualityMeasure::Precision => quality.precision,
        QualityMeasure::Recall => quality.recall,
    }
}

/// The measure over the commits shortly before a point, if it is defined there.
pub fn recent_quality(
    point: &TrendPoint,
    measure: QualityMeasure,
    model: ComparedModel,
) -> Option<f64> {
    let quality = match model {
        ComparedModel::Forewarn => &point.model,
        ComparedModel::CodeAdded => &point.code_added,
    };
    match measure {
        QualityMeasure::GMean => quality.g_mean,
        QualityMeasure::Precision => quality.precision,
        QualityMeasure::Recall => quality.recall,
    }
}

/// The share of the commits up to a point that needed no generated tests.
pub fn share_skipped(point: &TrendPoint) -> Option<f64> {
    ratio(point.skipped, point.commits)
}

/// The share of the defective commits up to a point that were chosen for generated tests.
pub fn share_of_defects_tested(point: &TrendPoint) -> Option<f64> {
    ratio(point.defects_tested, point.defects)
}
