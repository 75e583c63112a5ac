//! Cycles between packages, those that a change adds, and tests in the order of their classes.

use indoc::indoc;
use serde_json::json;

use crate::support::{JsonExt, Repo, assert_has, test_names};

const ORDER: &str = "core/src/main/java/shop/sales/Order.java";
const STOCK: &str = "store/src/main/java/shop/store/Stock.java";

/// Makes a repository in which `Order` uses `Stock`, which lies in another package and module.
fn shop() -> Repo {
    let order = indoc! {"
        package shop.sales;
        import shop.store.Stock;
        public class Order {
            public int size(Stock stock) { return stock.count(); }
            public static int limit() { return 3; }
        }
    "};
    let stock = indoc! {"
        package shop.store;
        public class Stock {
            public int count() {
                return 1;
            }
        }
    "};
    let repo = Repo::new();
    repo.commit("Start", &[(ORDER, order), (STOCK, stock)]);
    repo
}

fn close_cycle(repo: &Repo) {
    repo.replace(STOCK, "return 1", "return shop.sales.Order.limit()");
}

#[test]
fn diff_and_check_name_the_line_that_closes_a_cycle() {
    let repo = shop();
    close_cycle(&repo);
    let cycles = json!([{
        "classes": ["shop.store.Stock", "shop.sales.Order"],
        "path": STOCK,
        "line": 4,
    }]);
    assert_eq!(repo.json("diff")["new_cycles"], cycles);
    assert_eq!(repo.json("check")["new_cycles"], cycles);
    let chain = "shop.store.Stock → shop.sales.Order → shop.store.Stock";
    assert_has(&repo.ok("diff"), &format!("{chain}, at {STOCK}:4"));
}

#[test]
fn a_cycle_that_was_there_is_not_new_when_it_is_edited_or_renamed() {
    let repo = shop();
    close_cycle(&repo);
    repo.commit("Close the cycle", &[]);
    repo.replace(STOCK, "limit()", "limit() + 1");
    assert_eq!(repo.json("diff")["new_cycles"], json!([]));

    let renamed = STOCK.replace("Stock", "Shelf");
    repo.git(["mv", STOCK, &renamed]);
    for path in [ORDER, &renamed] {
        repo.write(path, repo.read(path).replace("Stock", "Shelf"));
    }
    assert_eq!(repo.json("diff")["new_cycles"], json!([]));
}

#[test]
fn packages_and_modules_get_a_plan_with_the_references_that_break_their_cycles() {
    let repo = shop();
    let by_module = repo.json("order classes --by module");
    assert_eq!(by_module["order"], json!(["store", "core"]));
    assert_eq!(by_module["tangles"], json!([]));

    close_cycle(&repo);
    let shelf = "package shop.sales; class Line { shop.store.Stock stock; }";
    repo.write("core/src/main/java/shop/sales/Line.java", shelf);
    let tangles = json!([{
        "members": ["shop.store", "shop.sales"],
        "breaking_references": [
            {"from": "shop.store.Stock", "to": "shop.sales.Order", "path": STOCK, "line": 4},
        ],
    }]);
    assert_eq!(repo.json("order classes --by package")["tangles"], tangles);
    let text = repo.ok("order classes --by package");
    assert!(text.starts_with("2 packages; 1 needs stubs, because of 1 cycle\n"));
}

#[test]
fn the_graph_is_exported_for_mermaid() {
    let repo = shop();
    close_cycle(&repo);
    repo.ok("order classes --export-graph graph.mmd");
    let chart = indoc! {r#"
        flowchart TD
          n0["shop.sales.Order"]
          n1["shop.store.Stock"]
          n0 --> n1
          n1 -. stub .-> n0
    "#};
    assert_eq!(repo.read("graph.mmd"), chart);
}

#[test]
fn hints_and_plain_values_need_no_stub() {
    let errors = indoc! {"
        class SoldOut(Exception):
            def __init__(self, cart):
                self.size = cart_module.Cart().size()
        import cart as cart_module
    "};
    let cart = indoc! {"
        from typing import TYPE_CHECKING
        from errors import SoldOut
        if TYPE_CHECKING:
            from till import Till
            Tills = list[Till]
        class Cart:
            def size(self, till: 'Till'):
                raise SoldOut(self)
    "};
    let till = indoc! {"
        from cart import Cart
        class Till:
            def ring(self):
                return Cart().size(self)
    "};
    let repo = Repo::new();
    repo.commit(
        "Start",
        &[("errors.py", errors), ("cart.py", cart), ("till.py", till)],
    );
    let plan = repo.json("order classes");
    assert_eq!((&plan["cycles"], &plan["stubs"]), (&json!(0), &json!([])));
    assert_eq!(plan["order"][0], "cart.Cart");
}

#[test]
fn permitted_subtypes_and_annotations_close_no_cycle() {
    let shapes = indoc! {"
        @Known(Circle.class) sealed interface Shape permits Circle {}
        final class Circle implements Shape {}
    "};
    let repo = Repo::new();
    repo.commit("Start", &[("Shape.java", shapes)]);
    let plan = repo.json("order classes");
    assert_eq!(plan["order"], json!(["Shape", "Circle"]));
    assert!(plan["stubs"].items().is_empty());
}

#[test]
fn tests_run_from_the_lowest_class_up() {
    let repo = Repo::python();
    let files = [
        ("src/shop/zone.py", "def rate():\n    return 2\n"),
        (
            "src/shop/basket.py",
            "from shop.zone import rate\ndef cost():\n    return rate() + 1\n",
        ),
        (
            "tests/test_basket.py",
            "from shop.basket import cost\ndef test_cost():\n    assert cost() == 3\n",
        ),
        (
            "tests/test_zone.py",
            "from shop.zone import rate\ndef test_rate():\n    assert rate() == 2\n",
        ),
    ];
    repo.commit("Add zones", &files);
    let mut names = test_names(&repo.json("test --order integration"));
    names.retain(|name| name == "test_cost" || name == "test_rate");
    assert_eq!(names, ["test_rate", "test_cost"]);
}
