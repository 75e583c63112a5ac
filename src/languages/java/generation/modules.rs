//! Finds the Maven or Gradle module to which a file belongs.

use crate::language::FileTree;
use crate::language::generation::join_path;

const BUILD_FILES: [&str; 3] = ["pom.xml", "build.gradle", "build.gradle.kts"];

/// The module's folder is the one above the usual source folders, or else the nearest one with a
/// build file. It is empty for the repository's root.
pub fn module_of<'a>(path: &'a str, files: &dyn FileTree) -> &'a str {
    for source_folder in ["src/main/", "src/test/"] {
        if let Some((module, _)) = path.split_once(source_folder) {
            return module.trim_end_matches('/');
        }
    }
    for (slash, _) in path.rmatch_indices('/') {
        let ancestor = &path[..slash];
        if BUILD_FILES
            .iter()
            .any(|name| files.has(&join_path(ancestor, name)))
        {
            return ancestor;
        }
    }
    ""
}

/// The texts of the module's build files, one after another.
pub fn build_files_text(module: &str, files: &dyn FileTree) -> String {
    let contents: Vec<Vec<u8>> = BUILD_FILES
        .iter()
        .filter_map(|name| files.read(&join_path(module, name)))
        .collect();
    String::from_utf8_lossy(&contents.concat()).into()
}
