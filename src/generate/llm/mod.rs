//! A language model, in TestGen-LLM's way: it extends the existing test class, and filters do the rest.

mod chat;
mod graft;
mod prompt;

use chat::{Chat, Reply};

use super::{GenerationRequest, Generator, Suite, TestLocation};
use crate::config;
use crate::domain::text::folder;
use crate::domain::{Error, Result};
use crate::languages::LegacyLanguage;
use crate::runner::Session;

/// Characters of source in a prompt. Each next one is for a model whose context the last did not fit.
const ROOMS: [usize; 3] = [24_000, 6_000, 1_500];

pub struct Llm(Chat);

impl Llm {
    pub fn new(settings: &config::Generate) -> Result<Self> {
        Chat::new(settings).map(Self)
    }
}

impl Generator for Llm {
    /// The class is extended in a copy without its old tests, since the commit may edit the original.
    fn write(&self, brief: &GenerationRequest, session: &Session) -> Result<Vec<Suite>> {
        let GenerationRequest {
            target, home, tag, ..
        } = brief;
        let existing = home.existing.clone().unwrap_or_else(|| empty_class(brief));
        for room in ROOMS {
            let asked = prompt::of(brief, &existing, room);
            if let Reply::Text(reply) =
                self.0
                    .ask(&asked, brief.seed, session.request.deadline, session.job)?
            {
                let extended = graft::extended(&existing, &reply);
                return Ok(vec![extended.moved_to(&TestLocation::path_in(
                    folder(&existing.path),
                    target,
                    tag,
                ))]);
            }
        }
        Err(
            Error::environment("even a short prompt does not fit the model's context")
                .hint("start it with 4096 tokens or more"),
        )
    }

    fn rounds(&self) -> u32 {
        3
    }

    fn must_add_coverage(&self) -> bool {
        true
    }

    fn warning(&self) -> String {
        format!(
            "sending the changed files and their tests to {}",
            self.0.host()
        )
    }
}

fn empty_class(GenerationRequest { target, home, .. }: &GenerationRequest) -> Suite {
    let mut suite = Suite::new(&TestLocation::path_in(&home.folder, target, "new"), "");
    let (test, assertions) = home.framework.imports();
    let package = target
        .name
        .rsplit_once('.')
        .map(|(package, _)| format!("package {package};\n\n"))
        .unwrap_or_default();
    suite.source = match target.language {
        LegacyLanguage::Python => format!("import pytest\n\nfrom {} import *\n", target.name),
        LegacyLanguage::Java => {
            format!(
                "{package}import static {assertions};\n\nimport {test};\n\npublic class {} {{\n}}\n",
                suite.stem()
            )
        }
    };
    suite
}
