//! Which lines differ between two texts.

use std::ops::Range;

use gix_diff::blob::{Algorithm, Diff, IndentHeuristic, IndentLevel, InternedInput};
use memchr::{memchr, memchr_iter, memrchr_iter};
use serde::{Deserialize, Serialize};

/// Equal lines kept around the differing middle, so that a hunk can slide to where git puts it.
const SLIDING_ROOM: usize = 8;

/// Lines `old` became lines `new`, counted from zero. One of the two may be empty.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Hunk {
    pub old: Range<u32>,
    pub new: Range<u32>,
}

/// The lines of one text, apart from the head and tail that it shares with the other.
pub struct Middle<'a> {
    pub text: &'a [u8],
    first_line: u32,
    /// Where each line starts, and where the last one ends.
    offsets: Vec<usize>,
}

impl<'a> Middle<'a> {
    fn new(text: &'a [u8], bytes: Range<usize>, first_line: u32) -> Self {
        let mut offsets = vec![bytes.start];
        offsets.extend(memchr_iter(b'\n', &text[bytes.clone()]).map(|at| bytes.start + at + 1));
        if offsets.last() != Some(&bytes.end) {
            offsets.push(bytes.end);
        }
        Self {
            text,
            first_line,
            offsets,
        }
    }

    /// Where a line of some hunk lies in the text.
    pub fn span(&self, line: u32) -> Range<usize> {
        let index = (line - self.first_line) as usize;
        self.offsets[index]..self.offsets[index + 1]
    }

    pub fn line(&self, line: u32) -> &'a [u8] {
        &self.text[self.span(line)]
    }

    /// Of the whole text.
    pub fn line_count(&self) -> u32 {
        let tail = &self.text[self.offsets[self.offsets.len() - 1]..];
        self.first_line + self.offsets.len() as u32 - 1 + count_lines(tail)
    }

    fn lines(&self) -> impl Iterator<Item = &'a [u8]> {
        self.offsets
            .windows(2)
            .map(|pair| &self.text[pair[0]..pair[1]])
    }
}

pub struct LineDiff<'a> {
    pub old: Middle<'a>,
    pub new: Middle<'a>,
}

impl<'a> LineDiff<'a> {
    /// Most edits are local, so the shared head and tail are never split into lines or hashed.
    pub fn new(old: &'a [u8], new: &'a [u8]) -> Self {
        let same = common_length(old.chunks(64).zip(new.chunks(64)), |a, b| {
            a.iter().zip(b).take_while(|(a, b)| a == b).count()
        });
        let head = memrchr_iter(b'\n', &old[..same])
            .nth(SLIDING_ROOM)
            .map_or(0, |at| at + 1);
        let backwards = old[same..].rchunks(64).zip(new[same..].rchunks(64));
        let mut tail = common_length(backwards, |a, b| {
            a.iter()
                .rev()
                .zip(b.iter().rev())
                .take_while(|(a, b)| a == b)
                .count()
        });
        for _ in 0..=SLIDING_ROOM {
            tail -= memchr(b'\n', &old[old.len() - tail..]).map_or(tail, |at| at + 1);
        }
        let first_line = count_lines(&old[..head]);
        Self {
            old: Middle::new(old, head..old.len() - tail, first_line),
            new: Middle::new(new, head..new.len() - tail, first_line),
        }
    }

    pub fn hunks(&self) -> Vec<Hunk> {
        self.hunks_by(|line| line)
    }

    /// As `git diff -w`.
    pub fn hunks_ignoring_whitespace(&self) -> Vec<Hunk> {
        self.hunks_by(line_hash)
    }

    fn hunks_by<K: std::hash::Hash + Eq + Default>(
        &self,
        key: impl Fn(&'a [u8]) -> K,
    ) -> Vec<Hunk> {
        let mut input = InternedInput::default();
        input.reserve(self.old.offsets.len() as u32, self.new.offsets.len() as u32);
        input.update_before(self.old.lines().map(&key));
        input.update_after(self.new.lines().map(&key));
        let mut diff = Diff::compute(Algorithm::Myers, &input);

        let mut examples = vec![&b""[..]; input.interner.num_tokens() as usize];
        for (token, line) in input
            .before
            .iter()
            .zip(self.old.lines())
            .chain(input.after.iter().zip(self.new.lines()))
        {
            examples[token.0 as usize] = line;
        }
        let indent = |token: gix_diff::blob::Token| {
            IndentLevel::for_ascii_line(examples[token.0 as usize].iter().copied(), 8)
        };
        diff.postprocess_with_heuristic(&input, IndentHeuristic::new(indent));

        let shift =
            |lines: Range<u32>| lines.start + self.old.first_line..lines.end + self.old.first_line;
        diff.hunks()
            .map(|hunk| Hunk {
                old: shift(hunk.before),
                new: shift(hunk.after),
            })
            .collect()
    }
}

/// Hashes a line without its whitespace. Stored patch ids depend on it, so it must never change.
pub fn line_hash(line: &[u8]) -> u64 {
    let visible = line
        .trim_ascii()
        .iter()
        .filter(|byte| !byte.is_ascii_whitespace());
    let fnv = visible.fold(0xcbf2_9ce4_8422_2325_u64, |hash, &byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
    });
    // Patch ids add these up, and sums of plain FNV values collide on lines that differ late.
    xxhash_rust::xxh3::xxh3_64(&fnv.to_le_bytes())
}

fn count_lines(text: &[u8]) -> u32 {
    memchr_iter(b'\n', text).count() as u32
        + u32::from(text.last().is_some_and(|&last| last != b'\n'))
}

/// Compares whole chunks, which is fast, and bytes only in the first chunk that differs.
fn common_length<'t>(
    chunks: impl Iterator<Item = (&'t [u8], &'t [u8])>,
    within: impl Fn(&[u8], &[u8]) -> usize,
) -> usize {
    let mut length = 0;
    for (a, b) in chunks {
        if a != b {
            return length + within(a, b);
        }
        length += a.len();
    }
    length
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn text() -> impl Strategy<Value = String> {
        "(a\n|b\n|  a\n|\n|long line of text\n){0,40}(a|b)?"
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn hunks_turn_the_old_text_into_the_new(head in text(), a in text(), b in text(), tail in text()) {
            let (old, new) = (format!("{head}{a}{tail}"), format!("{head}{b}{tail}"));
            let diff = LineDiff::new(old.as_bytes(), new.as_bytes());
            let mut lines: Vec<&[u8]> = old.split_inclusive('\n').map(str::as_bytes).collect();
            prop_assert_eq!(diff.old.line_count() as usize, lines.len());
            for hunk in diff.hunks().into_iter().rev() {
                lines.splice(hunk.old.start as usize..hunk.old.end as usize, hunk.new.map(|line| diff.new.line(line)));
            }
            prop_assert_eq!(lines.concat(), new.as_bytes());
        }
    }

    #[test]
    fn whitespace_can_be_ignored() {
        let diff = LineDiff::new(b"if a:\n  f(1,2)\nx\n", b"if a:\r\n\tf(1, 2)\r\ny\r\n");
        assert_eq!(
            diff.hunks(),
            [Hunk {
                old: 0..3,
                new: 0..3
            }]
        );
        assert_eq!(
            diff.hunks_ignoring_whitespace(),
            [Hunk {
                old: 2..3,
                new: 2..3
            }]
        );
    }
}
