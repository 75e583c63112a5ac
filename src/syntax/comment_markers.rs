//! The table of how comments are written, by file extension.
//!
//! History is mined for every kind of source file, so the table covers many more languages than
//! forewarn has grammars for.

/// How the files of one extension write comments and strings.
pub(super) struct CommentMarkers {
    /// What starts a comment that runs to the end of its line.
    pub line_openers: &'static [&'static str],
    pub blocks: &'static [BlockMarkers],
    /// The bytes that open and close a string on one line.
    pub quotes: &'static [u8],
}

/// The two ends of something that can span lines.
pub(super) struct BlockMarkers {
    pub opener: &'static str,
    pub closer: &'static str,
    /// Whether this is a string, which is a comment only where it stands alone as a docstring.
    pub is_string: bool,
}

/// What may come before the opener of a docstring, apart from space.
pub(super) const DOCSTRING_PREFIXES: [&[u8]; 4] = [b"", b"r", b"u", b"R"];

/// After a line that ends in one of these, a string is a value and not a docstring.
pub(super) const CONTINUATION_BYTES: &[u8] = b"([{,=+\\";

const NO_BLOCKS: &[BlockMarkers] = &[];
const C_BLOCKS: &[BlockMarkers] = &[comment("/*", "*/")];
const HASKELL_BLOCKS: &[BlockMarkers] = &[comment("{-", "-}")];
const HTML_BLOCKS: &[BlockMarkers] = &[comment("<!--", "-->")];
const LUA_BLOCKS: &[BlockMarkers] = &[comment("--[[", "]]")];
const ML_BLOCKS: &[BlockMarkers] = &[comment("(*", "*)")];
const PYTHON_BLOCKS: &[BlockMarkers] = &[string("\"\"\""), string("'''")];
const RUBY_BLOCKS: &[BlockMarkers] = &[comment("=begin", "=end")];

const NO_QUOTES: &[u8] = b"";
/// This is for languages in which a lone apostrophe is a lifetime, a symbol or part of a name.
const DOUBLE_QUOTES: &[u8] = b"\"";
const BOTH_QUOTES: &[u8] = b"\"'";
const QUOTES_AND_BACKTICKS: &[u8] = b"\"'`";

/// The markers for an extension in lower case. A file without one is taken for a script.
pub(super) fn markers_for(extension: &str) -> CommentMarkers {
    match extension {
        "py" | "pyi" | "pyx" | "pyw" => markers(&["#"], PYTHON_BLOCKS, BOTH_QUOTES),
        "java" | "c" | "h" | "cc" | "cpp" | "cxx" | "hpp" | "hh" | "m" | "mm" | "cs" | "kt"
        | "kts" | "groovy" | "dart" | "swift" | "proto" | "scss" | "less" | "cu" | "sol"
        | "zig" | "d" => markers(&["//"], C_BLOCKS, BOTH_QUOTES),
        "js" | "jsx" | "mjs" | "cjs" | "ts" | "tsx" | "go" => {
            markers(&["//"], C_BLOCKS, QUOTES_AND_BACKTICKS)
        }
        "rs" | "scala" => markers(&["//"], C_BLOCKS, DOUBLE_QUOTES),
        "php" => markers(&["//", "# "], C_BLOCKS, BOTH_QUOTES),
        "css" => markers(&[], C_BLOCKS, BOTH_QUOTES),
        "rb" => markers(&["#"], RUBY_BLOCKS, BOTH_QUOTES),
        "" | "sh" | "bash" | "zsh" | "fish" | "pl" | "pm" | "r" | "ex" | "exs" | "nix" | "tf"
        | "ps1" | "jl" | "nim" | "tcl" | "cr" | "coffee" => markers(&["#"], NO_BLOCKS, BOTH_QUOTES),
        "sql" => markers(&["--"], C_BLOCKS, BOTH_QUOTES),
        "lua" => markers(&["--"], LUA_BLOCKS, BOTH_QUOTES),
        "hs" | "elm" => markers(&["--"], HASKELL_BLOCKS, DOUBLE_QUOTES),
        "ml" | "mli" => markers(&[], ML_BLOCKS, DOUBLE_QUOTES),
        "clj" | "cljs" | "el" | "lisp" | "scm" => markers(&[";"], NO_BLOCKS, DOUBLE_QUOTES),
        "erl" | "hrl" => markers(&["%"], NO_BLOCKS, DOUBLE_QUOTES),
        "html" | "htm" | "vue" | "svelte" => markers(&[], HTML_BLOCKS, NO_QUOTES),
        _ => markers(&[], NO_BLOCKS, NO_QUOTES),
    }
}

/// Whether files of this extension mark their blocks by indentation, and never by braces.
pub(super) fn has_indented_blocks(extension: &str) -> bool {
    matches!(extension, "py" | "pyi" | "pyx" | "pyw")
}

fn markers(
    line_openers: &'static [&'static str],
    blocks: &'static [BlockMarkers],
    quotes: &'static [u8],
) -> CommentMarkers {
    CommentMarkers {
        line_openers,
        blocks,
        quotes,
    }
}

const fn comment(opener: &'static str, closer: &'static str) -> BlockMarkers {
    BlockMarkers {
        opener,
        closer,
        is_string: false,
    }
}

const fn string(delimiter: &'static str) -> BlockMarkers {
    BlockMarkers {
        opener: delimiter,
        closer: delimiter,
        is_string: true,
    }
}
