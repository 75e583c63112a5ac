//! The neural methods, which run in the `forewarn-torch` worker so that we never link libtorch.

mod protocol;
mod worker;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use protocol::Request;
pub use protocol::{Agent, Course, DQN_LAYERS, Trained, Training, Transition};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::de::DeserializeOwned;
use worker::Worker;

use crate::config::Torch;
use crate::domain::{Job, Result};
use crate::store::{derived, digest};

/// Past this many, the cache keeps only those in use.
const EMBEDDINGS_KEPT: usize = 60_000;

pub type Embedding = Arc<[f32]>;

/// Starts the worker when it is first needed.
pub struct Backend {
    config: Torch,
    cache_folder: Option<PathBuf>,
    job: Job,
    worker: Option<Worker>,
    /// By the hash of the text.
    embeddings: Option<FxHashMap<u64, Embedding>>,
}

impl Backend {
    pub fn new(config: &Torch, cache_folder: Option<&Path>, job: &Job) -> Self {
        let cache_folder = cache_folder.map(Into::into);
        Self {
            config: config.clone(),
            cache_folder,
            job: job.clone(),
            worker: None,
            embeddings: None,
        }
    }

    /// For an option that needs the worker, even if this input happens to give it nothing to do.
    pub fn require(&self) -> Result<PathBuf> {
        worker::find(&self.config)
    }

    pub fn device(&mut self) -> Result<String> {
        self.ask(Request::Device)
    }

    /// Vectors of length one.
    pub fn embed(&mut self, texts: &[&str]) -> Result<Vec<Embedding>> {
        let (model, file) = (
            &self.config.sentence_model,
            self.cache_folder
                .as_ref()
                .map(|at| at.join("cache.embeddings")),
        );
        // A local model may be trained again under the same name.
        let weights = Path::new(model).join("model.safetensors");
        let version = digest(&(
            model,
            weights.canonicalize().ok(),
            weights.metadata().and_then(|file| file.modified()).ok(),
        ));
        let stored = || file.as_ref().and_then(|file| derived::load(file, version));
        let mut known = self.embeddings.take().or_else(stored).unwrap_or_default();

        let (keys, mut seen): (Vec<_>, FxHashSet<_>) =
            (texts.iter().map(digest).collect(), FxHashSet::default());
        let is_new = |(key, _): &(u64, String)| seen.insert(*key) && !known.contains_key(key);
        let (new, texts): (Vec<_>, Vec<_>) = keys
            .iter()
            .zip(texts)
            .map(|(key, text)| (*key, text.to_string()))
            .filter(is_new)
            .unzip();
        if !new.is_empty() {
            let vectors: Vec<Embedding> = self.ask(Request::Embed {
                model: model.clone(),
                texts,
            })?;
            if known.len() > EMBEDDINGS_KEPT {
                known.retain(|key, _| seen.contains(key));
            }
            known.extend(new.into_iter().zip(vectors));
            file.iter()
                .for_each(|file| derived::save(file, version, &known));
        }
        let known = self.embeddings.insert(known);
        Ok(keys.iter().map(|key| known[key].clone()).collect())
    }

    /// Fits a multi-layer perceptron, and gives each query's chance of being positive.
    pub fn classify(
        &mut self,
        examples: Vec<Vec<f32>>,
        labels: Vec<bool>,
        queries: Vec<Vec<f32>>,
    ) -> Result<Vec<f32>> {
        self.ask(Request::Classify {
            examples,
            labels,
            queries,
        })
    }

    pub fn teach(&mut self, agent: Option<Agent>, batches: Vec<Vec<Transition>>) -> Result<Agent> {
        self.ask(Request::Teach { agent, batches })
    }

    pub fn order(&mut self, training: Training) -> Result<Trained> {
        self.ask(Request::Order(training))
    }

    /// A worker that has failed is not asked again.
    fn ask<T: DeserializeOwned>(&mut self, request: Request) -> Result<T> {
        let mut worker = self
            .worker
            .take()
            .map_or_else(|| Worker::start(&self.config, &self.job), Ok)?;
        worker
            .ask(request, &self.job)
            .inspect(|_| self.worker = Some(worker))
    }
}
