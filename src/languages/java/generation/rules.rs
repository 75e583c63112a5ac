//! Java's answers to the questions of test generation.
//!
//! The timeout for a test stays as configured, since it also has to cover a silent build.

use regex::Regex;

use super::framework::Framework;
use super::test_syntax::{JavaTestSyntax, qualified_name};
use super::{amplify, evosuite, modules};
use crate::domain::text::file_name;
use crate::domain::{Error, Failure, LineSet, Result};
use crate::language::FileTree;
use crate::language::generation::{
    FailedStatement, GenerationRules, GeneratorEntry, RequiredRuns, Target, TestFile,
    TestSurroundings, TestSyntax, file_stem, lines_mentioning,
};
use crate::language::runner::Runner;
use crate::languages::java::build::{Gradle, Maven};
use crate::languages::java::grammar::JavaGrammar;
use crate::syntax::{Parsed, SourceSummary, Unit};

/// The JVM throws these by itself, where code has gone wrong.
const INTERNAL_ERRORS: [&str; 6] = [
    "NullPointerException",
    "IndexOutOfBoundsException",
    "ClassCastException",
    "ArithmeticException",
    "NegativeArraySizeException",
    "StackOverflowError",
];

pub struct JavaGeneration;

impl GenerationRules for JavaGeneration {
    fn generators(&self) -> &'static [GeneratorEntry] {
        &[amplify::ENTRY, evosuite::ENTRY]
    }

    fn test_syntax(&self) -> &'static dyn TestSyntax {
        &JavaTestSyntax
    }

    fn importable_name(&self, path: &str, source: &[u8], _files: &dyn FileTree) -> String {
        let summary = SourceSummary::of(&Parsed::new(&JavaGrammar, source));
        qualified_name(&summary.package, file_stem(path))
    }

    fn is_private(&self, method: &Unit, source: &[u8]) -> bool {
        let line_of_name = method.line..=method.line;
        !lines_mentioning(source, &line_of_name, &["private"].into()).is_empty()
    }

    fn module_of<'a>(
        &self,
        path: &'a str,
        _runner_directory: &'a str,
        files: &dyn FileTree,
    ) -> &'a str {
        modules::module_of(path, files)
    }

    fn is_in_module(&self, test_path: &str, module: &str, files: &dyn FileTree) -> bool {
        modules::module_of(test_path, files) == module
    }

    fn usual_test_root(&self) -> &'static str {
        "src/test/java"
    }

    fn test_package<'a>(&self, target: &'a Target) -> &'a str {
        match target.name.rsplit_once('.') {
            Some((package, _class)) => package,
            None => "",
        }
    }

    fn empty_test_source(
        &self,
        target: &Target,
        file_stem: &str,
        surroundings: &TestSurroundings,
    ) -> String {
        let framework = Framework::used_in(surroundings);
        let package = self.test_package(target);
        let mut paragraphs = Vec::new();
        if !package.is_empty() {
            paragraphs.push(format!("package {package};"));
        }
        paragraphs.push(format!("import static {};", framework.assertions));
        paragraphs.push(framework.annotation_import());
        paragraphs.push(format!("public class {file_stem} {{\n}}\n"));
        paragraphs.join("\n\n")
    }

    fn choose_runner(&self, usual: Option<&str>, files: &dyn FileTree) -> Result<&'static str> {
        for build_tool in [Maven.name(), Gradle.name()] {
            if usual == Some(build_tool) {
                return Ok(build_tool);
            }
        }
        if files.paths().any(|path| path.ends_with("pom.xml")) {
            return Ok(Maven.name());
        }
        if files.paths().any(|path| path.contains(".gradle")) {
            return Ok(Gradle.name());
        }
        Err(Error::environment(
            "generating Java tests needs a Maven or Gradle build",
        ))
    }

    /// These are fewer than TestGen-LLM's five passes, since each run is a whole build.
    fn required_runs(&self) -> RequiredRuns {
        RequiredRuns {
            passes_on_parent: 3,
            failures_on_commit: 2,
        }
    }

    fn remove_uncompilable(&self, file: &mut TestFile, output: &str) -> bool {
        let lines = lines_with_compile_errors(file_name(&file.path), output);
        file.remove_lines(&lines)
    }

    fn is_crash(&self, failure: &Failure, line: &str) -> bool {
        let error_type = failure.message.split(':').next().unwrap_or_default();
        let is_deliberate = line.contains("throw ") || line.contains("requireNonNull");
        !is_deliberate
            && INTERNAL_ERRORS
                .iter()
                .any(|name| error_type.ends_with(name))
    }

    fn quote_expectation(&self, statement: &FailedStatement) -> Option<String> {
        statement.quote_check(|line| line.contains("void "))
    }
}

/// Finds the lines of a file that javac complains of, in the output of Maven or Gradle.
fn lines_with_compile_errors(file_name: &str, output: &str) -> LineSet {
    let name = regex::escape(file_name);
    let as_maven_prints = format!(r"^\[ERROR\] .*/{name}:\[(\d+)");
    let as_gradle_prints = format!(r"/{name}:(\d+): error");
    let complaint = Regex::new(&format!("(?m){as_maven_prints}|{as_gradle_prints}"))
        .expect("an escaped name makes a valid pattern");
    complaint
        .captures_iter(output)
        .filter_map(|found| {
            let (_, [line]) = found.extract();
            line.parse().ok()
        })
        .collect()
}

#[cfg(test)]
mod tests {
    use indoc::indoc;

    use super::*;

    #[test]
    fn compile_errors_are_found_in_the_output_of_both_build_tools() {
        let output = indoc! {"
            [ERROR] /shop/src/test/java/CartTest.java:[7,13] cannot find symbol
            [WARNING] /shop/src/test/java/CartTest.java:[8,1] deprecated
            /shop/src/test/java/CartTest.java:12: error: cannot find symbol
            /shop/src/test/java/OtherCartTest.java:20: error: cannot find symbol
        "};
        let lines = lines_with_compile_errors("CartTest.java", output);
        assert_eq!(lines.iter().collect::<Vec<_>>(), [7, 12]);
    }
}
