//! The class graph that source gives.

use serde_json::Value;

use crate::support::{Repo, assert_has};

/// `from to attribute method dynamic`, and `inherits` if it does.
fn edges(repo: &Repo, arguments: &[&str]) -> Vec<String> {
    repo.ok(&[
        &["order", "classes", "--export-graph", "../graph.json"],
        arguments,
    ]
    .concat());
    let graph: Value = serde_json::from_str(&repo.read("../graph.json")).unwrap();
    let row = |edge: &Value| {
        let fields = ["from", "to", "attribute", "method", "dynamic"]
            .map(|key| edge[key].to_string().replace('"', ""));
        fields.join(" ")
            + if edge["inherits"] == true {
                " inherits"
            } else {
                ""
            }
    };
    let mut rows: Vec<_> = graph["edges"].as_array().unwrap().iter().map(row).collect();
    rows.sort();
    rows
}

#[test]
fn java_names_and_receivers_are_resolved() {
    let repo = Repo::new();
    let user = "package b;
        import a.*;
        import static a.Util.twice;
        class User<T extends Shape> {
            java.util.List<Box> boxes;
            int run(T shape, Object Square) {
                var lid = boxes.get(0).lid();
                Square.toString();
                Runnable r = (Marker) a.Util::reset;
                boxes.forEach(each -> each.area());
                return twice(shape.area()) + lid.size + new Box.Lid().size;
            }
        }";
    repo.commit("Start", &[
        ("src/main/java/a/Shape.java", "package a; public interface Shape { int area(); }"),
        ("src/main/java/a/Square.java", "package a; public record Square(int side) implements Shape { class Shape {} public int area() { return side; } }"),
        ("src/main/java/a/Box.java", "package a; public class Box { public static class Lid { public int size; } public Lid lid() { return null; } }"),
        ("src/main/java/a/Util.java", "package a; public class Util { public static int twice(int n) { return n; } public static void reset() {} } class Marker {}"),
        ("src/main/java/b/Marker.java", "package b; interface Marker extends Runnable {}"),
        ("src/main/java/b/User.java", user),
        ("src/test/java/b/UserTest.java", "package b; class UserTest { User user; }"),
    ]);
    let mut expected = vec![
        "a.Square a.Shape 0 0 0 inherits",
        "b.User a.Box 2 2 0",
        "b.User a.Shape 0 1 0",
        "b.User a.Square 0 0 1",
        "b.User a.Util 0 2 0",
        "b.User b.Marker 1 0 0",
    ];
    assert_eq!(edges(&repo, &[]), expected);
    assert_eq!(repo.json(&["order", "classes"])["unresolved"], 1);
    expected.remove(3);
    assert_eq!(edges(&repo, &["--static"]), expected);
}

#[test]
fn python_imports_hints_and_assignments_are_resolved_with_or_without_git() {
    let cart = "\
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
";
    let item = "\
class Item:
    def price(self): ...

class Tax:
    def __init__(self):
        self.rate = 1
";
    let files = [
        ("src/shop/__init__.py", "from .item import Item"),
        ("src/shop/cart.py", cart),
        ("src/shop/item.py", item),
        (
            "src/shop/sale/__init__.py",
            "from ..item import Item\nclass Item(Item):\n    def price(self): return super().price()\n",
        ),
        (
            "src/shop/util.py",
            "def rounded(n): ...\ndef empty():\n    from shop.cart import Cart\n    return Cart([]).total()\n",
        ),
        (
            "src/shop/test_cart.py",
            "from shop.cart import Cart\ndef test_it(): Cart([])\n",
        ),
    ];
    let expected = [
        "shop.cart.Cart shop.item.Item 1 1 0",
        "shop.cart.Cart shop.item.Tax 1 1 0",
        "shop.cart.Cart shop.sale.Item 0 0 1",
        "shop.cart.Cart shop.util 0 1 0",
        "shop.sale.Item shop.item.Item 0 1 0 inherits",
        "shop.util shop.cart.Cart 0 2 0",
    ];
    for place in [Repo::new(), Repo::folder()] {
        files
            .iter()
            .for_each(|(path, text)| place.write(path, text));
        assert_eq!(edges(&place, &["src/shop"]), expected);
    }
}

#[test]
fn odd_source_is_said_and_never_fatal() {
    let repo = Repo::new();
    repo.run(&["order", "classes"])
        .assert_fails(2, "found no Java or Python classes");
    let chain = format!(
        "class Long {{ Long f() {{ return this{}; }} }}",
        ".f()".repeat(5000)
    );
    repo.commit(
        "Start",
        &[
            ("one/Same.java", "class Same {}"),
            ("two/Same.java", "class Same {}"),
            ("Long.java", &chain),
            (
                "a.py",
                "from b import *\nfrom b import x\ny = x\ndef f(): return x.g(y, z)\n",
            ),
            (
                "b.py",
                "from a import *\nfrom a import y\nx = y\nclass Half:\n    def broken(:\n",
            ),
        ],
    );
    let said = repo.ok(&["order", "classes"]);
    assert_has(&said, "Same (two/Same.java:1)");
    assert_has(&said, "syntax errors, size or nesting, such as b.py");
}
