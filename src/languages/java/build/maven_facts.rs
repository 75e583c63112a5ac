//! Works out what a Maven build does, from its log and from what each test JVM told our agent.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use bstr::ByteSlice;
use regex::Regex;
use serde::Deserialize;
use walkdir::WalkDir;

use super::facts::{BuildFacts, Compilation, Framework, TestJvm};
use crate::language::runner::Session;

/// The compiler plugin logs its options only in detail, and only if it has something to compile.
/// The second of these makes it take every class for outdated.
pub const ARGUMENTS: [&str; 2] = [
    "-Dorg.slf4j.simpleLogger.log.org.apache.maven.plugin.compiler=debug",
    "-DlastModGranularityMs=-2000000000",
];

/// These goals come out the same whatever the Java sources say, or are those that we mirror.
const HARMLESS_GOALS: [&str; 27] = [
    "antlr3:antlr",
    "antlr4:antlr4",
    "artifact:check-buildplan",
    "bnd:bnd-process",
    "build-helper:add-source",
    "build-helper:add-test-source",
    "build-helper:parse-version",
    "buildnumber:create",
    "bundle:manifest",
    "compiler:compile",
    "compiler:testCompile",
    "cyclonedx:makeAggregateBom",
    "dependency:properties",
    "enforcer:enforce",
    "flatten:flatten",
    "git-commit-id:revision",
    "jacoco:prepare-agent",
    "jacoco:report",
    "javacc:javacc",
    "javacc:jjtree-javacc",
    "jflex:generate",
    "remote-resources:process",
    "resources:resources",
    "resources:testResources",
    "spring-boot:build-info",
    "surefire:test",
    "toolchains:toolchain",
];
/// The parent of all Apache Commons projects has Ant copy two licence files under this id.
const LICENCE_COPY_ID: &str = "javadoc.resources";
const STYLE_PLUGINS: [&str; 8] = [
    "animal-sniffer",
    "checkstyle",
    "fmt",
    "formatter",
    "impsort",
    "license",
    "spotless",
    "spring-javaformat",
];
/// With one of these settings, Surefire does more than to run each class once.
const UNMIRRORED_SETTINGS: [&str; 11] = [
    "configurationParameters",
    "excludegroups",
    "excludejunit5engines",
    "failFastCount",
    "forkTestSet",
    "groups",
    "includejunit5engines",
    "listener",
    "parallel",
    "preferTestsFromInStream",
    "rerunFailingTestsCount",
];
/// These differ from one run to the next, and are no part of the build's settings.
const OWN_PROPERTIES: [&str; 3] = ["test", "maven.surefire.debug", "maven.failsafe.debug"];
const OWN_VARIABLES: [&str; 6] = [
    "FOREWARN_",
    "MAVEN_CMD_LINE_ARGS",
    "OLDPWD",
    "PWD",
    "SHLVL",
    "_",
];
/// Stands for the checkout's path, which may have spaces, while a line is split at those.
const ROOT_MARK: &str = "\0";

/// Captures the plugin, the goal and the id. The plugin's name is cut as Maven 3.9 cuts it.
static GOAL_HEADING: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?m)--- (?:maven-)?(\S+?)(?:-maven)?(?:-plugin)?:[^: ]+:(\S+) (?:\((\S+)\) )?@ ")
        .expect("the pattern is valid")
});

/// What the agent wrote down as a test JVM started.
#[derive(Deserialize)]
struct StartedJvm {
    directory: String,
    java_home: String,
    arguments: Vec<String>,
    variables: BTreeMap<String, String>,
    /// Surefire's own settings, and the system properties that it sets.
    settings: BTreeMap<String, String>,
    properties: BTreeMap<String, String>,
}

