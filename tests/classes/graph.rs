//! The class graph that is read from source code, with no compiler or interpreter.

use indoc::indoc;
use serde_json::Value;

use crate::support::{JsonExt, Repo, assert_has};

/// Lists the edges of the graph, sorted. Each is `FROM TO ATTRIBUTE METHOD DYNAMIC`, where the last
/// three are the sizes of its couplings, and then `inherits` if it does.
fn edges(repo: &Repo, arguments: &str) -> Vec<String> {
    let command = format!("order classes --export-graph ../graph.json {arguments}");
    repo.ok(command);
    let graph: Value = serde_json::from_str(&repo.read("../graph.json")).unwrap();
    let mut edges: Vec<_> = graph["edges"].items().iter().map(describe_edge).collect();
    edges.sort();
    edges
}

fn describe_edge(edge: &Value) -> String {
    let mut text = format!("{} {}", edge["from"].text(), edge["to"].text());
    for coupling in ["attribute", "method", "dynamic"] {
        text += &format!(" {}", edge[coupling]);
    }
    if edge["inherits"] == true {
        text += " inherits";
    }
    text
}

#[test]
fn java_names_and_receivers_are_resolved() {
    let repo = Repo::new();
    repo.copy_project("java-shapes");
    repo.commit("Start", &[]);
    let dynamic_edge = "b.User a.Square 0 0 1";
    let mut expected = vec![
        "a.Square a.Shape 0 0 0 inherits",
        "b.User a.Box 2 2 0",
        "b.User a.Shape 0 1 0",
        dynamic_edge,
        "b.User a.Util 0 2 0",
        "b.User b.Marker 1 0 0",
    ];
    assert_eq!(edges(&repo, ""), expected);
    assert_eq!(repo.json("order classes")["unresolved"], 1);

    expected.retain(|edge| *edge != dynamic_edge);
    assert_eq!(edges(&repo, "--static"), expected);
}

/// Writes a package that uses every sort of import. The linters would reject it as a project.
fn write_python_package(repo: &Repo) {
    let cart = indoc! {"
        from . import Item
        from .util import *
        import shop.item as module

        class Cart:
            def __init__(self, items: 'list[Item]'):
                self.items = items
                self.tax = module.Tax()

            def total(self):
                for item in self.items:
                    yield rounded(item.price() * self.tax.rate)
    "};
    let item = indoc! {"
        class Item:
            def price(self): ...

        class Tax:
            def __init__(self):
                self.rate = 1
    "};
    let sale = indoc! {"
        from ..item import Item
        class Item(Item):
            def price(self): return super().price()
    "};
    let util = indoc! {"
        def rounded(n): ...
        def empty():
            from shop.cart import Cart
            return Cart([]).total()
    "};
    let test = indoc! {"
        from shop.cart import Cart
        def test_it(): Cart([])
    "};
    repo.write("src/shop/__init__.py", "from .item import Item");
    repo.write("src/shop/cart.py", cart);
    repo.write("src/shop/item.py", item);
    repo.write("src/shop/sale/__init__.py", sale);
    repo.write("src/shop/util.py", util);
    repo.write("src/shop/test_cart.py", test);
}

#[test]
fn python_imports_hints_and_assignments_are_resolved_with_or_without_git() {
    let expected = [
        "shop.cart.Cart shop.item.Item 1 1 0",
        "shop.cart.Cart shop.item.Tax 1 1 0",
        "shop.cart.Cart shop.sale.Item 0 0 1",
        "shop.cart.Cart shop.util 0 1 0",
        "shop.sale.Item shop.item.Item 0 1 0 inherits",
        "shop.util shop.cart.Cart 0 2 0",
    ];
    for place in [Repo::new(), Repo::folder()] {
        write_python_package(&place);
        assert_eq!(edges(&place, "src/shop"), expected);
    }
}

#[test]
fn a_repository_with_no_classes_is_named_as_that() {
    let refused = Repo::new().run("order classes");
    refused.assert_fails(2, "found no Java or Python classes");
}

#[test]
fn odd_source_is_reported_and_never_fatal() {
    let calls = ".f()".repeat(5000);
    let long_chain = format!("class Long {{ Long f() {{ return this{calls}; }} }}");
    let circular = indoc! {"
        from b import *
        from b import x
        y = x
        def f(): return x.g(y, z)
    "};
    let circular_and_broken = indoc! {"
        from a import *
        from a import y
        x = y
        class Half:
            def broken(:
    "};
    let repo = Repo::new();
    repo.write("one/Same.java", "class Same {}");
    repo.write("two/Same.java", "class Same {}");
    repo.write("Long.java", long_chain);
    repo.write("a.py", circular);
    repo.write("b.py", circular_and_broken);
    repo.commit("Start", &[]);

    let plan = repo.ok("order classes");
    assert_has(&plan, "Same (two/Same.java:1)");
    assert_has(&plan, "syntax errors, size or nesting, such as b.py");
}
