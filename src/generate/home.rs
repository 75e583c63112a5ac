//! Where a target's new tests belong in the project, and which tests it has already.

use super::target::mentions;
use super::{Suite, Target};
use crate::coverage::Sources;
use crate::domain::Role;
use crate::domain::text::{common_prefix_depth, file_name, folder, words};
use crate::languages::LegacyLanguage;
use crate::languages::role_of;

const BUILD_FILES: [&str; 3] = ["pom.xml", "build.gradle", "build.gradle.kts"];

pub struct TestLocation {
    /// The target's Maven or Gradle module.
    pub(super) module: String,
    /// For Java, that of the target's package.
    pub(super) folder: String,
    /// Above the folders of Java's packages.
    pub(super) root: String,
    pub(super) framework: Framework,
    /// The test file that has most to do with the target.
    pub existing: Option<Suite>,
}

/// Java's.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Framework {
    JUnit4,
    Jupiter,
    TestNg,
}

impl Framework {
    /// Its annotation, and assertions that take the expected value first.
    pub fn imports(self) -> (&'static str, &'static str) {
        match self {
            Self::JUnit4 => ("org.junit.Test", "org.junit.Assert.*"),
            Self::Jupiter => (
                "org.junit.jupiter.api.Test",
                "org.junit.jupiter.api.Assertions.*",
            ),
            Self::TestNg => ("org.testng.annotations.Test", "org.testng.AssertJUnit.*"),
        }
    }
}

impl TestLocation {
    /// `directory` is where the runner starts.
    pub fn of(target: &Target, sources: &Sources, directory: &str) -> Self {
        let is_java = target.language == LegacyLanguage::Java;
        let module = if is_java {
            module_of(&target.path, sources)
        } else {
            directory
        };
        let own: Vec<_> = words(target.simple_name()).collect();
        let names = [target.simple_name()]
            .into_iter()
            .chain(target.entry_points().map(|unit| unit.simple_name()));
        let names = names
            .filter(|name| !name.ends_with("__"))
            .map(String::from)
            .collect();
        let is_near = |path: &&str| {
            LegacyLanguage::of(path) == Some(target.language)
                && role_of(path) == Role::Test
                && if is_java {
                    module_of(path, sources) == module
                } else {
                    path.starts_with(module)
                }
        };
        let scored = |path: &str| {
            let text = sources.read(path)?;
            let stem = file_name(path).split('.').next().unwrap_or_default();
            let is_namesake = words(stem)
                .filter(|word| !word.starts_with("test"))
                .eq(own.iter().cloned());
            let uses = mentions(&text, &(1..=u32::MAX), &names).len();
            Some((
                (is_namesake, uses, common_prefix_depth(path, &target.path)),
                Suite::new(path, &String::from_utf8_lossy(&text)),
            ))
        };
        let mut candidates: Vec<_> = sources.paths().filter(is_near).filter_map(scored).collect();
        candidates.sort_by_key(|(score, _)| std::cmp::Reverse(*score));
        let nearest = candidates
            .into_iter()
            .find(|(_, suite)| !suite.tests().is_empty());

        let root = match &nearest {
            Some((_, suite)) => suite
                .package()
                .split_terminator('.')
                .fold(folder(&suite.path), |path, _| folder(path))
                .into(),
            None => joined(module, if is_java { "src/test/java" } else { "tests" }),
        };
        let package = target
            .name
            .rsplit_once('.')
            .filter(|_| is_java)
            .map_or("", |(package, _)| package);
        let build_files = || {
            BUILD_FILES
                .iter()
                .filter_map(|name| sources.read(&joined(module, name)))
        };
        let evidence = match &nearest {
            Some((_, suite)) => suite.source.clone(),
            None => String::from_utf8_lossy(&build_files().flatten().collect::<Vec<_>>()).into(),
        };
        let framework = [
            ("jupiter", Framework::Jupiter),
            ("org.testng", Framework::TestNg),
        ]
        .into_iter()
        .find_map(|(mark, framework)| evidence.contains(mark).then_some(framework));
        Self {
            module: module.into(),
            folder: joined(&root, &package.replace('.', "/")),
            root,
            framework: framework.unwrap_or(Framework::JUnit4),
            existing: nearest
                .filter(|((is_namesake, uses, _), _)| *is_namesake || *uses > 0)
                .map(|(_, suite)| suite),
        }
    }

    /// A path that pytest, Surefire and Gradle all take for a test's.
    pub(super) fn path_in(folder: &str, target: &Target, tag: &str) -> String {
        let name = match target.language {
            LegacyLanguage::Python => format!(
                "test_{}_{tag}.py",
                target.simple_name().trim_start_matches('_')
            ),
            LegacyLanguage::Java => format!("{}_{tag}_Test.java", target.simple_name()),
        };
        joined(folder, &name)
    }
}

pub(super) fn joined(folder: &str, rest: &str) -> String {
    format!("{folder}/{rest}").trim_matches('/').into()
}

fn module_of<'a>(path: &'a str, sources: &Sources) -> &'a str {
    if let Some((module, _)) = path
        .split_once("src/main/")
        .or(path.split_once("src/test/"))
    {
        return module.trim_end_matches('/');
    }
    let mut folders = path.rmatch_indices('/').map(|(at, _)| &path[..at]);
    folders
        .find(|folder| {
            BUILD_FILES
                .iter()
                .any(|name| sources.has(&joined(folder, name)))
        })
        .unwrap_or_default()
}
