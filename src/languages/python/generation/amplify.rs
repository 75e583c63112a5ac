//! The generator that varies the project's own tests. The search is the Python package in
//! `../amplifier`; this starts it.

use std::fs;
use std::num::NonZero;
use std::thread::available_parallelism;
use std::time::Duration;

use serde_json::{Value, json};

use super::test_layout::lay_out_tests;
use crate::domain::{Result, WrittenTest};
use crate::language::generation::amplifier::{Amplifier, SearchEvent, SearchRequest, Timing};
use crate::language::generation::{Approach, GeneratorEntry};
use crate::language::runner::{ProcessEnd, Session};
use crate::languages::python::layout;
use crate::languages::python::own_modules::unpack;

pub const ENTRY: GeneratorEntry = GeneratorEntry {
    name: "amplify",
    description: "Variants of the project's own tests",
    approach: Approach::WholeChange(&PythonAmplifier),
    is_set_up: |_| true,
};

/// Pairs the path of one of the package's files with its source.
macro_rules! package_file {
    ($name:literal) => {
        (
            concat!("forewarn_amplifier/", $name),
            include_str!(concat!("../amplifier/", $name)),
        )
    };
}

const PACKAGE: &[(&str, &str)] = &[
    package_file!("__init__.py"),
    package_file!("__main__.py"),
    package_file!("aimed_calls.py"),
    package_file!("assertions.py"),
    package_file!("calls.py"),
    package_file!("changes.py"),
    package_file!("corpus.py"),
    package_file!("cover.py"),
    package_file!("differences.py"),
    package_file!("edits.py"),
    package_file!("execution.py"),
    package_file!("findings.py"),
    package_file!("first_calls.py"),
    package_file!("guard.py"),
    package_file!("helpers.py"),
    package_file!("inspection.py"),
    package_file!("lanes.py"),
    package_file!("new_seeds.py"),
    package_file!("pools.py"),
    package_file!("preparation.py"),
    package_file!("probes.py"),
    package_file!("project.py"),
    package_file!("request.py"),
    package_file!("rows.py"),
    package_file!("script.py"),
    package_file!("search.py"),
    package_file!("seeds.py"),
    package_file!("server.py"),
    package_file!("shrinking.py"),
    package_file!("sides.py"),
    package_file!("strings.py"),
    package_file!("suites.py"),
    package_file!("syntax.py"),
    package_file!("values.py"),
    package_file!("writing.py"),
];

struct PythonAmplifier;

impl Amplifier for PythonAmplifier {
    fn timing(&self) -> Timing {
        Timing {
            usual_budget: Duration::from_secs(60),
            search_share: 0.8,
            least_verification_time: Duration::from_secs(20),
            longest_builds: Duration::ZERO,
        }
    }

    fn search(&self, request: &SearchRequest, on_event: &mut dyn FnMut(SearchEvent)) -> Result<()> {
        let session = request.new;
        let folder = session.file("search");
        fs::create_dir(&folder)?;
        let description = json!({
            "old": request.old.map(describe_checkout),
            "new": describe_checkout(session),
            "old_sources": request.old_sources,
            "old_tests": request.old_tests,
            "untested_lines": request.untested_lines,
            "production_files": request.production_files,
            "test_files": request.test_files,
            "test_folder": request.test_folder,
            "pytest_arguments": session.arguments().collect::<Vec<_>>(),
            "tag": request.tag,
            "seed": request.seed,
            "seconds": request.search_time.as_secs_f64(),
            "lane_count": available_parallelism().map_or(1, NonZero::get),
            "folder": folder.to_string_lossy(),
        });
        let request_file = folder.join("request");
        fs::write(&request_file, description.to_string())?;

        let mut command = session.command(&session.setup.program);
        command.args(["-m", "forewarn_amplifier"]).arg(request_file);
        // In the checkout, a module of the project could take the place of a standard one.
        command.current_dir(&folder);
        command.env("PYTHONPATH", unpack("amplifier", PACKAGE, session)?);
        command.env("PYTHONHASHSEED", "0");
        let end = session.follow(&mut command, &folder.join("events"), on_event)?;
        // What was found before the time ran out still counts.
        if end.succeeded() || matches!(end, ProcessEnd::OutOfTime) {
            return Ok(());
        }
        Err(session.failure("the search for tests", &end))
    }

    fn write_file(&self, tests: &[WrittenTest]) -> String {
        lay_out_tests(tests)
    }
}

fn describe_checkout(session: &Session) -> Value {
    let import_path = layout::import_path(session);
    let import_path: Vec<_> = import_path
        .iter()
        .map(|path| path.to_string_lossy())
        .collect();
    json!({
        "root": session.request.root.to_string_lossy(),
        "directory": session.directory().to_string_lossy(),
        "import_path": import_path,
    })
}
