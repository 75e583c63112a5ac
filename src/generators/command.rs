//! The generator that runs a shell command of the user's, and takes the test files that it writes.

use std::fs;
use std::path::Path;

use walkdir::WalkDir;

use crate::config;
use crate::domain::{Error, Result};
use crate::language::generation::{
    Approach, GenerationRequest, Generator, GeneratorEntry, TestFile, package_folder,
};
use crate::language::runner::Session;
use crate::languages;

pub const ENTRY: GeneratorEntry = GeneratorEntry {
    name: "command",
    description: "The configured `generate.command`",
    approach: Approach::EachTarget(open),
    is_set_up: |settings| settings.command.is_some(),
};

struct CommandGenerator {
    script: String,
}

fn open(settings: &config::Generate, _runner_program: &Path) -> Result<Box<dyn Generator>> {
    let Some(script) = settings.command.clone() else {
        return Err(Error::input(
            "the command generator needs generate.command in the config",
        ));
    };
    Ok(Box::new(CommandGenerator { script }))
}

impl Generator for CommandGenerator {
    fn generate(&self, request: &GenerationRequest, session: &Session) -> Result<Vec<TestFile>> {
        let output_folder = session.file("generated");
        fs::create_dir(&output_folder)?;
        let target = request.target;
        let methods: Vec<&str> = target
            .methods
            .iter()
            .map(|method| method.name.as_str())
            .collect();
        let mut shell = session.shell(&self.script);
        shell
            .env("FOREWARN_OUT", &output_folder)
            .env("FOREWARN_FILE", session.request.root.join(&target.path))
            .env("FOREWARN_TARGET", &target.name)
            .env("FOREWARN_METHODS", methods.join("\n"))
            .env("FOREWARN_SEED", request.seed.to_string())
            .env(
                "FOREWARN_SECONDS",
                request.search_time.as_secs().to_string(),
            );
        session.require(&mut shell, "the generator command")?;
        collect_written_files(&output_folder, request)
    }

    fn warning(&self) -> String {
        format!("running `{}`", self.script)
    }
}

/// Reads the files in the target's language, and gives each its place in the project.
fn collect_written_files(folder: &Path, request: &GenerationRequest) -> Result<Vec<TestFile>> {
    let language = languages::of_path(&request.target.path);
    let mut files = Vec::new();
    for entry in WalkDir::new(folder)
        .sort_by_file_name()
        .into_iter()
        .flatten()
    {
        let name = entry.file_name().to_string_lossy();
        if !entry.file_type().is_file() || languages::of_path(&name) != language {
            continue;
        }
        let source = fs::read(entry.path())?;
        let written = TestFile::new(request.syntax, &name, &String::from_utf8_lossy(&source));
        let destination = package_folder(&request.location.root, &written.package());
        let tag = if files.is_empty() {
            request.tag.clone()
        } else {
            format!("{}_{}", request.tag, files.len() + 1)
        };
        files.push(written.moved_to(&request.tagged_path_in(&destination, &tag)));
    }
    Ok(files)
}
