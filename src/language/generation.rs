//! What a language says about generation.

pub trait GenerationRules: Sync {
    /// The generators that write tests in this language alone. The first is its default.
    fn generators(&self) -> &'static [GeneratorEntry];
}

/// A generator as the user chooses it.
pub struct GeneratorEntry {
    pub name: &'static str,
    pub description: &'static str,
}

impl GeneratorEntry {
    /// What `--generator` and `generate.generator` call it.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// Its line in the help.
    pub fn description(&self) -> &'static str {
        self.description
    }
}
