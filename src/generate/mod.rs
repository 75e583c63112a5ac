//! Writes tests for the code that a commit is about to change, and reads what their failures mean.
//! Knows nothing of the record or the predictor.

mod command;
mod evosuite;
mod home;
mod llm;
pub mod oracle;
mod pynguin;
mod suite;
mod target;

use std::time::Duration;

pub use home::TestLocation;
pub use suite::Suite;
pub use target::{Target, Watched, aim};

use crate::config;

#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::IntoStaticStr, strum::EnumString)]
#[strum(serialize_all = "lowercase", const_into_str)]
pub enum GeneratorKind {
    Pynguin,
    Evosuite,
    Llm,
    Command,
}

use crate::domain::{LineSet, Result};
use crate::languages::LegacyLanguage;
use crate::runner::Session;

/// One round of work for a generator.
pub struct GenerationRequest<'a> {
    pub target: &'a Target,
    pub home: &'a TestLocation,
    /// Tells this round's files from all others.
    pub tag: String,
    pub seed: u32,
    pub search_time: Duration,
    /// The target's lines that existing and kept tests run. Known only if [`Generator::must_add_coverage`].
    pub covered: LineSet,
}

pub trait Generator {
    /// The session stands in a scratch checkout of the parent.
    fn write(&self, brief: &GenerationRequest, session: &Session) -> Result<Vec<Suite>>;

    /// How often it is worth asking about one target.
    fn rounds(&self) -> u32 {
        1
    }

    fn must_add_coverage(&self) -> bool {
        false
    }

    /// What the user should know before it starts.
    fn warning(&self) -> String;
}

pub fn kind_for(language: LegacyLanguage, settings: &config::Generate) -> GeneratorKind {
    settings
        .generator
        .as_ref()
        .and_then(|name| name.parse().ok())
        .unwrap_or(match language {
            _ if settings.command.is_some() => GeneratorKind::Command,
            LegacyLanguage::Python => GeneratorKind::Pynguin,
            LegacyLanguage::Java => GeneratorKind::Evosuite,
        })
}

pub fn can_serve(kind: GeneratorKind, language: LegacyLanguage) -> bool {
    !matches!(
        (kind, language),
        (GeneratorKind::Pynguin, LegacyLanguage::Java)
            | (GeneratorKind::Evosuite, LegacyLanguage::Python)
    )
}

/// Fails at once if what the generator needs is missing. `runner` is the project's interpreter or build tool.
pub fn open(
    kind: GeneratorKind,
    settings: &config::Generate,
    runner: &std::path::Path,
) -> Result<Box<dyn Generator>> {
    Ok(match kind {
        GeneratorKind::Pynguin => Box::new(pynguin::Pynguin::find(settings, runner)?),
        GeneratorKind::Evosuite => Box::new(evosuite::EvoSuite::find(settings)?),
        GeneratorKind::Llm => Box::new(llm::Llm::new(settings)?),
        GeneratorKind::Command => Box::new(command::Configured::new(settings)?),
    })
}

fn random_input_warning(name: &str) -> String {
    format!(
        "{name} calls your code with random input. It runs in a scratch checkout, but with your rights"
    )
}
