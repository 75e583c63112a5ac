//! Lays tests out in one file as a person would: imports, then helpers, and then the tests.

use crate::domain::WrittenTest;

/// This is the width to which the common formatters wrap.
const LINE_COLUMNS: usize = 88;

pub fn lay_out_tests(tests: &[WrittenTest]) -> String {
    let mut definitions: Vec<_> = tests.iter().flat_map(|test| &test.definitions).collect();
    definitions.sort_by_key(|(place, text)| (!text.starts_with("from __future__ "), *place));
    let mut parts = Vec::new();
    for (_, text) in definitions {
        add_definition(&mut parts, text);
    }
    for test in tests {
        let parameters = test.parameters.join(", ");
        let text = format!("def {}({parameters}):\n{}", test.name, test.body);
        parts.push(Part::Other(text));
    }

    let mut source = String::new();
    for (index, part) in parts.iter().enumerate() {
        let continues_imports = index > 0 && parts[index - 1].is_import() && part.is_import();
        if index > 0 && !continues_imports {
            source.push_str("\n\n");
        }
        source.push_str(&part.text());
        source.push('\n');
    }
    source
}

/// One statement at the top level of the file.
#[derive(PartialEq, Eq)]
enum Part {
    NamesFromModule { module: String, names: Vec<String> },
    Other(String),
}

/// The search imports each name on its own. Here those of one module share a statement again.
fn add_definition(parts: &mut Vec<Part>, text: &str) {
    let Some((module, name)) = imported_name(text) else {
        let part = Part::Other(text.into());
        if !parts.contains(&part) {
            parts.push(part);
        }
        return;
    };
    for part in parts.iter_mut() {
        if let Part::NamesFromModule {
            module: known_module,
            names,
        } = part
            && known_module == module
        {
            names.push(name.into());
            names.sort();
            names.dedup();
            return;
        }
    }
    parts.push(Part::NamesFromModule {
        module: module.into(),
        names: vec![name.into()],
    });
}

/// Reads `from module import name`. A wildcard can share its statement with no name.
fn imported_name(text: &str) -> Option<(&str, &str)> {
    let (module, name) = text.strip_prefix("from ")?.split_once(" import ")?;
    if name == "*" {
        return None;
    }
    Some((module, name))
}

impl Part {
    fn is_import(&self) -> bool {
        match self {
            Self::NamesFromModule { .. } => true,
            Self::Other(text) => text.starts_with("import ") || text.starts_with("from "),
        }
    }

    fn text(&self) -> String {
        match self {
            Self::Other(text) => text.clone(),
            Self::NamesFromModule { module, names } => {
                let on_one_line = format!("from {module} import {}", names.join(", "));
                if on_one_line.len() <= LINE_COLUMNS {
                    return on_one_line;
                }
                format!("from {module} import (\n    {},\n)", names.join(",\n    "))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use indoc::indoc;

    use super::*;

    #[test]
    fn tests_share_their_imports_and_helpers() {
        let test = |name: &str, definitions: &[(usize, &str)]| WrittenTest {
            name: name.into(),
            parameters: Vec::new(),
            body: "    pass".into(),
            definitions: definitions
                .iter()
                .map(|&(place, text)| (place, text.into()))
                .collect(),
        };
        let source = lay_out_tests(&[
            test("test_a", &[(1, "from shop import total"), (5, "RATE = 2")]),
            test(
                "test_b",
                &[
                    (0, "import pytest"),
                    (2, "from shop import discount"),
                    (3, "from shop import *"),
                    (5, "RATE = 2"),
                ],
            ),
        ]);
        let expected = indoc! {"
            import pytest
            from shop import discount, total
            from shop import *


            RATE = 2


            def test_a():
                pass


            def test_b():
                pass
        "};
        assert_eq!(source, expected);
    }
}
