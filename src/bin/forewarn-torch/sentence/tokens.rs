//! Splits texts into tokens, with the model's own tokenizer.

use std::path::Path;

use serde_json::Value;
use tokenizers::{Encoding, Tokenizer, TruncationParams};

use super::files::ModelFiles;
use crate::failure::Result;

const TOKENIZER_FILE: &str = "tokenizer.json";

/// Returns the ids of each text's tokens, cut to the model's limit or to the encoder's.
pub fn tokenize(
    files: &ModelFiles,
    texts: &[String],
    encoder_limit: usize,
) -> Result<Vec<Vec<u32>>> {
    let settings: Value = files.json("sentence_bert_config.json")?;
    let max_tokens = match model_limit(files, &settings)? {
        Some(limit) => encoder_limit.min(limit as usize),
        None => encoder_limit,
    };
    let texts = if settings["do_lower_case"] == true {
        texts.iter().map(|text| text.to_lowercase()).collect()
    } else {
        texts.to_vec()
    };
    let encodings = encode(&files.path(TOKENIZER_FILE)?, texts, max_tokens)
        .map_err(|error| files.unusable(TOKENIZER_FILE, error))?;
    let ids_of = |encoding: &Encoding| encoding.get_ids().to_vec();
    Ok(encodings.iter().map(ids_of).collect())
}

fn model_limit(files: &ModelFiles, settings: &Value) -> Result<Option<u64>> {
    if let Some(limit) = settings["max_seq_length"].as_u64() {
        return Ok(Some(limit));
    }
    // Newer versions of sentence-transformers save the limit with the tokenizer.
    let tokenizer_settings: Value = files.json("tokenizer_config.json")?;
    Ok(tokenizer_settings["model_max_length"].as_u64())
}

fn encode(
    tokenizer_file: &Path,
    texts: Vec<String>,
    max_tokens: usize,
) -> tokenizers::Result<Vec<Encoding>> {
    let mut tokenizer = Tokenizer::from_file(tokenizer_file)?;
    tokenizer.with_padding(None);
    tokenizer.with_truncation(Some(TruncationParams {
        max_length: max_tokens,
        ..TruncationParams::default()
    }))?;
    let add_special_tokens = true;
    tokenizer.encode_batch_fast(texts, add_special_tokens)
}
