//! Moves numbers into and out of tensors, and names an operation whose tch form is hard to read.

use tch::kind::Element;
use tch::{Device, Kind, Tensor};

pub fn vector<Number: Element>(numbers: &[Number], device: Device) -> Tensor {
    Tensor::from_slice(numbers).to(device)
}

/// Stacks rows of equal length.
pub fn matrix<Row: AsRef<[f32]>>(rows: &[Row], device: Device) -> Tensor {
    let numbers: Vec<f32> = rows.iter().flat_map(Row::as_ref).copied().collect();
    vector(&numbers, device).view([rows.len() as i64, -1])
}

/// Copies out all the numbers of a tensor of any shape, row by row.
pub fn to_floats(tensor: &Tensor) -> Vec<f32> {
    let flat = tensor.detach().to_kind(Kind::Float).flatten(0, -1);
    Vec::try_from(flat.to(Device::Cpu)).expect("the tensor is flat")
}

/// Sums along one dimension, which the result then lacks.
pub fn sum_along(tensor: &Tensor, dimension: i64) -> Tensor {
    tensor.sum_dim_intlist(dimension, false, None)
}
