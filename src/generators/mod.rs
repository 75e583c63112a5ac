//! The test generators that serve any language, and the choice among all generators.
//!
//! A generator for one language is listed by that language's rules. One for any language is listed
//! here.

mod command;
mod llm;

use crate::config;
use crate::language::generation::{GenerationRules, GeneratorEntry};
use crate::languages;

const FOR_ANY_LANGUAGE: &[GeneratorEntry] = &[llm::ENTRY, command::ENTRY];

/// Every generator: first those of each language, and then those that serve any.
pub fn all() -> impl Iterator<Item = &'static GeneratorEntry> {
    languages::ALL
        .iter()
        .filter_map(|language| language.generation())
        .flat_map(|rules| rules.generators())
        .chain(FOR_ANY_LANGUAGE)
}

/// The name of the generator to use for a language: the one that the user chose, or else their
/// command, or else the language's own. A language with none of its own gets the language model.
pub fn chosen_name<'a>(rules: &dyn GenerationRules, settings: &'a config::Generate) -> &'a str {
    if let Some(name) = &settings.generator {
        return name;
    }
    if settings.has_own_command {
        return command::ENTRY.name;
    }
    match rules.generators().first() {
        Some(default) => default.name,
        None => llm::ENTRY.name,
    }
}

/// The generator of this name, if it can write tests in the language.
pub fn find(rules: &dyn GenerationRules, name: &str) -> Option<&'static GeneratorEntry> {
    let mut usable = rules.generators().iter().chain(FOR_ANY_LANGUAGE);
    usable.find(|generator| generator.name == name)
}
