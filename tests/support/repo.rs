//! A sealed world for each test, with its own home folder, git config, environment and clock.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::rc::Rc;

use indoc::indoc;
use tempfile::TempDir;

use super::arguments::Arguments;
use super::output::Output;
use super::tools::{self, Tool, WORKER};

/// The length of a day in seconds.
pub const DAY: i64 = 86_400;
/// The Unix time at which the clock of every test starts.
pub const START_TIME: i64 = 1_500_000_000;

const GIT_CONFIG: &str = indoc! {"
    [user]
    name = Ada
    email = ada@example.org
    [gc]
    auto = 0
    [maintenance]
    auto = false
"};

/// A folder to run commands in, which is usually a repository.
///
/// The first one lies directly in the test's home folder, so `../name` is a place for files that
/// git must not see. Those made from it share that home and the clock.
#[derive(Clone)]
pub struct Repo {
    pub path: PathBuf,
    home: Rc<TempDir>,
    /// The Unix time that git puts on commits.
    clock: Rc<Cell<i64>>,
    tools: Vec<Tool>,
    variables: BTreeMap<String, String>,
}

/// Making a repository.
impl Repo {
    /// Makes a repository with no commits.
    pub fn new() -> Self {
        Self::folder().init("")
    }

    /// Makes an empty folder that is not a repository.
    pub fn folder() -> Self {
        let home = TempDir::new().unwrap();
        fs::write(home.path().join(".gitconfig"), GIT_CONFIG).unwrap();
        // The space finds any path that is not quoted.
        let path = home.path().canonicalize().unwrap().join("work tree");
        fs::create_dir(&path).unwrap();
        let variables = [
            ("PATH", tools::quick_search_path()),
            ("HOME", home.path().to_str().unwrap()),
            ("TERM", "xterm-256color"),
            ("LANG", "C.UTF-8"),
            ("GIT_CONFIG_NOSYSTEM", "1"),
            // Whether a server is up in time would differ from run to run. Tests of that unset this.
            ("FOREWARN_COLD", "1"),
        ];
        Self {
            path,
            variables: variables
                .into_iter()
                .map(|(name, value)| (name.to_owned(), value.to_owned()))
                .collect(),
            home: Rc::new(home),
            clock: Rc::new(Cell::new(START_TIME)),
            tools: Vec::new(),
        }
    }

    /// Runs `git init` with these options.
    pub fn init(self, options: impl Arguments) -> Self {
        self.git(options.after("init --initial-branch=main"));
        self
    }

    /// Returns another folder of the same world.
    pub fn at(&self, relative: &str) -> Self {
        Self {
            path: self.path.join(relative),
            ..self.clone()
        }
    }

    /// Clones the repository into a folder of that name beside it.
    pub fn cloned(&self, name: &str, options: impl Arguments) -> Self {
        let target = format!("../{name}");
        let mut arguments = options.after("clone");
        arguments.push(format!("file://{}", self.path.display()));
        arguments.push(target.clone());
        self.git(arguments);
        self.at(&target)
    }

    /// Returns the same folder, with one more environment variable for its commands.
    pub fn with_variable(&self, name: &str, value: impl ToString) -> Self {
        let mut repo = self.clone();
        repo.variables.insert(name.to_owned(), value.to_string());
        repo
    }

    /// Returns the same folder, with a tool for its commands. Only heavy tests may call this.
    pub fn with_tool(&self, tool: Tool) -> Self {
        let mut repo = self.clone();
        repo.tools.push(tool);
        let search_path = tools::search_path_with(&repo.tools);
        if tool == Tool::Worker {
            // This is where `scripts/install-torch` puts it.
            let folder = self.home.path().join(".local/share/forewarn/bin");
            fs::create_dir_all(&folder).unwrap();
            std::os::unix::fs::symlink(WORKER, folder.join("forewarn-torch")).unwrap();
        }
        repo.with_variable("PATH", search_path)
    }
}

/// Running programs.
impl Repo {
    /// Returns all the environment variables that a command gets.
    pub(super) fn environment(&self) -> BTreeMap<String, String> {
        let mut variables = self.variables.clone();
        for name in ["GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"] {
            let date = format!("{} +0000", self.now());
            variables.entry(name.to_owned()).or_insert(date);
        }
        variables
    }

    /// Prepares a command that runs in this folder and sees nothing of the user's environment.
    pub fn command(&self, program: &str, arguments: impl Arguments) -> Command {
        let mut command = Command::new(program);
        command
            .args(arguments.words())
            .current_dir(&self.path)
            .env_clear()
            .envs(self.environment())
            .stdin(Stdio::null());
        command
    }

    /// Runs any program to its end.
    #[track_caller]
    pub fn exec(&self, program: &str, arguments: impl Arguments) -> Output {
        let output = match self.command(program, arguments).output() {
            Ok(output) => output,
            Err(error) => panic!("cannot run {program}: {error}"),
        };
        Output {
            status: output.status.code().unwrap_or(-1),
            stdout: String::from_utf8_lossy(&output.stdout).into_owned(),
            stderr: String::from_utf8_lossy(&output.stderr).into_owned(),
        }
    }

    /// Runs a script with `sh`.
    pub fn shell(&self, script: &str) -> Output {
        self.exec("sh", ["-c", script])
    }

    /// Runs git, asserts that it succeeds, and returns its trimmed output.
    #[track_caller]
    pub fn git(&self, arguments: impl Arguments) -> String {
        let output = self.exec("git", arguments).succeeded();
        output.stdout.trim().to_owned()
    }
}

/// Reading and writing files. Paths are relative to the folder.
impl Repo {
    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        let path = self.path.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    /// Writes a file that can be run.
    pub fn write_script(&self, path: &str, content: &str) {
        self.write(path, content);
        fs::set_permissions(self.path.join(path), fs::Permissions::from_mode(0o755)).unwrap();
    }

    /// Writes a file in the folder of the user's own forewarn config.
    pub fn write_user_file(&self, name: &str, content: &str) {
        self.write(
            &self.home_path(&format!(".config/forewarn/{name}")),
            content,
        );
    }

    /// Adds text to the end of a file.
    #[track_caller]
    pub fn append(&self, path: &str, text: &str) {
        self.write(path, self.read(path) + text);
    }

    /// Replaces every occurrence of `old`, and asserts that there is one.
    #[track_caller]
    pub fn replace(&self, path: &str, old: &str, new: &str) {
        let text = self.read(path);
        assert!(text.contains(old), "{path} lacks {old}");
        self.write(path, text.replace(old, new));
    }

    #[track_caller]
    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path.join(path)).unwrap()
    }

    pub fn has(&self, path: &str) -> bool {
        self.path.join(path).exists()
    }

    /// Returns the absolute path of a file in the test's home folder.
    pub fn home_path(&self, name: &str) -> String {
        self.home.path().join(name).display().to_string()
    }
}

/// Making commits.
impl Repo {
    /// Returns the time on the test's clock.
    pub fn now(&self) -> i64 {
        self.clock.get()
    }

    /// Moves the test's clock forward.
    pub fn wait_days(&self, days: i64) {
        self.clock.set(self.now() + days * DAY);
    }

    /// Writes the files, commits everything a day after the last commit, and returns the new id.
    pub fn commit(&self, message: &str, files: &[(&str, &str)]) -> String {
        self.wait_days(1);
        for (path, content) in files {
            self.write(path, content);
        }
        self.git("add --all");
        self.git(["commit", "--allow-empty", "--message", message]);
        self.head()
    }

    /// Replaces text in a file, commits everything, and returns the new id.
    #[track_caller]
    pub fn commit_edit(&self, path: &str, old: &str, new: &str) -> String {
        self.replace(path, old, new);
        self.commit("Change the shop", &[])
    }

    pub fn head(&self) -> String {
        self.git("rev-parse HEAD")
    }
}
