//! Numbers the methods of some files, and tells which method a line belongs to.

use std::collections::{BTreeMap, HashMap};

use rayon::prelude::*;

use crate::domain::text::file_name;
use crate::domain::{LineSet, Role};
use crate::language::Language;
use crate::languages::{self, role_of};
use crate::syntax::{Outline, Unit};
use crate::triage::case::{Method, MethodIndex};

/// Where a method lies in the code that was tested.
#[derive(Debug, Clone, Default)]
pub struct MethodSite {
    pub id: MethodIndex,
    pub path: String,
    /// Its full name within the file.
    pub name: String,
    /// The line of its name. If it was removed, this is the line of the gap that it left.
    pub line: u32,
    pub is_removed: bool,
    /// Its lines that were added or rewritten.
    pub changed: LineSet,
    /// It has a change that can be undone.
    pub has_change: bool,
}

/// A method of the good commit.
#[derive(PartialEq, Eq, Hash)]
pub struct OldUnit {
    /// The index of the file's diff.
    pub diff: usize,
    /// The index in that diff's old outline.
    pub unit: usize,
}

/// A file of the failing code.
pub struct OutlinedFile<'a> {
    pub text: &'a [u8],
    pub line_count: usize,
    pub language: Option<&'static dyn Language>,
    /// A file that does not parse, or is of an unknown language, has none and counts as one method.
    pub outline: Option<Outline>,
    /// The method of the outline's first unit. Those of the other units follow it in order.
    pub first_method: MethodIndex,
}

/// The methods of a case while it is being built.
#[derive(Default)]
pub struct MethodTable<'a> {
    pub files: BTreeMap<&'a str, OutlinedFile<'a>>,
    pub methods: Vec<Method>,
    /// These are in the same order as `methods`.
    pub sites: Vec<MethodSite>,
    /// The methods that the change removed, which are numbered after all the others.
    pub removed: HashMap<OldUnit, MethodIndex>,
}

impl<'a> MethodTable<'a> {
    /// Parses the files, which are given by path, and lists their methods.
    pub fn new(sources: &'a BTreeMap<String, Vec<u8>>) -> Self {
        let files: Vec<_> = sources
            .par_iter()
            .map(|(path, text)| (path, OutlinedFile::parse(path, text)))
            .collect();
        let mut table = Self::default();
        for (path, mut file) in files {
            file.first_method = table.methods.len();
            if let Some(outline) = &file.outline {
                for unit in &outline.units {
                    table.add_method(path, &unit.name, unit.line);
                }
            } else {
                // One method stands for a whole file that has no outline.
                table.add_method(path, languages::file_unit_name(path), 1);
            }
            table.files.insert(path, file);
        }
        table
    }

    pub fn add_method(&mut self, path: &str, full_name: &str, line: u32) -> MethodIndex {
        let id = self.methods.len();
        self.methods.push(unchanged_method(path, full_name));
        self.sites.push(MethodSite {
            id,
            path: path.into(),
            name: full_name.into(),
            line,
            ..MethodSite::default()
        });
        id
    }
}

/// Splits a name such as `Cart.Item.total(int)` into the parts that are compared with test names.
fn unchanged_method(path: &str, full_name: &str) -> Method {
    let without_parameters = full_name.split('(').next().unwrap_or(full_name);
    let mut parts = without_parameters.split('.');
    let simple_name = parts.next_back().unwrap_or_default();
    let file_stem = file_name(path).split('.').next().unwrap_or_default();
    let owner = parts.next().unwrap_or(file_stem);
    let is_constructor = languages::of_path(path)
        .is_some_and(|language| language.imports().is_constructor(simple_name));
    Method {
        name: if is_constructor { owner } else { simple_name }.into(),
        owner: owner.into(),
        is_test: role_of(path) == Role::Test,
        ..Method::default()
    }
}

impl<'a> OutlinedFile<'a> {
    fn parse(path: &str, text: &'a [u8]) -> Self {
        let language = languages::of_path(path);
        Self {
            text,
            language,
            line_count: memchr::memchr_iter(b'\n', text).count() + 1,
            outline: language.and_then(|language| language.outline(path, text)),
            first_method: 0,
        }
    }

    /// The innermost method on this line.
    pub fn method_at(&self, line: u32) -> MethodIndex {
        match &self.outline {
            Some(outline) => self.first_method + outline.unit_on_line(line),
            None => self.first_method,
        }
    }

    /// The outline's unit for one of this file's methods.
    pub fn unit_of(&self, method: MethodIndex) -> Option<&Unit> {
        Some(&self.outline.as_ref()?.units[method - self.first_method])
    }

    /// Whether a line of this file starts an import. A file of no known language may still have
    /// been run as one, as a script with no extension is, so then any language's import counts.
    pub fn is_import_line(&self, line: &[u8]) -> bool {
        let is_import_in = |language: &&dyn Language| language.imports().is_import_line(line);
        match &self.language {
            Some(language) => is_import_in(language),
            None => languages::ALL.iter().any(is_import_in),
        }
    }
}
