//! How files of Python tests are named, read and edited.

use crate::domain::TestId;
use crate::language::generation::grafting::{
    DEFAULT_INDENTATION, main_class, new_members_text, reindented,
};
use crate::language::generation::{Snippet, TestFile, TestSyntax};
use crate::languages::python::grammar::PythonGrammar;
use crate::syntax::{Parsed, Piece, PieceKind};

pub struct PythonTestSyntax;

impl TestSyntax for PythonTestSyntax {
    fn parse<'a>(&self, source: &'a str) -> Parsed<'a> {
        Parsed::new(&PythonGrammar, source.as_bytes())
    }

    fn new_file_name(&self, tested: &str, tag: &str) -> String {
        format!("test_{}_{tag}.py", tested.trim_start_matches('_'))
    }

    fn suite_id(&self, file: &TestFile) -> TestId {
        TestId(file.path.clone())
    }

    fn test_id_prefix(&self, path: &str, _package: &str) -> String {
        format!("{path}::")
    }

    fn names_class_after_file(&self) -> bool {
        false
    }

    fn empty_class_body(&self) -> Option<&'static str> {
        Some("pass")
    }

    fn code_block_label(&self) -> &'static str {
        "python"
    }

    fn endings_for_cut_code(&self) -> &'static [&'static str] {
        &["\n"]
    }

    fn add_definition(&self, file: &mut TestFile, definition: Snippet) {
        let pieces = file.pieces();
        let kind = definition.piece.kind;
        if kind == PieceKind::Function && definition.text().contains("(self") {
            return add_method(file, &pieces, definition);
        }
        let Some(name) = &definition.piece.name else {
            return;
        };
        match pieces
            .iter()
            .find(|piece| piece.name.as_ref() == Some(name))
        {
            Some(class) if kind == PieceKind::Class => {
                add_members(file, class, definition.code, &definition.piece.members);
            }
            Some(_) => {}
            // A copy of the code under test would be tested in its place.
            None if is_imported(file, &pieces, name) => {}
            None => {
                file.source = format!("{}\n\n\n{}\n", file.source.trim_end(), definition.text());
            }
        }
    }
}

/// Adds a method that came without its class.
fn add_method(file: &mut TestFile, pieces: &[Piece], method: Snippet) {
    match main_class(file, pieces) {
        Some(class) => add_members(file, class, method.code, std::slice::from_ref(method.piece)),
        None => {
            let text = reindented(method, DEFAULT_INDENTATION);
            file.source += &format!("\n\nclass TestGenerated:\n{text}\n");
        }
    }
}

fn add_members(file: &mut TestFile, class: &Piece, code: &str, members: &[Piece]) {
    let text = new_members_text(file, class, code, members);
    file.source.insert_str(class.bytes.end, &text);
}

fn is_imported(file: &TestFile, pieces: &[Piece], name: &str) -> bool {
    pieces
        .iter()
        .filter(|piece| piece.kind == PieceKind::Import)
        .flat_map(|import| file.source[import.bytes.clone()].split([' ', ',', '(', ')', '\n']))
        .any(|word| word == name)
}
