//! The names whose meaning may have changed, and whether a mention refers to one of them.

use std::collections::{BTreeMap, BTreeSet};

use super::parsed_tree::module_name;
use crate::language::declarations::Mention;

#[derive(Default)]
pub struct ChangedNames {
    /// The changed names of each file, as its own code sees them.
    by_path: BTreeMap<String, BTreeSet<String>>,
    /// Those that other files can use, by the simple name of their module.
    by_module: BTreeMap<String, BTreeSet<String>>,
    /// The modules in which any name may have changed.
    whole_modules: BTreeSet<String>,
    /// The names that other files can use, in whichever module.
    public: BTreeSet<String>,
    file_names: BTreeSet<String>,
    has_class: bool,
    /// A file that mentions anything changed has one of these words in its text.
    words: Vec<String>,
}

impl ChangedNames {
    /// Adds a name that only the file's own code can use.
    pub fn add_private(&mut self, path: &str, name: &str) {
        let names = self.by_path.entry(path.into()).or_default();
        names.insert(name.into());
    }

    pub fn add_public(&mut self, path: &str, name: &str) {
        self.add_private(path, name);
        let module = module_name(path).unwrap_or_default();
        let names = self.by_module.entry(module.into()).or_default();
        names.insert(name.into());
        self.public.insert(name.into());
        self.add_word(name);
        self.add_word(module);
    }

    /// Adds every name of a file whose declarations are unknown.
    pub fn add_whole_module(&mut self, path: &str) {
        let module = module_name(path).unwrap_or_default();
        self.whole_modules.insert(module.into());
        self.add_public(path, module);
    }

    /// Adds the name of a file that is not source.
    pub fn add_file(&mut self, name: &str) {
        self.file_names.insert(name.into());
        self.add_word(name);
    }

    /// Notes that some class came, went or changed.
    pub fn add_class(&mut self) {
        self.has_class = true;
        self.add_word("subclasses");
    }

    fn add_word(&mut self, word: &str) {
        if !word.is_empty() && !self.words.iter().any(|known| known == word) {
            self.words.push(word.into());
        }
    }

    /// The list only grows, at its end.
    pub fn words(&self) -> &[String] {
        &self.words
    }

    /// The files that have changed names of their own.
    pub fn paths(&self) -> impl Iterator<Item = &String> {
        self.by_path.keys()
    }

    /// How many names have changed. The count grows whenever anything is added.
    pub fn count(&self) -> usize {
        let name_count: usize = self.by_path.values().map(BTreeSet::len).sum();
        name_count + self.words.len() + self.whole_modules.len()
    }

    /// The changed names that a wildcard import of the module brings in. Gives `None` if they
    /// cannot be listed.
    pub fn names_in_module(&self, module: &str) -> Option<Vec<String>> {
        let names = self.by_module.get(module)?;
        let changes_what_is_exported = names.contains("__all__");
        if self.whole_modules.contains(module) || changes_what_is_exported {
            return None;
        }
        Some(names.iter().cloned().collect())
    }

    /// Whether any of these mentions, made in the file at `path`, refers to something changed.
    pub fn include_any(&self, path: &str, mentions: &BTreeSet<Mention>) -> bool {
        let own_names = self.by_path.get(path);
        mentions.iter().any(|mention| match mention {
            Mention::Local(name) => own_names.is_some_and(|names| names.contains(name)),
            Mention::OwnFile => own_names.is_some(),
            Mention::Global(name) => self.public.contains(name),
            Mention::Member { module, name } => {
                let names = self.by_module.get(module);
                names.is_some_and(|names| names.contains(name))
                    || self.whole_modules.contains(module)
            }
            Mention::Module(module) => self.by_module.contains_key(module),
            Mention::Subclasses => self.has_class,
            Mention::File(name) => self.file_names.contains(name),
        })
    }
}
