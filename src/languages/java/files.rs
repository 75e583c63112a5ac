//! The files of a Java project: what each is for, and what its builds leave behind.

use std::path::Path;

use crate::domain::text::extension;
use crate::language::files::{FileConventions, RoleWords, ScratchRules};

/// Any of these marks its folder as a Gradle project.
pub const GRADLE_FILES: [&str; 4] = [
    "settings.gradle",
    "settings.gradle.kts",
    "build.gradle",
    "build.gradle.kts",
];
/// A Gradle subproject needs no build file of its own, so its output is also known by these.
const GRADLE_OUTPUT_FOLDERS: [&str; 3] = ["classes/java", "classes/kotlin", "test-results"];

pub struct JavaFiles;

impl FileConventions for JavaFiles {
    fn role_words(&self) -> RoleWords {
        RoleWords {
            package_roots: "src/main/",
            ignored_folders: "generated-sources",
            ignored_names: "gradlew gradlew.bat mvnw mvnw.cmd",
            ignored_extensions: "jar war ear aar class",
            docs_folders: "javadoc",
            docs_names: "package.html",
            config_extensions: "gradle",
            ..RoleWords::default()
        }
    }

    fn is_config(&self, lowercase_path: &str) -> bool {
        lowercase_path.ends_with(".gradle.kts")
    }

    fn is_leftover_file(&self, name: &str) -> bool {
        matches!(extension(name).as_str(), "class" | "exec")
    }

    fn is_leftover_folder(&self, folder: &Path, name: &str) -> bool {
        let lies_beside = |file: &str| folder.with_file_name(file).exists();
        match name {
            ".gradle" => true,
            "target" => lies_beside("pom.xml"),
            "build" => {
                GRADLE_FILES.into_iter().any(lies_beside)
                    || GRADLE_OUTPUT_FOLDERS
                        .iter()
                        .any(|inner| folder.join(inner).is_dir())
            }
            _ => false,
        }
    }

    fn scratch_rules(&self) -> ScratchRules {
        ScratchRules {
            carried: &[],
            never_carried: &["*target/*"],
            // Gradle tells by content what to rebuild.
            spared: &[".gradle", "**/build/classes", "**/build/tmp"],
            // Maven goes by time, which is safe only for added files, which are newer than any
            // class.
            spared_while_only_adding: &["target"],
        }
    }

    fn set_output_aside(&self, checkout: &Path) {
        super::build::warm::shelf::set_aside(checkout);
    }

    fn documentation_words(&self) -> &'static [&'static str] {
        &["javadoc", "javadocs"]
    }
}
