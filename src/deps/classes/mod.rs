//! Finds which classes depend on which, and for what.
//!
//! A nested class counts as a part of its top-level class.

mod couplings;
mod graph;
mod grouping;
mod new_cycles;
mod nodes;
mod resolver;
mod selection;
mod used;

use rayon::prelude::*;

pub use graph::{Class, ClassGraph, Dependency, Reference};
pub use grouping::{Level, grouped};
pub use new_cycles::{ChangedSource, ChangedSources, NewCycle, has_cycle_through, new_cycles};
pub use selection::{FileEdit, is_package_folder, is_production_source, touched_classes};

use crate::domain::{Job, Result};
use crate::language::classes::WiredFile;
use crate::languages;
use nodes::GraphNodes;
use resolver::Resolver;

/// A file to find classes in.
#[derive(Clone)]
pub struct SourceFile {
    pub path: String,
    pub text: Vec<u8>,
}

/// Builds the graph of these files. Those of a language without a class model are passed over.
pub fn class_graph(sources: Vec<SourceFile>, job: &Job) -> Result<ClassGraph> {
    let files = sources
        .into_par_iter()
        .filter_map(|source| read_wiring(source, job));
    graph_of_wired_files(files.collect(), job)
}

pub fn graph_of_wired_files(mut files: Vec<WiredFile>, job: &Job) -> Result<ClassGraph> {
    job.check_cancelled()?;
    files.sort_by(|left, right| left.path.cmp(&right.path));
    let resolver = Resolver::new(&files);
    let nodes = GraphNodes::find(&resolver);
    let couplings = couplings::count(&resolver, &nodes);
    job.check_cancelled()?;

    let unparsed = files
        .iter()
        .filter(|file| file.wiring.has_errors)
        .map(|file| file.path.clone())
        .collect();
    Ok(ClassGraph {
        classes: nodes.classes,
        dependencies: couplings.dependencies,
        unresolved_calls: couplings.unresolved_calls,
        unparsed_files: unparsed,
    })
}

/// Returns `None` for a language without classes, and for every file once the job is cancelled.
pub fn read_wiring(source: SourceFile, job: &Job) -> Option<WiredFile> {
    job.check_cancelled().ok()?;
    let language = languages::of_path(&source.path)?;
    let wiring = language.classes()?.wiring(&language.parse(&source.text));
    Some(WiredFile {
        path: source.path,
        wiring,
    })
}

#[cfg(test)]
mod tests {
    use indoc::indoc;

    use super::*;

    /// Describes each thing that one class needs of another, and each inheritance.
    fn needs_in(files: &[(&str, &str)]) -> Vec<String> {
        let sources = files.iter().map(|&(path, text)| SourceFile {
            path: path.into(),
            text: text.into(),
        });
        let graph = class_graph(sources.collect(), &Job::default()).unwrap();
        let mut needs = Vec::new();
        for dependency in &graph.dependencies {
            let from = &graph.classes[dependency.from].name;
            let to = &graph.classes[dependency.to].name;
            if dependency.inherits {
                needs.push(format!("{from} extends {to}"));
            }
            for member in dependency.needed_members() {
                let kind = member.kind.into_str();
                needs.push(format!("{from} -> {to}: {kind} {}", member.name));
            }
        }
        needs
    }

    #[test]
    fn a_call_on_an_element_of_a_list_reaches_the_method_and_its_overrides() {
        let cart = indoc! {"
            package shop;
            class Cart {
                java.util.List<Item> items;
                int first() { return items.get(0).price(); }
            }
        "};
        let item = indoc! {"
            package shop;
            interface Item { int price(); }
            class Book implements Item { public int price() { return 1; } }
        "};
        let expected = [
            "shop.Cart -> shop.Item: method int price()",
            "shop.Cart -> shop.Book: override int price()",
            "shop.Book extends shop.Item",
            "shop.Book -> shop.Item: type Item",
        ];
        assert_eq!(
            needs_in(&[("Cart.java", cart), ("Item.java", item)]),
            expected
        );
    }

    #[test]
    fn a_module_of_functions_depends_on_the_classes_that_it_imports_and_uses() {
        let checkout = indoc! {"
            from cart import Cart
            def pay():
                return Cart(3).total
        "};
        let cart = indoc! {"
            class Cart:
                def __init__(self, total):
                    self.total = total
        "};
        let expected = [
            "checkout -> cart.Cart: method __init__(self, total)",
            "checkout -> cart.Cart: field total",
        ];
        assert_eq!(
            needs_in(&[("checkout.py", checkout), ("cart.py", cart)]),
            expected
        );
    }
}
