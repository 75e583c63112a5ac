//! The transformer that gives each token a vector: BERT, and its relatives RoBERTa and MPNet.

use serde::Deserialize;
use tch::{Device, Tensor};

use super::files::ModelFiles;
use super::weights::{Affine, Weights};
use crate::failure::Result;
use crate::tensors::vector;

const CONFIG_FILE: &str = "config.json";

/// MPNet sorts the distances between tokens into this many buckets in each direction.
const BUCKETS_PER_DIRECTION: i64 = 16;
/// Each distance below this has a bucket of its own.
const EXACT_DISTANCES: i64 = 8;
/// The other buckets grow, so that this many cover each doubling of the distance, up to 128.
const BUCKETS_PER_DOUBLING: f32 = 2.0;

/// The part of a model's config that the encoder needs, under Hugging Face's names.
#[derive(Deserialize)]
struct Config {
    model_type: String,
    hidden_act: String,
    num_hidden_layers: usize,
    num_attention_heads: i64,
    layer_norm_eps: f64,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Architecture {
    Bert,
    Roberta,
    Mpnet,
}

/// What the parts of an attention block are called among the stored weights.
struct AttentionNames {
    query: &'static str,
    key: &'static str,
    value: &'static str,
    output: &'static str,
    norm: &'static str,
}

pub struct Encoder {
    config: Config,
    word_embeddings: Tensor,
    /// These start at the first position in use, and include the embedding of the only token type.
    position_embeddings: Tensor,
    embedding_norm: Affine,
    layers: Vec<Layer>,
    /// What MPNet adds to the attention, for each bucket of distances and each head.
    distance_biases: Option<Tensor>,
}

/// An attention block, followed by a feed-forward block.
struct Layer {
    /// This gives the queries, the keys and the values in one multiplication.
    query_key_value: Affine,
    attention_output: Affine,
    attention_norm: Affine,
    feed_forward_input: Affine,
    feed_forward_output: Affine,
    feed_forward_norm: Affine,
}

impl Architecture {
    /// Returns `None` for a model that the encoder cannot run.
    fn of(config: &Config) -> Option<Self> {
        if config.hidden_act != "gelu" {
            return None;
        }
        match config.model_type.as_str() {
            "bert" => Some(Self::Bert),
            "roberta" | "xlm-roberta" => Some(Self::Roberta),
            "mpnet" => Some(Self::Mpnet),
            _ => None,
        }
    }

    /// All but BERT count positions from just past the id of their padding token.
    fn first_position(self) -> i64 {
        match self {
            Self::Bert => 0,
            Self::Roberta | Self::Mpnet => 2,
        }
    }

    fn attention_names(self) -> AttentionNames {
        match self {
            Self::Bert | Self::Roberta => AttentionNames {
                query: "self.query",
                key: "self.key",
                value: "self.value",
                output: "output.dense",
                norm: "output.LayerNorm",
            },
            Self::Mpnet => AttentionNames {
                query: "attn.q",
                key: "attn.k",
                value: "attn.v",
                output: "attn.o",
                norm: "LayerNorm",
            },
        }
    }
}

impl Encoder {
    pub fn load(files: &ModelFiles, device: Device) -> Result<Self> {
        let config: Config = files.json(CONFIG_FILE)?;
        let Some(architecture) = Architecture::of(&config) else {
            let reason = format!(
                "it is {} with {}, and not BERT, RoBERTa or MPNet with gelu",
                config.model_type, config.hidden_act
            );
            return Err(files.unusable(CONFIG_FILE, reason));
        };
        let weights = Weights::read(files, device)?;
        let position_embeddings = load_position_embeddings(&weights, architecture)?;
        let word_embeddings = weights.tensor("embeddings.word_embeddings.weight")?;
        let embedding_norm = weights.affine("embeddings.LayerNorm")?;
        let layers = (0..config.num_hidden_layers)
            .map(|number| Layer::load(&weights, architecture, number))
            .collect::<Result<_>>()?;
        let distance_biases = match architecture {
            Architecture::Mpnet => Some(weights.tensor("encoder.relative_attention_bias.weight")?),
            Architecture::Bert | Architecture::Roberta => None,
        };
        Ok(Self {
            config,
            word_embeddings,
            position_embeddings,
            embedding_norm,
            layers,
            distance_biases,
        })
    }

    /// Returns the most tokens that a text may have.
    pub fn max_tokens(&self) -> usize {
        self.position_embeddings.size()[0] as usize
    }

