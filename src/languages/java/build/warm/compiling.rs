//! Brings the build's own folders of classes up to date with javac, as an IDE would.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::bytes::Regex;
use serde::{Deserialize, Serialize};
use walkdir::WalkDir;

use super::model::BuildModel;
use super::shelf;
use crate::domain::Result;
use crate::language::runner::{FinishedRun, ProcessEnd, Session};
use crate::languages::java::build::agent_jars::AgentJars;
use crate::languages::java::build::facts::{BuildFacts, Compilation};
use crate::languages::java::jdk::QUICK_START_OPTIONS;
use crate::store::{derived, digest};

/// javac recurses once for each call in a chain, and a long chain overflows the usual stack.
const DEEP_STACK_OPTION: &str = "-Xss64m";

/// `Recompiler.java` ends with this if javac reports an error.
const DOES_NOT_COMPILE: i32 = 100;
const STATE_VERSION: u64 = 1;

static TYPE_DECLARATION: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"\b(?:class|interface|enum|record)\s+(\w+)").expect("the pattern is valid")
});

pub enum Compiled {
    Ready,
    /// The code does not compile, or the time ran out.
    Stopped(Box<FinishedRun>),
    /// Only the build tool can do it, for a reason in words that follow "since".
    NeedsBuild(String),
}

/// For each source file, a value that any write to it changes.
#[derive(Default, PartialEq, Serialize, Deserialize)]
pub struct SourceStamps(BTreeMap<PathBuf, u64>);

/// What the classes were compiled from. It lies among them, so that cleaning removes it too.
#[derive(Serialize, Deserialize)]
struct CompiledState {
    sources: SourceStamps,
    /// This changes if anything else, such as the build tool, writes there.
    output: u64,
}

impl SourceStamps {
    pub fn of_checkout(session: &Session) -> Self {
        let request = session.request;
        Self::of(request.sources.paths().map(|path| request.root.join(path)))
    }

    /// Generated sources can be stamped only once the build has made them.
    pub fn with_generated(mut self, facts: &BuildFacts) -> Self {
        self.0
            .extend(Self::of(files_in(facts.generated_folders.iter())).0);
        self
    }

    fn of(files: impl Iterator<Item = PathBuf>) -> Self {
        let sources = files.filter(|file| file.extension().is_some_and(|it| it == "java"));
        Self(
            sources
                .map(|file| (file.clone(), stamp_of(&file)))
                .collect(),
        )
    }

    fn of_compilation(&self, compilation: &Compilation) -> BTreeMap<&PathBuf, u64> {
        let roots = &compilation.source_roots;
        let own = self
            .0
            .iter()
            .filter(|(file, _)| roots.iter().any(|root| file.starts_with(root)));
        let is_excluded = |file: &Path| {
            compilation
                .excluded_sources
                .iter()
                .any(|it| file == Path::new(it))
        };
        let own = own.filter(|(file, _)| !is_excluded(file));
        own.map(|(file, stamp)| (file, *stamp)).collect()
    }
}

fn stamp_of(file: &Path) -> u64 {
    let status = file.metadata().ok();
    digest(&status.map(|it| (it.ino(), it.size(), it.ctime(), it.ctime_nsec())))
}

fn files_in<'a>(folders: impl Iterator<Item = &'a String>) -> impl Iterator<Item = PathBuf> {
    let walks = folders.flat_map(|folder| WalkDir::new(folder).sort_by_file_name());
    let files = walks.flatten().filter(|entry| !entry.file_type().is_dir());
    files.map(|entry| entry.into_path())
}

/// Other files do not count, since tests write some there.
fn stamp_of_output(model: &BuildModel) -> u64 {
    let resources = &model.resources;
    let names: BTreeSet<_> = resources
        .iter()
        .map(|each| Path::new(&each.path).file_name())
        .collect();
    let mut stamps = Vec::new();
    for file in files_in(model.facts.output_folders()) {
        if file.extension().is_some_and(|it| it == "class") || names.contains(&file.file_name()) {
            stamps.push((stamp_of(&file), file));
        }
    }
    // Another model may have other contents for the same resources.
    digest(&(stamps, resources))
}

fn state_file(facts: &BuildFacts) -> Option<PathBuf> {
    Some(format!("{}.forewarn", facts.compilations.first()?.output).into())
}

/// `sources` must have been taken before the compiler started.
pub fn note_as_compiled(session: &Session, model: &BuildModel, sources: SourceStamps) {
    if let Some(file) = state_file(&model.facts)
        && model.is_usable_somewhere()
    {
        let output = stamp_of_output(model);
        derived::save(&file, STATE_VERSION, &CompiledState { sources, output });
        if session.is_in_scratch_checkout() {
            let mut paths: Vec<_> = model.facts.output_folders().cloned().collect();
            paths.push(file.display().to_string());
            shelf::note_output(session.request.root, &paths);
        }
    }
}

