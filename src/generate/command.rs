//! Any generator that a shell command can start.

use std::fs;

use super::home::joined;
use super::{GenerationRequest, Generator, Suite};
use crate::config;
use crate::domain::{Error, Result};
use crate::languages::LegacyLanguage;
use crate::runner::Session;

pub struct Configured(String);

impl Configured {
    pub fn new(settings: &config::Generate) -> Result<Self> {
        let command = settings.command.clone();
        command.map(Self).ok_or_else(|| {
            Error::input("the command generator needs generate.command in the config")
        })
    }
}

impl Generator for Configured {
    fn write(
        &self,
        GenerationRequest {
            target,
            home,
            tag,
            seed,
            search_time,
            ..
        }: &GenerationRequest,
        session: &Session,
    ) -> Result<Vec<Suite>> {
        let out = session.file("generated");
        fs::create_dir(&out)?;
        let methods: Vec<_> = target.methods.iter().map(|method| &*method.name).collect();
        let mut shell = session.shell(&self.0);
        shell
            .env("FOREWARN_OUT", &out)
            .env("FOREWARN_FILE", session.request.root.join(&target.path));
        shell
            .env("FOREWARN_TARGET", &target.name)
            .env("FOREWARN_METHODS", methods.join("\n"));
        shell
            .env("FOREWARN_SEED", seed.to_string())
            .env("FOREWARN_SECONDS", search_time.as_secs().to_string());
        session.require(&mut shell, "the generator command")?;

        let mut suites = Vec::new();
        for entry in walkdir::WalkDir::new(&out)
            .sort_by_file_name()
            .into_iter()
            .flatten()
        {
            let name = entry.file_name().to_string_lossy();
            if entry.file_type().is_file() && LegacyLanguage::of(&name) == Some(target.language) {
                let written = Suite::new(&name, &String::from_utf8_lossy(&fs::read(entry.path())?));
                let tag = if suites.is_empty() {
                    tag.clone()
                } else {
                    format!("{tag}_{}", suites.len() + 1)
                };
                let folder = joined(&home.root, &written.package().replace('.', "/"));
                suites.push(written.moved_to(&super::TestLocation::path_in(&folder, target, &tag)));
            }
        }
        Ok(suites)
    }

    fn warning(&self) -> String {
        format!("running `{}`", self.0)
    }
}
