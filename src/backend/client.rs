//! Offers each neural method as a function, and keeps a worker running to answer them.

use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;

use super::embeddings::{Embedding, EmbeddingCache};
use super::installation::find_worker;
use super::protocol::{DqnAgent, LearnedOrder, OrderTask, Request, Transition};
use super::worker::Worker;
use crate::config::Torch;
use crate::domain::{Job, Result};

/// The way to the neural methods. It starts the worker when one is first needed, and ends it when
/// it is dropped.
pub struct Backend {
    config: Torch,
    /// The folder in which embeddings are kept between commands, if there is one.
    cache_folder: Option<PathBuf>,
    job: Job,
    worker: Option<Worker>,
    /// This is loaded on first use.
    embeddings: Option<EmbeddingCache>,
}

impl Backend {
    pub fn new(config: &Torch, cache_folder: Option<&Path>, job: &Job) -> Self {
        Self {
            config: config.clone(),
            cache_folder: cache_folder.map(Path::to_path_buf),
            job: job.clone(),
            worker: None,
            embeddings: None,
        }
    }

    /// Returns the worker's path, or fails if it is not installed. An option that needs the worker
    /// calls this first, so that it fails even on an input that gives the worker nothing to do.
    pub fn require_worker(&self) -> Result<PathBuf> {
        find_worker(&self.config)
    }

    /// Returns the name of the device that large work would use.
    pub fn device(&mut self) -> Result<String> {
        self.ask(Request::Device)
    }

    /// Returns the embedding of each text. The worker sees only the texts that are not cached.
    pub fn embed(&mut self, texts: &[&str]) -> Result<Vec<Embedding>> {
        let model = self.config.sentence_model.clone();
        let mut cache = match self.embeddings.take() {
            Some(cache) => cache,
            None => EmbeddingCache::load(self.cache_folder.as_deref(), &model),
        };
        let embeddings = cache.get_or_compute(texts, |new_texts| {
            self.ask(Request::Embed {
                model,
                texts: new_texts,
            })
        });
        self.embeddings = Some(cache);
        embeddings
    }

    /// Fits a multi-layer perceptron, and returns each query's chance of being positive.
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

    /// Takes one training step on each batch, starting from a new agent if none is given.
    pub fn train_dqn(
        &mut self,
        agent: Option<DqnAgent>,
        batches: Vec<Vec<Transition>>,
    ) -> Result<DqnAgent> {
        self.ask(Request::TrainDqn { agent, batches })
    }

    /// Trains an agent to order classes, and returns the best order that it found.
    pub fn learn_order(&mut self, task: OrderTask) -> Result<LearnedOrder> {
        self.ask(Request::LearnOrder(task))
    }

    fn ask<Answer: DeserializeOwned>(&mut self, request: Request) -> Result<Answer> {
        let mut worker = match self.worker.take() {
            Some(worker) => worker,
            None => Worker::start(&self.config, &self.job)?,
        };
        // A worker that fails is dropped here, and so is never asked again.
        let answer = worker.ask(request, &self.job)?;
        self.worker = Some(worker);
        Ok(answer)
    }
}
