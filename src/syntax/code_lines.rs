//! Tells code from comments without parsing, which is too slow for every version of every file.

use std::ops::Range;

use memchr::memmem::Finder;
use memchr::memrchr;

use super::comment_markers::{
    BlockMarkers, CONTINUATION_BYTES, CommentMarkers, DOCSTRING_PREFIXES, markers_for,
};
use crate::domain::text::extension;

/// Gives the code on single lines of one text, and reads no further into it than it must.
pub struct CodeLines<'a> {
    text: &'a [u8],
    markers: CommentMarkers,
    /// The blocks of the text, in order.
    blocks: Vec<Block>,
}

/// A comment or a string of a kind that can span lines.
struct Block {
    bytes: Range<usize>,
    /// This is false for a string that is a value rather than a docstring.
    is_comment: bool,
}

impl<'a> CodeLines<'a> {
    /// Only lines that end by the byte offset `until` may be asked about.
    pub fn new(path: &str, text: &'a [u8], until: usize) -> Self {
        let markers = markers_for(&extension(path));
        let blocks = find_blocks(&markers, text, until);
        Self {
            text,
            markers,
            blocks,
        }
    }

    /// Appends the line without its comments, and says whether that left more than space.
    pub fn append_code(&self, line: Range<usize>, code: &mut Vec<u8>) -> bool {
        let earlier_length = code.len();
        let mut offset = line.start;
        let first_block = self
            .blocks
            .partition_point(|block| block.bytes.end <= line.start);
        for block in &self.blocks[first_block..] {
            if block.bytes.start >= line.end {
                break;
            }
            let start = block.bytes.start.max(offset);
            let end = block.bytes.end.min(line.end);
            let code_end = if block.is_comment { start } else { end };
            code.extend_from_slice(&self.text[offset..code_end]);
            offset = end;
        }
        let rest = &self.text[offset..line.end];
        match scan_line(&self.markers, rest) {
            LineEnd::Comment { start } => code.extend_from_slice(&rest[..start]),
            LineEnd::Code | LineEnd::String => code.extend_from_slice(rest),
        }
        !code[earlier_length..].trim_ascii().is_empty()
    }
}

/// The search of a text for the blocks of one kind.
struct BlockSearch {
    markers: &'static BlockMarkers,
    opener: Finder<'static>,
    closer: Finder<'static>,
    /// The offset of the next opener, which may turn out to lie in a string or a line comment.
    next_opener: Option<usize>,
}

impl BlockSearch {
    fn new(markers: &'static BlockMarkers, searched: &[u8]) -> Self {
        let opener = Finder::new(markers.opener);
        Self {
            markers,
            next_opener: opener.find(searched),
            opener,
            closer: Finder::new(markers.closer),
        }
    }

    /// Passes over the openers that start before `offset`.
    fn skip_to(&mut self, searched: &[u8], offset: usize) {
        if self.next_opener.is_some_and(|next| next < offset) {
            let rest = searched.get(offset..).unwrap_or_default();
            self.next_opener = self.opener.find(rest).map(|found| offset + found);
        }
    }

    /// The block whose opener is at `start`. A docstring takes in its prefix, from `line_start`.
    fn block_at(&self, text: &[u8], start: usize, line_start: usize) -> Block {
        let body_start = start + self.markers.opener.len();
        let end = match self.closer.find(&text[body_start..]) {
            Some(body_length) => body_start + body_length + self.markers.closer.len(),
            None => text.len(),
        };
        if self.markers.is_string && string_stands_alone(&text[..start]) {
            return Block {
                bytes: line_start..end,
                is_comment: true,
            };
        }
        Block {
            bytes: start..end,
            is_comment: !self.markers.is_string,
        }
    }
}

/// Finds the blocks that open before `until`. It jumps from opener to opener, and so reads only
/// the lines that have one.
fn find_blocks(markers: &CommentMarkers, text: &[u8], until: usize) -> Vec<Block> {
    let searched = text.get(..until).unwrap_or_default();
    let mut searches: Vec<_> = markers
        .blocks
        .iter()
        .map(|block_markers| BlockSearch::new(block_markers, searched))
        .collect();
    let mut blocks = Vec::new();
    let mut end_of_last_block = 0;
    while let Some((start, search)) = earliest_opener(&searches) {
        let line_start = end_of_last_block + start_of_last_line(&text[end_of_last_block..start]);
        let mut resume_at = start + 1;
        if scan_line(markers, &text[line_start..start]) == LineEnd::Code {
            let block = search.block_at(text, start, line_start);
            end_of_last_block = block.bytes.end;
            resume_at = block.bytes.end;
            blocks.push(block);
        }
        for search in &mut searches {
            search.skip_to(searched, resume_at);
        }
    }
    blocks
}

