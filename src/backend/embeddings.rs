//! Keeps sentence embeddings by the content of their text, so that each is computed only once.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::domain::Result;
use crate::store::{derived, digest};

const FILE_NAME: &str = "cache.embeddings";
/// Past this many embeddings, the cache keeps only those in use.
const MAX_EMBEDDINGS: usize = 60_000;

/// A vector of length one. Texts that are close in meaning have vectors that are close.
pub type Embedding = Arc<[f32]>;

/// The embeddings that one model has given.
pub(super) struct EmbeddingCache {
    /// With no file, the cache lasts only for this command.
    file: Option<PathBuf>,
    model_version: u64,
    by_text_hash: FxHashMap<u64, Embedding>,
}

impl EmbeddingCache {
    /// Reads the cache in that folder. It starts empty if it is missing or of another model.
    pub fn load(folder: Option<&Path>, model: &str) -> Self {
        let file = folder.map(|folder| folder.join(FILE_NAME));
        let model_version = model_version(model);
        let stored = file
            .as_ref()
            .and_then(|file| derived::load(file, model_version));
        Self {
            file,
            model_version,
            by_text_hash: stored.unwrap_or_default(),
        }
    }

    /// Returns the embedding of each text. If some are unknown, `compute` gets each of those once.
    pub fn get_or_compute(
        &mut self,
        texts: &[&str],
        compute: impl FnOnce(Vec<String>) -> Result<Vec<Embedding>>,
    ) -> Result<Vec<Embedding>> {
        let hashes: Vec<u64> = texts.iter().map(digest).collect();
        let mut in_use = FxHashSet::default();
        let mut new_hashes = Vec::new();
        let mut new_texts = Vec::new();
        for (&hash, &text) in hashes.iter().zip(texts) {
            let is_first_use = in_use.insert(hash);
            if is_first_use && !self.by_text_hash.contains_key(&hash) {
                new_hashes.push(hash);
                new_texts.push(text.to_owned());
            }
        }
        if !new_texts.is_empty() {
            let computed = compute(new_texts)?;
            if self.by_text_hash.len() > MAX_EMBEDDINGS {
                self.by_text_hash.retain(|hash, _| in_use.contains(hash));
            }
            self.by_text_hash
                .extend(new_hashes.into_iter().zip(computed));
            if let Some(file) = &self.file {
                derived::save(file, self.model_version, &self.by_text_hash);
            }
        }
        let embedding_of = |hash| Arc::clone(&self.by_text_hash[hash]);
        Ok(hashes.iter().map(embedding_of).collect())
    }
}

/// A model in a local folder may be trained again under the same name, so the place and the time of
/// its weights count too.
fn model_version(model: &str) -> u64 {
    let weights = Path::new(model).join("model.safetensors");
    let modified = weights.metadata().and_then(|file| file.modified());
    digest(&(model, weights.canonicalize().ok(), modified.ok()))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Embeds each text as its length, and returns the texts that had to be computed.
    fn computed_texts(cache: &mut EmbeddingCache, texts: &[&str]) -> Vec<String> {
        let embed = |text: &str| Embedding::from([text.len() as f32]);
        let mut computed = Vec::new();
        let embeddings = cache.get_or_compute(texts, |new_texts| {
            computed = new_texts;
            Ok(computed.iter().map(|text| embed(text)).collect())
        });
        let expected: Vec<_> = texts.iter().map(|text| embed(text)).collect();
        assert_eq!(embeddings.unwrap(), expected);
        computed
    }

    #[test]
    fn a_text_is_computed_once_for_each_model() {
        let folder = tempfile::tempdir().unwrap();
        let load = |model| EmbeddingCache::load(Some(folder.path()), model);
        let first = computed_texts(&mut load("small"), &["a", "bb", "a"]);
        assert_eq!(first, ["a", "bb"]);
        assert_eq!(computed_texts(&mut load("small"), &["ccc", "a"]), ["ccc"]);
        assert_eq!(computed_texts(&mut load("large"), &["a"]), ["a"]);
    }
}
