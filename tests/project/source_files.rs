//! Reads the library's source files, without their unit tests.

use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use walkdir::WalkDir;

use crate::support::ROOT;

pub struct SourceFile {
    /// The path from `src/`.
    pub path: String,
    /// The steps of the module's path from the crate's root.
    pub module: Vec<String>,
    /// The text up to the unit tests, whose fixtures may hold anything.
    pub text: String,
    /// The same text without its comment lines.
    pub code: String,
}

impl SourceFile {
    pub fn top_module(&self) -> &str {
        &self.module[0]
    }
}

/// Every file below a top module, apart from those that hold only tests.
pub fn library_files() -> &'static [SourceFile] {
    static FILES: LazyLock<Vec<SourceFile>> = LazyLock::new(|| {
        let src = Path::new(ROOT).join("src");
        let mut files = Vec::new();
        for entry in WalkDir::new(&src).min_depth(2).sort_by_file_name() {
            let entry = entry.unwrap();
            let path = entry.path().strip_prefix(&src).unwrap().to_str().unwrap();
            if path.ends_with(".rs") && !path.starts_with("bin/") && !holds_only_tests(entry.path())
            {
                files.push(read(path, entry.path()));
            }
        }
        files
    });
    &FILES
}

/// Such a file is declared under `#[cfg(test)]` in the `mod.rs` beside it.
fn holds_only_tests(file: &Path) -> bool {
    let declarations = fs::read_to_string(file.with_file_name("mod.rs")).unwrap_or_default();
    let name = file.file_stem().unwrap().to_str().unwrap();
    ["mod", "pub mod"]
        .iter()
        .any(|keyword| declarations.contains(&format!("#[cfg(test)]\n{keyword} {name};")))
}

fn read(path: &str, file: &Path) -> SourceFile {
    let mut text = fs::read_to_string(file).unwrap();
    if let Some(start_of_tests) = text.find("#[cfg(test)]\nmod tests {") {
        text.truncate(start_of_tests);
    }
    let code_lines: Vec<_> = text
        .lines()
        .filter(|line| !line.trim_start().starts_with("//"))
        .collect();
    let module_path = path.trim_end_matches(".rs").trim_end_matches("/mod");
    SourceFile {
        path: path.to_owned(),
        module: module_path.split('/').map(str::to_owned).collect(),
        code: code_lines.join("\n"),
        text,
    }
}