/// The offset of the next opener of any kind, and the search that found it.
fn earliest_opener(searches: &[BlockSearch]) -> Option<(usize, &BlockSearch)> {
    searches
        .iter()
        .filter_map(|search| Some((search.next_opener?, search)))
        .min_by_key(|(start, _)| *start)
}

/// What the end of a part of a line lies in.
#[derive(PartialEq, Eq)]
enum LineEnd {
    Code,
    String,
    Comment { start: usize },
}

/// Reads a part of a line that starts in code and holds no block.
fn scan_line(markers: &CommentMarkers, part: &[u8]) -> LineEnd {
    let mut open_quote = None;
    let mut offset = 0;
    while let Some(&byte) = part.get(offset) {
        if let Some(quote) = open_quote {
            if byte == b'\\' {
                offset += 1;
            } else if byte == quote {
                open_quote = None;
            }
        } else if byte.is_ascii_alphanumeric() || byte == b' ' {
            // Most bytes are of this kind, and no marker starts with one.
        } else if markers.quotes.contains(&byte) {
            open_quote = Some(byte);
        } else if opens_line_comment(markers, &part[offset..]) {
            return LineEnd::Comment { start: offset };
        }
        offset += 1;
    }
    match open_quote {
        Some(_) => LineEnd::String,
        None => LineEnd::Code,
    }
}

fn opens_line_comment(markers: &CommentMarkers, text: &[u8]) -> bool {
    markers
        .line_openers
        .iter()
        .any(|opener| text.starts_with(opener.as_bytes()))
}

/// Whether a string that follows `before` is a statement by itself, which makes it a docstring.
fn string_stands_alone(before: &[u8]) -> bool {
    let (earlier_lines, prefix) = before.split_at(start_of_last_line(before));
    let continues_earlier_line = earlier_lines
        .trim_ascii_end()
        .last()
        .is_some_and(|last| CONTINUATION_BYTES.contains(last));
    !continues_earlier_line && DOCSTRING_PREFIXES.contains(&prefix.trim_ascii())
}

fn start_of_last_line(text: &[u8]) -> usize {
    match memrchr(b'\n', text) {
        Some(line_break) => line_break + 1,
        None => 0,
    }
}

#[cfg(test)]
mod tests {
    use indoc::indoc;

    use super::*;

    /// The code on each line of the text, trimmed.
    fn code_of(path: &str, text: &str) -> Vec<String> {
        let code_lines = CodeLines::new(path, text.as_bytes(), text.len());
        let mut found = Vec::new();
        let mut start = 0;
        for line in text.split_inclusive('\n') {
            let mut code = Vec::new();
            code_lines.append_code(start..start + line.len(), &mut code);
            found.push(String::from_utf8(code).unwrap().trim().to_owned());
            start += line.len();
        }
        found
    }

    #[test]
    fn comments_go_and_lookalikes_in_strings_stay() {
        let text = indoc! {r#"
            /** doc
             * more
             */ int a;
            glob("**/*.c"); // why /*
            url("http://x");
            #b /* c */ + d
        "#};
        let expected = [
            "",
            "",
            "int a;",
            r#"glob("**/*.c");"#,
            r#"url("http://x");"#,
            "#b  + d",
        ];
        assert_eq!(code_of("A.java", text), expected);
    }

    #[test]
    fn docstrings_go_and_string_values_stay() {
        let text = indoc! {r#"
            def f():
                r"""Doc.
                more
                """
                q = '''
            # kept
            '''
                return a // b  # why
        "#};
        let expected = [
            "def f():",
            "",
            "",
            "",
            "q = '''",
            "# kept",
            "'''",
            "return a // b",
        ];
        assert_eq!(code_of("a.py", text), expected);
    }

    #[test]
    fn a_c_directive_is_code() {
        let text = indoc! {"
            #define A 1
            *p = 2;
        "};
        assert_eq!(code_of("a.c", text), ["#define A 1", "*p = 2;"]);
    }
}
