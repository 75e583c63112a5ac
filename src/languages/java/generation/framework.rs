//! The test frameworks for which tests are written, and which of them a project uses.

use super::modules::build_files_text;
use crate::language::generation::{TestFile, TestSurroundings};

/// What differs between the test frameworks.
pub struct Framework {
    /// The class of the annotation that marks a test.
    pub test_annotation: &'static str,
    /// The classes of the annotations on what runs before and after each test.
    pub before_annotation: &'static str,
    pub after_annotation: &'static str,
    /// The static import of assertions that take the expected value first.
    pub assertions: &'static str,
    /// The annotation for a test, with a time limit of twenty seconds where it can hold one.
    pub annotation_with_timeout: &'static str,
}

pub const JUNIT_4: Framework = Framework {
    test_annotation: "org.junit.Test",
    before_annotation: "org.junit.Before",
    after_annotation: "org.junit.After",
    assertions: "org.junit.Assert.*",
    annotation_with_timeout: "@Test(timeout = 20000)",
};

const JUNIT_JUPITER: Framework = Framework {
    test_annotation: "org.junit.jupiter.api.Test",
    before_annotation: "org.junit.jupiter.api.BeforeEach",
    after_annotation: "org.junit.jupiter.api.AfterEach",
    assertions: "org.junit.jupiter.api.Assertions.*",
    annotation_with_timeout: "@Test",
};

const TEST_NG: Framework = Framework {
    test_annotation: "org.testng.annotations.Test",
    before_annotation: "org.testng.annotations.BeforeMethod",
    after_annotation: "org.testng.annotations.AfterMethod",
    assertions: "org.testng.AssertJUnit.*",
    annotation_with_timeout: "@Test(timeOut = 20000)",
};

impl Framework {
    /// Judges by the module's nearest tests, or by its build files if it has no tests.
    pub fn used_in(surroundings: &TestSurroundings) -> Self {
        match surroundings.nearest_tests {
            Some(tests) => Self::mentioned_in(&tests.source),
            None => Self::mentioned_in(&build_files_text(surroundings.module, surroundings.files)),
        }
    }

    /// The framework whose test annotation the file imports.
    pub fn imported_by(file: &TestFile) -> Self {
        [JUNIT_JUPITER, TEST_NG]
            .into_iter()
            .find(|framework| file.source.contains(&framework.annotation_import()))
            .unwrap_or(JUNIT_4)
    }

    /// The statement that imports the test annotation.
    pub fn annotation_import(&self) -> String {
        format!("import {};", self.test_annotation)
    }

    pub fn mentioned_in(text: &str) -> Self {
        if text.contains("jupiter") {
            JUNIT_JUPITER
        } else if text.contains("org.testng") {
            TEST_NG
        } else {
            JUNIT_4
        }
    }
}
