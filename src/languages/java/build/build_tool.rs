//! What we need of a build tool, and what Maven and Gradle have in common.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::build_log::LoggedOutcome;
use super::facts::BuildFacts;
use crate::domain::{Result, TestId};
use crate::language::runner::{ProjectFiles, ProjectPlace, RunRequest, Session};

/// The extensions of the languages that these tools build for the JVM.
const JVM_SOURCE_ENDINGS: [&str; 4] = [".java", ".kt", ".groovy", ".scala"];
/// The file in a module's output folder to which a build tool is told to write its class path.
pub const CLASS_PATH_FILE: &str = "forewarn-class-path";

/// A tool that builds a Java project and starts the JVMs in which its tests run.
pub trait BuildTool {
    /// The command that runs the tests, with `agent_option` given to each test JVM. If it
    /// `gathers_facts`, [`BuildTool::read_facts`] can be asked once it has ended.
    fn test_command(
        &self,
        session: &Session,
        agent_option: &str,
        gathers_facts: bool,
    ) -> Result<Command>;

    /// Gives `None` if the run did not show all that is needed.
    fn read_facts(&self, session: &Session, log: &str) -> Option<BuildFacts>;

    /// The command that runs the tests as the user would, with nothing of ours.
    fn plain_test_command(&self, session: &Session) -> Command;

    /// Whether the build fails if a module runs no test, and cannot be told not to.
    fn insists_on_tests(&self, session: &Session) -> bool;

    fn outcome_in_log(&self, log: &str, has_succeeded: bool) -> LoggedOutcome;

    /// Whether [`BuildTool::test_command`] fails if a test does.
    fn fails_when_a_test_fails(&self) -> bool;

    /// Whether the log shows that we kept the build from checking its rules for coverage.
    fn skipped_coverage_check(&self, log: &str) -> bool;

    /// The folders, from a module's own, in which the build leaves classes.
    fn class_folders(&self) -> &'static [&'static str];

    /// Builds the project, and gives some of a module's classes with all that they need.
    fn class_path(&self, session: &Session, module: &str, set: SourceSet) -> Result<Vec<PathBuf>>;

    /// The command that copies a jar from the build's repositories into a folder.
    fn fetch_command(&self, session: &Session, jar: &Artifact, into: &Path) -> Result<Command>;
}

/// The two parts of a module. The names are Gradle's.
#[derive(Clone, Copy, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase", const_into_str)]
pub enum SourceSet {
    Main,
    Test,
}

/// The Maven coordinates of a jar.
pub struct Artifact {
    pub group: &'static str,
    pub name: &'static str,
    pub version: &'static str,
    pub classifier: Option<&'static str>,
}

impl Artifact {
    /// `group:name:version`, and `:classifier` if it has one.
    pub fn coordinates(&self) -> String {
        let Self {
            group,
            name,
            version,
            ..
        } = self;
        match self.classifier {
            Some(classifier) => format!("{group}:{name}:{version}:{classifier}"),
            None => format!("{group}:{name}:{version}"),
        }
    }

    pub fn file_name(&self) -> String {
        let Self { name, version, .. } = self;
        match self.classifier {
            Some(classifier) => format!("{name}-{version}-{classifier}.jar"),
            None => format!("{name}-{version}.jar"),
        }
    }
}

/// What was asked for of one test class.
#[derive(Default)]
pub struct ClassChoice<'a> {
    pub is_whole_class: bool,
    pub methods: BTreeSet<&'a str>,
}

/// The tests that a request chooses, by class. This is empty if it asks for all tests.
pub fn chosen_classes<'a>(request: &RunRequest<'a>) -> BTreeMap<&'a str, ClassChoice<'a>> {
    let tests = request.only.unwrap_or_default();
    let neighbours = request.neighbours.unwrap_or_default();
    let mut classes = BTreeMap::<_, ClassChoice>::new();
    for test in tests.iter().chain(neighbours) {
        let choice = classes.entry(test.suite()).or_default();
        match selectable_method(test) {
            // The other tests of a class are its tests' nearest neighbours.
            Some(method) if request.neighbours.is_none() => {
                choice.methods.insert(method);
            }
            _ => choice.is_whole_class = true,
        }
    }
    classes
}

/// The test's method, if a build tool's filter can name it.
fn selectable_method(test: &TestId) -> Option<&str> {
    let (_, method) = test.without_parameters().split_once('#')?;
    let is_identifier = method
        .chars()
        .all(|letter| letter.is_alphanumeric() || letter == '_');
    if method.is_empty() || method == "initializationError" || !is_identifier {
        return None;
    }
    Some(method)
}

/// The ids of the tests without their parameters, each once, in the order given.
pub fn distinct_functions<'a>(tests: &[&'a TestId]) -> Vec<&'a str> {
    let mut seen = BTreeSet::new();
    tests
        .iter()
        .map(|test| test.without_parameters())
        .filter(|function| seen.insert(*function))
        .collect()
}

pub fn has_jvm_code(files: ProjectFiles, directory: &str) -> bool {
    files.sources.paths().any(|path| {
        Path::new(path).starts_with(directory)
            && JVM_SOURCE_ENDINGS
                .iter()
                .any(|ending| path.ends_with(ending))
    })
}

/// Finds the project's wrapper script, in its own folder or in one above it. A build is written
/// for one version of its tool, which only the wrapper knows. It is useless without `needed_file`.
pub fn find_wrapper(place: &ProjectPlace, name: &str, needed_file: &str) -> Option<PathBuf> {
    let ancestors = place.directory.ancestors();
    let mut folders = ancestors.take_while(|folder| folder.starts_with(place.checkout));
    let has_wrapper =
        |folder: &&Path| folder.join(name).is_file() && folder.join(needed_file).is_file();
    Some(folders.find(has_wrapper)?.join(name))
}

/// Starts the session's program. If that is the project's wrapper script, the one in the checkout
/// under test is run.
pub fn start_program(session: &Session, wrapper_name: &str) -> Command {
    let setup = session.setup;
    let wrapper = match setup.program.strip_prefix(&setup.user_checkout) {
        Ok(wrapper) if wrapper.ends_with(wrapper_name) => session.request.root.join(wrapper),
        _ => return session.command(&setup.program),
    };
    // A wrapper that was committed on Windows lacks its executable bit.
    if which::which(&wrapper).is_ok() {
        return session.command(wrapper);
    }
    let mut shell = session.command("sh");
    shell.arg(wrapper);
    shell
}

/// Whether the run may leave out tests that the build would run.
pub fn leaves_tests_out(request: &RunRequest) -> bool {
    request.only.is_some() || request.plan.selects()
}

/// Reads the [`CLASS_PATH_FILE`] in a module's output folder, and keeps the entries that exist.
pub fn listed_class_path(output_folder: &Path) -> Vec<PathBuf> {
    let listed = fs::read_to_string(output_folder.join(CLASS_PATH_FILE)).unwrap_or_default();
    std::env::split_paths(listed.trim())
        .filter(|entry| entry.exists())
        .collect()
}
