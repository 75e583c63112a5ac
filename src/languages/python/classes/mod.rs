//! How Python's classes and modules depend on each other.

mod declarations;
mod expressions;
mod hints;
mod names;
mod reader;
mod stubs;
mod surroundings;

use crate::language::classes::stubs::StubWriter;
use crate::language::classes::{ClassModel, ClassRules, NameLookup, WiredFile};
use crate::syntax::Parsed;
use crate::syntax::wiring::{self, Wiring};

pub struct PythonClasses;

impl ClassModel for PythonClasses {
    fn rules(&self) -> ClassRules {
        ClassRules {
            constructor_name: declarations::CONSTRUCTOR_NAME,
            inherits_constructors: true,
            types_read_as_instances: false,
            has_multiple_inheritance: true,
            files_are_modules: true,
            package_marker: Some("__init__.py"),
        }
    }

    fn wiring(&self, parsed: &Parsed) -> Wiring {
        wiring::read(parsed, reader::PythonReader)
    }

    fn name_lookup<'a>(&self, files: &'a [WiredFile]) -> Box<dyn NameLookup<'a> + 'a> {
        Box::new(names::PythonNames::new(files))
    }

    fn package_of(&self, path: &str, qualifier: &str) -> String {
        if path.ends_with("__init__.py") {
            return qualifier.into();
        }
        qualifier.rsplit_once('.').unwrap_or_default().0.into()
    }

    fn module_of(&self, _path: &str, qualifier: &str) -> String {
        qualifier.into()
    }

    fn stub_writer(&self) -> &'static dyn StubWriter {
        &stubs::AutospecWriter
    }
}
