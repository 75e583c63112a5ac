//! What the ordering of tests asks of the neural models, which run in another process.

use std::sync::Arc;

use crate::domain::Result;

/// A text as a list of numbers, in which texts that are alike point the same way.
pub type TextVector = Arc<[f32]>;

/// The neural models. Only settings that name one of them ever call these methods.
pub trait NeuralModels {
    /// Fails if the models cannot be used on this machine.
    fn check_available(&self) -> Result<()>;

    /// Gives the meaning of each text as a vector of length one.
    fn embed_sentences(&mut self, texts: &[&str]) -> Result<Vec<TextVector>>;

    /// Fits a multi-layer perceptron to the examples, and gives each query's chance of having a
    /// true label.
    fn classify_by_perceptron(
        &mut self,
        examples: Vec<Vec<f32>>,
        labels: Vec<bool>,
        queries: Vec<Vec<f32>>,
    ) -> Result<Vec<f32>>;
}
