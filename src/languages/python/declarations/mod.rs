//! What a Python file declares, which names each part of it mentions, and which of its statements
//! may do more on import than bind a name.

mod effects;
mod imported_names;
mod libraries;
mod mentions;
mod reader;
mod steps;

use crate::domain::text::{file_name, folder};
use crate::language::declarations::{Declaration, DeclarationRules};
use crate::syntax::Parsed;

const PACKAGE_FILE: &str = "__init__.py";

pub struct PythonDeclarations;

impl DeclarationRules for PythonDeclarations {
    fn declarations(&self, path: &str, parsed: &Parsed) -> Vec<Declaration> {
        reader::read_declarations(path, parsed)
    }

    fn module_name<'a>(&self, path: &'a str) -> &'a str {
        match file_name(path) {
            PACKAGE_FILE => file_name(folder(path)),
            name => name.trim_end_matches(".py"),
        }
    }

    fn is_loaded_by_runner(&self, path: &str) -> bool {
        file_name(path) == super::imports::CONFTEST
    }

    fn package_file(&self) -> Option<&'static str> {
        Some(PACKAGE_FILE)
    }
}
