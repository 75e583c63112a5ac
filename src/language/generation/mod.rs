//! What a language and a generator must provide so that tests can be generated, and the helpers
//! that all of them share.
//!
//! A [`Generator`] is asked for tests of a [`Target`], and gives [`TestFile`]s. An
//! [`amplifier::Amplifier`] takes a whole change instead. A language's
//! [`GenerationRules`] say where such files belong and what their failures mean, and its
//! [`TestSyntax`] says how they are read and edited.

pub mod amplifier;
mod failed_statement;
mod generator;
pub mod grafting;
mod location;
mod mentions;
mod removal;
mod rules;
mod target;
mod test_file;

pub use failed_statement::FailedStatement;
pub use generator::{
    Approach, GenerationRequest, Generator, GeneratorEntry, OpenGenerator, random_input_warning,
};
pub use location::{TestLocation, TestSurroundings, join_path, package_folder};
pub use mentions::lines_mentioning;
pub use rules::{GenerationRules, RequiredRuns};
pub use target::Target;
pub use test_file::{Snippet, TestDefinition, TestFile, TestSyntax, file_stem};
