//! Traces what tests read in the build's output back to the files that it was made from.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;

use super::events::{JvmLog, ReadKind};
use crate::domain::Usage;
use crate::domain::text::{file_name, folder};
use crate::git::Sources;
use crate::language::runner::RunRequest;
use crate::languages::java::coverage::files_in_package;

/// Matches a path in Maven's or Gradle's output. What follows a root of the class path is named as
/// it was in the source.
static OUTPUT_PATH: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = concat!(
        r"^(?<output>(?<module>(?:[^/]+/)*?)(?:target|build))(?:$|/)",
        r"(?<root>classes/(?:java|kotlin|groovy|scala)/[^/]+|(?:test-)?classes|resources/[^/]+",
        r"|(?:libs/)?[^/]+\.jar)?",
    );
    Regex::new(pattern).expect("the pattern is valid")
});

/// Where a new file would have to lie, within its module, to reach the class path.
const USUAL_SOURCE_ROOTS: [&str; 6] = [
    "src/main/resources",
    "src/test/resources",
    "src/main/java",
    "src/test/java",
    "src/main/kotlin",
    "src/test/kotlin",
];

pub(super) struct BuildOutput<'a> {
    sources: &'a Sources,
    tracked_folders: BTreeSet<&'a str>,
    /// The tracked folders, by their last names.
    folders_by_name: BTreeMap<&'a str, Vec<&'a str>>,
    /// The folders that the project's classes were loaded from, whatever they are called.
    class_folders: BTreeSet<&'a str>,
    is_compiled_source: fn(&str) -> bool,
}

/// A path in the build's output.
struct BuiltPath<'p> {
    /// This is empty, or ends in a slash.
    module: &'p str,
    /// Its path within a folder or jar of the class path, if it lies in one.
    resource: Option<&'p str>,
}

impl<'a> BuildOutput<'a> {
    pub fn new(request: &'a RunRequest<'a>, logs: impl Iterator<Item = &'a JvmLog>) -> Self {
        let sources = request.sources;
        let mut tracked_folders = BTreeSet::new();
        for path in sources.paths() {
            let ancestors = Path::new(path).ancestors().skip(1);
            tracked_folders.extend(ancestors.filter_map(Path::to_str));
        }
        let mut folders_by_name: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for &path in &tracked_folders {
            folders_by_name
                .entry(file_name(path))
                .or_default()
                .push(path);
        }
        let classes = logs.flat_map(|log| &log.classes);
        let class_folders = classes.filter_map(|class| sources.path_from_root(&class.location));
        Self {
            sources,
            tracked_folders,
            folders_by_name,
            class_folders: class_folders.collect(),
            is_compiled_source: request.readers.is_compiled_source,
        }
    }

    /// Whether the build made the file or folder at this path.
    pub fn has(&self, path: &str) -> bool {
        self.locate(path).is_some()
    }

    /// Whether this is a resource that is no plain copy of a tracked file.
    pub fn is_generated_resource(&self, path: &str) -> bool {
        let Some(BuiltPath {
            module,
            resource: Some(resource),
        }) = self.locate(path)
        else {
            return false;
        };
        let is_file = file_name(resource).contains('.') && !resource.ends_with(".class");
        is_file && self.originals_of(resource, module).is_empty()
    }

    /// Adds a read of `path` to the usage, as reads of the files that it comes from.
    pub fn add_read(&self, kind: ReadKind, path: &str, usage: &mut Usage) {
        let Some(built) = self.locate(path) else {
            add_path(kind, path, usage);
            return;
        };
        let Some(resource) = built.resource else {
            // Some plugin may have copied it there.
            if kind == ReadKind::Opened {
                let originals = self.files_named_like(path, built.module);
                usage.opened.extend(originals.into_iter().map(String::from));
            }
            return;
        };
        let module = built.module;
        if kind == ReadKind::Listed {
            self.add_listing(module, resource, usage);
        } else if resource.is_empty() && kind == ReadKind::Opened && path.ends_with(".jar") {
            let inputs = format!("{module}src/main/");
            let packed = self
                .sources
                .paths()
                .filter(|path| path.starts_with(&inputs));
            usage.opened.extend(packed.map(String::from));
        } else if let Some(class) = resource.strip_suffix(".class") {
            self.add_class_file(kind, module, class, usage);
        } else if !resource.is_empty() {
            for original in self.originals_of(resource, module) {
                add_path(kind, original, usage);
            }
            add_usual_places(module, resource, &mut usage.probed);
        }
    }

