//! Finds the source file that a class was compiled from.

use std::path::Path;

use crate::domain::Role;
use crate::domain::text::common_prefix_depth;
use crate::language::runner::RunRequest;
use crate::languages::java::coverage::files_in_package;

/// Of the files with this package and name, such as `shop/Cart.java`, finds the one whose module
/// holds `location`. That is the absolute path of the folder or jar that has the class.
pub fn find_source<'a>(
    location: &str,
    path_by_package: &str,
    request: &RunRequest<'a>,
) -> Option<&'a str> {
    let location = Path::new(location).strip_prefix(request.root).ok()?;
    let holds_test_classes = location.file_name()?.to_string_lossy().contains("test");
    let location = location.to_string_lossy();
    let candidates = files_in_package(path_by_package, request.sources);
    // Reversing makes the first of several equally good files win.
    candidates.into_iter().rev().max_by_key(|path| {
        let is_test = request.roles.role_of(path) == Role::Test;
        (
            common_prefix_depth(path, &location),
            is_test == holds_test_classes,
        )
    })
}
