//! Weighs terms by how rare they are, which is the inverse document frequency of TF-IDF.

use rustc_hash::FxHashMap;

use super::text::{StemHash, Terms, meaningful_words, term_of};

/// A reason names at most this many shared words.
const SHARED_WORDS_SHOWN: usize = 3;

/// How rare each term is among some texts.
#[derive(Default)]
pub struct Rarity {
    /// How many of the texts have each term.
    texts_by_term: FxHashMap<StemHash, u32>,
    text_count: f32,
}

impl Rarity {
    pub fn among<'a>(texts: impl IntoIterator<Item = &'a Terms>) -> Self {
        let mut rarity = Self::default();
        for text in texts {
            rarity.text_count += 1.0;
            for term in text.iter() {
                *rarity.texts_by_term.entry(term).or_default() += 1;
            }
        }
        rarity
    }

    /// This is zero for a term that none of the texts has, and nearly so for one that all have.
    fn weight(&self, term: StemHash) -> f32 {
        match self.texts_by_term.get(&term) {
            Some(&texts_with_term) => ((self.text_count + 0.5) / texts_with_term as f32).ln(),
            None => 0.0,
        }
    }

    /// The Euclidean length of the text's weights. It is never zero, so it is safe to divide by.
    pub fn length(&self, text: &Terms) -> f32 {
        let squares = text.iter().map(|term| self.weight(term).powi(2));
        squares.sum::<f32>().sqrt().max(f32::EPSILON)
    }

    pub fn dot_product(&self, text: &Terms, other: &Terms) -> f32 {
        let shared = text.iter().filter(|&term| other.contains(term));
        shared.map(|term| self.weight(term).powi(2)).sum()
    }

    /// The rarest few words of `text` that `other` has too.
    pub fn shared_words(&self, text: &str, other: &Terms) -> Vec<String> {
        let mut shared = Vec::new();
        for word in meaningful_words(text) {
            let term = term_of(&word);
            if other.contains(term) {
                shared.push((term, word));
            }
        }
        shared.sort_by(|(first, _), (second, _)| {
            let rarest_first = self.weight(*second).total_cmp(&self.weight(*first));
            rarest_first.then(first.cmp(second))
        });
        shared.dedup_by_key(|(term, _)| *term);
        shared.truncate(SHARED_WORDS_SHOWN);
        shared.into_iter().map(|(_, word)| word).collect()
    }

    /// The text's weights at length one, folded into a fixed number of places. The lowest bit of a
    /// term gives its sign, and the other bits give its place.
    pub fn hashed_vector(&self, text: &Terms, size: usize) -> Vec<f32> {
        let length = self.length(text);
        let mut vector = vec![0.0; size];
        for term in text.iter() {
            let sign = if term & 1 == 0 { 1.0 } else { -1.0 };
            let place = (term >> 1) as usize % size;
            vector[place] += self.weight(term) / length * sign;
        }
        vector
    }
}
