//! What the agent says of the dependencies of tests. Names of classes have dots.

use std::path::PathBuf;

use serde::Deserialize;

use crate::domain::TestId;

#[derive(Deserialize)]
pub struct UsageEvent {
    /// No other JVM of the run has this name.
    pub(super) jvm: String,
    #[serde(flatten)]
    pub(super) observation: Observation,
}

#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub(super) enum Observation {
    Start {
        java_home: PathBuf,
        class_path: Vec<PathBuf>,
    },
    Class(LoadedClass),
    Period(Period),
    Initializer(Initializer),
    /// Something was missed, and it is not known in which period.
    Loss {
        error: String,
    },
}

/// One of the project's classes.
#[derive(Deserialize)]
pub(super) struct LoadedClass {
    pub name: String,
    /// The folder or jar that it was loaded from.
    pub location: String,
    /// The name of its source file, without the folder.
    pub source_file: Option<String>,
    pub has_lines: bool,
    /// If this is false, nobody is seen to enter its methods.
    pub has_probes: bool,
    pub supertypes: Vec<String>,
    /// The types of its fields and of its annotations.
    pub types: Vec<String>,
    /// This probe is hit when the class is examined by reflection.
    pub reflection_probe: u32,
    pub methods: Vec<Method>,
}

#[derive(Deserialize)]
pub(super) struct Method {
    /// This probe is hit when the method is entered.
    pub probe: u32,
    /// Its first line, or every line if it also runs the initializers of fields.
    pub lines: Vec<u32>,
    /// The types that its code names.
    pub types: Vec<String>,
}

/// All that the threads of a JVM did during one stretch of time.
#[derive(Deserialize)]
pub(super) struct Activity {
    pub probes: Vec<u32>,
    pub reads: Vec<Read>,
    /// The Spring contexts that were asked for.
    pub contexts: Vec<i64>,
    /// Whether a Spring context got a new bean, or cached what a method returned.
    pub fills_context: bool,
    pub uses_bundles: bool,
    pub blind_spot: Option<String>,
    /// The static fields and beans within its reach that some period may have changed.
    pub used_values: Vec<String>,
}

/// The agent writes this as an array, so the order of the fields matters.
#[derive(Deserialize)]
pub(super) struct Read {
    pub kind: ReadKind,
    /// A path from the root of the checkout, or the name of a variable or a property.
    pub subject: String,
    /// The packages of the libraries that made the read, any of which may have kept the result.
    pub libraries: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum ReadKind {
    Opened,
    /// A class file was read for what it declares, and not for its code.
    Scanned,
    Probed,
    Listed,
    Written,
    Variable,
    PropertySet,
    /// A system property was read after the project had set it.
    PropertyRead,
}

/// The time between one start or end of a test or a test class and the next.
#[derive(Deserialize)]
pub(super) struct Period {
    #[serde(flatten)]
    pub activity: Activity,
    /// The tests that were running.
    pub tests: Vec<TestId>,
    /// The test classes that were open, the outermost first.
    pub classes: Vec<String>,
    /// Whether those may have been open side by side, and not one within another.
    pub is_parallel: bool,
    /// The static fields and beans that it changed.
    pub changed_values: Vec<String>,
}

/// The run of a class's static initializer.
#[derive(Deserialize)]
pub(super) struct Initializer {
    #[serde(flatten)]
    pub activity: Activity,
    pub class: String,
}

/// All that one JVM has said.
#[derive(Default)]
pub(super) struct JvmLog {
    pub java_home: Option<PathBuf>,
    pub class_path: Vec<PathBuf>,
    pub classes: Vec<LoadedClass>,
    pub periods: Vec<Period>,
    pub initializers: Vec<Initializer>,
    pub loss: Option<String>,
}

impl JvmLog {
    pub fn add(&mut self, observation: Observation) {
        match observation {
            Observation::Start {
                java_home,
                class_path,
            } => {
                self.java_home = Some(java_home);
                self.class_path = class_path;
            }
            Observation::Class(class) => self.classes.push(class),
            Observation::Period(period) => self.periods.push(period),
            Observation::Initializer(initializer) => self.initializers.push(initializer),
            Observation::Loss { error } => self.loss = Some(error),
        }
    }
}
