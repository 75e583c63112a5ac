//! The chart of how the cost fell while a learning solver trained.

use crate::backend::Course;
use crate::cli::console::{BOLD, painted};

const MOST_COLUMNS: usize = 60;
const ROWS: usize = 8;

/// Each column rises to the mean cost of some episodes, and is solid up to the best cost so far.
pub fn convergence_chart(course: &Course) -> Vec<String> {
    let mut lines = vec![painted(BOLD, heading(course))];
    let means = course.convergence.iter().map(|milestone| milestone.mean);
    let highest_mean = means.fold(0.0, f64::max);
    if highest_mean > 0.0 {
        for row in (1..=ROWS).rev() {
            lines.push(chart_row(course, row, highest_mean));
        }
    }
    lines
}

fn heading(course: &Course) -> String {
    let mut heading = format!(
        "OCplx over {} episodes (░ mean, █ best), {:.1} s on {}",
        course.episodes, course.seconds, course.device
    );
    if course.timed_out {
        heading.push_str(", when time ran out");
    }
    heading
}

/// The rows are counted from one, at the bottom.
fn chart_row(course: &Course, row: usize, highest_mean: f64) -> String {
    let top_of_row = highest_mean * row as f64 / ROWS as f64;
    let middle_of_row = highest_mean * (row as f64 - 0.5) / ROWS as f64;
    let milestones = &course.convergence;
    let column_count = milestones.len().min(MOST_COLUMNS);

    let mut line = format!("{top_of_row:>8.2} │");
    for column in 0..column_count {
        // The columns are spread evenly, from the first milestone to the last.
        let milestone = &milestones[column * (milestones.len() - 1) / (column_count - 1).max(1)];
        if milestone.best > middle_of_row {
            line.push('█');
        } else if milestone.mean > middle_of_row {
            line.push('░');
        } else {
            line.push(' ');
        }
    }
    line
}
