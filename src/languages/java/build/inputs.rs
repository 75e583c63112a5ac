//! The files, variables and arguments that Maven and Gradle read. The build runs before any test
//! is watched, and may turn any of these into classes.

use std::path::Path;

use bstr::ByteSlice;

use crate::domain::text::{extension, file_name};
use crate::language::FileTree;
use crate::language::runner::RunnerInputs;

const BUILD_FILES: [&str; 7] = [
    "pom.xml",
    "mvnw",
    "gradlew",
    "gradle.properties",
    "gradle.lockfile",
    "lombok.config",
    "module-info.java",
];
const BUILD_FOLDERS: [&str; 4] = [".mvn", "gradle", "buildSrc", "build-logic"];

/// Build scripts, and source in the other languages of the JVM.
const COMPILED_EXTENSIONS: [&str; 7] = ["gradle", "kts", "kt", "groovy", "scala", "clj", "aj"];

/// Of the folders in `src/main` and its like, the build generates no code from these.
const PLAIN_SOURCE_FOLDERS: [&str; 5] = ["java", "resources", "webapp", "javadoc", "docker"];

/// A module that lists one of these services runs inside the compiler of other modules.
const COMPILER_SERVICES: [&str; 5] = [
    "javax.annotation.processing.Processor",
    "com.google.devtools.ksp.processing.SymbolProcessorProvider",
    "org.jetbrains.kotlin.compiler.plugin.CompilerPluginRegistrar",
    "org.jetbrains.kotlin.compiler.plugin.ComponentRegistrar",
    "com.sun.source.util.Plugin",
];
const SERVICES_FOLDER: &str = "src/main/resources/META-INF/services/";

/// These only shape the log, or say what is downloaded.
const HARMLESS_FLAGS: [&str; 10] = [
    "-q",
    "--quiet",
    "-B",
    "--batch-mode",
    "-o",
    "--offline",
    "-ntp",
    "--no-transfer-progress",
    "--info",
    "--stacktrace",
];

pub struct BuildInputs;

impl RunnerInputs for BuildInputs {
    fn first_setting_among<'a>(
        &self,
        changed: &[&'a str],
        old: &dyn FileTree,
        new: &dyn FileTree,
        is_compiled_source: fn(&str) -> bool,
    ) -> Option<&'a str> {
        let scripts: Vec<_> = new
            .paths()
            .filter(|path| is_build_script(path))
            .filter_map(|path| new.read(path))
            .collect();
        let processors: Vec<_> = new
            .paths()
            .filter_map(|path| path.split_once(SERVICES_FOLDER))
            .filter(|(_, service)| COMPILER_SERVICES.contains(service))
            .map(|(module, _)| format!("{module}src/main/"))
            .collect();
        changed.iter().copied().find(|&path| {
            let name = file_name(path);
            // A script that names a file may generate code from it.
            let is_named_by_script =
                !is_compiled_source(path) && scripts.iter().any(|script| script.contains_str(name));
            let annotates_package = name == "package-info.java"
                && (has_annotation(old, path) || has_annotation(new, path));
            is_read_by_build(path, is_compiled_source(path))
                || is_named_by_script
                || annotates_package
                || processors.iter().any(|folder| path.starts_with(folder))
        })
    }

    fn variable_prefixes(&self) -> &'static [&'static str] {
        &[
            "JAVA_",
            "_JAVA_",
            "JDK_JAVA_",
            "MAVEN_",
            "GRADLE_",
            "ORG_GRADLE_",
        ]
    }

    fn arguments_that_matter<'a>(&self, arguments: &'a [String]) -> Vec<&'a str> {
        let mut kept: Vec<_> = arguments.iter().map(String::as_str).collect();
        kept.retain(|argument| !HARMLESS_FLAGS.contains(argument));
        kept
    }
}

pub fn is_java_source(path: &str) -> bool {
    path.ends_with(".java")
}

pub fn is_build_script(path: &str) -> bool {
    file_name(path) == "pom.xml" || path.ends_with(".gradle") || path.ends_with(".gradle.kts")
}

fn is_read_by_build(path: &str, is_compiled_source: bool) -> bool {
    let (module, below_src) = match path.split_once("src/") {
        Some((module, below_src)) => (module, Vec::from_iter(below_src.split('/'))),
        None => (path, Vec::new()),
    };
    let source_folder = match below_src[..] {
        [source_set, folder, _, ..] if source_set != "site" => Some(folder),
        _ => None,
    };
    let is_in_build_folder = Path::new(module)
        .iter()
        .any(|folder| BUILD_FOLDERS.iter().any(|name| folder == *name));
    if is_in_build_folder || file_name(path) == "junit-platform.properties" {
        return true;
    }
    // A build file or a script among the resources is only data, which a test is seen to open.
    if source_folder == Some("resources") {
        return false;
    }
    let may_become_code = COMPILED_EXTENSIONS.contains(&extension(path).as_str())
        || source_folder.is_some_and(|folder| !PLAIN_SOURCE_FOLDERS.contains(&folder));
    BUILD_FILES.contains(&file_name(path))
        || (may_become_code && !is_compiled_source)
        || path.contains("/java-templates/")
}

fn has_annotation(tree: &dyn FileTree, path: &str) -> bool {
    let text = tree.read(path).unwrap_or_default();
    text.lines().any(|line| line.trim_start().starts_with(b"@"))
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;

    #[test]
    fn what_the_build_may_turn_into_classes_is_a_setting() {
        let processor_list = format!("tools/{SERVICES_FOLDER}{}", COMPILER_SERVICES[0]);
        let tree = BTreeMap::from([
            ("pom.xml", "<inputSpec>api/shop.yaml</inputSpec>"),
            (
                "src/main/java/a/package-info.java",
                "@NonNullApi package a;",
            ),
            ("src/main/java/b/package-info.java", "/** B. */ package b;"),
            (&processor_list, ""),
        ]);
        let cases = [
            ("core/pom.xml", true),
            (".mvn/jvm.config", true),
            ("gradle/libs.versions.toml", true),
            ("buildSrc/src/main/java/Rules.java", true),
            ("buildSrc/src/main/resources/rules.txt", true),
            ("src/test/groovy/CartSpec.groovy", true),
            ("src/main/proto/cart.proto", true),
            ("api/shop.yaml", true),
            ("src/main/java/a/package-info.java", true),
            ("tools/src/main/java/Generator.java", true),
            ("src/main/java/b/package-info.java", false),
            ("src/main/java/gradle/Cart.java", false),
            ("src/main/resources/rates.properties", false),
            ("src/test/resources/sample/pom.xml", false),
            ("src/changes/changes.xml", false),
            ("README.md", false),
        ];
        for (path, expected) in cases {
            let found = BuildInputs.first_setting_among(&[path], &tree, &tree, is_java_source);
            assert_eq!(found.is_some(), expected, "{path}");
        }
    }
}
