//! The test generators that serve any language, and the list of all generators.

use crate::language::generation::GeneratorEntry;
use crate::languages;

const FOR_ANY_LANGUAGE: &[GeneratorEntry] = &[
    GeneratorEntry {
        name: "llm",
        description: "A language model at `generate.endpoint`",
    },
    GeneratorEntry {
        name: "command",
        description: "The configured `generate.command`",
    },
];

/// Every generator: first those of each language, and then those that serve any.
pub fn all() -> impl Iterator<Item = &'static GeneratorEntry> {
    languages::ALL
        .iter()
        .filter_map(|language| language.generation())
        .flat_map(|rules| rules.generators())
        .chain(FOR_ANY_LANGUAGE)
}
