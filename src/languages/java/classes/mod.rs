//! How Java's classes depend on each other.

mod declarations;
mod expressions;
mod names;
mod reader;
mod stubs;
mod types;

use crate::language::classes::stubs::StubWriter;
use crate::language::classes::{ClassModel, ClassRules, NameLookup, WiredFile};
use crate::syntax::Parsed;
use crate::syntax::wiring::{self, Wiring};

pub struct JavaClasses;

impl ClassModel for JavaClasses {
    fn rules(&self) -> ClassRules {
        ClassRules {
            constructor_name: declarations::CONSTRUCTOR_NAME,
            inherits_constructors: false,
            types_read_as_instances: true,
            has_multiple_inheritance: false,
            files_are_modules: false,
            package_marker: None,
        }
    }

    fn wiring(&self, parsed: &Parsed) -> Wiring {
        wiring::read(parsed, reader::JavaReader)
    }

    fn name_lookup<'a>(&self, files: &'a [WiredFile]) -> Box<dyn NameLookup<'a> + 'a> {
        Box::new(names::JavaNames::new(files))
    }

    fn package_of(&self, _path: &str, qualifier: &str) -> String {
        qualifier.into()
    }

    /// That is a module of the build, which goes by its folder.
    fn module_of(&self, path: &str, _qualifier: &str) -> String {
        let from_root = format!("/{path}");
        let (module, _) = from_root.split_once("/src/").unwrap_or_default();
        module.trim_start_matches('/').into()
    }

    fn stub_writer(&self) -> &'static dyn StubWriter {
        &stubs::MockitoWriter
    }
}
