//! One round with a language model: prompt it, and add its reply to a test file.

use std::path::Path;

use super::chat::{ChatClient, Reply};
use super::prompt::write_prompt;
use super::reply::with_tests_from_reply;
use crate::config;
use crate::domain::text::folder;
use crate::domain::{Error, Result};
use crate::language::generation::{
    Approach, GenerationRequest, Generator, GeneratorEntry, TestFile,
};
use crate::language::runner::Session;

pub const ENTRY: GeneratorEntry = GeneratorEntry {
    name: "llm",
    description: "A language model at `generate.endpoint`",
    approach: Approach::EachTarget(open),
    is_set_up: |settings| settings.endpoint.is_some(),
};

/// How many bytes of source a prompt may quote. Each limit is tried when the one before did not fit
/// the model's context.
const SOURCE_LIMITS: [usize; 3] = [24_000, 6_000, 1_500];

struct LlmGenerator {
    client: ChatClient,
}

fn open(settings: &config::Generate, _runner_program: &Path) -> Result<Box<dyn Generator>> {
    let client = ChatClient::new(settings)?;
    Ok(Box::new(LlmGenerator { client }))
}

impl Generator for LlmGenerator {
    /// The new tests go into a copy of the existing file, without its old tests, since the commit
    /// may edit the original.
    fn generate(&self, request: &GenerationRequest, session: &Session) -> Result<Vec<TestFile>> {
        let location = request.location;
        let existing = location.existing.as_ref().unwrap_or(&location.empty_file);
        let deadline = session.request.deadline;
        for source_limit in SOURCE_LIMITS {
            let prompt = write_prompt(request, existing, source_limit);
            let reply = match self
                .client
                .ask(&prompt, request.seed, deadline, session.job)?
            {
                Reply::Text(reply) => reply,
                Reply::PromptTooLong => continue,
            };
            let path = request.path_in(folder(&existing.path));
            return Ok(vec![
                with_tests_from_reply(existing, &reply).moved_to(&path),
            ]);
        }
        let error = Error::environment("even a short prompt does not fit the model's context");
        Err(error.hint("start it with 4096 tokens or more"))
    }

    /// There is a round for each of the three prompts.
    fn rounds(&self) -> u32 {
        3
    }

    fn must_add_coverage(&self) -> bool {
        true
    }

    fn warning(&self) -> String {
        format!(
            "sending the changed files and their tests to {}",
            self.client.origin()
        )
    }
}
