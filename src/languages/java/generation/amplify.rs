//! The generator that varies the project's own tests. The search is the program in `../amplifier`;
//! this builds both versions and starts it.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use super::amplifier_sources::AMPLIFIER_SOURCES;
use super::modules::module_of;
use super::test_layout::lay_out_tests;
use crate::domain::text::identifiers;
use crate::domain::{Result, WrittenTest};
use crate::git::LineDiff;
use crate::language::generation::amplifier::{Amplifier, SearchEvent, SearchRequest, Timing};
use crate::language::generation::{Approach, GeneratorEntry, file_stem, join_path};
use crate::language::runner::{ProcessEnd, Session};
use crate::languages::java::build::{AgentSource, SourceSet, build_tool_of, warm};
use crate::languages::java::jdk::{jdk_tool, with_compiler_api};

pub const ENTRY: GeneratorEntry = GeneratorEntry {
    name: "amplify",
    description: "Variants of the project's own tests",
    approach: Approach::WholeChange(&JavaAmplifier),
    is_set_up: |_| readiness().is_ok(),
};

const AMPLIFIER: AgentSource = AgentSource {
    name: "amplifier",
    main_class: "forewarn.Guard",
    files: AMPLIFIER_SOURCES,
};

/// A variant that wants more memory than this is discarded. Without the second option, the JVM
/// would stop giving the place of an error that it has often thrown.
const JVM_OPTIONS: [&str; 4] = [
    "-Xmx1g",
    "-XX:-OmitStackTraceInFastThrow",
    "-XX:+UseSerialGC",
    "-Djava.awt.headless=true",
];

/// Gives the JVM that would run the search. That needs a whole JDK, and no other set-up.
pub fn readiness() -> Result<PathBuf> {
    jdk_tool("javac")?;
    jdk_tool("jar")?;
    jdk_tool("java")
}

struct JavaAmplifier;

impl Amplifier for JavaAmplifier {
    /// Each version is built for the search, and again to try the written tests.
    fn timing(&self) -> Timing {
        Timing {
            usual_budget: Duration::from_secs(90),
            search_share: 0.7,
            least_verification_time: Duration::from_secs(90),
            longest_builds: Duration::from_secs(1200),
        }
    }

    fn search(&self, request: &SearchRequest, on_event: &mut dyn FnMut(SearchEvent)) -> Result<()> {
        let mut search_start = SystemTime::now();
        let session = request.new;
        let jar = AMPLIFIER.jar(build_tool_of(session), session)?;
        let module = tested_module(request);
        let scratch = session.file("scratch");
        let events = session.file("amplifier-events");
        fs::create_dir(&scratch)?;

        let mut orders = orders_of(request, module);
        orders.push(format!("scratch {}", scratch.display()));
        orders.push(format!("events {}", events.display()));
        let new = BuiltVersion::of(session, module)?;
        orders.extend(new.orders("new", session));
        if let Some(old) = request.old {
            orders.extend(BuiltVersion::of(old, module)?.orders("old", old));
        }
        if !request.counts_builds {
            search_start = SystemTime::now();
        }
        let deadline = search_start + request.search_time;
        let since_epoch = deadline.duration_since(UNIX_EPOCH).unwrap_or_default();
        orders.push(format!("deadline {}", since_epoch.as_millis()));
        let orders_file = session.file("amplifier-orders");
        fs::write(&orders_file, orders.join("\0"))?;

        let mut command = session.command(&new.java);
        command.current_dir(session.request.root.join(module));
        command.args(JVM_OPTIONS);
        for property in ["java.io.tmpdir", "user.home"] {
            command.arg(format!("-D{property}={}", scratch.display()));
        }
        command.arg(format!("-javaagent:{}", jar.display()));
        command.arg("-cp").arg(with_compiler_api(jar, &new.java)?);
        command.arg("forewarn.Amplifier").arg(orders_file);
        let end = session.follow(&mut command, &events, on_event)?;
        // What was found before the time ran out still counts.
        if end.succeeded() || matches!(end, ProcessEnd::OutOfTime) {
            return Ok(());
        }
        Err(session.failure("the search for tests", &end))
    }