/// Gives `None` if this run did not show all that is needed.
pub fn read(session: &Session, log: &str) -> Option<BuildFacts> {
    let mut facts = BuildFacts::default();
    let mut compile_goal_count = 0;
    for heading in GOAL_HEADING.captures_iter(log) {
        let plugin = &heading[1];
        let goal = format!("{plugin}:{}", &heading[2]);
        let id = heading.get(3).map_or("", |id| id.as_str());
        let skip_option = format!("-D{}.skip", plugin.trim_start_matches("apache-"));
        let is_skipped = session
            .arguments()
            .any(|each| each.starts_with(&skip_option) && !each.ends_with("=false"));
        if plugin == "compiler" {
            compile_goal_count += 1;
        } else if plugin == "apache-rat" {
            facts.checks_licences = !is_skipped;
        } else if STYLE_PLUGINS.contains(&plugin) {
            if !is_skipped {
                facts.style_check.get_or_insert(goal);
            }
        } else if !HARMLESS_GOALS.contains(&goal.as_str()) && id != LICENCE_COPY_ID {
            facts.add_obstacle(format!("the build runs {goal}"));
        }
    }
    if session.arguments().any(|each| each.starts_with("-Dtest=")) {
        facts.add_obstacle("-Dtest chooses the tests");
    }
    if limits_time_of_tests(session) {
        facts.add_obstacle("Surefire limits the time of the tests");
    }

    let root = session.request.root.to_string_lossy();
    for (_, line) in log
        .lines()
        .filter_map(|line| line.split_once("[DEBUG] -d "))
    {
        facts
            .compilations
            .push(compilation_in(&format!("-d {line}"), &root));
    }
    facts.generated_folders = generated_folders(&facts, session.request.root);
    let has_modules = |each: &Compilation| each.options.iter().any(|it| it == "--module-path");
    if facts.compilations.iter().any(has_modules) {
        facts.add_obstacle("the build uses the module path");
    }
    let empty_count = log.matches("] No sources to compile").count();
    if facts.obstacle.is_none() && facts.compilations.len() + empty_count != compile_goal_count {
        return None;
    }

    let started = fs::read_to_string(session.file("jvms")).unwrap_or_default();
    for line in started.lines() {
        add_jvm(serde_json::from_str(line).ok()?, session, &mut facts);
    }
    Some(facts)
}

/// The folders of sources that lie in Maven's own `target`, as a parser generator's do.
fn generated_folders(facts: &BuildFacts, root: &Path) -> Vec<String> {
    let is_generated = |folder: &&String| {
        let from_root = Path::new(folder).strip_prefix(root);
        let steps: Vec<_> = from_root.into_iter().flatten().collect();
        let is_generated_sources = |pair: &[&OsStr]| {
            pair[0] == "target" && pair[1].to_string_lossy().starts_with("generated-")
        };
        steps.windows(2).any(is_generated_sources) && Path::new(folder).is_dir()
    };
    let source_roots = facts.compilations.iter().flat_map(|it| &it.source_roots);
    source_roots.filter(is_generated).cloned().collect()
}

/// Maven keeps this limit itself, and does not tell the test JVM of it.
fn limits_time_of_tests(session: &Session) -> bool {
    let sources = session.request.sources;
    let poms = sources.paths().filter(|path| path.ends_with("pom.xml"));
    let mut texts: Vec<_> = poms.filter_map(|path| sources.read(path)).collect();
    texts.extend(session.arguments().map(|each| each.as_bytes().to_vec()));
    let names = ["forkedProcessTimeoutInSeconds", "surefire.timeout"];
    let has_limit = |name: &&str| texts.iter().any(|text| text.contains_str(name));
    names.iter().any(has_limit)
}

fn compilation_in(options: &str, root: &str) -> Compilation {
    let marked = options.replace(root, ROOT_MARK);
    let mut words = marked
        .split_whitespace()
        .map(|word| word.replace(ROOT_MARK, root));
    let entries =
        |list: String| -> Vec<String> { list.split_terminator(':').map(String::from).collect() };
    let mut compilation = Compilation::default();
    let mut generated_folder = None;
    while let Some(word) = words.next() {
        match word.as_str() {
            "-d" => compilation.output = words.next().unwrap_or_default(),
            "-s" => generated_folder = words.next(),
            "-classpath" => compilation.class_path = entries(words.next().unwrap_or_default()),
            "-sourcepath" => compilation.source_roots = entries(words.next().unwrap_or_default()),
            // Older versions of the plugin list the sources too.
            _ if word.ends_with(".java") => {}
            _ => {
                compilation.has_processors |= word.trim_start_matches('-').starts_with("processor");
                compilation.options.push(word);
            }
        }
    }
    if let Some(folder) = generated_folder {
        compilation.source_roots.retain(|root| *root != folder);
        let mut generated = WalkDir::new(folder).into_iter().flatten();
        compilation.has_processors |= generated.any(|entry| entry.file_type().is_file());
    }
    compilation
}

