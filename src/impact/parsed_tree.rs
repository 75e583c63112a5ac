//! The source files of one tree, each read and parsed only once something asks for it.

use std::cell::{OnceCell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use memchr::memmem::Finder;

use crate::language::FileTree;
use crate::language::declarations::{Declaration, DeclarationKind};
use crate::languages;

pub type Declarations = Rc<[Declaration]>;

pub struct ParsedTree<'a> {
    pub files: &'a dyn FileTree,
    texts: OnceCell<BTreeMap<String, Vec<u8>>>,
    declarations: RefCell<BTreeMap<String, Option<Declarations>>>,
}

impl<'a> ParsedTree<'a> {
    pub fn new(files: &'a dyn FileTree) -> Self {
        Self {
            files,
            texts: OnceCell::new(),
            declarations: RefCell::default(),
        }
    }

    /// A file that does not exist declares nothing. One that does not parse gives `None`.
    pub fn declarations(&self, path: &str) -> Option<Declarations> {
        let mut known = self.declarations.borrow_mut();
        let entry = known.entry(path.into());
        entry.or_insert_with(|| self.parse(path)).clone()
    }

    fn parse(&self, path: &str) -> Option<Declarations> {
        if !self.files.has(path) {
            return Some(Rc::new([]));
        }
        let language = languages::of_source_file(path)?;
        let text = self.files.read(path)?;
        // This must not recover from errors, since an edit of a hidden statement would go unseen.
        let parsed = language.parse(&text);
        if parsed.has_errors() {
            return None;
        }
        Some(language.declarations().declarations(path, &parsed).into())
    }

    /// The source files whose text has `word` anywhere. No other file can mention it.
    pub fn files_containing(&self, word: &str) -> Vec<&str> {
        let texts = self.texts.get_or_init(|| {
            let files = self.files;
            let sources = files.paths().filter(|path| is_source(path));
            sources
                .filter_map(|path| Some((path.into(), files.read(path)?)))
                .collect()
        });
        let finder = Finder::new(word);
        let found = texts.iter().filter(|(_, text)| finder.find(text).is_some());
        found.map(|(path, _)| path.as_str()).collect()
    }

    /// The source files that an import of this simple name may load.
    pub fn modules_named(&self, name: &str) -> Vec<&'a str> {
        let paths = self.files.paths();
        paths
            .filter(|path| path.contains(name) && module_name(path) == Some(name))
            .collect()
    }

    /// Whether running the declaration may do more than give its names a meaning. To declare a
    /// class also runs whatever its bases do for a new subclass, such as register it.
    pub fn has_effects(&self, declaration: &Declaration) -> bool {
        if declaration.has_effects {
            return true;
        }
        let DeclarationKind::Class { bases, .. } = &declaration.kind else {
            return false;
        };
        let mut pending = bases.clone();
        let mut seen = BTreeSet::new();
        while let Some(base) = pending.pop() {
            if !seen.insert(base.clone()) {
                continue;
            }
            match self.bases_of_plain_class(&base) {
                Some(further_bases) => pending.extend(further_bases),
                None => return true,
            }
        }
        false
    }

    /// The bases of the project's classes of this name. Gives `None` if one of those watches its
    /// subclasses, or if the class may be a library's, of which we know nothing.
    fn bases_of_plain_class(&self, name: &str) -> Option<Vec<String>> {
        let mut found_bases = None;
        for path in self.files_containing(&format!("class {name}")) {
            for declaration in self.declarations(path)?.iter() {
                if let DeclarationKind::Class {
                    bases,
                    watches_subclasses,
                } = &declaration.kind
                    && declaration.names == [name]
                {
                    let extends_namesake = bases.iter().any(|base| base == name);
                    if *watches_subclasses || extends_namesake {
                        return None;
                    }
                    found_bases
                        .get_or_insert_with(Vec::new)
                        .extend(bases.clone());
                }
            }
        }
        found_bases
    }
}

pub fn is_source(path: &str) -> bool {
    languages::of_source_file(path).is_some()
}

/// The simple name by which other files speak of a source file.
pub fn module_name(path: &str) -> Option<&str> {
    let language = languages::of_source_file(path)?;
    Some(language.declarations().module_name(path))
}

/// Whether the lines outside the file's functions are code that runs when the file is imported.
pub fn runs_code_on_import(path: &str) -> bool {
    languages::of_source_file(path).is_some_and(|language| language.imports().runs_code_on_import())
}