    fn write_file(&self, tests: &[WrittenTest]) -> String {
        lay_out_tests(tests)
    }
}

/// One version, built as far as one module's tests.
struct BuiltVersion {
    java: PathBuf,
    class_path: Vec<PathBuf>,
}

impl BuiltVersion {
    fn of(session: &Session, module: &str) -> Result<Self> {
        let tool = build_tool_of(session);
        if let Some(jvm) = warm::try_build(tool, session, &session.request.root.join(module))? {
            return Ok(Self {
                java: jvm.java.into(),
                class_path: jvm.class_path.into_iter().map(PathBuf::from).collect(),
            });
        }
        Ok(Self {
            java: jdk_tool("java")?,
            class_path: tool.class_path(session, module, SourceSet::Test)?,
        })
    }

    fn orders(&self, side: &str, session: &Session) -> Vec<String> {
        let mut orders = vec![format!("{side}-root {}", session.request.root.display())];
        let entries = self.class_path.iter().map(|entry| entry.display());
        orders.extend(entries.map(|entry| format!("{side}-class-path {entry}")));
        orders
    }
}

/// One JVM has one class path, so the search takes the tests of one module: that in which most
/// files of tests name a changed class, with a changed module's own counting for more.
fn tested_module<'a>(request: &'a SearchRequest) -> &'a str {
    const WEIGHT_IN_CHANGED_MODULE: usize = 10;
    let files = request.new.request.sources;
    let changed = request.old_sources.keys();
    let changed_modules: Vec<_> = changed.clone().map(|it| module_of(it, files)).collect();
    let mut votes = changed_modules.clone();
    for path in &request.test_files {
        let module = module_of(path, files);
        let words = identifiers(&files.read(path).unwrap_or_default());
        if changed.clone().any(|it| words.contains(file_stem(it))) {
            let is_changed = changed_modules.contains(&module);
            let weight = if is_changed {
                WEIGHT_IN_CHANGED_MODULE
            } else {
                1
            };
            votes.extend(std::iter::repeat_n(module, weight));
        }
    }
    votes.sort_unstable();
    let most_voted = votes
        .chunk_by(|it, next| it == next)
        .max_by_key(|it| it.len());
    most_voted.map_or("", |same| same[0])
}

/// The entries of `Orders.java` that do not depend on a build.
fn orders_of(request: &SearchRequest, module: &str) -> Vec<String> {
    let files = request.new.request.sources;
    let mut orders = vec![
        format!("seed {}", request.seed),
        format!("tag {}", request.tag),
        format!("test-folder {}", join_path(module, "src/test/java")),
    ];
    for path in &request.test_files {
        let is_resource = Path::new(path).iter().any(|folder| folder == "resources");
        if module_of(path, files) == module && !is_resource {
            orders.push(format!("test-file {path}"));
        }
    }
    let production_files = request.production_files.iter();
    orders.extend(production_files.map(|path| format!("production-file {path}")));
    orders.extend(
        request
            .old_tests
            .keys()
            .map(|path| format!("changed-test {path}")),
    );
    if request.old.is_none() {
        orders.extend(orders_to_cover(request));
    }
    orders
}

fn orders_to_cover(request: &SearchRequest) -> Vec<String> {
    let mut orders = Vec::new();
    if let Some(untested) = request.untested_lines {
        orders.push("knows-untested-lines ".into());
        for (path, lines) in untested {
            orders.extend(
                lines
                    .iter()
                    .map(|line| format!("line-to-cover {line} {path}")),
            );
        }
        return orders;
    }
    for (path, old_text) in request.old_sources {
        let new_text = request.new.request.sources.read(path).unwrap_or_default();
        let hunks = LineDiff::new(old_text.as_bytes(), &new_text).hunks();
        let indices = hunks.into_iter().flat_map(|hunk| hunk.new);
        orders.extend(indices.map(|index| format!("line-to-cover {} {path}", index + 1)));
    }
    orders
}
