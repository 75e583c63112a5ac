//! Sentence-BERT: texts as vectors whose closeness is that of their meanings.

mod encoder;
mod files;

use encoder::Encoder;
use files::Files;
use serde::Deserialize;
use serde_json::Value;
use tch::{Device, Kind, Tensor};
use tokenizers::{Tokenizer, TruncationParams};

use crate::Result;
use crate::network::values;

/// On a CPU, a batch should stay in its cache; a GPU wants more to do.
const TOKENS_PER_BATCH: [usize; 2] = [1024, 32_768];

#[derive(Deserialize)]
struct Module {
    path: String,
    r#type: String,
}

pub fn embed(model: &str, texts: &[String], device: Device) -> Result<Vec<Vec<f32>>> {
    let (files, _no_gradients) = (Files(model), tch::no_grad_guard());
    let pools_first = pools_first_token(&files)?;
    let encoder = Encoder::load(&files, device)?;
    let tokens = tokenize(&files, texts, encoder.longest_input())?;

    // Texts of like length go together, so that little is padding.
    let mut waiting: Vec<_> = (0..texts.len()).collect();
    waiting.sort_by_key(|text| tokens[*text].len());
    let mut vectors = vec![Vec::new(); texts.len()];
    while let Some(length) = waiting.last().map(|longest| tokens[*longest].len().max(1)) {
        crate::report("Embedding texts", texts.len() - waiting.len(), texts.len());
        let room = TOKENS_PER_BATCH[usize::from(device != Device::Cpu)].div_ceil(length);
        let batch = waiting.split_off(waiting.len().saturating_sub(room));
        let padded = |text: &usize| {
            tokens[*text]
                .iter()
                .map(|token| i64::from(*token))
                .chain([-1].into_iter().cycle())
        };
        let ids: Vec<_> = batch
            .iter()
            .flat_map(|text| padded(text).take(length))
            .collect();
        let ids = Tensor::from_slice(&ids)
            .view([-1, length as i64])
            .to(device);
        let is_real = ids.ge(0).to_kind(Kind::Float);
        let encoded = encoder.encode(&ids.clamp_min(0), &is_real);
        // Scaling to length one makes the sum as good as the mean.
        let pooled = if pools_first {
            encoded.select(1, 0)
        } else {
            is_real.unsqueeze(1).bmm(&encoded).squeeze_dim(1)
        };
        let flat = values(&(&pooled / pooled.norm_scalaropt_dim(2, 1, true).clamp_min(1e-12)));
        batch
            .iter()
            .zip(flat.chunks(flat.len() / batch.len()))
            .for_each(|(text, vector)| vectors[*text] = vector.into());
    }
    Ok(vectors)
}

/// Or else it takes the mean. A model that does anything more is refused.
fn pools_first_token(files: &Files) -> Result<bool> {
    let (modules, mut pooling): (Vec<Module>, _) = (files.json("modules.json")?, Value::Null);
    for Module { path, r#type } in modules {
        match r#type.rsplit('.').next() {
            Some("Pooling") => pooling = files.json(&format!("{path}/config.json"))?,
            Some("Transformer" | "Normalize") => {}
            _ => return Err(files.unreadable("modules.json", format!("{type} is not supported"))),
        }
    }
    match (
        pooling["pooling_mode"].as_str(),
        &pooling["pooling_mode_cls_token"],
        &pooling["pooling_mode_mean_tokens"],
    ) {
        (Some("cls"), ..) | (None, Value::Bool(true), Value::Bool(false)) => Ok(true),
        (Some("mean"), ..) | (None, Value::Bool(false), Value::Bool(true)) => Ok(false),
        _ => Err(files.unreadable(
            "modules.json",
            "only mean and first-token pooling are supported",
        )),
    }
}

fn tokenize(files: &Files, texts: &[String], longest: usize) -> Result<Vec<Vec<u32>>> {
    let settings: Value = files.json("sentence_bert_config.json")?;
    // Newer versions of sentence-transformers save the limit with the tokenizer.
    let limit = match settings["max_seq_length"].as_u64() {
        None => files.json::<Value>("tokenizer_config.json")?["model_max_length"].as_u64(),
        limit => limit,
    };
    let max_length = limit.map_or(longest, |limit| longest.min(limit as usize));
    let cased = |text: &String| {
        if settings["do_lower_case"] == true {
            text.to_lowercase()
        } else {
            text.clone()
        }
    };
    let encoded = Tokenizer::from_file(files.path("tokenizer.json")?).and_then(|mut tokenizer| {
        tokenizer
            .with_padding(None)
            .with_truncation(Some(TruncationParams {
                max_length,
                ..Default::default()
            }))?;
        tokenizer.encode_batch_fast(texts.iter().map(cased).collect(), true)
    });
    let encoded = encoded.map_err(|error| files.unreadable("tokenizer.json", error))?;
    Ok(encoded
        .iter()
        .map(|encoding| encoding.get_ids().to_vec())
        .collect())
}
