//! The generator that has Pynguin search for tests with its DynaMOSA algorithm.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::module_name::import_root;
use super::pynguin_cleanup::without_brittle_checks;
use crate::config;
use crate::domain::{Context, Error, Result};
use crate::language::generation::{
    Approach, GenerationRequest, Generator, GeneratorEntry, TestFile, random_input_warning,
};
use crate::language::runner::{ProcessEnd, Session};
use crate::languages::python::{config_keys, layout};
use crate::process;

pub const ENTRY: GeneratorEntry = GeneratorEntry {
    name: "pynguin",
    description: "Search, for Python",
    approach: Approach::EachTarget(open),
    is_set_up: |_| true,
};

const TITLE: &str = "Pynguin";

/// Pynguin's options, each with its value.
const OPTIONS: [(&str, &str); 10] = [
    ("--algorithm", "DYNAMOSA"),
    // Mutation analysis, the default, is not bounded by the search time.
    ("--assertion-generation", "SIMPLE"),
    ("--no-xfail", "true"),
    // Minimizing keeps what adds coverage, and drops calls whose results we want checked.
    ("--post-process", "false"),
    ("--type-tracing", "true"),
    ("--use-master-worker", "false"),
    ("--format-with-black", "false"),
    ("--statistics-backend", "NONE"),
    ("--maximum-test-execution-timeout", "1"),
    ("--local-search-time", "500"),
];

/// Pynguin's exit code when its search ends with no test.
const EXIT_NO_TESTS: i32 = 2;

/// Prints the interpreter's package folders, and succeeds only if it has Pynguin.
const PROBE_SCRIPT: &str = "import importlib.util as u, os, site; \
    print(os.pathsep.join(site.getsitepackages())); \
    exit(not u.find_spec('pynguin'))";

/// The two ways in which Pynguin can be installed.
enum Pynguin {
    /// It is a module of the project's own interpreter.
    Module { interpreter: PathBuf },
    /// It is a program that was installed apart, and so has to be shown the project's packages.
    Program {
        program: PathBuf,
        /// The interpreter's package folders, joined as in `PYTHONPATH`.
        package_folders: String,
    },
}

fn open(settings: &config::Generate, interpreter: &Path) -> Result<Box<dyn Generator>> {
    let probe = process::command(interpreter)
        .current_dir("/")
        .env_remove("PYTHONPATH")
        .args(["-c", PROBE_SCRIPT])
        .output()?;
    if probe.status.success() {
        let interpreter = interpreter.into();
        return Ok(Box::new(Pynguin::Module { interpreter }));
    }
    let configured = settings.language.text(&config_keys::PYNGUIN);
    let Ok(program) = which::which(configured.unwrap_or("pynguin")) else {
        return Err(not_installed(interpreter));
    };
    Ok(Box::new(Pynguin::Program {
        program,
        package_folders: String::from_utf8_lossy(&probe.stdout).trim().into(),
    }))
}

fn not_installed(interpreter: &Path) -> Error {
    let interpreter = interpreter.display();
    let hint =
        "run `pipx install pynguin` with the project's version of Python, or use --generator llm";
    Error::environment(format!(
        "Pynguin is not installed for {interpreter}, nor is its program found"
    ))
    .hint(hint)
}

impl Generator for Pynguin {
    fn generate(&self, request: &GenerationRequest, session: &Session) -> Result<Vec<TestFile>> {
        let output_folder = session.file("generated");
        fs::create_dir(&output_folder)?;
        let project_path = session.request.root.join(import_root(request.target));
        let mut command = self.command(session, &project_path)?;
        command.arg("--project-path").arg(&project_path);
        command.arg("--output-path").arg(&output_folder);
        add_search_arguments(&mut command, request);
        let end = session.wait(&mut command, TITLE)?;

        let Some(written) = read_written_tests(&output_folder)? else {
            check_ended_normally(session, &end)?;
            return Ok(Vec::new());
        };
        let source = without_brittle_checks(&written, &request.target.source);
        let path = request.path_in(&request.location.folder);
        Ok(vec![TestFile::new(request.syntax, &path, &source)])
    }

    /// Pynguin keeps one test for each branch, so another seed checks other values.
    fn rounds(&self) -> u32 {
        3
    }

    fn warning(&self) -> String {
        random_input_warning(TITLE)
    }
}

impl Pynguin {
    /// The command that starts Pynguin, with its environment but none of its options.
    fn command(&self, session: &Session, project_path: &Path) -> Result<Command> {
        let mut import_path = vec![project_path.to_owned()];
        import_path.extend(layout::import_path(session));
        let mut command = match self {
            Self::Module { interpreter } => {
                let mut command = session.command(interpreter);
                command.args(["-m", "pynguin"]);
                command
            }
            Self::Program {
                program,
                package_folders,
            } => {
                import_path.extend(std::env::split_paths(package_folders));
                session.command(program)
            }
        };
        let import_path =
            std::env::join_paths(import_path).or_environment("cannot set PYTHONPATH")?;
        // Files that the code writes under random names land here, outside the checkout.
        let working_folder = session.file("working");
        fs::create_dir(&working_folder)?;
        command
            .current_dir(working_folder)
            .env("PYNGUIN_DANGER_AWARE", "1")
            .env("PYTHONHASHSEED", "0")
            .env("PYTHONPATH", import_path);
        Ok(command)
    }
}

fn add_search_arguments(command: &mut Command, request: &GenerationRequest) {
    command.arg("--no-rich");
    command.args(["--module-name", &request.target.name]);
    command.args(["--seed", &request.seed.to_string()]);
    let seconds = request.search_time.as_secs();
    command.args(["--maximum-search-time", &seconds.to_string()]);
    for (option, value) in OPTIONS {
        command.args([option, value]);
    }
    command.arg("--only-cover-line-ranges");
    for method in request.target.entry_points() {
        command.arg(format!("{}-{}", method.lines.start(), method.lines.end()));
    }
}

fn read_written_tests(output_folder: &Path) -> Result<Option<String>> {
    for entry in fs::read_dir(output_folder)?.flatten() {
        let path = entry.path();
        if path.extension().is_some_and(|extension| extension == "py") {
            return Ok(Some(String::from_utf8_lossy(&fs::read(path)?).into()));
        }
    }
    Ok(None)
}

/// Tells a search that found no test from one that failed.
fn check_ended_normally(session: &Session, end: &ProcessEnd) -> Result<()> {
    // The parser of its arguments exits with the same code as a search that found nothing.
    if session.output().contains("unrecognized arguments") {
        let problem = "this version of Pynguin lacks options that forewarn uses";
        return Err(Error::environment(problem).hint("upgrade it to 0.46 or later"));
    }
    if matches!(end.code(), Some(0 | EXIT_NO_TESTS)) {
        return Ok(());
    }
    let error = session.failure(TITLE, end);
    // Pynguin says this of functions that a decorator from another module has wrapped.
    if error.message.contains("nothing we can test") {
        return Ok(());
    }
    Err(error)
}
