//! Prints what `test --watch` does. As JSON, each run that comes to its end is one line.

use std::io::IsTerminal;

use super::json::RunJson;
use super::text::{self, Detail};
use crate::cli::args::Format;
use crate::cli::console::{BOLD, Console, FAINT, painted, print_error, warn};
use crate::cli::status;
use crate::cli::triage::text::cause_lines;
use crate::domain::text::printable;
use crate::domain::{ErrorKind, Result, TestId, TestResult};
use crate::ops::Workspace;
use crate::ops::test::{TestRequest, TestRunReport};
use crate::ops::triage::{Findings, Suspect};
use crate::ops::watch::{self, WatchEvent};

/// Clears the screen and moves to its top. What has scrolled off it stays.
const CLEAR_SCREEN: &[u8] = b"\x1b[2J\x1b[H";

pub fn run(workspace: &Workspace, request: &TestRequest, console: &mut Console) -> Result<u8> {
    let mut printer = Printer {
        console: Console::new(console.format),
        first_failure: None,
        suspect_line: None,
    };
    // JSON has one line for each run, and no place for what is learned after it.
    let seeks_causes = console.format != Format::Json;
    let ending = console.with_children(|job| {
        watch::watch(workspace, request, seeks_causes, job, &mut |event| {
            if matches!(event, WatchEvent::Result(_)) {
                return Ok(());
            }
            // The bar would be drawn over what follows.
            job.report("", 0, 0);
            printer.print(event)
        })
    });
    match ending {
        // Ctrl-C is the usual way to end it.
        Err(error) if error.kind != ErrorKind::Cancelled => Err(error),
        _ => Ok(status::DONE),
    }
}

struct Printer {
    console: Console,
    /// The failure of this run that has been shown already, and the line that names its suspect.
    first_failure: Option<TestId>,
    suspect_line: Option<String>,
}

impl Printer {
    fn print(&mut self, event: WatchEvent) -> Result<()> {
        let is_json = self.console.format == Format::Json;
        match event {
            WatchEvent::Finished(report) if is_json => self.print_json(&report),
            WatchEvent::Finished(report) => self.print_text(&report),
            WatchEvent::Started if !is_json => self.start_run(),
            WatchEvent::FirstFailure(failure, suspect) if !is_json => {
                self.print_first_failure(failure, suspect.as_deref())
            }
            WatchEvent::Explained(findings) => self.print_causes(&findings),
            _ => Ok(()),
        }
    }

    fn print_causes(&mut self, findings: &Findings) -> Result<()> {
        let mut lines = Vec::new();
        for group in &findings.groups {
            if let Some(cause) = &group.cause {
                lines.push(String::new());
                if findings.groups.len() > 1 {
                    lines.push(painted(FAINT, printable(&group.failures[0].id.0)));
                }
                lines.extend(cause_lines(cause));
                lines.extend(
                    group
                        .notes
                        .iter()
                        .map(|note| painted(FAINT, printable(note))),
                );
            }
        }
        self.console.lines(&lines)
    }

    fn start_run(&mut self) -> Result<()> {
        self.first_failure = None;
        self.suspect_line = None;
        if std::io::stdout().is_terminal() {
            self.console.raw(CLEAR_SCREEN)?;
        }
        Ok(())
    }

    fn print_first_failure(
        &mut self,
        failure: TestResult,
        suspect: Option<&Suspect>,
    ) -> Result<()> {
        let mut lines = text::failure_lines(&failure, Detail::Whole);
        self.suspect_line = suspect.map(describe_suspect);
        lines.extend(self.suspect_line.clone());
        lines.push(String::new());
        self.first_failure = Some(failure.id);
        self.console.lines(&lines)
    }

    fn print_text(&mut self, report: &Result<Box<TestRunReport>>) -> Result<()> {
        match report {
            Ok(report) => {
                warn_of_notes(report);
                let shown_already = self.first_failure.as_ref();
                let mut lines = text::lines(report, Detail::Brief, shown_already);
                if report.finished.observations.results.len() > 1 && !report.finished.is_green() {
                    // Many failures may have pushed it off the screen.
                    lines.extend(self.suspect_line.take());
                }
                self.console.lines(&lines)?;
                if let Some(error) = &report.finished.broken {
                    print_error(error);
                }
            }
            Err(error) => print_error(error),
        }
        let waiting = painted(FAINT, "waiting for a save; Ctrl-C quits");
        self.console.lines(&[waiting])
    }

    fn print_json(&mut self, report: &Result<Box<TestRunReport>>) -> Result<()> {
        let json = match report {
            Ok(report) => {
                warn_of_notes(report);
                RunJson::from(report.as_ref())
            }
            Err(error) => RunJson::of_error(error),
        };
        let line = serde_json::to_string(&json).expect("results serialize") + "\n";
        self.console.raw(line.as_bytes())
    }
}

fn warn_of_notes(report: &TestRunReport) {
    let finished = &report.finished;
    for note in finished.notes.iter().chain(&finished.disagreements) {
        warn(note);
    }
}

fn describe_suspect(suspect: &Suspect) -> String {
    let name = painted(BOLD, printable(&suspect.site.name));
    let path = printable(&suspect.site.path);
    format!("top suspect: {name}  {path}:{}", suspect.line_to_open())
}
