//! A sealed world for each test: its own home, git config and clock.

pub mod chat;
mod histories;
pub mod projects;
mod terminal;

use std::cell::Cell;
use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::rc::Rc;
use std::sync::LazyLock;
use std::time::{Duration, Instant};

pub use histories::code;
use serde_json::Value;
use tempfile::TempDir;

pub const FOREWARN: &str = env!("CARGO_BIN_EXE_forewarn");
pub const WORKER: &str = concat!(env!("CARGO_BIN_EXE_forewarn"), "-torch");
pub const ROOT: &str = env!("CARGO_MANIFEST_DIR");
pub const DAY: i64 = 86_400;
const START: i64 = 1_500_000_000;

static TOOL_PATH: LazyLock<String> = LazyLock::new(|| {
    let output = Command::new(Path::new(ROOT).join("scripts/tools"))
        .stderr(Stdio::inherit())
        .output()
        .unwrap();
    assert!(
        output.status.success(),
        "the test tools could not be installed"
    );
    String::from_utf8(output.stdout).unwrap().trim().to_owned()
});

/// Something that `scripts/tools` installs and keeps off the PATH.
pub fn tool(name: &str) -> String {
    LazyLock::force(&TOOL_PATH);
    let cache = std::env::var_os("XDG_CACHE_HOME").map_or_else(
        || std::env::home_dir().unwrap().join(".cache"),
        PathBuf::from,
    );
    cache.join("forewarn-dev").join(name).display().to_string()
}

#[derive(Clone)]
pub struct Repo {
    pub path: PathBuf,
    home: Rc<TempDir>,
    clock: Rc<Cell<i64>>,
    variables: Vec<(String, String)>,
}

#[derive(Debug)]
pub struct Outcome {
    pub status: i32,
    pub out: String,
    pub err: String,
}

pub type CsvRow = BTreeMap<String, String>;

impl Repo {
    pub fn new() -> Self {
        Self::with_options(&[])
    }

    pub fn with_options(init: &[&str]) -> Self {
        let repo = Self::folder();
        repo.git(&[&["init", "--initial-branch=main"], init].concat());
        repo
    }

    /// Not yet a repository.
    pub fn folder() -> Self {
        let home = Rc::new(TempDir::new().unwrap());
        let config = "[user]\nname = Ada\nemail = ada@example.org\n[gc]\nauto = 0\n[maintenance]\nauto = false\n";
        fs::write(home.path().join(".gitconfig"), config).unwrap();
        let path = home.path().canonicalize().unwrap().join("work tree");
        fs::create_dir(&path).unwrap();
        Self {
            path,
            home,
            clock: Rc::new(Cell::new(START)),
            variables: Vec::new(),
        }
    }

    /// Another folder of the same world.
    pub fn at(&self, relative: &str) -> Self {
        Self {
            path: self.path.join(relative),
            ..self.clone()
        }
    }

    pub fn with_variable(&self, name: &str, value: impl ToString) -> Self {
        let mut repo = self.clone();
        repo.variables.push((name.into(), value.to_string()));
        repo
    }

    pub fn cloned(&self, name: &str, options: &[&str]) -> Self {
        let (url, target) = (
            format!("file://{}", self.path.display()),
            format!("../{name}"),
        );
        self.git(&[&["clone"], options, &[&url, &target]].concat());
        self.at(&target)
    }

    fn environment(&self) -> Vec<(String, String)> {
        let (home, date) = (
            self.home.path().display().to_string(),
            format!("{} +0000", self.clock.get()),
        );
        let sealed = [
            ("PATH", &**TOOL_PATH),
            ("HOME", &home),
            ("TERM", "xterm-256color"),
            ("LANG", "C.UTF-8"),
            ("GIT_CONFIG_NOSYSTEM", "1"),
            ("GIT_AUTHOR_DATE", &date),
            ("GIT_COMMITTER_DATE", &date),
        ];
        sealed
            .into_iter()
            .map(|(name, value)| (name.into(), value.into()))
            .chain(self.variables.clone())
            .collect()
    }

    pub fn command(&self, program: &str, arguments: &[&str]) -> Command {
        let mut command = Command::new(program);
        command
            .args(arguments)
            .current_dir(&self.path)
            .env_clear()
            .envs(self.environment())
            .stdin(Stdio::null());
        command
    }

