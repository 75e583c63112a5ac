//! Cleaned texts as terms, and TF-IDF over them.

use std::sync::LazyLock;

use regex::Regex;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

use crate::domain::text::words;

const COMMON: &str = "the and for with that this from are was not has have when then should will can its into all \
    any use add fix test tests src main java org com py of to in is it on be as at by or an if merge pull request branch";
/// The sentence models read no further.
const PROSE_WORDS: usize = 384;
static NOISE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"</?[a-zA-Z][^<>]*>|&\w+;|https?://\S+|(?m)^[\w-]+-by: .*")
        .expect("the pattern is valid")
});

/// The hashes of a text's distinct word stems, sorted.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Terms(pub(super) Vec<u32>);

/// What a change says of itself: its messages, paths and methods.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Change {
    pub(super) terms: Terms,
    pub(super) prose: String,
}

impl Change {
    pub fn of(text: &str) -> Self {
        Self {
            terms: Terms::of(text),
            prose: prose(text),
        }
    }
}

/// For a sentence model, which knows words better than it knows paths and identifiers.
pub(super) fn prose(text: &str) -> String {
    static NAME: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"[a-z][A-Z]|\w[_/.#:]+[a-zA-Z]").expect("the pattern is valid")
    });
    let spelled = |token: &str| match token.is_ascii() && NAME.is_match(token) {
        true => cleaned(token).into_iter().map(|(_, word)| word).collect(),
        false => vec![token.to_owned()],
    };
    let spoken: Vec<_> = NOISE
        .replace_all(text, " ")
        .split_whitespace()
        .flat_map(spelled)
        .take(PROSE_WORDS)
        .collect();
    if spoken.is_empty() {
        text.trim().into()
    } else {
        spoken.join(" ")
    }
}

/// Without markup, links, numbers and words that every text has. Each comes with its stem's hash.
fn cleaned(text: &str) -> Vec<(u32, String)> {
    static IGNORED: LazyLock<FxHashSet<&str>> = LazyLock::new(|| COMMON.split(' ').collect());
    let term = |word: String| {
        let stem = ["ing", "ed", "es", "s", "e"]
            .iter()
            .find_map(|ending| word.strip_suffix(ending).filter(|stem| stem.len() > 2));
        (
            xxhash_rust::xxh3::xxh3_64(stem.unwrap_or(&word).as_bytes()) as u32,
            word,
        )
    };
    let plain = NOISE.replace_all(text, " ");
    let plain = if plain.is_ascii() {
        plain
    } else {
        plain.nfkc().collect()
    };
    words(&plain)
        .filter(|word| word.len() > 1 && !IGNORED.contains(&**word))
        .map(term)
        .collect()
}

impl Terms {
    pub fn of(text: &str) -> Self {
        cleaned(text).into_iter().map(|(term, _)| term).collect()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn has(&self, term: u32) -> bool {
        self.0.binary_search(&term).is_ok()
    }

    /// Unweighted.
    pub(super) fn cosine(&self, other: &Self) -> f32 {
        let shared = self.0.iter().filter(|term| other.has(**term)).count();
        shared as f32 / ((self.0.len() * other.0.len()).max(1) as f32).sqrt()
    }
}

impl FromIterator<u32> for Terms {
    fn from_iter<I: IntoIterator<Item = u32>>(terms: I) -> Self {
        let mut terms: Vec<_> = terms.into_iter().collect();
        terms.sort_unstable();
        terms.dedup();
        Self(terms)
    }
}

/// How rare each term is among some texts.
pub struct Rarity {
    counts: FxHashMap<u32, u32>,
    texts: f32,
}

impl Rarity {
    pub fn among<'a>(texts: impl Iterator<Item = &'a Terms>) -> Self {
        let mut rarity = Self {
            counts: FxHashMap::default(),
            texts: 0.0,
        };
        for text in texts {
            rarity.texts += 1.0;
            text.0
                .iter()
                .for_each(|term| *rarity.counts.entry(*term).or_default() += 1);
        }
        rarity
    }

    /// Zero for a term that none of the texts has, and nearly so for one that all have.
    pub fn weight(&self, term: u32) -> f32 {
        self.counts
            .get(&term)
            .map_or(0.0, |count| ((self.texts + 0.5) / *count as f32).ln())
    }

    pub fn length(&self, text: &Terms) -> f32 {
        text.0
            .iter()
            .map(|term| self.weight(*term).powi(2))
            .sum::<f32>()
            .sqrt()
            .max(f32::EPSILON)
    }

    /// The dot product of the two texts' weights.
    pub fn shared(&self, text: &Terms, other: &Terms) -> f32 {
        text.0
            .iter()
            .filter(|term| other.has(**term))
            .map(|term| self.weight(*term).powi(2))
            .sum()
    }

    /// The rarest few words of `text` that `other` has too.
    pub fn shared_words(&self, text: &str, other: &Terms) -> Vec<String> {
        let mut shared = cleaned(text);
        shared.retain(|(term, _)| other.has(*term));
        shared.sort_by(|a, b| {
            self.weight(b.0)
                .total_cmp(&self.weight(a.0))
                .then(a.0.cmp(&b.0))
        });
        shared.dedup_by_key(|(term, _)| *term);
        shared.into_iter().take(3).map(|(_, word)| word).collect()
    }

    /// The weights at length one, folded into a fixed number of places by their hashes.
    pub fn vector(&self, text: &Terms, size: usize) -> Vec<f32> {
        let (mut vector, length) = (vec![0.0; size], self.length(text));
        for term in &text.0 {
            vector[(*term >> 1) as usize % size] +=
                self.weight(*term) / length * if term & 1 == 0 { 1.0 } else { -1.0 };
        }
        vector
    }
}

#[cfg(test)]
mod tests {
    use super::Terms;

    #[test]
    fn accents_are_the_same_however_they_are_encoded() {
        assert_eq!(Terms::of("cam\u{e9}ra"), Terms::of("came\u{301}ra"));
    }
}
