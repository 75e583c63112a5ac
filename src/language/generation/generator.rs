//! The trait that each test generator implements, and what it is asked.

use std::path::Path;
use std::time::Duration;

use super::amplifier::Amplifier;
use super::location::{TestLocation, join_path};
use super::target::Target;
use super::test_file::{TestFile, TestSyntax};
use crate::config;
use crate::domain::{LineSet, Result};
use crate::language::runner::Session;

/// Makes a generator ready from the settings and the project's interpreter or build tool. It fails
/// at once if something that the generator needs is missing.
pub type OpenGenerator = fn(&config::Generate, &Path) -> Result<Box<dyn Generator>>;

/// A generator in the list that users choose from.
pub struct GeneratorEntry {
    /// What `--generator` and `generate.generator` call it.
    pub name: &'static str,
    /// Its line in the help.
    pub description: &'static str,
    pub approach: Approach,
    /// Whether it has what it needs here, as far as can be told without starting any program.
    pub is_set_up: fn(&config::Generate) -> bool,
}

/// How a generator goes about a change.
#[derive(Clone, Copy)]
pub enum Approach {
    /// It writes tests for one target at a time, and sees only the parent.
    EachTarget(OpenGenerator),
    /// It varies the project's own tests, and compares both versions itself.
    WholeChange(&'static dyn Amplifier),
}

/// Something that writes tests. They need not be any good, since they are filtered afterwards.
pub trait Generator {
    /// Writes tests for one round. The session stands in a scratch checkout of the parent.
    fn generate(&self, request: &GenerationRequest, session: &Session) -> Result<Vec<TestFile>>;

    /// How many times it is worth asking about one target, each time with another seed.
    fn rounds(&self) -> u32 {
        1
    }

    /// Whether a test of its making is kept only if it covers something that no other test does.
    fn must_add_coverage(&self) -> bool {
        false
    }

    /// What the user should know before it starts.
    fn warning(&self) -> String;
}

/// One round of work for a generator.
pub struct GenerationRequest<'a> {
    pub target: &'a Target,
    pub location: &'a TestLocation,
    /// The syntax of the target's language.
    pub syntax: &'static dyn TestSyntax,
    /// The part of a file's name that tells this round's files from all others.
    pub tag: String,
    pub seed: u32,
    /// How long the generator may search.
    pub search_time: Duration,
    /// The lines of the target's file that existing and kept tests run. These are known only for a
    /// generator that [must add coverage](Generator::must_add_coverage).
    pub covered_lines: LineSet,
}

impl GenerationRequest<'_> {
    /// The path for this round's file in a folder.
    pub fn path_in(&self, folder: &str) -> String {
        self.tagged_path_in(folder, &self.tag)
    }

    /// The path for a file of this round that needs a tag of its own.
    pub fn tagged_path_in(&self, folder: &str, tag: &str) -> String {
        join_path(
            folder,
            &self.syntax.new_file_name(self.target.simple_name(), tag),
        )
    }
}

/// The warning of a generator that searches by running the user's code.
pub fn random_input_warning(generator: &str) -> String {
    format!(
        "{generator} calls your code with random input. It runs in a scratch checkout, but with \
         your rights"
    )
}
