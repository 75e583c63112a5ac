//! A source file as coloured lines.

use std::ops::Range;

use bstr::ByteSlice;
use ratatui::style::Style;
use ratatui::text::Span;
use unicode_width::UnicodeWidthStr;

use super::theme::Theme;
use crate::domain::text::printable_source;
use crate::syntax::{Highlight, Token};

/// No terminal is wider, and a minified line must not cost a frame.
const MAX_LINE_BYTES: usize = 4000;

#[derive(Default)]
pub struct Colouring {
    lines: Vec<Range<usize>>,
    highlights: Vec<Highlight>,
}

impl Colouring {
    pub fn plain(text: &[u8]) -> Self {
        let range = |start: &mut usize, line: &[u8]| {
            Some(std::mem::replace(start, *start + line.len())..*start)
        };
        Self {
            lines: text.lines_with_terminator().scan(0, range).collect(),
            highlights: Vec::new(),
        }
    }

    /// Slow for a large file.
    pub fn of(path: &str, text: &[u8]) -> Self {
        Self {
            highlights: crate::languages::highlights(path, text),
            ..Self::plain(text)
        }
    }

    pub fn line_count(&self) -> u32 {
        self.lines.len() as u32
    }

    /// A line of `text`, counted from one, without its first `skipped` characters.
    pub fn spans(
        &self,
        text: &[u8],
        line: u32,
        mut skipped: usize,
        theme: &Theme,
    ) -> Vec<Span<'static>> {
        let Some(whole) = self.lines.get((line as usize).wrapping_sub(1)) else {
            return Vec::new();
        };
        let (mut at, end) = (
            whole.start,
            whole.end.min(whole.start + MAX_LINE_BYTES + skipped),
        );
        let (mut spans, mut column) = (Vec::new(), 0);
        let mut push = |to: usize, style| {
            let piece = printable_source(&text[at..to.clamp(at, end)].to_str_lossy(), column);
            (at, column) = (to.clamp(at, end), column + piece.width());
            spans.push(Span::styled(
                piece.chars().skip(skipped).collect::<String>(),
                style,
            ));
            skipped = skipped.saturating_sub(piece.chars().count());
        };
        let first = self
            .highlights
            .partition_point(|found| found.bytes.end <= whole.start);
        for found in self.highlights[first..]
            .iter()
            .take_while(|found| found.bytes.start < end)
        {
            push(found.bytes.start, Style::new());
            push(found.bytes.end, style(found.token, theme));
        }
        push(end, Style::new());
        spans
    }
}

fn style(token: Token, theme: &Theme) -> Style {
    match token {
        Token::Keyword => theme.keyword,
        Token::Text => theme.string,
        Token::Comment => theme.comment,
        Token::Constant => theme.constant,
        Token::Function => theme.function,
        Token::Type => theme.type_name,
    }
}
