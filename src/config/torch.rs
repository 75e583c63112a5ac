//! The `[torch]` table.

use std::path::PathBuf;
use std::time::Duration;

use serde::Deserialize;

use super::values;

/// Where and how the neural methods run.
#[derive(Debug, Clone, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Torch {
    /// The `forewarn-torch` program, if it is not beside forewarn or on the PATH.
    pub worker: Option<PathBuf>,
    pub device: Device,
    /// A name on the Hugging Face hub, or a folder.
    pub sentence_model: String,
    /// The longest that the worker may stay silent.
    #[serde(deserialize_with = "values::duration")]
    pub timeout: Duration,
}

impl Default for Torch {
    fn default() -> Self {
        Self {
            worker: None,
            device: Device("auto".into()),
            sentence_model: "sentence-transformers/all-MiniLM-L6-v2".into(),
            timeout: Duration::from_secs(300),
        }
    }
}

/// The name of a device, in lower case: `auto`, `cpu`, `cuda`, `cuda:N` or `mps`.
#[derive(Debug, Clone, Deserialize)]
#[serde(try_from = "String")]
pub struct Device(pub String);

impl TryFrom<String> for Device {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let name = text.trim().to_lowercase();
        let is_numbered = name
            .strip_prefix("cuda:")
            .is_some_and(|number| number.parse::<u8>().is_ok());
        if is_numbered || ["auto", "cpu", "cuda", "mps"].contains(&name.as_str()) {
            return Ok(Self(name));
        }
        Err("a device is auto, cpu, cuda, cuda:N or mps")
    }
}
