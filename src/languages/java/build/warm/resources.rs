//! The files other than classes that a build puts on the class path or among its sources, which
//! a fresh checkout lacks.

use std::fs;
use std::path::Path;
use std::sync::LazyLock;
use std::time::SystemTime;

use regex::bytes::Regex;
use serde::{Deserialize, Serialize};
use walkdir::WalkDir;

use crate::domain::Result;
use crate::git::Sources;
use crate::language::runner::Session;
use crate::languages::java::build::facts::BuildFacts;

/// The resources that the build makes, and does not just copy, are kept up to this size in all.
const MAX_MADE_BYTES: usize = 4 << 20;

/// What Maven's filtering or Gradle's `expand` would replace.
static PLACEHOLDER: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\$[A-Za-z{]|@[\w.-]+@|<%").expect("the pattern is valid"));

#[derive(Clone, Hash, Serialize, Deserialize)]
pub struct Resource {
    /// Where the build puts it, from the root of the checkout.
    pub path: String,
    origin: Origin,
}

#[derive(Clone, Hash, Serialize, Deserialize)]
enum Origin {
    CopyOf(String),
    /// The build filtered or generated it. That stays so while only Java sources change.
    Made(Vec<u8>),
    /// It was there before the build. Its source may be gone, so a clean build may not make it.
    Unknown,
}

impl Resource {
    pub fn is_copy_of(&self, path: &str) -> bool {
        matches!(&self.origin, Origin::CopyOf(source) if source == path)
    }

    /// Writes it again if it is a copy of an edited file, or a generated source that is not as the
    /// build made it.
    pub fn refresh(&self, root: &Path) -> Result<()> {
        let wanted = match &self.origin {
            Origin::CopyOf(source) => fs::read(root.join(source)).ok(),
            Origin::Made(content) if self.path.ends_with(".java") => Some(content.clone()),
            _ => return Ok(()),
        };
        if wanted != fs::read(root.join(&self.path)).ok() {
            self.restore(root)?;
        }
        Ok(())
    }

    /// Whether it is missing, and only the build can say if it should be there.
    pub fn is_lost(&self, root: &Path) -> bool {
        matches!(self.origin, Origin::Unknown) && !root.join(&self.path).exists()
    }

    pub fn restore(&self, root: &Path) -> Result<()> {
        let target = root.join(&self.path);
        fs::create_dir_all(target.parent().unwrap_or(root))?;
        match &self.origin {
            Origin::CopyOf(source) => fs::write(target, fs::read(root.join(source))?)?,
            Origin::Made(content) => fs::write(target, content)?,
            Origin::Unknown => {}
        }
        Ok(())
    }
}

/// Whether the build would do no more with this edited file than copy it, as it did before.
///
/// A filtered file without placeholders looks like a copy too, and so does one of two equal files.
pub fn is_only_copied(path: &str, resources: &[Resource], sources: &Sources) -> bool {
    let has_placeholder = |text: Vec<u8>| PLACEHOLDER.is_match(&text);
    resources.iter().any(|each| each.is_copy_of(path))
        && sources.with_same_name(path).count() == 1
        && sources
            .read(path)
            .is_some_and(|text| !has_placeholder(text))
}

/// Looks at what the build has just left. Gives `None` if that is too much to keep.
pub fn find(
    facts: &BuildFacts,
    build_start: SystemTime,
    session: &Session,
) -> Option<Vec<Resource>> {
    let root = session.request.root;
    let mut resources = Vec::new();
    let mut made_bytes = 0;
    for entry in facts.output_folders().flat_map(WalkDir::new).flatten() {
        let Ok(path) = entry.path().strip_prefix(root) else {
            continue;
        };
        let path = path.display().to_string();
        let mut namesakes = session.request.sources.with_same_name(&path).peekable();
        // A class may be a resource too, as a sample for a test.
        let is_compiled = path.ends_with(".class") && namesakes.peek().is_none();
        if !entry.file_type().is_file() || is_compiled {
            continue;
        }
        let content = fs::read(entry.path()).ok()?;
        let is_same = |source: &&str| fs::read(root.join(source)).is_ok_and(|it| it == content);
        let origin = match namesakes.find(is_same) {
            Some(source) => Origin::CopyOf(source.into()),
            None if entry.path().metadata().ok()?.modified().ok()? < build_start => Origin::Unknown,
            None => {
                made_bytes += content.len();
                Origin::Made(content)
            }
        };
        resources.push(Resource { path, origin });
    }
    if made_bytes > MAX_MADE_BYTES {
        return None;
    }
    Some(resources)
}