    fn locate<'p>(&self, path: &'p str) -> Option<BuiltPath<'p>> {
        if self.sources.has(path) {
            return None;
        }
        if let Some(parts) = OUTPUT_PATH.captures(path)
            && !self.tracked_folders.contains(&parts["output"])
        {
            let root = parts.name("root");
            let rest = root.and_then(|root| below(path, &path[..root.end()]));
            return Some(BuiltPath {
                module: &path[..parts["module"].len()],
                resource: rest,
            });
        }
        let mut class_folders = self.class_folders.iter();
        let resource = class_folders.find_map(|class_folder| below(path, class_folder))?;
        Some(BuiltPath {
            module: "",
            resource: Some(resource),
        })
    }

    fn add_listing(&self, module: &str, resource: &str, usage: &mut Usage) {
        add_usual_places(module, resource, &mut usage.listed);
        let namesakes = self.folders_by_name.get(file_name(resource));
        for &path in namesakes.into_iter().flatten() {
            if path.starts_with(module) && Path::new(path).ends_with(resource) {
                usage.listed.insert(path.into());
            }
        }
    }

    fn add_class_file(&self, kind: ReadKind, module: &str, class: &str, usage: &mut Usage) {
        let top_level_class = class.split('$').next().unwrap_or(class);
        let source = format!("{top_level_class}.java");
        if kind == ReadKind::Probed {
            add_usual_places(module, &source, &mut usage.probed);
            add_usual_places(module, &format!("{top_level_class}.kt"), &mut usage.probed);
            return;
        }
        let mut originals = files_in_package(&source, self.sources);
        if originals.is_empty() {
            // A class that is not public may lie in any file of its package. In some languages a
            // package need not even match its folder.
            let in_source = self
                .sources
                .paths()
                .filter(|path| (self.is_compiled_source)(path));
            let may_be_in_package = |path: &&str| {
                !path.ends_with(".java") || Path::new(folder(path)).ends_with(folder(class))
            };
            originals = in_source.filter(may_be_in_package).collect();
        }
        for original in originals
            .into_iter()
            .filter(|path| path.starts_with(module))
        {
            add_path(kind, original, usage);
        }
    }

    /// A build may move resources to another folder, so the name alone is tried too.
    fn originals_of(&self, resource: &str, module: &str) -> Vec<&'a str> {
        let namesakes = self.files_named_like(resource, "");
        let has_same_folders = |path: &&str| Path::new(path).ends_with(resource);
        let mut originals: Vec<_> = namesakes.into_iter().filter(has_same_folders).collect();
        if originals.iter().any(|path| path.starts_with(module)) {
            originals.retain(|path| path.starts_with(module));
        }
        if originals.is_empty() {
            return self.files_named_like(resource, module);
        }
        originals
    }

    fn files_named_like(&self, path: &str, module: &str) -> Vec<&'a str> {
        let namesakes = self.sources.with_same_name(path);
        namesakes.filter(|path| path.starts_with(module)).collect()
    }
}

/// The rest of `path` after a folder, which is empty for the folder itself.
fn below<'p>(path: &'p str, folder: &str) -> Option<&'p str> {
    Path::new(path).strip_prefix(folder).ok()?.to_str()
}

fn add_usual_places(module: &str, resource: &str, paths: &mut BTreeSet<String>) {
    for root in USUAL_SOURCE_ROOTS {
        let path = format!("{module}{root}/{resource}");
        paths.insert(path.trim_end_matches('/').into());
    }
}

fn add_path(kind: ReadKind, path: &str, usage: &mut Usage) {
    let paths = match kind {
        ReadKind::Scanned if path.ends_with(".java") => &mut usage.inspected,
        ReadKind::Opened | ReadKind::Scanned => &mut usage.opened,
        ReadKind::Probed => &mut usage.probed,
        ReadKind::Listed => &mut usage.listed,
        _ => return,
    };
    paths.insert(path.into());
}
