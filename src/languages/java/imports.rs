//! How Java files reach each other, and which of them the build tools search for tests.

use bstr::ByteSlice;
use rustc_hash::FxHashMap;

use crate::domain::text::file_name;
use crate::language::imports::{FileImport, ImportRules, SuiteNaming, SummarizedFile};
use crate::syntax::SourceSummary;

/// The rules by which a Java file uses the classes of other files.
pub struct JavaImports;

/// A top-level class, or whatever else a language of the JVM declares directly in a package.
#[derive(PartialEq, Eq, Hash)]
struct ClassName<'a> {
    package: &'a str,
    name: &'a str,
}

impl ImportRules for JavaImports {
    /// This also finds those from and to the files of other languages that declare packages.
    fn imports_among(&self, files: &[SummarizedFile]) -> Vec<FileImport> {
        // Several modules of one build may each have a class of the same name.
        let mut files_by_class = FxHashMap::<ClassName, Vec<usize>>::default();
        for (index, file) in files.iter().enumerate() {
            let package = &file.summary.package;
            for name in &file.summary.top_level_names {
                let class = ClassName { package, name };
                files_by_class.entry(class).or_default().push(index);
            }
        }

        let mut imports = Vec::new();
        for (importer, file) in files.iter().enumerate() {
            if file.summary.top_level_names.is_empty() {
                continue;
            }
            let summary = &file.summary;
            for class in classes_in_scope(summary).chain(imported_classes(summary)) {
                for &imported in files_by_class.get(&class).into_iter().flatten() {
                    imports.push(FileImport { importer, imported });
                }
            }
        }
        imports
    }

    fn is_import_line(&self, line: &[u8]) -> bool {
        line.trim_start().starts_with(b"import ")
    }

    fn runs_code_on_import(&self) -> bool {
        false
    }

    fn suites_are_paths(&self) -> bool {
        false
    }

    fn suite_naming(&self, file: &SummarizedFile) -> SuiteNaming {
        let name = file_name(&file.path);
        let class = name.split('.').next().unwrap_or(name);
        let id_prefix = match file.summary.package.as_str() {
            "" => String::new(),
            package => format!("{package}."),
        };
        SuiteNaming {
            suite: format!("{id_prefix}{class}"),
            id_prefix,
        }
    }

    /// A class whose name ends in `IT` holds integration tests, which `mvn test` leaves out.
    fn is_collected_by_default(&self, file_name: &str) -> bool {
        !file_name.contains("IT.")
    }

    fn stop_words(&self) -> &'static [&'static str] {
        &["java", "org", "com"]
    }
}

/// The classes that the file's type names may mean without an import of their own: those of its
/// own package, and those of the packages that it imports with `*`.
fn classes_in_scope(summary: &SourceSummary) -> impl Iterator<Item = ClassName<'_>> {
    let imports = summary.imports.iter();
    let wildcard_packages = imports.filter_map(|import| import.strip_suffix(".*"));
    let packages = wildcard_packages.chain([summary.package.as_str()]);
    packages.flat_map(|package| {
        let names = summary.type_names.iter();
        names.map(move |name| ClassName { package, name })
    })
}

/// The classes that the file's imports may mean. An import can go on to a nested class or a static
/// member, so any of its steps may be the top-level class.
fn imported_classes(summary: &SourceSummary) -> impl Iterator<Item = ClassName<'_>> {
    summary.imports.iter().flat_map(|import| {
        import.match_indices('.').map(|(dot, _)| ClassName {
            package: &import[..dot],
            name: import[dot + 1..].split('.').next().unwrap_or_default(),
        })
    })
}
