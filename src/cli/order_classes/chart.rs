//! The chart of how the cost fell while a learning solver trained.

use crate::backend::TrainingReport;
use crate::cli::console::{BOLD, painted};

const MOST_COLUMNS: usize = 60;
const ROWS: usize = 8;

/// Each column rises to the mean cost of some episodes, and is solid up to the best cost so far.
pub fn convergence_chart(training: &TrainingReport) -> Vec<String> {
    let mut lines = vec![painted(BOLD, heading(training))];
    let means = training.convergence.iter().map(|point| point.mean);
    let highest_mean = means.fold(0.0, f64::max);
    if highest_mean > 0.0 {
        for row in (1..=ROWS).rev() {
            lines.push(chart_row(training, row, highest_mean));
        }
    }
    lines
}

fn heading(training: &TrainingReport) -> String {
    let mut heading = format!(
        "OCplx over {} episodes (░ mean, █ best), {:.1} s on {}",
        training.episodes, training.seconds, training.device
    );
    if training.timed_out {
        heading.push_str(", when time ran out");
    }
    heading
}

/// The rows are counted from one, at the bottom.
fn chart_row(training: &TrainingReport, row: usize, highest_mean: f64) -> String {
    let top_of_row = highest_mean * row as f64 / ROWS as f64;
    let middle_of_row = highest_mean * (row as f64 - 0.5) / ROWS as f64;
    let points = &training.convergence;
    let column_count = points.len().min(MOST_COLUMNS);

    let mut line = format!("{top_of_row:>8.2} │");
    for column in 0..column_count {
        // The columns are spread evenly, from the first point to the last.
        let point = &points[column * (points.len() - 1) / (column_count - 1).max(1)];
        if point.best > middle_of_row {
            line.push('█');
        } else if point.mean > middle_of_row {
            line.push('░');
        } else {
            line.push(' ');
        }
    }
    line
}
