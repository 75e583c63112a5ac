//! Records commands and all that they print, as one text to compare with a snapshot.

use std::fmt::Write;
use std::fs::File;
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use regex::{Captures, Regex};

use crate::support::{FOREWARN, Repo};

/// After this long, a command starts to log its progress on stderr.
const PROGRESS_LOG_DELAY: Duration = Duration::from_secs(15);

/// How the lines on stderr that are not progress start.
const MESSAGE_PREFIXES: [&str; 4] = ["error: ", "hint: ", "warning: ", "running `"];

/// A number with more decimals than every processor and maths library agree on.
static LONG_NUMBER: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\d+\.\d{6,}(e-\d+)?").unwrap());

/// A trace as pytest writes it, which differs between its versions.
static TRACE: LazyLock<Regex> = LazyLock::new(|| Regex::new(r#""trace": ".+""#).unwrap());

/// The number of runs that triage made, which depends on how many reruns fitted in its time.
static TRIAGE_RUNS: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#""runs": \d+(,\s+"suspects")"#).unwrap());

/// The commands that have run in one repository, each with its status, stdout and stderr.
pub struct Transcript {
    repo: Repo,
    text: String,
}

impl Transcript {
    pub fn new(repo: &Repo) -> Self {
        Self {
            repo: repo.clone(),
            text: String::new(),
        }
    }

    /// Runs forewarn with arguments that are separated by spaces.
    pub fn run(&mut self, arguments: &str) {
        self.run_with_input(arguments, "");
    }

    pub fn run_as_text_and_json(&mut self, arguments: &str) {
        self.run(arguments);
        self.run(&format!("--format json {arguments}"));
    }

    pub fn run_with_input(&mut self, arguments: &str, input: &str) {
        self.repo.write("../stdin", input);
        let stdin = File::open(self.repo.path.join("../stdin")).unwrap();
        let mut command = self.repo.command(FOREWARN, arguments);
        let started = Instant::now();
        let output = command.stdin(stdin).output().unwrap();
        let mut stderr = String::from_utf8(output.stderr).unwrap();
        if started.elapsed() >= PROGRESS_LOG_DELAY {
            stderr = without_progress(&stderr);
        }

        writeln!(self.text, "$ forewarn {arguments}").unwrap();
        self.text += &String::from_utf8(output.stdout).unwrap();
        for line in stderr.lines() {
            writeln!(self.text, "[stderr] {line}").unwrap();
        }
        writeln!(self.text, "[status {}]\n", output.status.code().unwrap()).unwrap();
    }

    /// Adds the start of a file that a command wrote.
    pub fn show_file(&mut self, path: &str, max_lines: usize) {
        writeln!(self.text, "$ head -n {max_lines} {path}").unwrap();
        for line in self.repo.read(path).lines().take(max_lines) {
            writeln!(self.text, "{line}").unwrap();
        }
        self.text.push('\n');
    }

    /// Adds a part of what a command printed, where the rest depends on timing.
    pub fn show_excerpt(&mut self, arguments: &str, excerpt: &str) {
        writeln!(self.text, "$ forewarn {arguments}\n{excerpt}\n").unwrap();
    }

    /// Adds something that is not a command's output, such as a screen.
    pub fn show(&mut self, heading: &str, text: &str) {
        writeln!(self.text, "# {heading}\n{text}\n").unwrap();
    }

    /// Compares the transcript with `expected/NAME.snap`.
    #[track_caller]
    pub fn assert_matches(self, name: &str) {
        let home = self.repo.path.parent().unwrap().display().to_string();
        let text = self.text.replace(&home, "[home]");
        let text = TRACE.replace_all(&text, r#""trace": "[trace]""#);
        let text = TRIAGE_RUNS.replace_all(&text, r#""runs": "[runs]"$1"#);
        // The length of a whole run is read from the real clock.
        let run_seconds = Regex::new(r#"(?m)^  "seconds": [\d.e-]+"#).unwrap();
        let text = run_seconds.replace_all(&text, r#"  "seconds": "[seconds]""#);
        let tally_seconds = Regex::new(r"(?m) in \d+\.\ds$").unwrap();
        let text = tally_seconds.replace_all(&text, " in [seconds]");
        let text = LONG_NUMBER.replace_all(&text, |number: &Captures| {
            format!("{:.5}", number[0].parse::<f64>().unwrap())
        });
        let mut settings = insta::Settings::clone_current();
        settings.set_snapshot_path("expected");
        settings.set_prepend_module_to_snapshot(false);
        settings.set_omit_expression(true);
        settings.bind(|| insta::assert_snapshot!(name, text));
    }
}

/// Drops the lines of progress that a command logs when the machine is very busy.
fn without_progress(stderr: &str) -> String {
    let is_message = |line: &&str| MESSAGE_PREFIXES.iter().any(|start| line.starts_with(start));
    stderr.split_inclusive('\n').filter(is_message).collect()
}
