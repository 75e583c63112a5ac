//! How close each test's text is to the change, in words or in meaning.

use super::text::{Rarity, prose};
use super::{Candidate, Change, Encoder, Terms};
use crate::backend::Backend;
use crate::domain::Result;

/// Below these, a likeness is not worth giving as a reason.
const SHARED_WORDS: f32 = 0.1;
const CLOSE_MEANING: f32 = 0.3;

pub(super) struct Matcher<'a> {
    pub change: &'a Terms,
    candidates: &'a [Candidate],
    rarity: Rarity,
    length: f32,
    /// From a sentence model: each candidate's cosine, and their mean.
    meanings: Option<(Vec<f32>, f32)>,
}

impl<'a> Matcher<'a> {
    pub fn new(
        change: &'a Change,
        candidates: &'a [Candidate],
        encoder: Encoder,
        backend: &mut Backend,
    ) -> Result<Self> {
        let mut meanings = None;
        if encoder == Encoder::Sbert && !change.prose.is_empty() {
            let tests: Vec<_> = candidates.iter().map(|test| prose(&test.text)).collect();
            let vectors = backend.embed(
                &[&change.prose]
                    .into_iter()
                    .chain(&tests)
                    .map(String::as_str)
                    .collect::<Vec<_>>(),
            )?;
            let cosines: Vec<f32> = vectors[1..]
                .iter()
                .map(|test| test.iter().zip(&*vectors[0]).map(|(a, b)| a * b).sum())
                .collect();
            let mean = cosines.iter().sum::<f32>() / cosines.len() as f32;
            meanings = Some((cosines, mean));
        }
        let change = &change.terms;
        let rarity = Rarity::among(
            candidates
                .iter()
                .map(|candidate| &candidate.terms)
                .filter(|_| !change.is_empty()),
        );
        Ok(Self {
            change,
            candidates,
            length: rarity.length(change),
            rarity,
            meanings,
        })
    }

    /// Zero for an unrelated test, and at most one.
    pub fn similarity(&self, candidate: usize) -> f32 {
        // To a sentence model, all of one project's texts are somewhat alike.
        if let Some((cosines, mean)) = &self.meanings {
            return cosines[candidate] - mean;
        }
        let terms = &self.candidates[candidate].terms;
        let shared = self.rarity.shared(terms, self.change);
        if shared > 0.0 {
            shared / self.rarity.length(terms) / self.length
        } else {
            0.0
        }
    }

    pub fn reason(&self, candidate: usize) -> Option<String> {
        match &self.meanings {
            Some((cosines, mean)) => (cosines[candidate] >= mean.max(CLOSE_MEANING))
                .then(|| format!("close in meaning to the change ({:.2})", cosines[candidate])),
            None => (self.similarity(candidate) > SHARED_WORDS).then(|| {
                let words = self
                    .rarity
                    .shared_words(&self.candidates[candidate].text, self.change);
                format!("shares words with the change: {}", words.join(", "))
            }),
        }
    }
}
