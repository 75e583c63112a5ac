//! Recognizes production code whose path reads like something else, such as `shop/ab_test.py`,
//! `shop/spec/parser.py` or `shop/vendor/payouts.py`.

use std::path::Path;

use crate::domain::Role;
use crate::domain::text::{file_name, folder};
use crate::language::runner::ProjectFiles;
use crate::languages::python::grammar::PythonGrammar;
use crate::syntax::{Parsed, SourceSummary};

/// Takes a file whose role is not that of code.
pub fn is_misnamed(path: &str, files: ProjectFiles) -> bool {
    let name = file_name(path);
    // Parsing the file is the costly check, so it comes last.
    match files.roles.role_of(name) {
        Role::Code => lies_among_code(path, files),
        Role::Test => {
            name != "conftest.py" && lies_among_code(path, files) && !defines_tests(path, files)
        }
        _ => false,
    }
}

fn lies_among_code(path: &str, files: ProjectFiles) -> bool {
    let Some(misleading_folder) = outermost_folder_of_other_role(path, files) else {
        return true;
    };
    // A project's tests, documents and copied libraries lie beside its packages, apart from tests
    // that are shipped inside one.
    let is_inside_package = Path::new(misleading_folder)
        .ancestors()
        .skip(1)
        .any(|outer| files.sources.has(&package_file_in(outer)));
    let holds_tests = files.sources.paths().any(|other| {
        Path::new(other).starts_with(misleading_folder)
            && files.roles.role_of(file_name(other)) == Role::Test
    });
    is_inside_package && !holds_tests
}

/// The first of the folders on the way to the file in which a module does not count as code.
fn outermost_folder_of_other_role<'a>(path: &'a str, files: ProjectFiles) -> Option<&'a str> {
    Path::new(folder(path))
        .ancestors()
        .filter(|outer| files.roles.role_of(&package_file_in(outer)) != Role::Code)
        .last()?
        .to_str()
}

fn package_file_in(folder: &Path) -> String {
    folder.join("__init__.py").to_string_lossy().into_owned()
}

fn defines_tests(path: &str, files: ProjectFiles) -> bool {
    let source = files.sources.read(path).unwrap_or_default();
    let summary = SourceSummary::of(&Parsed::new(&PythonGrammar, &source));
    !summary.tests.is_empty()
}