pub fn bring_up_to_date(
    session: &Session,
    jars: &AgentJars,
    model: &BuildModel,
) -> Result<Compiled> {
    if session.is_in_scratch_checkout() {
        shelf::take_back(session.request.root);
        remove_other_trees_resources(model, session.request.root)?;
    }
    let facts = &model.facts;
    let state = state_file(facts)
        .and_then(|file| derived::load::<CompiledState>(&file, STATE_VERSION))
        .filter(|state| state.output == stamp_of_output(model));
    let root = session.request.root;
    if let Some(lost) = model.resources.iter().find(|each| each.is_lost(root)) {
        return Ok(Compiled::NeedsBuild(format!("{} is missing", lost.path)));
    }
    // These come before javac, since an annotation processor may write a newer version of one.
    for resource in &model.resources {
        match state {
            Some(_) => resource.refresh(root)?,
            None => resource.restore(root)?,
        }
    }
    let sources = all_sources(facts);
    let compiled_sources = state.as_ref().map(|state| &state.sources);

    let mut orders = Vec::new();
    let mut has_work = false;
    for compilation in &facts.compilations {
        let now = sources.of_compilation(compilation);
        let before = compiled_sources.map(|sources| sources.of_compilation(compilation));
        let mut entries = common_orders(compilation, &sources);
        match before {
            Some(before) if before == now => {}
            Some(before) if before.keys().eq(now.keys()) && !compilation.has_processors => {
                has_work = true;
                let changed = now.iter().filter(|(file, stamp)| before[**file] != **stamp);
                entries.extend(changed.map(|(file, _)| format!("changed {}", file.display())));
            }
            _ => {
                has_work = true;
                entries.push("whole ".into());
            }
        }
        orders.push(entries);
    }
    if !has_work {
        note_as_compiled(session, model, sources);
        return Ok(Compiled::Ready);
    }

    let end = run_recompiler(session, jars, facts, "update", orders)?;
    if end.succeeded() {
        // Compiling all of a folder has also removed the resources that are classes.
        for resource in &model.resources {
            if resource.path.ends_with(".class") {
                resource.restore(session.request.root)?;
            }
        }
        note_as_compiled(session, model, sources);
        return Ok(Compiled::Ready);
    }
    let mut stopped = FinishedRun::default();
    match end {
        ProcessEnd::OutOfTime => stopped.cut_short = true,
        _ if end.code() == Some(DOES_NOT_COMPILE) => {
            stopped.broken = Some(session.complaint("the build is broken: javac reports errors"));
        }
        _ => {
            let reason = "javac could not be run without it";
            return Ok(Compiled::NeedsBuild(reason.into()));
        }
    }
    Ok(Compiled::Stopped(Box::new(stopped)))
}

/// The folders of a scratch checkout may last have served a tree with more resources.
fn remove_other_trees_resources(model: &BuildModel, root: &Path) -> Result<()> {
    let own: BTreeSet<_> = model
        .resources
        .iter()
        .map(|it| root.join(&it.path))
        .collect();
    for file in files_in(model.facts.output_folders()) {
        if !own.contains(&file) && file.extension().is_none_or(|it| it != "class") {
            fs::remove_file(file)?;
        }
    }
    Ok(())
}

/// A build may leave sources out by patterns, which shows in there being no class of any type
/// that they declare.
pub fn find_excluded_sources(compilation: &Compilation) -> Vec<String> {
    let classes: BTreeSet<_> = files_in([&compilation.output].into_iter())
        .filter_map(|class| Some(class.file_stem()?.to_owned()))
        .collect();
    let sources = SourceStamps::of(files_in(compilation.source_roots.iter()));
    let mut excluded = Vec::new();
    for file in sources.0.keys() {
        let name = file.file_stem().unwrap_or_default();
        if classes.contains(name) || name == "package-info" {
            continue;
        }
        let text = fs::read(file).unwrap_or_default();
        let mut declarations = TYPE_DECLARATION.captures_iter(&text);
        if !declarations.any(|found| classes.contains(OsStr::from_bytes(&found[1]))) {
            excluded.push(file.display().to_string());
        }
    }
    excluded
}

/// Compiles everything once more, aside, and compares that with what the build has just made.
pub fn gives_same_classes(session: &Session, jars: &AgentJars, facts: &BuildFacts) -> Result<bool> {
    let sources = all_sources(facts);
    let compilations = facts.compilations.iter();
    let orders = compilations.map(|each| common_orders(each, &sources));
    let end = run_recompiler(session, jars, facts, "compare", orders.collect())?;
    Ok(end.succeeded())
}

/// Like the build, this goes by the disk, and so takes in files that git ignores.
fn all_sources(facts: &BuildFacts) -> SourceStamps {
    let compilations = facts.compilations.iter();
    SourceStamps::of(files_in(compilations.flat_map(|each| &each.source_roots)))
}

/// The entries of `Orders.java` that describe a compilation.
fn common_orders(compilation: &Compilation, sources: &SourceStamps) -> Vec<String> {
    let mut entries = vec![format!("output {}", compilation.output)];
    entries.extend(compilation.options.iter().map(|it| format!("option {it}")));
    entries.extend(compilation.class_path.iter().map(|it| format!("uses {it}")));
    let own_sources = sources.of_compilation(compilation).into_keys();
    entries.extend(own_sources.map(|file| format!("source {}", file.display())));
    entries
}

fn run_recompiler(
    session: &Session,
    jars: &AgentJars,
    facts: &BuildFacts,
    task: &str,
    orders: Vec<Vec<String>>,
) -> Result<ProcessEnd> {
    // A build with a toolchain compiles with the JDK that runs its tests, and not with its own.
    let mut command = session.command(&facts.jvms[0].java);
    command.args(QUICK_START_OPTIONS);
    command.arg(DEEP_STACK_OPTION);
    command.arg("-cp").arg(&jars.forewarn);
    command.args(["forewarn.Recompiler", task]);
    for (number, entries) in orders.iter().enumerate() {
        let file = session.file(&format!("compilation-{number}"));
        fs::write(&file, entries.join("\0"))?;
        command.arg(file);
    }
    session.wait(&mut command, "javac")
}
