//! Finds where a target's new tests belong in the project, and which tests it has already.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use crate::domain::Role;
use crate::domain::text::{common_prefix_depth, folder, words};
use crate::language::FileTree;
use crate::language::generation::{
    GenerationRules, Target, TestFile, TestLocation, TestSurroundings, file_stem, join_path,
    lines_mentioning, package_folder,
};
use crate::languages;

/// The tag in the name of a test file that is only shown to a generator.
const EMPTY_FILE_TAG: &str = "new";

/// How much a test file has to do with a target. Each field outweighs those after it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Relatedness {
    is_named_after_target: bool,
    lines_mentioning_target: usize,
    shared_folders: usize,
}

/// A test file in the same module as the target.
struct NearbyTests {
    file: TestFile,
    relatedness: Relatedness,
}

/// New tests go beside the existing ones that lie nearest to the target, or else where the language
/// usually keeps them. `runner_directory` is where the test runner starts.
pub fn locate_tests(
    target: &Target,
    rules: &dyn GenerationRules,
    files: &dyn FileTree,
    runner_directory: &str,
) -> TestLocation {
    let module = rules.module_of(&target.path, runner_directory, files);
    let nearest = nearest_tests(target, rules, files, module);
    let root = match &nearest {
        Some(nearest) => folder_above_packages(&nearest.file).into(),
        None => join_path(module, rules.usual_test_root()),
    };
    let folder = package_folder(&root, rules.test_package(target));
    let surroundings = TestSurroundings {
        files,
        module,
        nearest_tests: nearest.as_ref().map(|nearest| &nearest.file),
    };
    let empty_file = empty_file_in(&folder, target, rules, &surroundings);
    let existing = match nearest {
        Some(nearest) if nearest.relatedness.is_about_target() => Some(nearest.file),
        _ => None,
    };
    TestLocation {
        module: module.into(),
        root,
        folder,
        existing,
        empty_file,
    }
}

impl Relatedness {
    fn is_about_target(&self) -> bool {
        self.is_named_after_target || self.lines_mentioning_target > 0
    }
}

/// The module's file that has most to do with the target, among those that define a test.
fn nearest_tests(
    target: &Target,
    rules: &dyn GenerationRules,
    files: &dyn FileTree,
    module: &str,
) -> Option<NearbyTests> {
    let language = languages::of_path(&target.path);
    let names = names_in_use(target, rules);
    let mut candidates = Vec::new();
    for path in files.paths() {
        let is_candidate = languages::of_path(path) == language
            && languages::role_of(path) == Role::Test
            && rules.is_in_module(path, module, files);
        if is_candidate && let Some(source) = files.read(path) {
            let relatedness = Relatedness {
                is_named_after_target: is_named_after(path, target),
                lines_mentioning_target: lines_mentioning(&source, &(1..=u32::MAX), &names).len(),
                shared_folders: common_prefix_depth(path, &target.path),
            };
            let file = TestFile::new(rules.test_syntax(), path, &String::from_utf8_lossy(&source));
            candidates.push(NearbyTests { file, relatedness });
        }
    }
    // Sorting first means that, as a rule, only one file has to be parsed.
    candidates.sort_by_key(|candidate| Reverse(candidate.relatedness));
    candidates
        .into_iter()
        .find(|candidate| candidate.file.has_tests())
}

/// The names that a test of the target would spell out.
fn names_in_use<'a>(target: &'a Target, rules: &dyn GenerationRules) -> BTreeSet<&'a str> {
    let mut names = BTreeSet::from([target.simple_name()]);
    names.extend(target.entry_points().map(|method| method.simple_name()));
    names.retain(|name| !rules.is_called_implicitly(name));
    names
}

/// Whether the file's name has the words of the target's, apart from such words as "test".
fn is_named_after(path: &str, target: &Target) -> bool {
    words(file_stem(path))
        .filter(|word| !word.starts_with("test"))
        .eq(words(target.simple_name()))
}

fn folder_above_packages(file: &TestFile) -> &str {
    let mut root = folder(&file.path);
    for _ in file.package().split_terminator('.') {
        root = folder(root);
    }
    root
}

fn empty_file_in(
    folder: &str,
    target: &Target,
    rules: &dyn GenerationRules,
    surroundings: &TestSurroundings,
) -> TestFile {
    let syntax = rules.test_syntax();
    let name = syntax.new_file_name(target.simple_name(), EMPTY_FILE_TAG);
    let source = rules.empty_test_source(target, file_stem(&name), surroundings);
    TestFile::new(syntax, &join_path(folder, &name), &source)
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use indoc::indoc;

    use super::*;

    fn locate(path: &str, name: &str, files: &[(&'static str, &'static str)]) -> TestLocation {
        let target = Target {
            path: path.into(),
            source: String::new(),
            name: name.into(),
            methods: Vec::new(),
            callers: Vec::new(),
        };
        let rules = languages::of_path(path).unwrap().generation().unwrap();
        let files: BTreeMap<_, _> = files.iter().copied().collect();
        locate_tests(&target, rules, &files, "")
    }

    #[test]
    fn a_namesake_beats_a_mention_and_a_stranger_only_lends_its_folder() {
        let namesake = ("unit/test_prices.py", "def test_it(): pass");
        let mentioning = ("system/test_shop.py", "def test_it(): prices.total()");
        let stranger = ("checks/test_login.py", "def test_it(): pass");
        let without_tests = ("helpers/test_prices.py", "import prices");
        let cases: [(&[_], _, _); 4] = [
            (
                &[namesake, mentioning, stranger],
                "unit",
                Some("unit/test_prices.py"),
            ),
            (
                &[mentioning, stranger],
                "system",
                Some("system/test_shop.py"),
            ),
            (&[stranger, without_tests], "checks", None),
            (&[], "tests", None),
        ];
        for (files, folder, existing) in cases {
            let location = locate("shop/prices.py", "shop.prices", files);
            assert_eq!(location.folder, folder);
            assert_eq!(location.existing.map(|file| file.path).as_deref(), existing);
        }
    }

    #[test]
    fn a_module_without_tests_gets_a_class_for_the_framework_in_its_build_file() {
        let files = [
            ("core/pom.xml", "<artifactId>junit-jupiter</artifactId>"),
            (
                "app/src/test/java/CartTest.java",
                "class CartTest { @Test void total() {} }",
            ),
        ];
        let location = locate("core/src/main/java/shop/Cart.java", "shop.Cart", &files);
        let expected = indoc! {"
            package shop;

            import static org.junit.jupiter.api.Assertions.*;

            import org.junit.jupiter.api.Test;

            public class Cart_new_Test {
            }
        "};
        assert_eq!(location.folder, "core/src/test/java/shop");
        assert_eq!(location.empty_file.source, expected);
        assert!(location.existing.is_none());
    }
}
