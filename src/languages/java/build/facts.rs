//! What a build does to run its tests, in enough detail to do the same without it. All paths are
//! absolute.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// Gradle's init script writes this as JSON.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct BuildFacts {
    /// Something that the build does and we cannot, in words that stand on their own.
    pub obstacle: Option<String>,
    /// A plugin that may fail the build for the style of the source. A scratch checkout skips it.
    pub style_check: Option<String>,
    /// A plugin fails the build if a file lacks its licence.
    pub checks_licences: bool,
    /// The calls of javac, each after those whose classes it needs.
    pub compilations: Vec<Compilation>,
    /// The folders that the build fills with resources, where those are not with the classes.
    pub resource_folders: Vec<String>,
    /// The folders that the build fills with sources, which it makes from grammars.
    pub generated_folders: Vec<String>,
    pub jvms: Vec<TestJvm>,
    /// The run was of chosen classes, so there may be JVMs and classes that it did not show.
    pub is_partial: bool,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Compilation {
    pub source_roots: Vec<String>,
    /// The files below those that the build leaves out.
    pub excluded_sources: Vec<String>,
    pub output: String,
    pub class_path: Vec<String>,
    /// These say nothing of the class path, or of where anything is read or written.
    pub options: Vec<String>,
    /// Annotation processors take part, which may look at all the sources together.
    pub has_processors: bool,
}

/// The JVM in which one module's tests run.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct TestJvm {
    pub directory: String,
    pub java: String,
    pub arguments: Vec<String>,
    pub class_path: Vec<String>,
    /// The variables that it gets beyond the build's own.
    pub variables: BTreeMap<String, String>,
    /// The system properties that are set once it has started.
    pub properties: BTreeMap<String, String>,
    pub framework: Framework,
    pub test_class_folders: Vec<String>,
    /// The classes that the build chose, in its own order. Without this, it takes all that it finds.
    pub classes: Option<Vec<String>>,
    /// All the classes that it chose those from.
    pub known_classes: Vec<String>,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Framework {
    #[default]
    Platform,
    Junit4,
}

impl BuildFacts {
    /// Keeps the first of several.
    pub fn add_obstacle(&mut self, obstacle: impl Into<String>) {
        self.obstacle.get_or_insert(obstacle.into());
    }

    /// The folders in which the build leaves what its tests need.
    pub fn output_folders(&self) -> impl Iterator<Item = &String> {
        let of_classes = self.compilations.iter().map(|each| &each.output);
        of_classes
            .chain(&self.resource_folders)
            .chain(&self.generated_folders)
    }
}
