//! Shows the lines of a source file in colour.

use std::ops::Range;

use bstr::ByteSlice;
use ratatui::style::Style;
use ratatui::text::Span;
use unicode_width::UnicodeWidthStr;

use crate::domain::text::printable_source;
use crate::ops::view::highlights::{self, Highlight, HighlightKind};
use crate::tui::theme::Theme;

/// No terminal is wider than this, and a minified line must not cost a frame.
const MAX_LINE_BYTES: usize = 4000;

/// Where a file's lines and coloured pieces lie. The text itself stays with the caller.
pub struct Colouring {
    lines: Vec<Range<usize>>,
    highlights: Vec<Highlight>,
}

impl Colouring {
    /// Finds the lines alone, which is quick enough for the drawing thread.
    pub fn plain(text: &[u8]) -> Self {
        let mut lines = Vec::new();
        let mut start = 0;
        for line in text.lines_with_terminator() {
            lines.push(start..start + line.len());
            start += line.len();
        }
        Self {
            lines,
            highlights: Vec::new(),
        }
    }

    /// Parses the file, which is slow for a large one.
    pub fn highlighted(path: &str, text: &[u8]) -> Self {
        Self {
            highlights: highlights::of_file(path, text),
            ..Self::plain(text)
        }
    }

    pub fn line_count(&self) -> u32 {
        self.lines.len() as u32
    }

    /// Gives a line of `text`, counted from one, without its first `skipped` characters.
    pub fn spans(
        &self,
        text: &[u8],
        line: u32,
        skipped: usize,
        theme: &Theme,
    ) -> Vec<Span<'static>> {
        let Some(bytes) = self.bytes_of_line(line) else {
            return Vec::new();
        };
        let end = bytes.end.min(bytes.start + MAX_LINE_BYTES + skipped);
        let mut builder = SpanBuilder {
            text,
            remaining: bytes.start..end,
            column: 0,
            characters_to_skip: skipped,
            spans: Vec::new(),
        };
        let first_highlight = self
            .highlights
            .partition_point(|highlight| highlight.bytes.end <= bytes.start);
        for highlight in &self.highlights[first_highlight..] {
            if highlight.bytes.start >= end {
                break;
            }
            builder.push_until(highlight.bytes.start, Style::new());
            builder.push_until(highlight.bytes.end, style_of(highlight.kind, theme));
        }
        builder.push_until(end, Style::new());
        builder.spans
    }

    fn bytes_of_line(&self, line: u32) -> Option<&Range<usize>> {
        let index = line.checked_sub(1)?;
        self.lines.get(index as usize)
    }
}

/// Cuts one line into styled spans, from left to right.
struct SpanBuilder<'a> {
    text: &'a [u8],
    /// The bytes of the line that are in no span yet.
    remaining: Range<usize>,
    /// The column that has been reached, which decides how wide a tab is.
    column: usize,
    characters_to_skip: usize,
    spans: Vec<Span<'static>>,
}

impl SpanBuilder<'_> {
    /// Adds the line's bytes up to the offset `end`, which may lie outside the line.
    fn push_until(&mut self, end: usize, style: Style) {
        let end = end.clamp(self.remaining.start, self.remaining.end);
        let source = self.text[self.remaining.start..end].to_str_lossy();
        let piece = printable_source(&source, self.column);
        let visible: String = piece.chars().skip(self.characters_to_skip).collect();
        self.spans.push(Span::styled(visible, style));

        self.remaining.start = end;
        self.column += piece.width();
        let character_count = piece.chars().count();
        self.characters_to_skip = self.characters_to_skip.saturating_sub(character_count);
    }
}

fn style_of(kind: HighlightKind, theme: &Theme) -> Style {
    match kind {
        HighlightKind::Keyword => theme.keyword,
        HighlightKind::StringLiteral => theme.string,
        HighlightKind::Comment => theme.comment,
        HighlightKind::Constant => theme.constant,
        HighlightKind::Function => theme.function,
        HighlightKind::Type => theme.type_name,
    }
}
