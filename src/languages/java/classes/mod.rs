//! How Java's classes depend on each other.

mod declarations;
mod expressions;
mod names;
mod reader;
mod types;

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
}
