//! Finds the outermost functions with a lexer alone, so that those of no interest need not be parsed.

use std::ops::Range;

use memchr::memchr;

use super::GrammarKind;

/// Whole lines, counted from zero, with the bytes that can be left out.
#[derive(Clone)]
pub struct Function {
    pub lines: Range<u32>,
    bytes: Range<usize>,
    /// Its first byte, which in Java lies before those that can be left out.
    start: usize,
}

impl Function {
    /// Whether `next` is its sibling, with nothing but comments between them.
    pub fn adjoins(&self, next: &Self, language: GrammarKind, text: &[u8]) -> bool {
        let column =
            |at: usize| at - memchr::memrchr(b'\n', &text[..at]).map_or(0, |line| line + 1);
        match language {
            GrammarKind::Java => marks(language, &text[self.bytes.end + 1..next.start])
                .next()
                .is_none(),
            GrammarKind::Python => {
                column(self.start) == column(next.start)
                    && marks(language, &text[self.bytes.end..next.start])
                        .next()
                        .is_none()
            }
        }
    }

    /// One function in place of all from this to `last`.
    pub fn through(&self, last: &Self) -> Self {
        Self {
            lines: self.lines.start..last.lines.end,
            bytes: self.bytes.start..last.bytes.end,
            start: self.start,
        }
    }
}

/// A byte of code: not space, and not in a comment. A string is its opening quote.
#[derive(Clone, Copy)]
struct Mark {
    at: usize,
    end: usize,
    line: u32,
    /// How many brackets are open before it.
    depth: u32,
}

fn marks(language: GrammarKind, text: &[u8]) -> impl Iterator<Item = Mark> {
    let (mut at, mut line, mut depth) = (0, 0, 0_u32);
    std::iter::from_fn(move || {
        loop {
            let rest = text.get(at..).filter(|rest| !rest.is_empty())?;
            let (length, is_code) = match (rest, language) {
                ([b'#', ..], GrammarKind::Python) | ([b'/', b'/', ..], GrammarKind::Java) => {
                    (memchr(b'\n', rest).unwrap_or(rest.len()), false)
                }
                ([b'/', b'*', ..], GrammarKind::Java) => (
                    memchr::memmem::find(&rest[2..], b"*/").map_or(rest.len(), |end| end + 4),
                    false,
                ),
                ([b'"' | b'\'', ..], _) => (string_length(rest), true),
                _ => (1, !rest[0].is_ascii_whitespace()),
            };
            let mark = Mark {
                at,
                end: at + length,
                line,
                depth,
            };
            depth = (depth + u32::from(b"([{".contains(&rest[0])))
                .saturating_sub(b")]}".contains(&rest[0]).into());
            (at, line) = (
                mark.end,
                line + rest[..length].iter().filter(|byte| **byte == b'\n').count() as u32,
            );
            if is_code {
                return Some(mark);
            }
        }
    })
}

pub(super) fn nests_deeper_than(limit: u32, language: GrammarKind, text: &[u8]) -> bool {
    marks(language, text).any(|mark| mark.depth > limit)
}

fn string_length(text: &[u8]) -> usize {
    let quote = &text[..if text.starts_with(&[text[0]; 3]) {
        3
    } else {
        1
    }];
    let mut at = quote.len();
    while at < text.len() && !text[at..].starts_with(quote) {
        at += 1 + usize::from(text[at] == b'\\');
    }
    text.len().min(at + quote.len())
}

pub fn functions(language: GrammarKind, text: &[u8]) -> Vec<Function> {
    let (mut found, mut open) = (Vec::new(), None::<(Mark, usize)>);
    let (mut last, mut statement) = (
        Mark {
            at: 0,
            end: 0,
            line: 0,
            depth: 0,
        },
        None::<Mark>,
    );
    let mut close = |first: Mark, bytes: Range<usize>| {
        let breaks = memchr::memchr_iter(b'\n', &text[first.at..bytes.end]).count() as u32;
        found.push(Function {
            lines: first.line..first.line + breaks + 1,
            bytes,
            start: first.at,
        });
    };
    for mark in marks(language, text) {
        let line_break =
            memchr::memrchr(b'\n', &text[last.end..mark.at]).map(|at| last.end + at + 1);
        match (language, line_break.or((last.end == 0).then_some(0))) {
            (GrammarKind::Python, Some(start))
                if mark.depth == 0 && (last.end == 0 || text[last.at] != b'\\') =>
            {
                if let Some((first, _)) = open.take_if(|(_, indent)| mark.at - start <= *indent) {
                    close(first, first.at..last.end);
                }
                // Decorators start the function.
                let (first, rest) = (statement.take().unwrap_or(mark), &text[mark.at..]);
                statement = rest.starts_with(b"@").then_some(first);
                open = open.or(
                    (rest.starts_with(b"def ") || rest.starts_with(b"async def "))
                        .then_some((first, mark.at - start)),
                );
            }
            (GrammarKind::Java, _) => match (text[mark.at], open) {
                (b'}', Some((first, body))) if mark.depth == first.depth + 1 => {
                    close(first, body..mark.at);
                    open = None;
                }
                (b'{', None) if text[last.at] == b')' => {
                    open = Some((
                        Mark {
                            depth: mark.depth,
                            ..statement.unwrap_or(mark)
                        },
                        mark.end,
                    ))
                }
                (b'{' | b'}' | b';', _) => statement = None,
                _ => statement = statement.or(Some(mark)),
            },
            _ => {}
        }
        statement = statement.filter(|_| {
            language == GrammarKind::Python || (open.is_none() && text[mark.at] != b'}')
        });
        last = mark;
    }
    open.filter(|_| language == GrammarKind::Python)
        .into_iter()
        .for_each(|(first, _)| close(first, first.at..last.end));
    found.dedup_by_key(|function| function.lines.start);
    found
}

/// The text with these functions emptied. Every line keeps its number.
pub fn without(language: GrammarKind, text: &[u8], functions: &[Function]) -> Vec<u8> {
    let (mut short, mut copied) = (Vec::new(), 0);
    for (number, Function { bytes, .. }) in functions.iter().enumerate() {
        short.extend_from_slice(&text[copied..bytes.start]);
        if language == GrammarKind::Python {
            short.extend(format!("def _skimmed_{number}(): pass").bytes());
        }
        short.extend(text[bytes.clone()].iter().filter(|byte| **byte == b'\n'));
        copied = bytes.end;
    }
    [&short, &text[copied..]].concat()
}
