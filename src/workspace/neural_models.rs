//! Lets the ordering of tests use the neural models of the libtorch worker.

use crate::backend::Backend;
use crate::domain::Result;
use crate::test_order::{NeuralModels, TextVector};

impl NeuralModels for Backend {
    fn check_available(&self) -> Result<()> {
        self.require_worker()?;
        Ok(())
    }

    fn embed_sentences(&mut self, texts: &[&str]) -> Result<Vec<TextVector>> {
        self.embed(texts)
    }

    fn classify_by_perceptron(
        &mut self,
        examples: Vec<Vec<f32>>,
        labels: Vec<bool>,
        queries: Vec<Vec<f32>>,
    ) -> Result<Vec<f32>> {
        self.classify(examples, labels, queries)
    }
}
