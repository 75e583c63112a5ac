//! Finds a model's files, in a folder or on the Hugging Face hub.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use hf_hub::progress::{DownloadEvent, ProgressEvent, ProgressHandler};
use hf_hub::{HFClientSync, HFError};
use serde::de::DeserializeOwned;

use crate::failure::Result;
use crate::protocol::Failure;
use crate::replies::send_progress;

/// A model whose name has no owner is looked for under this one.
const DEFAULT_OWNER: &str = "sentence-transformers";
const BYTES_PER_KILOBYTE: usize = 1000;

pub struct ModelFiles<'a> {
    /// A folder, or a name on the hub.
    model: &'a str,
}

impl<'a> ModelFiles<'a> {
    pub fn new(model: &'a str) -> Self {
        Self { model }
    }

    /// Returns where one of the model's files lies, downloading it first if need be.
    pub fn path(&self, file: &str) -> Result<PathBuf> {
        if Path::new(self.model).is_dir() {
            self.path_in_folder(file)
        } else {
            self.path_from_hub(file)
        }
    }

    pub fn json<Content: DeserializeOwned>(&self, file: &str) -> Result<Content> {
        let bytes = std::fs::read(self.path(file)?).map_err(|error| self.unusable(file, error))?;
        serde_json::from_slice(&bytes).map_err(|error| self.unusable(file, error))
    }

    /// Makes the failure for a file that is damaged, or that asks for something unsupported.
    pub fn unusable(&self, file: &str, reason: impl Display) -> Failure {
        Failure::input(format!("cannot use {file} of {}: {reason}", self.model))
    }

    fn path_in_folder(&self, file: &str) -> Result<PathBuf> {
        let model = self.model;
        let path = Path::new(model).join(file);
        if !path.is_file() {
            let message = format!("{model} has no {file}, so it is no sentence-transformers model");
            return Err(Failure::input(message));
        }
        Ok(path)
    }

    fn path_from_hub(&self, file: &str) -> Result<PathBuf> {
        let model = self.model;
        let (owner, name) = model.split_once('/').unwrap_or((DEFAULT_OWNER, model));
        let looks_like_a_path = name.contains('/') || matches!(owner, "" | "." | ".." | "~");
        if looks_like_a_path {
            let message = format!("the model folder {model} does not exist");
            return Err(Failure::input(message));
        }
        download(owner, name, file).map_err(|error| {
            let message = format!("cannot download {file} of {owner}/{name}: {error}");
            let hint = "check the name and the network, or give --sentence-model a folder";
            Failure::environment(message, hint)
        })
    }
}

/// A file that is in the hub's cache is used without asking the network.
fn download(owner: &str, name: &str, file: &str) -> std::result::Result<PathBuf, HFError> {
    let repository = HFClientSync::new()?.model(owner, name);
    let request = || repository.download_file().filename(file);
    if let Ok(cached) = request().local_files_only(true).send() {
        return Ok(cached);
    }
    let progress = DownloadProgress {
        activity: format!("Downloading {name}, {file} (kB)"),
    };
    request().progress(progress).send()
}

/// Passes the progress of a download on to forewarn.
struct DownloadProgress {
    activity: String,
}

impl DownloadProgress {
    fn report(&self, done_bytes: u64, total_bytes: u64) {
        let kilobytes = |bytes| bytes as usize / BYTES_PER_KILOBYTE;
        send_progress(
            &self.activity,
            kilobytes(done_bytes),
            kilobytes(total_bytes),
        );
    }
}

impl ProgressHandler for DownloadProgress {
    fn on_progress(&self, event: &ProgressEvent) {
        match event {
            ProgressEvent::Download(DownloadEvent::Progress { files }) => {
                if let Some(file) = files.last() {
                    self.report(file.bytes_completed, file.total_bytes);
                }
            }
            ProgressEvent::Download(DownloadEvent::AggregateProgress {
                bytes_completed,
                total_bytes,
                ..
            }) => self.report(*bytes_completed, *total_bytes),
            _ => {}
        }
    }
}
