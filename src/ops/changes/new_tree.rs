//! Answers what laying coverage over a change needs to know of the files at its end.

use std::cell::OnceCell;

use crate::coverage::CoveredTree;
use crate::domain::{Result, Role};
use crate::git::{PathPatterns, Sources};
use crate::language::runner::ProjectFiles;
use crate::languages;
use crate::workspace::{ChangeRange, Workspace};

pub(super) struct NewTree<'a> {
    workspace: &'a Workspace,
    range: &'a ChangeRange,
    excluded: PathPatterns,
    /// Listing a large tree takes long, and most changes do not need it.
    sources: OnceCell<Result<Sources>>,
}

impl<'a> NewTree<'a> {
    pub fn of(workspace: &'a Workspace, range: &'a ChangeRange) -> Self {
        Self {
            workspace,
            range,
            excluded: PathPatterns::default().with_ignore_patterns(&workspace.config.diff.exclude),
            sources: OnceCell::new(),
        }
    }
}

impl CoveredTree for NewTree<'_> {
    fn read(&self, path: &str) -> Result<Vec<u8>> {
        let objects = self.range.objects.open()?;
        let content = objects.file_in(self.range.new_tree, path)?;
        Ok(content.unwrap_or_default())
    }

    fn is_excluded(&self, path: &str) -> bool {
        self.excluded.contains(path)
    }

    fn is_production_code(&self, path: &str) -> Result<bool> {
        let role = languages::role_of(path);
        let Some(language) = languages::of_source_file(path) else {
            return Ok(role == Role::Code);
        };
        let rules = language.coverage();
        if role == Role::Code {
            return Ok(rules.can_hold_code(path));
        }
        let root = self.workspace.repository.root();
        let list = || Sources::of(&self.range.objects, self.range.new_tree, root);
        let files = ProjectFiles {
            sources: self
                .sources
                .get_or_init(list)
                .as_ref()
                .map_err(Clone::clone)?,
            roles: languages::roles(),
        };
        Ok(rules.is_misnamed_production_code(path, files))
    }
}
