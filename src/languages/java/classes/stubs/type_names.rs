//! Spells the types of a file that is being written, and collects the imports for them.

use std::collections::BTreeMap;

use crate::languages::java::grammar::nodes::last_step;

pub struct TypeNames {
    package: String,
    /// The full name of each simple name that is taken.
    full_names: BTreeMap<String, String>,
}

impl TypeNames {
    pub fn new(package: &str) -> Self {
        Self {
            package: package.into(),
            full_names: BTreeMap::new(),
        }
    }

    /// Gives the simple name, unless another type has that already.
    pub fn spell(&mut self, full_name: &str) -> String {
        let simple_name = last_step(full_name);
        let owner = self.full_names.entry(simple_name.into());
        if owner.or_insert_with(|| full_name.into()) == full_name {
            simple_name.into()
        } else {
            full_name.into()
        }
    }

    pub fn imports(&self) -> Vec<String> {
        let mut imports = Vec::new();
        for full_name in self.full_names.values() {
            if let Some((package, _)) = full_name.rsplit_once('.')
                && package != self.package
                && package != "java.lang"
            {
                imports.push(format!("import {full_name};"));
            }
        }
        imports.sort();
        imports
    }
}
