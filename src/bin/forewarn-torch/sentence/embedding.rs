//! Embeds texts in batches: it splits them into tokens, encodes those, and pools the results.

use tch::{Device, Kind, Tensor};

use super::encoder::Encoder;
use super::files::ModelFiles;
use super::pooling::Pooling;
use super::tokens::tokenize;
use crate::failure::Result;
use crate::replies::send_progress;
use crate::tensors::{to_floats, vector};

/// A batch should fit in a CPU's cache.
const CPU_TOKENS_PER_BATCH: usize = 1024;
/// A GPU needs more than that to keep busy.
const GPU_TOKENS_PER_BATCH: usize = 32_768;
/// The id that fills up the row of a short text. No token has it.
const PADDING: i64 = -1;
/// This keeps the scaling of a vector of zeros defined.
const MIN_LENGTH: f64 = 1e-12;

/// Returns a vector of length one for each text. `model` is a folder, or a name on the hub.
pub fn embed(model: &str, texts: &[String], device: Device) -> Result<Vec<Vec<f32>>> {
    let _no_gradients = tch::no_grad_guard();
    let files = ModelFiles::new(model);
    let pooling = Pooling::read(&files)?;
    let encoder = Encoder::load(&files, device)?;
    let tokens = tokenize(&files, texts, encoder.max_tokens())?;
    let tokens_per_batch = match device {
        Device::Cpu => CPU_TOKENS_PER_BATCH,
        _ => GPU_TOKENS_PER_BATCH,
    };

    // Texts of like length go together, so that little of a batch is padding.
    let mut waiting: Vec<usize> = (0..texts.len()).collect();
    waiting.sort_by_key(|&text| tokens[text].len());
    let mut embeddings = vec![Vec::new(); texts.len()];
    while let Some(&longest) = waiting.last() {
        send_progress("Embedding texts", texts.len() - waiting.len(), texts.len());
        let row_length = tokens[longest].len().max(1);
        let batch_size = tokens_per_batch.div_ceil(row_length);
        let batch = waiting.split_off(waiting.len().saturating_sub(batch_size));
        let rows = batch.iter().map(|&text| tokens[text].as_slice());
        let ids = padded_matrix(rows, row_length, device);
        let numbers = to_floats(&embed_batch(&encoder, pooling, &ids));
        let dimensions = numbers.len() / batch.len();
        for (&text, embedding) in batch.iter().zip(numbers.chunks(dimensions)) {
            embeddings[text] = embedding.to_vec();
        }
    }
    Ok(embeddings)
}

fn padded_matrix<'a>(
    rows: impl Iterator<Item = &'a [u32]>,
    row_length: usize,
    device: Device,
) -> Tensor {
    let mut ids = Vec::new();
    for row in rows {
        ids.extend(row.iter().map(|&token| i64::from(token)));
        ids.extend(std::iter::repeat_n(PADDING, row_length - row.len()));
    }
    vector(&ids, device).view([-1, row_length as i64])
}

fn embed_batch(encoder: &Encoder, pooling: Pooling, ids: &Tensor) -> Tensor {
    let is_token = ids.ne(PADDING).to_kind(Kind::Float);
    // Padding is masked out, so any valid id will do for it.
    let encoded = encoder.encode(&ids.clamp_min(0), &is_token);
    let pooled = pooling.apply(&encoded, &is_token);
    let lengths = pooled.norm_scalaropt_dim(2, 1, true);
    pooled / lengths.clamp_min(MIN_LENGTH)
}
