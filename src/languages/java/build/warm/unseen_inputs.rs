//! What a build reads besides the files that git sees. A change to any of it outdates the facts.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use serde::{Deserialize, Serialize};
use walkdir::WalkDir;

use crate::domain::text::identifiers;
use crate::language::runner::Session;
use crate::languages::java::build::facts::BuildFacts;
use crate::languages::java::build::inputs::is_build_script;
use crate::store::digest;

/// A digest of each kind of input.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct UnseenInputs {
    libraries: u64,
    ignored_resources: u64,
    variables: u64,
}

impl UnseenInputs {
    pub fn of(facts: &BuildFacts, session: &Session) -> Self {
        Self {
            libraries: digest_of_libraries(facts, session),
            ignored_resources: digest_of_ignored_resources(facts, session),
            variables: digest_of_variables(session),
        }
    }

    /// Names a kind of input that is no longer as it was.
    pub fn first_change(&self, now: &Self) -> Option<&'static str> {
        if self.libraries != now.libraries {
            Some("a library")
        } else if self.ignored_resources != now.ignored_resources {
            Some("a resource that git ignores")
        } else if self.variables != now.variables {
            Some("a variable that the build reads")
        } else {
            None
        }
    }
}

/// A snapshot of a library keeps its path when it is installed anew.
fn digest_of_libraries(facts: &BuildFacts, session: &Session) -> u64 {
    let entries = facts.compilations.iter().flat_map(|each| &each.class_path);
    let mut stamps = BTreeSet::new();
    for entry in entries.map(Path::new) {
        if !entry.starts_with(session.request.root) {
            let status = entry.metadata().ok();
            stamps.insert((entry, status.map(|it| (it.len(), it.modified().ok()))));
        }
    }
    digest(&stamps)
}

fn digest_of_ignored_resources(facts: &BuildFacts, session: &Session) -> u64 {
    let request = session.request;
    let source_roots = facts.compilations.iter().flat_map(|it| &it.source_roots);
    let folders = source_roots.map(|root| Path::new(root).with_file_name("resources"));
    let mut contents = BTreeSet::new();
    for entry in folders.flat_map(WalkDir::new).flatten() {
        if let Ok(path) = entry.path().strip_prefix(request.root)
            && entry.file_type().is_file()
            && !request.sources.has(&path.to_string_lossy())
        {
            contents.insert((path.to_owned(), digest(&fs::read(entry.path()).ok())));
        }
    }
    digest(&contents)
}

/// A build script is taken to read each variable whose name is one of its words.
fn digest_of_variables(session: &Session) -> u64 {
    let sources = session.request.sources;
    let mut variables = BTreeSet::new();
    for path in sources.paths().filter(|path| is_build_script(path)) {
        let script = sources.read(path).unwrap_or_default();
        for name in identifiers(&script) {
            if let Some(value) = std::env::var_os(&name)
                && name != "_"
            {
                variables.insert((name, value));
            }
        }
    }
    digest(&variables)
}
