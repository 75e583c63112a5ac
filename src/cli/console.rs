//! Results to stdout; progress, warnings and errors to stderr.

use std::fmt::Display;
use std::io::{IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use anstyle::{AnsiColor, Style};
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use serde::Serialize;
use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};

use super::args::Format;
use crate::domain::text::printable;
use crate::domain::{Context, Error, Job, Result, RiskLevel};

pub const BOLD: Style = Style::new().bold();
pub const FAINT: Style = Style::new().dimmed();
pub const BAD: Style = AnsiColor::Red.on_default().bold();
pub const DOUBTFUL: Style = AnsiColor::Yellow.on_default();
pub const GOOD: Style = AnsiColor::Green.on_default();

/// Work that ends sooner than this shows no bar.
const PROGRESS_DELAY: Duration = Duration::from_millis(300);

/// Where there is no terminal for a bar, as in CI, progress is a line this often.
const LOG_SECONDS: u64 = 15;

pub struct Console {
    pub format: Format,
}

impl Console {
    pub fn new(format: Format) -> Self {
        Self { format }
    }

    /// Prints the value as JSON, or the lines that `text` makes, whichever was asked for.
    pub fn result(
        &mut self,
        json: &impl Serialize,
        text: impl FnOnce() -> Vec<String>,
    ) -> Result<()> {
        match self.format {
            Format::Json => self.json(json),
            _ => self.lines(&text()),
        }
    }

    pub fn json(&mut self, value: &impl Serialize) -> Result<()> {
        let mut bytes = serde_json::to_vec_pretty(value).expect("results serialize");
        bytes.push(b'\n');
        self.raw(&bytes)
    }

    /// Colours are stripped unless stdout is a terminal that wants them.
    pub fn lines(&mut self, lines: &[String]) -> Result<()> {
        let text: String = lines
            .iter()
            .flat_map(|line| [line.trim_end(), "\n"])
            .collect();
        Ok(anstream::stdout().write_all(text.as_bytes())?)
    }

    pub fn raw(&mut self, bytes: &[u8]) -> Result<()> {
        let mut out = std::io::stdout().lock();
        Ok(out.write_all(bytes).and_then(|()| out.flush())?)
    }

    /// For work that starts other programs. Signals cancel it, so that it ends them and cleans up.
    pub fn with_children<T>(&mut self, work: impl FnOnce(&Job) -> Result<T>) -> Result<T> {
        self.with_progress(|job| {
            for signal in [SIGINT, SIGTERM, SIGHUP, SIGQUIT] {
                signal_hook::flag::register(signal, job.cancellation_flag())?;
            }
            // The signal also reaches a git that we are waiting for, whose death is then no news.
            work(job).or_else(|error| job.check_cancelled().and(Err(error)))
        })
    }

    /// Runs an operation, with a bar on the terminal if it turns out slow.
    pub fn with_progress<T>(&mut self, work: impl FnOnce(&Job) -> Result<T>) -> Result<T> {
        let bar = ProgressBar::with_draw_target(None, ProgressDrawTarget::hidden());
        let (shown, started) = (bar.clone(), std::time::Instant::now());
        let (paused, lines_logged, is_log) = (
            bar.clone(),
            AtomicU64::new(0),
            !std::io::stderr().is_terminal(),
        );
        let job = Job::reporting_to(move |progress| {
            let lines_due = started.elapsed().as_secs() / LOG_SECONDS;
            if is_log && lines_logged.swap(lines_due, Ordering::Relaxed) < lines_due {
                let share = if progress.total > 0 {
                    format!("{}/{} ", progress.done, progress.total)
                } else {
                    String::new()
                };
                to_stderr(format_args!("{share}{}", printable(&progress.activity)));
            }
            if started.elapsed() < PROGRESS_DELAY {
                return;
            }
            if shown.is_hidden() {
                shown.set_draw_target(ProgressDrawTarget::stderr());
            }
            let template = if progress.total > 0 {
                "{bar:24} {pos}/{len} {wide_msg}"
            } else {
                "{spinner} {wide_msg}"
            };
            shown.set_style(ProgressStyle::with_template(template).expect("the template is valid"));
            shown.set_length(progress.total);
            shown.set_position(progress.done);
            shown.set_message(printable(&progress.activity));
        });
        let outcome = work(&job.announcing_to(move |news| {
            paused.suspend(|| to_stderr(painted(FAINT, printable(&news))))
        }));
        bar.finish_and_clear();
        outcome
    }
}

/// Writes the file named by `--out`, unless that would destroy an input.
pub fn write_out<'a>(
    out: &Path,
    inputs: impl IntoIterator<Item = &'a PathBuf>,
    bytes: &[u8],
) -> Result<()> {
    if out.canonicalize().is_ok_and(|out| {
        inputs
            .into_iter()
            .any(|input| input.canonicalize().is_ok_and(|input| input == out))
    }) {
        return Err(Error::input(
            "--out names the input file, which would be lost",
        ));
    }
    std::fs::write(out, bytes).or_input(format_args!("cannot write {}", out.display()))
}

pub fn painted(style: Style, text: impl Display) -> String {
    format!("{style}{text}{style:#}")
}

pub fn level_style(level: RiskLevel) -> Style {
    match level {
        RiskLevel::High => BAD,
        RiskLevel::Medium => DOUBTFUL,
        RiskLevel::Low => GOOD,
    }
}

pub fn print_error(error: &Error) {
    let message: Vec<String> = error
        .message
        .lines()
        .map(|line| printable(&line.replace('\t', "    ")))
        .collect();
    to_stderr(format_args!("{BAD}error:{BAD:#} {}", message.join("\n  ")));
    if let Some(hint) = &error.hint {
        to_stderr(format_args!("{BOLD}hint:{BOLD:#} {}", printable(hint)));
    }
}

pub fn warn(warning: &str) {
    to_stderr(format_args!(
        "{DOUBTFUL}warning:{DOUBTFUL:#} {}",
        printable(warning)
    ));
}

pub fn to_stderr(line: impl Display) {
    let _nowhere_left_to_complain = writeln!(anstream::stderr(), "{line}");
}
