//! Tells code from comments without parsing, which is too slow for every version of every file.

use std::ops::Range;

use memchr::{memmem, memrchr};

use crate::domain::text::extension;

struct Markers {
    line: &'static [&'static str],
    /// Openers and closers of what can span lines.
    blocks: &'static [(&'static str, &'static str)],
    quotes: &'static [u8],
}

const C_BLOCK: (&str, &str) = ("/*", "*/");
const PYTHON: Markers = Markers {
    line: &["#"],
    blocks: &[("\"\"\"", "\"\"\""), ("'''", "'''")],
    quotes: b"\"'",
};

fn markers(extension: &str) -> Markers {
    let (line, blocks, quotes): (&[_], &[_], &[u8]) = match extension {
        "py" | "pyi" | "pyx" | "pyw" => return PYTHON,
        "java" | "c" | "h" | "cc" | "cpp" | "cxx" | "hpp" | "hh" | "m" | "mm" | "cs" | "kt"
        | "kts" | "groovy" | "dart" | "swift" | "proto" | "scss" | "less" | "cu" | "sol"
        | "zig" | "d" => (&["//"], &[C_BLOCK], b"\"'"),
        "js" | "jsx" | "mjs" | "cjs" | "ts" | "tsx" | "go" => (&["//"], &[C_BLOCK], b"\"'`"),
        // A lone apostrophe is a lifetime or a symbol in these.
        "rs" | "scala" => (&["//"], &[C_BLOCK], b"\""),
        "php" => (&["//", "# "], &[C_BLOCK], b"\"'"),
        "css" => (&[], &[C_BLOCK], b"\"'"),
        "rb" => (&["#"], &[("=begin", "=end")], b"\"'"),
        "" | "sh" | "bash" | "zsh" | "fish" | "pl" | "pm" | "r" | "ex" | "exs" | "nix" | "tf"
        | "ps1" | "jl" | "nim" | "tcl" | "cr" | "coffee" => (&["#"], &[], b"\"'"),
        "sql" => (&["--"], &[C_BLOCK], b"\"'"),
        "lua" => (&["--"], &[("--[[", "]]")], b"\"'"),
        "hs" | "elm" => (&["--"], &[("{-", "-}")], b"\""),
        "ml" | "mli" => (&[], &[("(*", "*)")], b"\""),
        "clj" | "cljs" | "el" | "lisp" | "scm" => (&[";"], &[], b"\""),
        "erl" | "hrl" => (&["%"], &[], b"\""),
        "html" | "htm" | "vue" | "svelte" => (&[], &[("<!--", "-->")], b""),
        _ => (&[], &[], b""),
    };
    Markers {
        line,
        blocks,
        quotes,
    }
}

struct Block {
    bytes: Range<usize>,
    /// False for a Python string that is a value rather than a docstring.
    is_comment: bool,
}

/// Answers for single lines of one text, looking no further than asked.
pub struct CodeLines<'a> {
    text: &'a [u8],
    markers: Markers,
    blocks: Vec<Block>,
}

impl<'a> CodeLines<'a> {
    /// Only lines that end by the byte offset `until` may be asked about.
    pub fn new(path: &str, text: &'a [u8], until: usize) -> Self {
        let mut lines = Self {
            text,
            markers: markers(&extension(path)),
            blocks: Vec::new(),
        };
        lines.find_blocks(until);
        lines
    }

    /// Appends the line without its comments, and says whether that left anything.
    pub fn append_code(&self, line: Range<usize>, code: &mut Vec<u8>) -> bool {
        let (earlier, mut at) = (code.len(), line.start);
        let first = self
            .blocks
            .partition_point(|block| block.bytes.end <= line.start);
        for block in self.blocks[first..]
            .iter()
            .take_while(|block| block.bytes.start < line.end)
        {
            let (start, end) = (block.bytes.start.max(at), block.bytes.end.min(line.end));
            code.extend_from_slice(&self.text[at..if block.is_comment { start } else { end }]);
            at = end;
        }
        let rest = &self.text[at..line.end];
        code.extend_from_slice(&rest[..self.scan(rest).0]);
        !code[earlier..].trim_ascii().is_empty()
    }

