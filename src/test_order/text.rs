//! Cleans the texts of changes and tests, into terms for comparing words and into prose for
//! comparing meanings.

use std::cell::RefCell;
use std::sync::LazyLock;

use regex::Regex;
use rust_stemmers::{Algorithm, Stemmer};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;
use xxhash_rust::xxh3::xxh3_64;

use crate::domain::text::words;
use crate::languages;

/// Words that nearly every message, path or test id has. Each language adds some of its own.
const COMMON_WORDS: &str = "the and for with that this from are was not has have when then \
    should will can its into all any use add fix test tests src main of to in is it on be as at \
    by or an if merge pull request branch";

/// The sentence models read no further than this many words.
const PROSE_WORDS: usize = 384;

static STOP_WORDS: LazyLock<FxHashSet<&str>> = LazyLock::new(|| {
    let mut stop_words: FxHashSet<_> = COMMON_WORDS.split(' ').collect();
    for language in languages::ALL {
        stop_words.extend(language.imports().stop_words());
    }
    stop_words
});

/// Matches markup tags, character entities, links, and trailers such as `Signed-off-by:`.
static NOISE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"</?[a-zA-Z][^<>]*>|&\w+;|https?://\S+|(?m)^[\w-]+-by: .*")
        .expect("the pattern is valid")
});

/// Matches where the words of an identifier or a path are joined.
static WORD_JOINT: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"[a-z][A-Z]|\w[_/.#:]+[a-zA-Z]").expect("the pattern is valid"));

/// The hash of a word's stem.
pub type StemHash = u32;

/// The distinct terms of a text, sorted.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Terms(Vec<StemHash>);

/// What a change says of itself in its messages, paths and method names.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct ChangeText {
    pub(super) terms: Terms,
    pub(super) prose: String,
}

impl ChangeText {
    pub fn of(text: &str) -> Self {
        Self {
            terms: Terms::of(text),
            prose: prose(text),
        }
    }
}

impl Terms {
    pub fn of(text: &str) -> Self {
        let words = meaningful_words(text);
        words.iter().map(|word| term_of(word)).collect()
    }

    pub fn iter(&self) -> impl Iterator<Item = StemHash> {
        self.0.iter().copied()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn contains(&self, term: StemHash) -> bool {
        self.0.binary_search(&term).is_ok()
    }

    /// The cosine of the two texts, with the same weight for every term.
    pub fn cosine(&self, other: &Self) -> f32 {
        let shared = self.iter().filter(|&term| other.contains(term)).count();
        shared as f32 / ((self.0.len() * other.0.len()).max(1) as f32).sqrt()
    }
}

impl FromIterator<StemHash> for Terms {
    fn from_iter<I: IntoIterator<Item = StemHash>>(terms: I) -> Self {
        let mut terms: Vec<_> = terms.into_iter().collect();
        terms.sort_unstable();
        terms.dedup();
        Self(terms)
    }
}

/// Rewrites a text for a sentence model, which knows words better than paths and identifiers.
pub fn prose(text: &str) -> String {
    let without_noise = NOISE.replace_all(text, " ");
    let spelled_out: Vec<_> = without_noise
        .split_whitespace()
        .flat_map(spell_out)
        .take(PROSE_WORDS)
        .collect();
    if spelled_out.is_empty() {
        text.trim().into()
    } else {
        spelled_out.join(" ")
    }
}

/// Splits a path or an identifier into its words, and leaves any other token as it is.
fn spell_out(token: &str) -> Vec<String> {
    if token.is_ascii() && WORD_JOINT.is_match(token) {
        meaningful_words(token)
    } else {
        vec![token.to_owned()]
    }
}

/// The words of a text in lower case, without markup, links, numbers and stop words.
pub fn meaningful_words(text: &str) -> Vec<String> {
    let mut plain = NOISE.replace_all(text, " ");
    if !plain.is_ascii() {
        plain = plain.nfkc().collect();
    }
    words(&plain)
        .filter(|word| word.len() > 1 && !STOP_WORDS.contains(word.as_str()))
        .collect()
}

/// Gives all forms of a word the same term.
pub fn term_of(word: &str) -> StemHash {
    thread_local! {
        /// Stemming is slow, and the ids of a large suite repeat a few words many times.
        static TERMS_BY_WORD: RefCell<FxHashMap<String, StemHash>> = RefCell::default();
    }
    TERMS_BY_WORD.with_borrow_mut(|terms_by_word| {
        if let Some(&term) = terms_by_word.get(word) {
            return term;
        }
        let term = hash_to_term(&Stemmer::create(Algorithm::English).stem(word));
        terms_by_word.insert(word.into(), term);
        term
    })
}

/// Makes a term of any text as it stands, without stemming it.
pub fn hash_to_term(text: &str) -> StemHash {
    xxh3_64(text.as_bytes()) as StemHash
}

#[cfg(test)]
mod tests {
    use super::Terms;

    #[test]
    fn texts_that_differ_only_in_form_have_the_same_terms() {
        let cases = [
            ("cam\u{e9}ra", "came\u{301}ra"),
            ("parsing queries", "parse_query"),
            ("src/main/java/org/CartTest.java", "tests/test_cart.py"),
            ("<b>Checkout</b> https://example.org/x", "checkout"),
        ];
        for (first, second) in cases {
            assert!(!Terms::of(first).is_empty(), "{first}");
            assert_eq!(Terms::of(first), Terms::of(second), "{first}");
        }
    }
}
