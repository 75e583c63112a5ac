//! The order of classes, and the stubs that it needs.

use indoc::indoc;
use serde_json::{Value, json};

use crate::support::{JsonExt, Repo, assert_has, eventually, keys};

/// Makes a repository in which `Order` and `Customer` use each other.
fn shop() -> Repo {
    let order = indoc! {"
        class Order {
            Customer customer;
            int total(int tax) { return customer.discount() + customer.age; }
        }
    "};
    let customer = indoc! {"
        class Customer {
            int age;
            int discount() {
                return new Order().total(1);
            }
        }
    "};
    let report = indoc! {"
        class Report {
            Order order;
            Clock clock;
            int f(Order c, Order d) { return order.total(1); }
        }
    "};
    let repo = Repo::new();
    repo.write("Order.java", order);
    repo.write("Customer.java", customer);
    repo.write("Report.java", report);
    repo.write("Clock.java", "class Clock {}");
    repo.commit("Start", &[]);
    repo
}

/// Returns an edge by which one class calls that many methods of another.
fn calls(from: &str, to: &str, methods: i32) -> Value {
    json!({
        "from": from,
        "to": to,
        "attribute": 0,
        "method": methods,
        "dynamic": 0,
        "inherits": false,
    })
}

fn extends(from: &str, to: &str) -> Value {
    let mut edge = calls(from, to, 1);
    edge["inherits"] = json!(true);
    edge
}

/// Returns a graph file in which only calls of methods have a cost.
fn graph(names: &[&str], edges: &[Value]) -> Value {
    let classes: Vec<_> = names.iter().map(|name| json!({"name": name})).collect();
    json!({"classes": classes, "edges": edges, "weights": [0, 1, 0]})
}

#[test]
fn the_plan_says_what_each_stub_must_fake() {
    let repo = shop();
    let plan = repo.json("order classes");
    let stub = &plan["stubs"][0];
    assert_eq!(stub["from"], "Order");
    assert_eq!(stub["to"], "Customer");
    assert_eq!(stub["path"], "Order.java");
    let members = json!([
        {"kind": "method", "name": "int discount()", "lines": [3]},
        {"kind": "field", "name": "int age", "lines": [3]},
    ]);
    assert_eq!(stub["members"], members);
    let cost = ((4.0 / 9.0 + 0.25) / 3.0_f64).sqrt();
    assert!((plan["ocplx"].number() - cost).abs() < 1e-9, "{plan:#}");
    let breakers = json!([{"from": "Order", "to": "Customer", "cycles": 1}]);
    assert_eq!(plan["breakers"], breakers);

    let text = repo.ok("order classes");
    assert_has(&text, "method int discount()  Order.java:3");
}

#[test]
fn an_exported_graph_gives_the_same_plan_and_is_never_overwritten() {
    let repo = shop();
    let plan = repo.json("order classes --export-graph ../graph.json");
    let again = repo.json("order classes --graph ../graph.json --export-graph ../graph.dot");
    assert_eq!(again["order"], plan["order"]);
    assert_eq!(again["ocplx"], plan["ocplx"]);
    assert_eq!(again["optimal"], true);
    let stubbed_edge = r#""Order" -> "Customer" [color=red"#;
    assert_has(&repo.read("../graph.dot"), stubbed_edge);

    repo.run("order classes --graph ../graph.json --export-graph ../graph.json")
        .assert_fails(2, "would be lost");
}

#[test]
fn the_default_solver_passes_verification() {
    assert_has(&shop().ok("order classes --verify"), "0 fail");
}

#[test]
fn a_change_narrows_the_plan_to_its_classes_and_their_dependents() {
    let repo = shop();
    assert_eq!(repo.json("order classes --changed")["order"], json!([]));

    repo.replace("Customer.java", "    int age;\n", "");
    let plan = repo.json("order classes --changed");
    assert_eq!(plan["order"].items().len(), 3);

    repo.commit("Forget the age", &[]);
    repo.commit("Tick", &[("Clock.java", "class Clock { int now; }")]);
    let plan = repo.json("order classes --changed HEAD^..HEAD");
    assert_eq!(plan["order"], json!(["Clock", "Report"]));
}

#[test]
fn classes_that_were_fixed_come_first_among_equals() {
    for (fixed, other) in [("A", "B"), ("B", "A")] {
        let repo = Repo::new();
        repo.write("A.java", "class A { B b; }");
        repo.write("B.java", "class B { A a; }");
        repo.commit("Start", &[]);
        repo.replace(&format!("{fixed}.java"), "}", "int n; }");
        repo.commit("Fix the count", &[]);

        let plan = repo.json("order classes");
        assert_eq!(plan["order"], json!([fixed, other]));
        assert_eq!(plan["aer"], json!(1.0));
    }
}

#[test]
fn a_weight_moves_an_important_class_forward_but_never_before_its_parent() {
    let edges = [
        extends("Key", "Base"),
        calls("Key", "Tool", 2),
        calls("Tool", "Base", 1),
    ];
    let mut graph = graph(&["Base", "Tool", "Key"], &edges);
    graph["classes"][2]["importance"] = json!(1);
    let folder = Repo::folder();
    folder.write("graph.json", format!("\u{feff}{graph}"));
    let plan_with = |weight: f64| {
        let command = format!("order classes --graph graph.json --priority-weight {weight}");
        folder.json(command)
    };

    assert_eq!(plan_with(0.0)["order"], json!(["Base", "Tool", "Key"]));
    assert_eq!(plan_with(1.9)["order"], json!(["Base", "Tool", "Key"]));
    let plan = plan_with(99.0);
    assert_eq!(plan["order"], json!(["Base", "Key", "Tool"]));
    assert_eq!(plan["ocplx"], json!(1.0));
    assert_eq!(plan["optimal"], false);
}

#[test]
fn out_of_time_it_gives_an_order_and_the_gap() {
    let ring = [calls("A", "B", 1), calls("B", "C", 1), calls("C", "A", 1)];
    let folder = Repo::folder();
    folder.write("graph.json", graph(&["A", "B", "C"], &ring).to_string());
    let plan = folder.json("order classes --graph graph.json --time-limit 0s");
    assert_eq!(plan["ocplx"], json!(1.0));
    assert_eq!(plan["optimal"], false);
    assert_eq!(plan["gap"], json!(1.0));
}

#[test]
fn a_bad_graph_names_its_cause() {
    let with_edges = |edges: &[Value]| graph(&["A", "B"], edges);
    let mut overweight = with_edges(&[]);
    overweight["weights"] = json!([1, 1, 0]);
    let cases = [
        (json!({"classes": []}), "missing field `edges`"),
        (with_edges(&[calls("A", "C", 1)]), "unknown class C"),
        (
            with_edges(&[extends("A", "B"), extends("B", "A")]),
            "A extends B extends A",
        ),
        (
            with_edges(&[calls("A", "B", 1), calls("A", "B", 1)]),
            "listed twice",
        ),
        (with_edges(&[calls("A", "A", 1)]), "leads to itself"),
        (with_edges(&[calls("A", "B", -7)]), "negative"),
        (overweight, "add up to 1"),
    ];
    let folder = Repo::folder();
    for (graph, cause) in cases {
        folder.write("graph.json", graph.to_string());
        let refused = folder.run("order classes --graph graph.json");
        refused.assert_fails(2, cause);
    }
}

#[test]
fn the_classes_tab_shows_stubs_and_cycles_and_opens_the_editor() {
    let repo = shop().with_variable("EDITOR", "echo >../opened {line} {file}");
    let mut tui = repo.tui();
    tui.shows("Start");
    tui.press("5").shows("1 stub to write");

    tui.press("/ord").press(keys::ENTER).hides("Clock");
    tui.shows("which stubs Customer");
    tui.shows("╰─ which uses Order");
    tui.shows("method int discount(), line 3");
    tui.shows("2 dependents");

    tui.press("e");
    let opened_line_3 = || repo.has("../opened") && repo.read("../opened").starts_with("3 ");
    assert!(eventually(opened_line_3));
    tui.shows("Integration order");
    tui.press("a").shows("This branch changes no class");
}
