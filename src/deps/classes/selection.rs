//! Which files belong in a class graph, and which of its classes a change touches.

use std::path::Path;

use super::graph::{ClassGraph, ClassLocation};
use crate::domain::text::file_name;
use crate::domain::{LineSet, Role};
use crate::git::Hunk;
use crate::languages::{self, role_of};

/// Whether the file lies under `chosen`, and is production code of a language that has classes.
///
/// What the user chose is taken for production code, even if it lies in a folder of tests.
pub fn is_production_source(path: &str, chosen: &Path) -> bool {
    let Ok(below_chosen) = Path::new(path).strip_prefix(chosen) else {
        return false;
    };
    let language = languages::of_source_file(path);
    if language.and_then(|language| language.classes()).is_none() {
        return false;
    }
    if role_of(path) == Role::Code {
        return true;
    }
    match below_chosen.to_str() {
        Some("") => role_of(file_name(path)) == Role::Code,
        Some(below_chosen) => role_of(below_chosen) == Role::Code,
        None => false,
    }
}

/// Whether a folder's own name is a part of its modules' names. `has_file` looks into the folder.
pub fn is_package_folder(has_file: impl Fn(&str) -> bool) -> bool {
    languages::ALL
        .iter()
        .filter_map(|language| language.classes()?.rules().package_marker)
        .any(has_file)
}

/// What a change did to one file, as far as it decides which classes are touched.
pub struct FileEdit<'a> {
    pub path: &'a str,
    pub is_renamed: bool,
    pub new_text: &'a [u8],
    pub hunks: &'a [Hunk],
}

impl FileEdit<'_> {
    /// The lines of the new version that were written, blank ones aside, and the line before each
    /// place where lines were only deleted.
    fn touched_lines(&self) -> LineSet {
        let new_lines: Vec<_> = self.new_text.split(|byte| *byte == b'\n').collect();
        let mut touched = Vec::new();
        for hunk in self.hunks {
            if hunk.new.is_empty() {
                touched.push(hunk.new.start.max(1));
            }
            for index in hunk.new.clone() {
                if !new_lines[index as usize].trim_ascii().is_empty() {
                    touched.push(index + 1);
                }
            }
        }
        touched.into_iter().collect()
    }
}

/// The indices of the classes that the edit touches, possibly with repeats.
///
/// A changed line outside every class, such as an import, touches the file's module. If the file
/// is no module, it touches all the file's classes, as renaming the file does.
pub fn touched_classes(graph: &ClassGraph, edit: &FileEdit) -> Vec<usize> {
    let mut in_file: Vec<(usize, &ClassLocation)> = Vec::new();
    for (index, class) in graph.classes.iter().enumerate() {
        if let Some(location) = &class.location
            && location.address.path == edit.path
        {
            in_file.push((index, location));
        }
    }
    let all_in_file = in_file.iter().map(|(index, _)| *index).collect();
    if edit.is_renamed {
        return all_in_file;
    }
    let mut touched = Vec::new();
    for line in edit.touched_lines().iter() {
        // A module comes before the classes in it, so the last match is the innermost.
        let innermost = in_file
            .iter()
            .rfind(|(_, location)| location.is_module || location.lines.contains(&line));
        match innermost {
            Some((index, _)) => touched.push(*index),
            None => return all_in_file,
        }
    }
    touched
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_test_folder_holds_production_code_only_if_the_user_chose_it() {
        let cases = [
            ("shop/cart.py", "", true),
            ("shop/cart.pyi", "", false),
            ("shop/cart.py", "other", false),
            ("tests/tools/cart.py", "", false),
            ("tests/tools/cart.py", "tests/tools", true),
            ("tests/tools/cart.py", "tests/tools/cart.py", true),
        ];
        for (path, chosen, expected) in cases {
            let found = is_production_source(path, Path::new(chosen));
            assert_eq!(found, expected, "{path} under {chosen:?}");
        }
    }
}
