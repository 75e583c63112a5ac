//! A model's files, from a folder or from the Hugging Face hub.

use std::path::{Path, PathBuf};

use hf_hub::progress::{DownloadEvent, ProgressEvent, ProgressHandler};
use serde::de::DeserializeOwned;

use crate::Result;
use crate::protocol::Failure;

pub struct Files<'a>(pub &'a str);

impl Files<'_> {
    /// A file that is in the hub's cache is used without asking the network.
    pub fn path(&self, file: &str) -> Result<PathBuf> {
        let model = self.0;
        if Path::new(model).is_dir() {
            let lacking = || {
                Failure::input(format!(
                    "{model} has no {file}, so it is no sentence-transformers model"
                ))
            };
            return Some(Path::new(model).join(file))
                .filter(|path| path.is_file())
                .ok_or_else(lacking);
        }
        let (owner, name) = model
            .split_once('/')
            .unwrap_or(("sentence-transformers", model));
        if name.contains('/') || matches!(owner, "" | "." | ".." | "~") {
            return Err(Failure::input(format!(
                "the model folder {model} does not exist"
            )));
        }
        let fetched = hf_hub::HFClientSync::new().and_then(|hub| {
            let repository = hub.model(owner, name);
            let cached = repository
                .download_file()
                .filename(file)
                .local_files_only(true)
                .send();
            let bar = Bar(format!("Downloading {name}, {file} (kB)"));
            cached.or_else(|_| {
                repository
                    .download_file()
                    .filename(file)
                    .progress(bar)
                    .send()
            })
        });
        let hint = "check the name and the network, or give --sentence-model a folder";
        fetched.map_err(|error| {
            Failure::environment(
                format!("cannot download {file} of {owner}/{name}: {error}"),
                hint,
            )
        })
    }

    pub fn json<T: DeserializeOwned>(&self, file: &str) -> Result<T> {
        let bytes =
            std::fs::read(self.path(file)?).map_err(|error| self.unreadable(file, error))?;
        serde_json::from_slice(&bytes).map_err(|error| self.unreadable(file, error))
    }

    pub fn unreadable(&self, file: &str, cause: impl std::fmt::Display) -> Failure {
        Failure::input(format!("cannot use {file} of {}: {cause}", self.0))
    }
}

struct Bar(String);

impl ProgressHandler for Bar {
    fn on_progress(&self, event: &ProgressEvent) {
        let (done, total) = match event {
            ProgressEvent::Download(DownloadEvent::Progress { files })
                if let Some(file) = files.last() =>
            {
                (file.bytes_completed, file.total_bytes)
            }
            ProgressEvent::Download(DownloadEvent::AggregateProgress {
                bytes_completed,
                total_bytes,
                ..
            }) => (*bytes_completed, *total_bytes),
            _ => return,
        };
        crate::report(&self.0, done as usize / 1000, total as usize / 1000);
    }
}
