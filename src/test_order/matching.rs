//! Measures how close each test's text is to the change, in words or in meaning.

use super::candidate::Candidate;
use super::neural::NeuralModels;
use super::rarity::Rarity;
use super::settings::Encoder;
use super::text::{ChangeText, Terms, prose};
use crate::domain::Result;

/// Below these cosines, a likeness is not worth giving as a reason.
const NOTABLE_WORD_COSINE: f32 = 0.1;
const NOTABLE_MEANING_COSINE: f32 = 0.3;

/// Compares one change with a list of candidates, which are identified by their index.
pub enum TextMatcher<'a> {
    Words(WordMatcher<'a>),
    Meanings(MeaningMatcher),
}

/// Compares shared words, weighted by their rarity among the candidates.
pub struct WordMatcher<'a> {
    change: &'a Terms,
    change_length: f32,
    candidates: &'a [Candidate],
    rarity: Rarity,
}

/// Compares the vectors that a sentence model gives.
pub struct MeaningMatcher {
    /// The cosine of each candidate with the change.
    cosines: Vec<f32>,
    mean_cosine: f32,
}

impl<'a> TextMatcher<'a> {
    pub fn new(
        change: &'a ChangeText,
        candidates: &'a [Candidate],
        encoder: Encoder,
        neural: &mut dyn NeuralModels,
    ) -> Result<Self> {
        if encoder == Encoder::Sbert && !change.prose.is_empty() {
            MeaningMatcher::new(&change.prose, candidates, neural).map(Self::Meanings)
        } else {
            Ok(Self::Words(WordMatcher::new(&change.terms, candidates)))
        }
    }

    /// This is about zero for an unrelated test, and at most one.
    pub fn similarity(&self, candidate: usize) -> f32 {
        match self {
            Self::Words(matcher) => matcher.cosine(candidate),
            // To a sentence model, all of one project's texts are somewhat alike.
            Self::Meanings(matcher) => matcher.cosines[candidate] - matcher.mean_cosine,
        }
    }

    /// The likeness in words, if it is worth a mention.
    pub fn reason(&self, candidate: usize) -> Option<String> {
        match self {
            Self::Words(matcher) => matcher.reason(candidate),
            Self::Meanings(matcher) => matcher.reason(candidate),
        }
    }
}

impl<'a> WordMatcher<'a> {
    fn new(change: &'a Terms, candidates: &'a [Candidate]) -> Self {
        // A change with no terms matches nothing, so the candidates need not be counted.
        let rarity = if change.is_empty() {
            Rarity::default()
        } else {
            Rarity::among(candidates.iter().map(|candidate| &candidate.terms))
        };
        Self {
            change,
            change_length: rarity.length(change),
            candidates,
            rarity,
        }
    }

    fn cosine(&self, candidate: usize) -> f32 {
        let terms = &self.candidates[candidate].terms;
        let dot_product = self.rarity.dot_product(terms, self.change);
        if dot_product > 0.0 {
            dot_product / self.rarity.length(terms) / self.change_length
        } else {
            0.0
        }
    }

    fn reason(&self, candidate: usize) -> Option<String> {
        if self.cosine(candidate) <= NOTABLE_WORD_COSINE {
            return None;
        }
        let text = &self.candidates[candidate].text;
        let words = self.rarity.shared_words(text, self.change).join(", ");
        Some(format!("shares words with the change: {words}"))
    }
}

impl MeaningMatcher {
    fn new(change: &str, candidates: &[Candidate], neural: &mut dyn NeuralModels) -> Result<Self> {
        let test_prose: Vec<_> = candidates.iter().map(|test| prose(&test.text)).collect();
        let mut texts = vec![change];
        texts.extend(test_prose.iter().map(String::as_str));
        let vectors = neural.embed_sentences(&texts)?;

        let change_vector = &vectors[0];
        let cosines: Vec<_> = vectors[1..]
            .iter()
            .map(|test_vector| dot_product(test_vector, change_vector))
            .collect();
        let mean_cosine = cosines.iter().sum::<f32>() / cosines.len() as f32;
        Ok(Self {
            cosines,
            mean_cosine,
        })
    }

    fn reason(&self, candidate: usize) -> Option<String> {
        let cosine = self.cosines[candidate];
        if cosine >= self.mean_cosine.max(NOTABLE_MEANING_COSINE) {
            Some(format!("close in meaning to the change ({cosine:.2})"))
        } else {
            None
        }
    }
}

fn dot_product(first: &[f32], second: &[f32]) -> f32 {
    first.iter().zip(second).map(|(x, y)| x * y).sum()
}