fn add_jvm(mut started: StartedJvm, session: &Session, facts: &mut BuildFacts) {
    let settings = &started.settings;
    let setting = |name: &str| settings.get(name).map_or("", String::as_str);
    for name in UNMIRRORED_SETTINGS {
        if !["", "0", "false", "none"].contains(&setting(name)) {
            facts.add_obstacle(format!("Surefire has the setting {name}"));
        }
    }
    let mut filters = settings.iter().filter(|(name, _)| name.contains("cludes"));
    if filters.any(|(_, pattern)| pattern.contains('#')) {
        facts.add_obstacle("Surefire chooses tests by their methods");
    }
    let framework = match setting("providerConfiguration").rsplit('.').next() {
        Some("JUnitPlatformProvider") => Framework::Platform,
        Some("JUnit4Provider" | "JUnitCoreProvider") => Framework::Junit4,
        _ => return facts.add_obstacle("the tests do not run on JUnit 4 or later"),
    };
    let test_class_folders = vec![setting("testClassesDirectory").to_owned()];
    let is_of_same_module = |jvm: &TestJvm| jvm.test_class_folders == test_class_folders;
    if facts.jvms.iter().any(is_of_same_module) || setting("useSystemClassLoader") != "true" {
        return facts.add_obstacle("Surefire keeps the tests of a module apart");
    }
    facts.is_partial |= !setting("requestedTest").is_empty();

    let numbered = |prefix: &str| -> Vec<String> {
        let values = (0..).map_while(|number| settings.get(&format!("{prefix}.{number}")));
        values.cloned().collect()
    };
    let mut class_path = numbered("classPathUrl");
    // Surefire adds the platform's launcher and engines if the project lacks them.
    let of_surefire = numbered("surefireClassPathUrl").into_iter();
    class_path.extend(of_surefire.filter(|jar| !jar.contains("/org/apache/maven/")));

    let session_folder = session.file("").display().to_string();
    // The JVM will take these from the environment again.
    let inherited = ["JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"]
        .map(|name| std::env::var(name).unwrap_or_default())
        .join(" ");
    started.arguments.retain(|argument| {
        !argument.contains(&session_folder) && !inherited.split(' ').any(|each| each == argument)
    });
    if setting("enableAssertions") == "true" {
        started.arguments.push("-ea".into());
    }
    started.variables.retain(|name, value| {
        let is_own = OWN_VARIABLES.iter().any(|prefix| name.starts_with(prefix));
        !is_own && std::env::var(name).as_ref() != Ok(value)
    });
    let properties = &mut started.properties;
    properties.retain(|name, _| !OWN_PROPERTIES.contains(&name.as_str()));
    facts.jvms.push(TestJvm {
        java: Path::new(&started.java_home)
            .join("bin/java")
            .display()
            .to_string(),
        classes: Some(numbered("tc")),
        known_classes: Vec::new(),
        directory: started.directory,
        arguments: started.arguments,
        variables: started.variables,
        properties: started.properties,
        class_path,
        framework,
        test_class_folders,
    });
}

/// Gives the goal that a line of the log announces.
pub fn phase_in(line: &str) -> Option<String> {
    if line.contains("] Downloading from ") {
        return Some("downloading".into());
    }
    let heading = GOAL_HEADING.captures(line)?;
    let module = line.rsplit_once("@ ")?.1.trim_end_matches([' ', '-']);
    Some(format!("{}:{} in {module}", &heading[1], &heading[2]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_goal_has_one_name_in_old_and_new_logs() {
        let headings = [
            "[INFO] --- maven-compiler-plugin:3.8.1:compile (default-compile) @ core ---",
            "[INFO] --- compiler:3.15.0:compile (default-compile) @ core ---",
            "[INFO] --- compiler-maven-plugin:1:compile @ core ---",
        ];
        for heading in headings {
            assert_eq!(phase_in(heading).unwrap(), "compiler:compile in core");
        }
    }

    #[test]
    fn the_compilers_options_are_split_around_a_checkout_with_spaces() {
        let options = "-d /a b/out -classpath /a b/out:/m/x.jar: -sourcepath /a b/src:/a b/gen: \
            /a b/src/A.java -s /a b/gen -g --release 8";
        let compilation = compilation_in(options, "/a b");
        assert_eq!(compilation.output, "/a b/out");
        assert_eq!(compilation.class_path, ["/a b/out", "/m/x.jar"]);
        assert_eq!(compilation.source_roots, ["/a b/src"]);
        assert_eq!(compilation.options, ["-g", "--release", "8"]);
    }
}
