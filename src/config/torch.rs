//! The `[torch]` table.

use std::path::PathBuf;
use std::time::Duration;

use serde::Deserialize;

#[derive(Debug, Clone, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Torch {
    pub worker: Option<PathBuf>,
    pub device: Device,
    /// A name on the Hugging Face hub, or a folder.
    pub sentence_model: String,
    /// The longest that the worker may stay silent.
    #[serde(deserialize_with = "super::duration")]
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
        let is_known = is_numbered || ["auto", "cpu", "cuda", "mps"].contains(&&*name);
        is_known
            .then_some(Self(name))
            .ok_or("a device is auto, cpu, cuda, cuda:N or mps")
    }
}
