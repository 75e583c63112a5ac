//! The programs that tests run, and the line between quick tests and heavy ones.
//!
//! A quick test sees forewarn, git, Python with pytest and a few of the system's own programs,
//! whatever else the machine has. A heavy test is marked `#[ignore = "needs ..."]`, and names each
//! further [`Tool`] that it needs.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::LazyLock;

/// The root of the checkout.
pub const ROOT: &str = env!("CARGO_MANIFEST_DIR");
/// The program under test, in a folder where it finds no libtorch worker beside it.
pub const FOREWARN: &str = concat!(env!("CARGO_TARGET_TMPDIR"), "/alone/forewarn");
/// The same program where cargo put it, which is beside the worker if that has been built.
pub const BUILT_FOREWARN: &str = env!("CARGO_BIN_EXE_forewarn");
/// The libtorch worker. A test that uses it asks for [`Tool::Worker`].
pub const WORKER: &str = concat!(env!("CARGO_BIN_EXE_forewarn"), "-torch");

/// The programs that quick tests, their hooks and git's own scripts may run.
const BASIC_PROGRAMS: &str = "basename bash cat chmod cp cut dirname env expr false git grep gzip \
    head kill ln ls mkdir mv printf rm sed sh sleep sort tail touch tr true uname wc";

/// Something that only heavy tests use. It is installed when a test first asks for it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tool {
    /// Maven and a JDK.
    Maven,
    /// Gradle and a JDK.
    Gradle,
    /// The JDK that EvoSuite runs on.
    Jdk8,
    /// These three are Pythons with pytest and coverage.py. Each traces in a way of its own.
    Python39,
    Python312,
    Python314,
    Pynguin,
    /// A Python with Django, and with the plugins of pytest that declare an order.
    PytestPlugins,
    /// llama.cpp's server and a small chat model.
    Llama,
    /// A Python with PyTorch and sentence-transformers.
    PyTorch,
    /// forewarn's own libtorch worker, which `--features torch` builds.
    Worker,
    /// actionlint, and the programs that the steps of a workflow call.
    Workflows,
    /// pre-commit and lefthook.
    HookManagers,
    /// A git of version 2.45 or later.
    NewGit,
    GitLfs,
}

impl Tool {
    /// Returns the name by which `scripts/tools` installs this.
    fn name(self) -> &'static str {
        match self {
            Tool::Maven => "maven",
            Tool::Gradle => "gradle",
            Tool::Jdk8 => "jdk8",
            Tool::Python39 => "python3.9",
            Tool::Python312 => "python3.12",
            Tool::Python314 => "python3.14",
            Tool::Pynguin => "pynguin",
            Tool::PytestPlugins => "pytest-plugins",
            Tool::Llama => "llama",
            Tool::PyTorch | Tool::Worker => "torch",
            Tool::Workflows => "workflows",
            Tool::HookManagers => "hook-managers",
            Tool::NewGit => "new-git",
            Tool::GitLfs => "git-lfs",
        }
    }

    /// Installs the tool. Only heavy tests may call this.
    pub fn require(self) {
        search_path_with(&[self]);
    }

    /// Installs the tool, and returns the path of something that it put in the tools' cache.
    pub fn path(self, within_cache: &str) -> String {
        self.require();
        cache_path(within_cache)
    }

    /// Installs one of the Pythons, and returns the path of its interpreter.
    pub fn interpreter(self) -> String {
        self.path(&format!("{}/bin/python", self.name()))
    }
}

/// Returns a path in the folder that `scripts/tools` installs into, which outlives the tests.
pub fn cache_path(name: &str) -> String {
    let caches = match std::env::var_os("XDG_CACHE_HOME") {
        Some(folder) => PathBuf::from(folder),
        None => std::env::home_dir().unwrap().join(".cache"),
    };
    caches.join("forewarn-dev").join(name).display().to_string()
}

/// Returns the `PATH` of quick tests. The first call makes them ready to run.
pub fn quick_search_path() -> &'static str {
    static SEARCH_PATH: LazyLock<String> = LazyLock::new(|| {
        link_forewarn();
        install(&["pytest"]);
        let basics = link_basic_programs();
        format!("{}:{}", cache_path("pytest/bin"), basics.display())
    });
    &SEARCH_PATH
}

/// Installs the tools, and returns a `PATH` with them, with pytest and with the user's own.
pub fn search_path_with(tools: &[Tool]) -> String {
    let runs_heavy_tests =
        std::env::args().any(|argument| argument == "--ignored" || argument == "--include-ignored");
    assert!(
        runs_heavy_tests,
        "a test that uses {tools:?} must be marked #[ignore = \"needs ...\"]"
    );
    assert!(
        cfg!(feature = "torch") || !tools.contains(&Tool::Worker),
        "this test needs the worker, which `scripts/test --heavy` builds"
    );
    let mut names: Vec<_> = tools.iter().map(|tool| tool.name()).collect();
    // The last tool comes first in the `PATH`, and `python3` must be the one with pytest.
    names.push("pytest");
    install(&names)
}

/// Runs `scripts/tools`, and returns the `PATH` that it prints.
fn install(names: &[&str]) -> String {
    let output = Command::new(Path::new(ROOT).join("scripts/tools"))
        .args(names)
        .stderr(Stdio::inherit())
        .output()
        .unwrap();
    assert!(output.status.success(), "cannot install {names:?}");
    String::from_utf8(output.stdout).unwrap().trim().to_owned()
}

/// Puts the latest build at [`FOREWARN`]. It does so in one step, since another process may be
/// running tests.
fn link_forewarn() {
    let folder = Path::new(FOREWARN).parent().unwrap();
    fs::create_dir_all(folder).unwrap();
    let staging = tempfile::tempdir_in(folder).unwrap();
    let link = staging.path().join("forewarn");
    fs::hard_link(BUILT_FOREWARN, &link).unwrap();
    fs::rename(link, FOREWARN).unwrap();
}

/// Returns a folder that holds a link to each of [`BASIC_PROGRAMS`] on the user's `PATH`.
fn link_basic_programs() -> PathBuf {
    let programs: Vec<PathBuf> = BASIC_PROGRAMS
        .split_whitespace()
        .filter_map(|name| which::which(name).ok())
        .collect();
    // The folder is named for its content, so it never holds a link that is out of date.
    let fingerprint = xxhash_rust::xxh3::xxh3_64(format!("{programs:?}").as_bytes());
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("basics-{fingerprint:x}"));
    fs::create_dir_all(&folder).unwrap();
    for program in programs {
        let link = folder.join(program.file_name().unwrap());
        if let Err(error) = std::os::unix::fs::symlink(&program, link) {
            assert_eq!(error.kind(), ErrorKind::AlreadyExists);
        }
    }
    folder
}
