//! Pynguin's DynaMOSA, for Python.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::Regex;

use super::{GenerationRequest, Generator, Suite, TestLocation};
use crate::config;
use crate::domain::{Context, Error, Result};
use crate::process;
use crate::runner::Session;

const SETTINGS: [(&str, &str); 10] = [
    ("--algorithm", "DYNAMOSA"),
    // Mutation analysis, the default, is not bounded by the search time.
    ("--assertion-generation", "SIMPLE"),
    ("--no-xfail", "true"),
    // Minimizing keeps what adds coverage, and drops calls whose results we want pinned.
    ("--post-process", "false"),
    ("--type-tracing", "true"),
    ("--use-master-worker", "false"),
    ("--format-with-black", "false"),
    ("--statistics-backend", "NONE"),
    ("--maximum-test-execution-timeout", "1"),
    ("--local-search-time", "500"),
];
const NO_TESTS: i32 = 2;
const FIND: &str = "import importlib.util as u, os, site; print(os.pathsep.join(site.getsitepackages())); exit(not u.find_spec('pynguin'))";

pub enum Pynguin {
    /// In the project's interpreter.
    Module(PathBuf),
    /// Installed apart, so it is shown the project's packages.
    Program { program: PathBuf, packages: String },
}

impl Pynguin {
    pub fn find(settings: &config::Generate, python: &Path) -> Result<Self> {
        let asked = process::command(python)
            .current_dir("/")
            .env_remove("PYTHONPATH")
            .args(["-c", FIND])
            .output()?;
        if asked.status.success() {
            return Ok(Self::Module(python.into()));
        }
        let program = which::which(settings.language.path(&crate::languages::python::config_keys::PYNGUIN).unwrap_or("pynguin".as_ref())).map_err(|_| {
            Error::environment(format!("Pynguin is not installed for {}, nor is its program found", python.display()))
                .hint("run `pipx install pynguin` with the project's version of Python, or use --generator llm")
        })?;
        Ok(Self::Program {
            program,
            packages: String::from_utf8_lossy(&asked.stdout).trim().into(),
        })
    }
}

impl Generator for Pynguin {
    fn write(
        &self,
        GenerationRequest {
            target,
            home,
            tag,
            seed,
            search_time,
            ..
        }: &GenerationRequest,
        session: &Session,
    ) -> Result<Vec<Suite>> {
        let (out, yard, root) = (
            session.file("generated"),
            session.file("yard"),
            session.request.root.join(target.import_root()),
        );
        [&out, &yard].into_iter().try_for_each(fs::create_dir)?;
        let mut search_path = [
            vec![root.clone()],
            crate::languages::python::layout::import_path(session),
        ]
        .concat();
        let mut command = match self {
            Self::Module(python) => {
                let mut command = session.command(python);
                command.args(["-m", "pynguin"]);
                command
            }
            Self::Program { program, packages } => {
                search_path.extend(std::env::split_paths(packages));
                session.command(program)
            }
        };
        // Random file names then land outside the checkout.
        command
            .current_dir(&yard)
            .env("PYNGUIN_DANGER_AWARE", "1")
            .env("PYTHONHASHSEED", "0");
        command.env(
            "PYTHONPATH",
            std::env::join_paths(search_path).or_environment("cannot set PYTHONPATH")?,
        );
        command
            .arg("--project-path")
            .arg(root)
            .arg("--output-path")
            .arg(&out)
            .args(["--no-rich", "--module-name", &target.name]);
        command.args([
            "--seed",
            &seed.to_string(),
            "--maximum-search-time",
            &search_time.as_secs().to_string(),
        ]);
        command
            .args(SETTINGS.into_iter().flat_map(<[_; 2]>::from))
            .arg("--only-cover-line-ranges");
        command.args(
            target
                .entry_points()
                .map(|unit| format!("{}-{}", unit.lines.start(), unit.lines.end())),
        );
        let end = session.wait(&mut command, "Pynguin")?;

        let written = fs::read_dir(&out)?
            .flatten()
            .find(|entry| entry.path().extension().is_some_and(|end| end == "py"));
        match written {
            Some(file) => {
                let source = without_noise(
                    &String::from_utf8_lossy(&fs::read(file.path())?),
                    &target.source,
                );
                Ok(vec![Suite::new(
                    &TestLocation::path_in(&home.folder, target, tag),
                    &source,
                )])
            }
            None if matches!(end.code(), Some(0 | NO_TESTS)) => Ok(Vec::new()),
            // It says so of functions that a decorator from another module has wrapped.
            None => match session.failure("Pynguin", &end) {
                error if error.message.contains("nothing we can test") => Ok(Vec::new()),
                error => Err(error),
            },
        }
    }

    /// It keeps one test for each branch, so another seed pins other values.
    fn rounds(&self) -> u32 {
        3
    }

    fn warning(&self) -> String {
        super::random_input_warning("Pynguin")
    }
}

/// Drops checks of module constants, and ends a test where it expects a crash on an argument of the wrong type.
/// A refactoring may change both.
fn without_noise(tests: &str, module: &str) -> String {
    static LOCAL: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"[ (][a-z]\w*_\d+\b").expect("the pattern is valid"));
    let is_misuse = |line: &str| {
        let is_accident = |error| {
            line.contains(&format!("raises({error})"))
                && !module.contains(&format!("raise {error}"))
        };
        ["TypeError", "AttributeError"].into_iter().any(is_accident)
    };
    let mut parts = tests.split("\ndef test_");
    let mut kept = vec![parts.next().unwrap_or_default().trim_end().to_owned()];
    for test in parts {
        let is_constant =
            |line: &&str| line.trim_start().starts_with("assert ") && !LOCAL.is_match(line);
        let lines: Vec<_> = test
            .trim_end()
            .lines()
            .take_while(|line| !is_misuse(line))
            .filter(|line| !is_constant(line))
            .collect();
        kept.extend((lines.len() > 1).then(|| format!("def test_{}", lines.join("\n"))));
    }
    kept.join("\n\n\n") + "\n"
}

#[cfg(test)]
mod tests {
    #[test]
    fn constants_and_misuse_are_not_pinned() {
        let written = "import m\ndef test_0():\n    var_0 = m_.f(1)\n    assert var_0 == 2\n    assert m_.SHA_1 == 1\n    \
            with pytest.raises(TypeError):\n        m_.f(None)\ndef test_1():\n    with pytest.raises(TypeError):\n        m_.f(b'')\n";
        assert_eq!(
            super::without_noise(written, ""),
            "import m\n\n\ndef test_0():\n    var_0 = m_.f(1)\n    assert var_0 == 2\n"
        );
        assert_eq!(
            super::without_noise(written, "raise TypeError('no')")
                .matches("raises")
                .count(),
            2
        );
    }
}
