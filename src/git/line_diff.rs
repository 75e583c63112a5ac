//! Finds the lines that differ between two texts.

use std::ops::Range;

use gix_diff::blob::{
    Algorithm, Diff, IndentHeuristic, IndentLevel, InternedInput, Interner, Token,
};
use memchr::{memchr_iter, memrchr_iter};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

/// This many equal lines are kept on each side of the part that differs, so that a hunk can slide
/// to where git puts it.
const CONTEXT_LINES: usize = 8;
/// Texts are compared in chunks of this size, which is faster than byte by byte.
const CHUNK_BYTES: usize = 64;
const TAB_WIDTH: u8 = 8;
const FNV_OFFSET_BASIS: u64 = 0xcbf2_9ce4_8422_2325;
const FNV_PRIME: u64 = 0x100_0000_01b3;

/// Says that the lines `old` became the lines `new`. Lines are counted from zero, and one of the
/// two ranges may be empty.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Hunk {
    pub old: Range<u32>,
    pub new: Range<u32>,
}

/// Two texts, prepared for comparing.
pub struct LineDiff<'a> {
    pub old: DiffSide<'a>,
    pub new: DiffSide<'a>,
    /// The lines of the two middles, with one token for each distinct line.
    tokens: InternedInput<&'a [u8]>,
}

/// One of the two texts. Only its middle is split into lines, and not the head and the tail that it
/// shares with the other.
pub struct DiffSide<'a> {
    pub text: &'a [u8],
    /// The number of lines before the middle.
    head_lines: u32,
    /// Where each line of the middle starts, and where the last one ends.
    offsets: Vec<usize>,
}

impl<'a> LineDiff<'a> {
    /// Most edits are local, so the shared head and tail are never split into lines or hashed.
    pub fn new(old: &'a [u8], new: &'a [u8]) -> Self {
        let prefix_length = common_prefix_length(old, new);
        let suffix_length = common_suffix_length(&old[prefix_length..], &new[prefix_length..]);
        let head = without_last_lines(&old[..prefix_length]);
        let tail = without_first_lines(&old[old.len() - suffix_length..]);
        let head_lines = count_lines(head);
        let old = DiffSide::new(old, head.len()..old.len() - tail.len(), head_lines);
        let new = DiffSide::new(new, head.len()..new.len() - tail.len(), head_lines);
        let mut tokens = InternedInput::default();
        tokens.reserve(old.offsets.len() as u32, new.offsets.len() as u32);
        tokens.update_before(old.middle_lines());
        tokens.update_after(new.middle_lines());
        Self { old, new, tokens }
    }

    pub fn hunks(&self) -> Vec<Hunk> {
        let tokens = &self.tokens;
        let count = tokens.interner.num_tokens();
        self.hunks_between(&tokens.before, &tokens.after, count, |token| {
            tokens.interner[token]
        })
    }

    /// The hunks that `git diff -w` gives.
    pub fn hunks_ignoring_whitespace(&self) -> Vec<Hunk> {
        // Lines that differ only in spacing are merged into one token. Most lines are in both texts,
        // so each distinct one is hashed only once.
        let lines = &self.tokens.interner;
        let mut hashes = Interner::new(lines.num_tokens() as usize);
        let merged_tokens: Vec<Token> = (0..lines.num_tokens())
            .map(|number| hashes.intern(line_hash(lines[Token(number)])))
            .collect();
        let merged = |token: &Token| merged_tokens[token.0 as usize];
        let old = Vec::from_iter(self.tokens.before.iter().map(merged));
        let new = Vec::from_iter(self.tokens.after.iter().map(merged));

        // Indentation decides where a hunk slides to, so each merged token stands for its last line.
        let mut last_lines: Vec<&[u8]> = vec![b""; hashes.num_tokens() as usize];
        for token in self.tokens.before.iter().chain(&self.tokens.after) {
            last_lines[merged(token).0 as usize] = lines[*token];
        }
        self.hunks_between(&old, &new, hashes.num_tokens(), |token| {
            last_lines[token.0 as usize]
        })
    }

    /// Compares two lists of tokens. `line_of` gives the line that a token stands for.
    fn hunks_between(
        &self,
        old: &[Token],
        new: &[Token],
        token_count: u32,
        line_of: impl Fn(Token) -> &'a [u8],
    ) -> Vec<Hunk> {
        let mut diff = Diff::default();
        diff.compute_with(Algorithm::Myers, old, new, token_count);
        let indentation =
            |token| IndentLevel::for_ascii_line(line_of(token).iter().copied(), TAB_WIDTH);
        diff.postprocess_with(old, new, IndentHeuristic::new(indentation));
        diff.hunks()
            .map(|hunk| Hunk {
                old: self.old.in_whole_text(hunk.before),
                new: self.new.in_whole_text(hunk.after),
            })
            .collect()
    }
}

impl<'a> DiffSide<'a> {
    fn new(text: &'a [u8], middle: Range<usize>, head_lines: u32) -> Self {
        let line_breaks = memchr_iter(b'\n', &text[middle.clone()]);
        let mut offsets = vec![middle.start];
        offsets.extend(line_breaks.map(|offset| middle.start + offset + 1));
        if offsets.last() != Some(&middle.end) {
            offsets.push(middle.end);
        }
        Self {
            text,
            head_lines,
            offsets,
        }
    }

