//! Reads a model's weights by name.

use std::collections::HashMap;

use tch::{Device, Kind, Tensor};

use super::files::ModelFiles;
use crate::failure::Result;

const WEIGHTS_FILE: &str = "model.safetensors";

/// All the tensors of a model, as they were stored.
pub struct Weights<'a> {
    files: &'a ModelFiles<'a>,
    by_name: HashMap<String, Tensor>,
    device: Device,
}

/// The weights and biases of a linear layer, or of a layer normalization.
pub struct Affine {
    pub weights: Tensor,
    pub biases: Tensor,
}

impl<'a> Weights<'a> {
    pub fn read(files: &'a ModelFiles<'a>, device: Device) -> Result<Self> {
        let tensors = Tensor::read_safetensors(files.path(WEIGHTS_FILE)?)
            .map_err(|error| files.unusable(WEIGHTS_FILE, error))?;
        Ok(Self {
            files,
            by_name: tensors.into_iter().collect(),
            device,
        })
    }

    /// Returns a tensor as 32-bit floats on the device.
    pub fn tensor(&self, name: &str) -> Result<Tensor> {
        match self.by_name.get(name) {
            Some(tensor) => Ok(tensor.to(self.device).to_kind(Kind::Float)),
            None => Err(self
                .files
                .unusable(WEIGHTS_FILE, format!("it has no {name}"))),
        }
    }

    pub fn affine(&self, name: &str) -> Result<Affine> {
        Ok(Affine {
            weights: self.tensor(&format!("{name}.weight"))?,
            biases: self.tensor(&format!("{name}.bias"))?,
        })
    }
}

impl Affine {
    /// Joins linear layers that take the same input into one, whose output is all of theirs.
    pub fn joined(layers: &[Self]) -> Self {
        let weights: Vec<_> = layers.iter().map(|layer| &layer.weights).collect();
        let biases: Vec<_> = layers.iter().map(|layer| &layer.biases).collect();
        Self {
            weights: Tensor::cat(&weights, 0),
            biases: Tensor::cat(&biases, 0),
        }
    }

    pub fn linear(&self, inputs: &Tensor) -> Tensor {
        inputs.linear(&self.weights, Some(&self.biases))
    }

    pub fn normalize(&self, inputs: &Tensor, epsilon: f64) -> Tensor {
        let shape = self.weights.size();
        inputs.layer_norm(
            shape,
            Some(&self.weights),
            Some(&self.biases),
            epsilon,
            false,
        )
    }
}
