//! How Python files reach each other, and which of them pytest searches for tests.

mod modules;

use std::path::Path;

use bstr::ByteSlice;
use rustc_hash::FxHashMap;

pub use modules::Modules;

use crate::domain::text::{file_name, folder};
use crate::language::imports::{FileImport, ImportRules, SuiteNaming, SummarizedFile};

/// Pytest loads a file of this name for every test in its folder and below.
pub const CONFTEST: &str = "conftest.py";

/// The rules by which a Python file loads other files.
pub struct PythonImports;

impl ImportRules for PythonImports {
    fn imports_among(&self, files: &[SummarizedFile]) -> Vec<FileImport> {
        let modules = Modules::new(files.iter().map(|file| file.path.as_str()).collect());
        let conftests = conftests_by_folder(files);

        let mut imports = Vec::new();
        for (importer, file) in files.iter().enumerate() {
            if !file.path.ends_with(".py") {
                continue;
            }
            for name in &file.summary.imports {
                for imported in modules.loaded_by_import(importer, name) {
                    imports.push(FileImport { importer, imported });
                }
            }
            if file.summary.tests.is_empty() {
                continue;
            }
            for enclosing_folder in Path::new(folder(&file.path)).ancestors() {
                if let Some(&imported) = conftests.get(enclosing_folder) {
                    imports.push(FileImport { importer, imported });
                }
            }
        }
        imports
    }

    fn is_import_line(&self, line: &[u8]) -> bool {
        let statement = line.trim_start();
        statement.starts_with(b"import ") || statement.starts_with(b"from ")
    }

    fn runs_code_on_import(&self) -> bool {
        true
    }

    fn is_constructor(&self, simple_name: &str) -> bool {
        simple_name == "__init__"
    }

    fn suites_are_paths(&self) -> bool {
        true
    }

    fn suite_naming(&self, file: &SummarizedFile) -> SuiteNaming {
        SuiteNaming {
            suite: file.path.clone(),
            id_prefix: format!("{}::", file.path),
        }
    }

    fn is_collected_by_default(&self, file_name: &str) -> bool {
        file_name.starts_with("test_") || file_name.ends_with("_test.py")
    }

    fn stop_words(&self) -> &'static [&'static str] {
        &["py"]
    }
}

/// The index of each `conftest.py`, by the folder that it lies in.
fn conftests_by_folder(files: &[SummarizedFile]) -> FxHashMap<&Path, usize> {
    let mut conftests = FxHashMap::default();
    for (index, file) in files.iter().enumerate() {
        if file_name(&file.path) == CONFTEST {
            conftests.insert(Path::new(folder(&file.path)), index);
        }
    }
    conftests
}