    /// Where a line lies in the text. The line must belong to a hunk.
    pub fn byte_range(&self, line: u32) -> Range<usize> {
        let index = (line - self.head_lines) as usize;
        self.offsets[index]..self.offsets[index + 1]
    }

    /// A line with its ending. The line must belong to a hunk.
    pub fn line(&self, line: u32) -> &'a [u8] {
        &self.text[self.byte_range(line)]
    }

    /// The number of lines in the whole text.
    pub fn line_count(&self) -> u32 {
        let middle_lines = self.offsets.len() - 1;
        let tail = &self.text[self.offsets[middle_lines]..];
        self.head_lines + middle_lines as u32 + count_lines(tail)
    }

    fn middle_lines(&self) -> impl Iterator<Item = &'a [u8]> {
        self.offsets
            .array_windows()
            .map(|[start, end]| &self.text[*start..*end])
    }

    fn in_whole_text(&self, middle_lines: Range<u32>) -> Range<u32> {
        middle_lines.start + self.head_lines..middle_lines.end + self.head_lines
    }
}

/// Hashes a line without its whitespace. Stored patch ids depend on this, so it must never change.
pub fn line_hash(line: &[u8]) -> u64 {
    let mut fnv = FNV_OFFSET_BASIS;
    for byte in line.trim_ascii() {
        if !byte.is_ascii_whitespace() {
            fnv = (fnv ^ u64::from(*byte)).wrapping_mul(FNV_PRIME);
        }
    }
    // Patch ids add these up, and sums of plain FNV values collide on lines that differ late.
    xxh3_64(&fnv.to_le_bytes())
}

fn count_lines(text: &[u8]) -> u32 {
    let has_unended_line = !text.is_empty() && !text.ends_with(b"\n");
    memchr_iter(b'\n', text).count() as u32 + u32::from(has_unended_line)
}

/// Cuts off the unfinished line at the end of a shared prefix, and [`CONTEXT_LINES`] before it.
fn without_last_lines(prefix: &[u8]) -> &[u8] {
    match memrchr_iter(b'\n', prefix).nth(CONTEXT_LINES) {
        Some(line_break) => &prefix[..=line_break],
        None => &[],
    }
}

/// Cuts off the rest of a line at the start of a shared suffix, and [`CONTEXT_LINES`] after it.
fn without_first_lines(suffix: &[u8]) -> &[u8] {
    match memchr_iter(b'\n', suffix).nth(CONTEXT_LINES) {
        Some(line_break) => &suffix[line_break + 1..],
        None => &[],
    }
}

fn common_prefix_length(old: &[u8], new: &[u8]) -> usize {
    let mut length = 0;
    for (old_chunk, new_chunk) in old.chunks(CHUNK_BYTES).zip(new.chunks(CHUNK_BYTES)) {
        if old_chunk != new_chunk {
            let bytes = old_chunk.iter().zip(new_chunk);
            return length + bytes.take_while(|(old, new)| old == new).count();
        }
        length += old_chunk.len();
    }
    length
}

fn common_suffix_length(old: &[u8], new: &[u8]) -> usize {
    let mut length = 0;
    for (old_chunk, new_chunk) in old.rchunks(CHUNK_BYTES).zip(new.rchunks(CHUNK_BYTES)) {
        if old_chunk != new_chunk {
            let bytes = old_chunk.iter().rev().zip(new_chunk.iter().rev());
            return length + bytes.take_while(|(old, new)| old == new).count();
        }
        length += old_chunk.len();
    }
    length
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    /// Texts with many repeated lines, and sometimes without a final line break.
    fn any_text() -> impl Strategy<Value = String> {
        "(a\n|b\n|  a\n|\n|long line of text\n){0,40}(a|b)?"
    }

    fn with_fixed_seed() -> ProptestConfig {
        ProptestConfig {
            rng_seed: RngSeed::Fixed(1),
            ..ProptestConfig::default()
        }
    }

    proptest! {
        #![proptest_config(with_fixed_seed())]

        #[test]
        fn hunks_turn_the_old_text_into_the_new(
            head in any_text(),
            old_middle in any_text(),
            new_middle in any_text(),
            tail in any_text(),
        ) {
            let old = format!("{head}{old_middle}{tail}");
            let new = format!("{head}{new_middle}{tail}");
            let diff = LineDiff::new(old.as_bytes(), new.as_bytes());
            let mut lines: Vec<&[u8]> = old.split_inclusive('\n').map(str::as_bytes).collect();
            prop_assert_eq!(diff.old.line_count() as usize, lines.len());

            for hunk in diff.hunks().into_iter().rev() {
                let replaced = hunk.old.start as usize..hunk.old.end as usize;
                lines.splice(replaced, hunk.new.map(|line| diff.new.line(line)));
            }
            prop_assert_eq!(lines.concat(), new.as_bytes());
        }
    }

    #[test]
    fn whitespace_can_be_ignored() {
        let diff = LineDiff::new(b"if a:\n  f(1,2)\nx\n", b"if a:\r\n\tf(1, 2)\r\ny\r\n");
        let all_lines = Hunk {
            old: 0..3,
            new: 0..3,
        };
        let last_line = Hunk {
            old: 2..3,
            new: 2..3,
        };
        assert_eq!(diff.hunks(), [all_lines]);
        assert_eq!(diff.hunks_ignoring_whitespace(), [last_line]);
    }
}
