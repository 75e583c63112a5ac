//! Turns the vectors of a text's tokens into one vector, in the way that the model asks for.

use serde::Deserialize;
use serde_json::Value;
use tch::Tensor;

use super::files::ModelFiles;
use crate::failure::Result;

const MODULES_FILE: &str = "modules.json";

/// One step of a sentence-transformers model, as its list of modules describes it.
#[derive(Deserialize)]
struct Module {
    /// The folder that holds the step's own files.
    path: String,
    /// The full name of a class, such as `sentence_transformers.models.Pooling`.
    #[serde(rename = "type")]
    class: String,
}

#[derive(Clone, Copy)]
pub enum Pooling {
    FirstToken,
    Mean,
}

impl Pooling {
    /// Reads the model's pooling. A model with any step that is not implemented here is refused.
    pub fn read(files: &ModelFiles) -> Result<Self> {
        let modules: Vec<Module> = files.json(MODULES_FILE)?;
        let mut config = Value::Null;
        for Module { path, class } in modules {
            match class.rsplit('.').next() {
                Some("Pooling") => config = files.json(&format!("{path}/config.json"))?,
                Some("Transformer" | "Normalize") => {}
                _ => return Err(files.unusable(MODULES_FILE, format!("{class} is not supported"))),
            }
        }
        Self::from_config(&config).ok_or_else(|| {
            let reason = "only mean and first-token pooling are supported";
            files.unusable(MODULES_FILE, reason)
        })
    }

    /// A config either names its mode, or has a flag for each mode.
    fn from_config(config: &Value) -> Option<Self> {
        if let Some(mode) = config["pooling_mode"].as_str() {
            return match mode {
                "cls" => Some(Self::FirstToken),
                "mean" => Some(Self::Mean),
                _ => None,
            };
        }
        let takes_first_token = config["pooling_mode_cls_token"].as_bool()?;
        let takes_mean = config["pooling_mode_mean_tokens"].as_bool()?;
        match (takes_first_token, takes_mean) {
            (true, false) => Some(Self::FirstToken),
            (false, true) => Some(Self::Mean),
            _ => None,
        }
    }

    /// Returns a vector of the right direction for each text. `is_token` is zero on the padding.
    pub fn apply(self, encoded: &Tensor, is_token: &Tensor) -> Tensor {
        match self {
            Self::FirstToken => encoded.select(1, 0),
            // The sum has the direction of the mean.
            Self::Mean => is_token.unsqueeze(1).bmm(encoded).squeeze_dim(1),
        }
    }
}
