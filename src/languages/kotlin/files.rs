//! What Kotlin's projects have beyond the files of Java's.

use std::path::Path;

use crate::language::files::{FileConventions, RoleWords, ScratchRules};

pub struct KotlinFiles;

impl FileConventions for KotlinFiles {
    /// A multiplatform project has a pair of source sets for each platform.
    fn role_words(&self) -> RoleWords {
        RoleWords {
            package_roots: "src/commonmain/ src/jvmmain/",
            test_folders: "commontest jvmtest jstest nativetest",
            ..RoleWords::default()
        }
    }

    fn is_leftover_file(&self, _name: &str) -> bool {
        false
    }

    fn is_leftover_folder(&self, _folder: &Path, name: &str) -> bool {
        name == ".kotlin"
    }

    fn scratch_rules(&self) -> ScratchRules {
        ScratchRules {
            carried: &[],
            never_carried: &[],
            spared: &[],
            spared_while_only_adding: &[],
        }
    }

    fn documentation_words(&self) -> &'static [&'static str] {
        &["kdoc"]
    }
}
