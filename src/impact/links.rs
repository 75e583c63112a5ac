//! Finds how each test is tied to the change: by its coverage, its own code and its imports.

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::assessment::Impact;
use super::covered_methods::CoveredMethods;
use super::inventory::Inventory;
use super::listing::ListedTest;
use crate::change::FileDiff;
use crate::deps::{ImportChain, TestLink};
use crate::domain::Role;
use crate::languages::{self, role_of};
use crate::syntax::{DefinedTest, name_hash};

/// The links of each test, with the most telling first.
pub fn link_tests(
    inventory: &Inventory,
    tests: &[ListedTest],
    impact: &Impact,
    covered: &CoveredMethods,
    diffs: &[FileDiff],
) -> Vec<Vec<TestLink>> {
    if diffs.is_empty() {
        return vec![Vec::new(); tests.len()];
    }
    let source_changes = SourceChanges::of(inventory, diffs);
    let links_of = |(index, test): (usize, &ListedTest)| {
        let coverage_link = covered.link(index);
        let misses_change = if impact.has_judged(index) {
            !impact.affects(index)
        } else {
            matches!(coverage_link, Some(TestLink::Misses))
        };
        // What the test was seen to use outweighs any guess from its source.
        if misses_change {
            return vec![TestLink::Misses];
        }
        let mut links = Vec::from_iter(coverage_link);
        links.retain(|link| !matches!(link, TestLink::Misses));
        links.extend(source_changes.links_of(test, covered.names_of(index)));
        links
    };
    tests.par_iter().enumerate().map(links_of).collect()
}

/// What a change did to the files of an inventory.
struct SourceChanges<'a> {
    inventory: &'a Inventory,
    /// For each file, its shortest chain of imports to a changed one.
    import_chains: Vec<Option<ImportChain>>,
    /// The names of the new and edited methods, without parameters, by the index of their file.
    methods_by_file: FxHashMap<usize, FxHashSet<&'a str>>,
    /// Those in production code, by the hash of the name that a caller writes.
    methods_by_called_name: FxHashMap<u32, Vec<&'a str>>,
}

impl<'a> SourceChanges<'a> {
    fn of(inventory: &'a Inventory, diffs: &'a [FileDiff]) -> Self {
        let mut changed_files = Vec::new();
        let mut methods_by_file = FxHashMap::<usize, FxHashSet<&str>>::default();
        let mut methods_by_called_name = FxHashMap::<u32, Vec<&str>>::default();
        for diff in diffs {
            let Some(file) = inventory.index_of(&diff.path) else {
                continue;
            };
            changed_files.push(file);
            let is_production_code = role_of(&diff.path) == Role::Code;
            for method in &diff.methods {
                if !method.kind.is_new_code() {
                    continue;
                }
                let name = method.name.split('(').next().unwrap_or_default();
                methods_by_file.entry(file).or_default().insert(name);
                if is_production_code {
                    let hash = name_hash(called_name(&diff.path, name).as_bytes());
                    methods_by_called_name.entry(hash).or_default().push(name);
                }
            }
        }
        Self {
            inventory,
            import_chains: inventory.graph.chains_to(changed_files),
            methods_by_file,
            methods_by_called_name,
        }
    }

    /// A test whose file does not lead to a changed one has no links, whatever names it uses.
    /// `covered` are the changed methods that it ran, if its coverage is on record.
    fn links_of(&self, test: &ListedTest, covered: Option<&[String]>) -> Vec<TestLink> {
        let mut links = Vec::new();
        let Some(file) = test.file else {
            return links;
        };
        let Some(chain) = self.import_chains[file] else {
            return links;
        };
        if let Some(definition) = test.definition {
            if self.is_edited(file, definition) {
                links.push(TestLink::Edited);
            }
            if let Some(method) = self.method_named_in(definition, covered) {
                let method = method.into();
                links.push(TestLink::Names { method });
            }
        }
        if !links.contains(&TestLink::Edited) {
            links.push(TestLink::Imports {
                length: chain.length,
                path: self.inventory.files[chain.target].path.clone(),
            });
        }
        links
    }

    fn is_edited(&self, file: usize, test: &DefinedTest) -> bool {
        let Some(edited_methods) = self.methods_by_file.get(&file) else {
            return false;
        };
        // A method's name has dots where a test's id has its own separators.
        let method_name = test.name.replace("::", ".").replace(['$', '#'], ".");
        edited_methods.contains(method_name.as_str())
    }

    /// Many classes have a method of one name. So the test must have been seen to run this one, or
    /// else must name its class as well.
    fn method_named_in(&self, test: &DefinedTest, covered: Option<&[String]>) -> Option<&str> {
        let is_meant = |method: &&str| {
            let mut covered_names = covered.unwrap_or_default().iter();
            let has_run = covered_names.any(|name| name.split('(').next() == Some(method));
            let class = method.rsplit('.').nth(1);
            has_run || class.is_none_or(|name| test.mentions.contains(&name_hash(name.as_bytes())))
        };
        let mentions = test.mentions.iter();
        let namesakes = mentions.filter_map(|hash| self.methods_by_called_name.get(hash));
        namesakes.flatten().copied().find(is_meant)
    }
}

/// The name that a caller writes for a method. A constructor is called by the name of its class.
fn called_name<'a>(path: &str, method_name: &'a str) -> &'a str {
    let mut parts = method_name.rsplit('.');
    let simple_name = parts.next().unwrap_or_default();
    let is_constructor = languages::of_path(path)
        .is_some_and(|language| language.imports().is_constructor(simple_name));
    match parts.next() {
        Some(class) if is_constructor => class,
        _ => simple_name,
    }
}

#[cfg(test)]
mod tests {
    use indoc::indoc;

    use super::*;
    use crate::impact::fixtures::{inventory_of, replacement};
    use crate::impact::listing::list_tests;

    const CART: &str = indoc! {"
        class Cart:
            def __init__(self):
                self.items = []
            def size(self):
                return 0
    "};
    const SUITE: &str = indoc! {"
        from cart import Cart
        class TestCart:
            def test_new(self):
                assert Cart()
            def test_other(self, box):
                assert box.size()
    "};

    #[test]
    fn without_coverage_a_test_is_linked_by_its_code_and_imports() {
        let inventory = inventory_of(&[("cart.py", CART), ("test_cart.py", SUITE)]);
        let tests = list_tests(&inventory, &[]);
        let imports_cart = TestLink::Imports {
            length: 1,
            path: "cart.py".into(),
        };
        let names_constructor = TestLink::Names {
            method: "Cart.__init__".into(),
        };
        let cases = [
            (
                replacement("cart.py", CART, "return 0", "return 1"),
                vec![imports_cart.clone()],
            ),
            (
                replacement("cart.py", CART, "[]", "{}"),
                vec![names_constructor, imports_cart],
            ),
            (
                replacement("test_cart.py", SUITE, "assert", "assert not"),
                vec![TestLink::Edited],
            ),
            (replacement("mail.py", "x = 1", "1", "2"), vec![]),
        ];
        for (diff, expected) in cases {
            let impact = Impact::new(&tests);
            let covered = CoveredMethods::new(&tests);
            let links = link_tests(&inventory, &tests, &impact, &covered, &[diff]);
            assert_eq!(links[0], expected);
            let is_named = |link: &TestLink| matches!(link, TestLink::Names { .. });
            assert!(
                !links[1].iter().any(is_named),
                "another class has that `size`"
            );
        }
    }
}