    /// Returns a vector for each token. `ids` has a row for each text, and `is_token` is one where
    /// that holds a token and zero where it holds padding.
    pub fn encode(&self, ids: &Tensor, is_token: &Tensor) -> Tensor {
        let attention_bias = self.attention_bias(is_token);
        let words = Tensor::embedding(&self.word_embeddings, ids, -1, false, false);
        let positions = self.position_embeddings.narrow(0, 0, ids.size()[1]);
        let epsilon = self.config.layer_norm_eps;
        let mut hidden = self.embedding_norm.normalize(&(words + positions), epsilon);
        for layer in &self.layers {
            hidden = layer.attend(hidden, &attention_bias, &self.config);
            hidden = layer.feed_forward(hidden, &self.config);
        }
        hidden
    }

    /// Returns what is added to the attention scores, by text, head, attending token and other
    /// token.
    fn attention_bias(&self, is_token: &Tensor) -> Tensor {
        let (texts, length) = is_token.size2().expect("there is a row for each text");
        // The logarithm is minus infinity on the padding, so nothing attends to that.
        let padding_bias = is_token.log().view([texts, 1, 1, length]);
        let Some(distance_biases) = &self.distance_biases else {
            return padding_bias;
        };
        let mut buckets = Vec::new();
        for from in 0..length {
            buckets.extend((0..length).map(|to| distance_bucket(to - from)));
        }
        let by_pair = distance_biases.index_select(0, &vector(&buckets, distance_biases.device()));
        let by_head = by_pair.view([length, length, -1]).permute([2, 0, 1]);
        (padding_bias + by_head).contiguous()
    }
}

fn load_position_embeddings(weights: &Weights, architecture: Architecture) -> Result<Tensor> {
    let all_positions = weights.tensor("embeddings.position_embeddings.weight")?;
    let mut positions = all_positions.slice(0, architecture.first_position(), None, 1);
    if architecture != Architecture::Mpnet {
        let token_types = weights.tensor("embeddings.token_type_embeddings.weight")?;
        positions += token_types.get(0);
    }
    Ok(positions)
}

impl Layer {
    fn load(weights: &Weights, architecture: Architecture, number: usize) -> Result<Self> {
        let part = |name: &str| weights.affine(&format!("encoder.layer.{number}.{name}"));
        let attention = |name: &str| part(&format!("attention.{name}"));
        let names = architecture.attention_names();
        Ok(Self {
            query_key_value: Affine::joined(&[
                attention(names.query)?,
                attention(names.key)?,
                attention(names.value)?,
            ]),
            attention_output: attention(names.output)?,
            attention_norm: attention(names.norm)?,
            feed_forward_input: part("intermediate.dense")?,
            feed_forward_output: part("output.dense")?,
            feed_forward_norm: part("output.LayerNorm")?,
        })
    }

    fn attend(&self, hidden: Tensor, bias: &Tensor, config: &Config) -> Tensor {
        let (texts, length, _) = hidden.size3().expect("there is a vector for each token");
        let heads = config.num_attention_heads;
        let projections = self.query_key_value.linear(&hidden);
        let projections = projections.view([texts, length, 3, heads, -1]);
        let by_head = |projection| projections.select(2, projection).transpose(1, 2);
        let [queries, keys, values] = [0, 1, 2].map(by_head);
        let attended = attention(&queries, &keys, &values, bias);
        let by_token = attended.transpose(1, 2).reshape([texts, length, -1]);
        let mut output = self.attention_output.linear(&by_token);
        output += hidden;
        self.attention_norm
            .normalize(&output, config.layer_norm_eps)
    }

    fn feed_forward(&self, hidden: Tensor, config: &Config) -> Tensor {
        let approximation = "none";
        let widened = self.feed_forward_input.linear(&hidden).gelu_(approximation);
        let mut output = self.feed_forward_output.linear(&widened);
        output += hidden;
        self.feed_forward_norm
            .normalize(&output, config.layer_norm_eps)
    }
}

fn attention(queries: &Tensor, keys: &Tensor, values: &Tensor, bias: &Tensor) -> Tensor {
    let dropout = 0.0;
    let is_causal = false;
    let custom_scale = None;
    let groups_queries = false;
    Tensor::scaled_dot_product_attention(
        queries,
        keys,
        values,
        Some(bias),
        dropout,
        is_causal,
        custom_scale,
        groups_queries,
    )
}

/// Returns MPNet's bucket for a token that lies this far ahead, or behind if it is negative.
fn distance_bucket(offset: i64) -> i64 {
    let distance = offset.abs();
    let bucket = if distance < EXACT_DISTANCES {
        distance
    } else {
        let doublings = (distance as f32 / EXACT_DISTANCES as f32).log2();
        let bucket = EXACT_DISTANCES + (doublings * BUCKETS_PER_DOUBLING) as i64;
        bucket.min(BUCKETS_PER_DIRECTION - 1)
    };
    if offset > 0 {
        BUCKETS_PER_DIRECTION + bucket
    } else {
        bucket
    }
}
