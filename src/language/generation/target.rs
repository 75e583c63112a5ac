//! The code for which a generator is asked to write tests.

use crate::syntax::Unit;

/// Some methods of one class or module that a commit changes, as its parent has them.
pub struct Target {
    /// The file's path in the parent.
    pub path: String,
    /// The file's text in the parent.
    pub source: String,
    /// The dotted name by which a test imports the class or module.
    pub name: String,
    /// The changed methods, riskiest first.
    pub methods: Vec<Unit>,
    /// The public methods of the file that lead to those changed ones that are private.
    pub callers: Vec<Unit>,
}

impl Target {
    /// The name of the class or module, without its package.
    pub fn simple_name(&self) -> &str {
        self.name.rsplit('.').next().unwrap_or_default()
    }

    /// The methods through which a test can reach the change.
    pub fn entry_points(&self) -> impl Iterator<Item = &Unit> {
        self.methods.iter().chain(&self.callers)
    }

    /// The names of the changed methods, for a message.
    pub fn title(&self) -> String {
        let names: Vec<&str> = self
            .methods
            .iter()
            .map(Unit::name_without_parameters)
            .collect();
        names.join(", ")
    }
}