    pub fn exec(&self, program: &str, arguments: &[&str]) -> Outcome {
        let output = self.command(program, arguments).output().unwrap();
        let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
        Outcome {
            status: output.status.code().unwrap_or(-1),
            out: text(&output.stdout),
            err: text(&output.stderr),
        }
    }

    #[track_caller]
    pub fn git(&self, arguments: &[&str]) -> String {
        self.exec("git", arguments)
            .succeeded()
            .out
            .trim()
            .to_owned()
    }

    pub fn run(&self, arguments: &[&str]) -> Outcome {
        self.exec(FOREWARN, arguments)
    }

    #[track_caller]
    pub fn ok(&self, arguments: &[&str]) -> String {
        self.run(arguments).succeeded().out
    }

    #[track_caller]
    pub fn json(&self, arguments: &[&str]) -> Value {
        self.run(&[&["--format", "json"], arguments].concat())
            .succeeded()
            .json()
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        let path = self.path.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    pub fn write_script(&self, path: &str, content: &str) {
        self.write(path, content);
        fs::set_permissions(self.path.join(path), fs::Permissions::from_mode(0o755)).unwrap();
    }

    pub fn write_user_file(&self, name: &str, content: &str) {
        self.write(
            &format!("{}/.config/forewarn/{name}", self.home.path().display()),
            content,
        );
    }

    #[track_caller]
    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path.join(path)).unwrap()
    }

    pub fn has(&self, path: &str) -> bool {
        self.path.join(path).exists()
    }

    #[track_caller]
    pub fn replace(&self, path: &str, old: &str, new: &str) {
        let text = self.read(path);
        assert!(text.contains(old), "{path} lacks {old}");
        self.write(path, text.replace(old, new));
    }

    pub fn wait_days(&self, days: i64) {
        self.clock.set(self.clock.get() + days * DAY);
    }

    /// Writes the files and commits everything, a day after the last commit.
    pub fn commit(&self, message: &str, files: &[(&str, &str)]) -> String {
        self.wait_days(1);
        files
            .iter()
            .for_each(|(path, content)| self.write(path, content));
        self.git(&["add", "--all"]);
        self.git(&["commit", "--allow-empty", "--message", message]);
        self.head()
    }

    pub fn head(&self) -> String {
        self.git(&["rev-parse", "HEAD"])
    }

    pub fn export(&self) -> Vec<CsvRow> {
        csv_rows(&self.ok(&["export", "risk"]))
    }

    #[track_caller]
    pub fn exported(&self, commit: &str) -> CsvRow {
        self.export()
            .into_iter()
            .find(|row| row["commit"] == commit)
            .expect("the commit is exported")
    }

    #[track_caller]
    pub fn score(&self, revision: &str) -> Value {
        self.json(&["risk", revision])["commits"][0].take()
    }
}

impl Outcome {
    #[track_caller]
    pub fn succeeded(self) -> Self {
        assert_eq!(self.status, 0, "{}{}", self.out, self.err);
        self
    }

    #[track_caller]
    pub fn assert_fails(&self, status: i32, cause: &str) {
        assert_eq!(self.status, status, "{}{}", self.out, self.err);
        assert_has(&self.err, cause);
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.out)
            .unwrap_or_else(|_| panic!("not JSON: {}{}", self.out, self.err))
    }
}

pub fn csv_rows(text: &str) -> Vec<CsvRow> {
    csv::Reader::from_reader(text.as_bytes())
        .deserialize()
        .map(Result::unwrap)
        .collect()
}

#[track_caller]
pub fn assert_has(text: &(impl ToString + ?Sized), part: &str) {
    let text = text.to_string();
    assert!(text.contains(part), "`{part}` is not in:\n{text}");
}

#[track_caller]
pub fn assert_lacks(text: &(impl ToString + ?Sized), part: &str) {
    let text = text.to_string();
    assert!(!text.contains(part), "`{part}` is in:\n{text}");
}

/// The limit only ends a test that would hang; it measures nothing.
pub fn eventually(mut holds: impl FnMut() -> bool) -> bool {
    let started = Instant::now();
    while started.elapsed() < Duration::from_secs(90) {
        if holds() {
            return true;
        }
        std::thread::sleep(Duration::from_millis(15));
    }
    false
}

pub fn seeded(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(1);
    proptest::test_runner::Config {
        cases,
        rng_seed,
        failure_persistence: None,
        max_shrink_iters: 20,
        ..Default::default()
    }
}
