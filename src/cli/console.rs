//! Writes results to stdout, and progress, warnings and errors to stderr.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anstyle::{AnsiColor, Style};
use serde::Serialize;
use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};

use super::args::Format;
use super::progress::ProgressDisplay;
use crate::domain::text::printable;
use crate::domain::{Context, Error, Job, Result, RiskLevel};

pub const BOLD: Style = Style::new().bold();
pub const FAINT: Style = Style::new().dimmed();
pub const BAD: Style = AnsiColor::Red.on_default().bold();
pub const DOUBTFUL: Style = AnsiColor::Yellow.on_default();
pub const GOOD: Style = AnsiColor::Green.on_default();

/// The way to print results in the format that the user asked for.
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
        to_stdout(anstream::stdout(), text.as_bytes())
    }

    /// Prints the bytes as they are.
    pub fn raw(&mut self, bytes: &[u8]) -> Result<()> {
        to_stdout(io::stdout().lock(), bytes)
    }

    /// Runs work that starts other programs. Signals cancel it, so that it ends them and cleans up.
    pub fn with_children<T>(&mut self, work: impl FnOnce(&Job) -> Result<T>) -> Result<T> {
        self.with_progress(|job| {
            for signal in [SIGINT, SIGTERM, SIGHUP, SIGQUIT] {
                signal_hook::flag::register(signal, job.cancellation_flag())?;
            }
            let outcome = work(job);
            // The signal also reaches a git that we are waiting for, whose death is then no news.
            if outcome.is_err() {
                job.check_cancelled()?;
            }
            outcome
        })
    }

    /// Runs an operation, with a bar on the terminal if it turns out slow.
    pub fn with_progress<T>(&mut self, work: impl FnOnce(&Job) -> Result<T>) -> Result<T> {
        let display = ProgressDisplay::new();
        let bar = display.bar.clone();
        let bar_to_suspend = bar.clone();
        let job =
            Job::reporting_to(move |progress| display.show(&progress)).announcing_to(move |news| {
                bar_to_suspend.suspend(|| to_stderr(painted(FAINT, printable(&news))));
            });
        let outcome = work(&job);
        bar.finish_and_clear();
        outcome
    }
}

/// A reader that has gone, as `head` does, is no error. The command must still reach its verdict,
/// since the exit status is then all that is left of it.
fn to_stdout(mut stdout: impl Write, bytes: &[u8]) -> Result<()> {
    match stdout.write_all(bytes).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => Ok(written?),
    }
}

/// Writes the file named by `--out`, unless that would destroy an input.
pub fn write_out<'a>(
    out: &Path,
    inputs: impl IntoIterator<Item = &'a PathBuf>,
    bytes: &[u8],
) -> Result<()> {
    if let Ok(existing) = out.canonicalize() {
        let mut existing_inputs = inputs
            .into_iter()
            .filter_map(|input| input.canonicalize().ok());
        if existing_inputs.any(|input| input == existing) {
            return Err(Error::input(
                "--out names the input file, which would be lost",
            ));
        }
    }
    std::fs::write(out, bytes).or_input(format_args!("cannot write {}", out.display()))
}

/// Wraps the text in the escape codes of a style.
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
    // If this fails, there is nowhere left to complain.
    let _ = writeln!(anstream::stderr(), "{line}");
}