    /// Jumps from opener to opener, and reads only the lines that have one.
    fn find_blocks(&mut self, until: usize) {
        let (text, mut at) = (self.text, 0);
        let kinds = self.markers.blocks;
        let finders: Vec<_> = kinds
            .iter()
            .map(|(open, close)| (memmem::Finder::new(open), memmem::Finder::new(close)))
            .collect();
        let find = |kind: usize, from: usize| {
            finders[kind]
                .0
                .find(text.get(from..until)?)
                .map(|offset| from + offset)
        };
        let mut next: Vec<_> = (0..kinds.len()).map(|kind| find(kind, 0)).collect();
        while let Some((start, kind)) = next
            .iter()
            .zip(0..)
            .filter_map(|(start, kind)| Some(((*start)?, kind)))
            .min()
        {
            let (open, close) = kinds[kind];
            let line_start = memrchr(b'\n', &text[at..start]).map_or(at, |offset| at + offset + 1);
            let before = &text[line_start..start];
            let mut resume = start + 1;
            if self.scan(before) == (before.len(), None) {
                let body = start + open.len();
                let end = finders[kind]
                    .1
                    .find(&text[body..])
                    .map_or(text.len(), |offset| body + offset + close.len());
                let is_comment = open != close || starts_statement(&text[..start]);
                let start = if open == close && is_comment {
                    line_start
                } else {
                    start
                };
                self.blocks.push(Block {
                    bytes: start..end,
                    is_comment,
                });
                (at, resume) = (end, end);
            }
            for (kind, next) in next
                .iter_mut()
                .enumerate()
                .filter(|(_, next)| next.is_some_and(|next| next < resume))
            {
                *next = find(kind, resume);
            }
        }
    }

    /// Where a line comment starts (the length, if none), and the quote left open at that point.
    fn scan(&self, piece: &[u8]) -> (usize, Option<u8>) {
        let (mut quote, mut at) = (None, 0);
        while let Some(&byte) = piece.get(at) {
            match quote {
                Some(_) if byte == b'\\' => at += 1,
                Some(open) if byte == open => quote = None,
                Some(_) => {}
                None if byte.is_ascii_alphanumeric() || byte == b' ' => {}
                None if self.markers.quotes.contains(&byte) => quote = Some(byte),
                None if self
                    .markers
                    .line
                    .iter()
                    .any(|marker| piece[at..].starts_with(marker.as_bytes())) =>
                {
                    return (at, None);
                }
                None => {}
            }
            at += 1;
        }
        (piece.len(), quote)
    }
}

/// Whether a Python string that follows `before` stands alone, which makes it a docstring.
fn starts_statement(before: &[u8]) -> bool {
    let line_start = memrchr(b'\n', before).map_or(0, |at| at + 1);
    let continues = before[..line_start]
        .trim_ascii_end()
        .last()
        .is_some_and(|last| b"([{,=+\\".contains(last));
    !continues && matches!(before[line_start..].trim_ascii(), b"" | b"r" | b"u" | b"R")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn code_of(path: &str, text: &str) -> Vec<String> {
        let lines = CodeLines::new(path, text.as_bytes(), text.len());
        let mut start = 0;
        let code = text.split_inclusive('\n').map(|line| {
            start += line.len();
            let mut code = Vec::new();
            lines.append_code(start - line.len()..start, &mut code);
            String::from_utf8(code).unwrap().trim().to_owned()
        });
        code.collect()
    }

    #[test]
    fn java_comments_go_and_lookalikes_in_strings_stay() {
        let text = "/** doc\n * more\n */ int a;\nglob(\"**/*.java\"); // why /*\nurl(\"http://x\");\n#b /* c */ + d\n";
        assert_eq!(
            code_of("A.java", text),
            [
                "",
                "",
                "int a;",
                "glob(\"**/*.java\");",
                "url(\"http://x\");",
                "#b  + d"
            ]
        );
    }

    #[test]
    fn python_docstrings_go_and_string_values_stay() {
        let text = "def f():\n    r\"\"\"Doc.\n    more\n    \"\"\"\n    q = '''\n# kept\n'''\n    return a // b  # why\n";
        assert_eq!(
            code_of("a.py", text),
            [
                "def f():",
                "",
                "",
                "",
                "q = '''",
                "# kept",
                "'''",
                "return a // b"
            ]
        );
    }

    #[test]
    fn a_c_directive_is_code() {
        assert_eq!(
            code_of("a.c", "#define A 1\n*p = 2;\n"),
            ["#define A 1", "*p = 2;"]
        );
    }
}
