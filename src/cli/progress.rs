//! Shows the progress of slow work on stderr: a bar on a terminal, and lines in a log.

use std::io::{IsTerminal, Write};
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use crate::domain::Progress;
use crate::domain::text::printable;

/// Work that ends sooner than this shows no bar.
const BAR_DELAY: Duration = Duration::from_millis(300);
/// Where there is no terminal for a bar, as in CI, progress is a line this often.
const SECONDS_BETWEEN_LINES: u64 = 15;

/// The display for one piece of work. Any thread may update it.
pub struct ProgressDisplay {
    pub bar: ProgressBar,
    started: Instant,
    is_log: bool,
    /// The number of the last interval in which a line was written.
    last_logged_interval: AtomicU64,
}

impl ProgressDisplay {
    pub fn new() -> Self {
        Self {
            bar: ProgressBar::with_draw_target(None, ProgressDrawTarget::hidden()),
            started: Instant::now(),
            is_log: !std::io::stderr().is_terminal(),
            last_logged_interval: AtomicU64::new(0),
        }
    }

    /// An empty activity takes the bar off the screen.
    pub fn show(&self, progress: &Progress) {
        if progress.activity.is_empty() {
            self.bar
                .set_style(ProgressStyle::with_template("").expect("the template is valid"));
            self.bar.force_draw();
            return;
        }
        if self.is_log {
            self.log_if_due(progress);
        }
        if self.started.elapsed() >= BAR_DELAY {
            self.draw_bar(progress);
        }
    }

    fn log_if_due(&self, progress: &Progress) {
        let interval = self.started.elapsed().as_secs() / SECONDS_BETWEEN_LINES;
        if self.last_logged_interval.swap(interval, Ordering::Relaxed) >= interval {
            return;
        }
        let mut line = printable(&progress.activity);
        if progress.total > 0 {
            line = format!("{}/{} {line}", progress.done, progress.total);
        }
        // Work goes on even if nobody reads its log.
        let _ = writeln!(std::io::stderr(), "{line}");
    }

    fn draw_bar(&self, progress: &Progress) {
        if self.bar.is_hidden() {
            self.bar.set_draw_target(ProgressDrawTarget::stderr());
        }
        let template = if progress.total > 0 {
            "{bar:24} {pos}/{len} {wide_msg}"
        } else {
            "{spinner} {wide_msg}"
        };
        self.bar
            .set_style(ProgressStyle::with_template(template).expect("the template is valid"));
        self.bar.set_length(progress.total);
        self.bar.set_position(progress.done);
        self.bar.set_message(printable(&progress.activity));
    }
}
