//! The transformer: BERT, and its relatives RoBERTa and MPNet.

use std::collections::HashMap;

use serde::Deserialize;
use tch::{Device, Kind, Tensor};

use super::files::Files;
use crate::Result;

const WEIGHTS: &str = "model.safetensors";

#[derive(Deserialize)]
struct Shape {
    model_type: String,
    hidden_act: String,
    num_hidden_layers: usize,
    num_attention_heads: i64,
    layer_norm_eps: f64,
}

/// The weights and biases of a linear layer, or of a normalization.
struct Affine(Tensor, Tensor);

struct Layer {
    /// Queries, keys and values at once.
    projections: Affine,
    attention_out: Affine,
    attention_norm: Affine,
    widen: Affine,
    narrow: Affine,
    output_norm: Affine,
}

pub struct Encoder {
    shape: Shape,
    words: Tensor,
    /// From the first one in use, with the embedding of the only token type added.
    positions: Tensor,
    norm: Affine,
    layers: Vec<Layer>,
    /// MPNet's, for each bucket of distances and each head.
    distance_bias: Option<Tensor>,
}

impl Encoder {
    pub fn load(files: &Files, device: Device) -> Result<Self> {
        let shape: Shape = files.json("config.json")?;
        let (is_mpnet, kind) = (shape.model_type == "mpnet", &shape.model_type);
        if !["bert", "mpnet", "roberta", "xlm-roberta"].contains(&&**kind)
            || shape.hidden_act != "gelu"
        {
            let cause = format!(
                "it is {kind} with {}, and not BERT, RoBERTa or MPNet with gelu",
                shape.hidden_act
            );
            return Err(files.unreadable("config.json", cause));
        }
        let stored = Tensor::read_safetensors(files.path(WEIGHTS)?)
            .map_err(|error| files.unreadable(WEIGHTS, error))?;
        let stored: HashMap<_, _> = stored.into_iter().collect();
        let tensor = |name: &str| {
            let found = stored
                .get(name)
                .ok_or_else(|| files.unreadable(WEIGHTS, format!("it has no {name}")));
            found.map(|found| found.to(device).to_kind(Kind::Float))
        };
        let affine = |name: &str| {
            Ok(Affine(
                tensor(&format!("{name}.weight"))?,
                tensor(&format!("{name}.bias"))?,
            ))
        };
        let layer = |number| {
            let part = |name: &str| affine(&format!("encoder.layer.{number}.{name}"));
            let names = match is_mpnet {
                true => ["attn.q", "attn.k", "attn.v", "attn.o", "LayerNorm"],
                false => [
                    "self.query",
                    "self.key",
                    "self.value",
                    "output.dense",
                    "output.LayerNorm",
                ],
            };
            let [query, key, value, out, norm] =
                names.map(|name| part(&format!("attention.{name}")));
            let (query, key, value) = (query?, key?, value?);
            Ok(Layer {
                projections: Affine(
                    Tensor::cat(&[query.0, key.0, value.0], 0),
                    Tensor::cat(&[query.1, key.1, value.1], 0),
                ),
                attention_out: out?,
                attention_norm: norm?,
                widen: part("intermediate.dense")?,
                narrow: part("output.dense")?,
                output_norm: part("output.LayerNorm")?,
            })
        };
        // All but BERT count positions from just past their padding token.
        let first_position = if kind == "bert" { 0 } else { 2 };
        let mut positions =
            tensor("embeddings.position_embeddings.weight")?.slice(0, first_position, None, 1);
        if !is_mpnet {
            positions += tensor("embeddings.token_type_embeddings.weight")?.get(0);
        }
        Ok(Self {
            words: tensor("embeddings.word_embeddings.weight")?,
            positions,
            norm: affine("embeddings.LayerNorm")?,
            layers: (0..shape.num_hidden_layers)
                .map(layer)
                .collect::<Result<_>>()?,
            distance_bias: is_mpnet
                .then(|| tensor("encoder.relative_attention_bias.weight"))
                .transpose()?,
            shape,
        })
    }

    pub fn longest_input(&self) -> usize {
        self.positions.size()[0] as usize
    }

    /// `tokens` has a row for each text, and `is_real` is zero on the padding. Gives a vector for each token.
    pub fn encode(&self, tokens: &Tensor, is_real: &Tensor) -> Tensor {
        let (texts, length) = tokens.size2().expect("tokens are a matrix");
        let linear = |values: &Tensor, layer: &Affine| values.linear(&layer.0, Some(&layer.1));
        let normalized = |values: Tensor, norm: &Affine| {
            values.layer_norm(
                norm.0.size(),
                Some(&norm.0),
                Some(&norm.1),
                self.shape.layer_norm_eps,
                false,
            )
        };
        let mut bias = is_real.log().view([texts, 1, 1, length]);
        if let Some(table) = &self.distance_bias {
            let buckets: Vec<_> = (0..length)
                .flat_map(|from| (0..length).map(move |to| bucket(to - from)))
                .collect();
            let rows = table.index_select(0, &Tensor::from_slice(&buckets).to(table.device()));
            bias = (bias + rows.view([length, length, -1]).permute([2, 0, 1])).contiguous();
        }
        let words = Tensor::embedding(&self.words, tokens, -1, false, false);
        let start = normalized(words + self.positions.narrow(0, 0, length), &self.norm);
        self.layers.iter().fold(start, |values, layer| {
            let heads = linear(&values, &layer.projections).view([
                texts,
                length,
                3,
                self.shape.num_attention_heads,
                -1,
            ]);
            let [query, key, value] = [0, 1, 2].map(|part| heads.select(2, part).transpose(1, 2));
            let attended = Tensor::scaled_dot_product_attention(
                &query,
                &key,
                &value,
                Some(&bias),
                0.0,
                false,
                None,
                false,
            );
            let mut mixed = linear(
                &attended.transpose(1, 2).reshape([texts, length, -1]),
                &layer.attention_out,
            );
            mixed += values;
            let values = normalized(mixed, &layer.attention_norm);
            let mut fed = linear(&linear(&values, &layer.widen).gelu_("none"), &layer.narrow);
            fed += values;
            normalized(fed, &layer.output_norm)
        })
    }
}

/// Sixteen buckets a direction: one for each distance below 8, and the rest growing up to 128.
fn bucket(distance: i64) -> i64 {
    let far = || (8 + ((distance.abs() as f32 / 8.0).log2() * 2.0) as i64).min(15);
    16 * i64::from(distance > 0)
        + if distance.abs() < 8 {
            distance.abs()
        } else {
            far()
        }
}
