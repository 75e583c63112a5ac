//! The order of classes, and the plan around it.

use serde_json::{Value, json};

use crate::support::{Repo, assert_has};

const ORDER: &str = "class Order {\n  Customer customer;\n  int total(int tax) { return customer.discount() + customer.age; }\n}\n";
const CUSTOMER: &str =
    "class Customer {\n  int age;\n  int discount() {\n    return new Order().total(1);\n  }\n}\n";

fn shop() -> Repo {
    let repo = Repo::new();
    let report = "class Report { Order order; Clock clock; int f(Order c, Order d) { return order.total(1); } }";
    repo.commit(
        "Start",
        &[
            ("Order.java", ORDER),
            ("Customer.java", CUSTOMER),
            ("Report.java", report),
            ("Clock.java", "class Clock {}"),
        ],
    );
    repo
}

fn graph(classes: &Value, edges: &[(&str, &str, u32, bool)]) -> Value {
    let edge = |&(from, to, method, inherits): &_| json!({"from": from, "to": to, "attribute": 0, "method": method, "dynamic": 0, "inherits": inherits});
    json!({"classes": classes, "edges": edges.iter().map(edge).collect::<Vec<_>>(), "weights": [0, 1, 0]})
}

#[test]
fn the_plan_says_what_each_stub_must_fake_and_survives_export() {
    let repo = shop();
    let plan = repo.json(&["order", "classes", "--export-graph", "../graph.json"]);
    let stub = &plan["stubs"][0];
    assert_eq!(
        [&stub["from"], &stub["to"], &stub["path"]],
        ["Order", "Customer", "Order.java"]
    );
    assert_eq!(
        stub["members"],
        json!([{"kind": "method", "name": "int discount()", "lines": [3]}, {"kind": "field", "name": "int age", "lines": [3]}])
    );
    assert!(
        (plan["ocplx"].as_f64().unwrap() - ((4.0 / 9.0 + 0.25) / 3.0_f64).sqrt()).abs() < 1e-9,
        "{plan:#}"
    );
    assert_eq!(
        plan["breakers"],
        json!([{"from": "Order", "to": "Customer", "cycles": 1}])
    );
    assert_has(
        &repo.ok(&["order", "classes"]),
        "method int discount()  Order.java:3",
    );

    let again = repo.json(&[
        "order",
        "classes",
        "--graph",
        "../graph.json",
        "--export-graph",
        "../graph.dot",
    ]);
    assert_eq!(
        [&again["order"], &again["ocplx"], &again["optimal"]],
        [&plan["order"], &plan["ocplx"], &json!(true)]
    );
    assert_has(
        &repo.read("../graph.dot"),
        "\"Order\" -> \"Customer\" [color=red",
    );
    repo.run(&[
        "order",
        "classes",
        "--graph",
        "../graph.json",
        "--export-graph",
        "../graph.json",
    ])
    .assert_fails(2, "would be lost");
    assert_has(&repo.ok(&["order", "classes", "--verify"]), "0 fail");
}

#[test]
fn a_change_narrows_the_plan_to_its_classes_and_their_dependents() {
    let repo = shop();
    assert_eq!(
        repo.json(&["order", "classes", "--changed"])["order"],
        json!([])
    );
    repo.replace("Customer.java", "  int age;\n", "");
    assert_eq!(
        repo.json(&["order", "classes", "--changed"])["order"]
            .as_array()
            .unwrap()
            .len(),
        3
    );
    repo.commit("Forget the age", &[]);
    repo.commit("Tick", &[("Clock.java", "class Clock { int now; }")]);
    assert_eq!(
        repo.json(&["order", "classes", "--changed", "HEAD^..HEAD"])["order"],
        json!(["Clock", "Report"])
    );
}

#[test]
fn classes_that_were_fixed_come_first_among_equals() {
    for (fixed, other) in [("A", "B"), ("B", "A")] {
        let repo = Repo::new();
        repo.commit(
            "Start",
            &[
                ("A.java", "class A { B b; }"),
                ("B.java", "class B { A a; }"),
            ],
        );
        repo.replace(&format!("{fixed}.java"), "}", "int n; }");
        repo.commit("Fix the count", &[]);
        let plan = repo.json(&["order", "classes"]);
        assert_eq!(
            [&plan["order"], &plan["aer"]],
            [&json!([fixed, other]), &json!(1.0)]
        );
    }
}

#[test]
fn a_weight_buys_an_early_place_but_never_breaks_inheritance() {
    let folder = Repo::folder();
    let classes = json!([{"name": "Base"}, {"name": "Tool"}, {"name": "Key", "importance": 1}]);
    folder.write(
        "g.json",
        format!(
            "\u{feff}{}",
            graph(
                &classes,
                &[
                    ("Key", "Base", 1, true),
                    ("Key", "Tool", 2, false),
                    ("Tool", "Base", 1, false)
                ]
            )
        ),
    );
    let plan = |weight| {
        folder.json(&[
            "order",
            "classes",
            "--graph",
            "g.json",
            "--priority-weight",
            weight,
        ])
    };
    assert_eq!(
        [&plan("0")["order"], &plan("1.9")["order"]],
        [&json!(["Base", "Tool", "Key"]); 2]
    );
    let traded = plan("99");
    assert_eq!(
        json!([traded["order"], traded["ocplx"], traded["optimal"]]),
        json!([["Base", "Key", "Tool"], 1.0, false])
    );
}

#[test]
fn out_of_time_it_gives_an_order_and_the_gap() {
    let folder = Repo::folder();
    let ring = [
        ("A", "B", 1, false),
        ("B", "C", 1, false),
        ("C", "A", 1, false),
    ];
    folder.write(
        "g.json",
        graph(&json!([{"name": "A"}, {"name": "B"}, {"name": "C"}]), &ring).to_string(),
    );
    let plan = folder.json(&[
        "order",
        "classes",
        "--graph",
        "g.json",
        "--time-limit",
        "0s",
    ]);
    assert_eq!(
        json!([plan["ocplx"], plan["optimal"], plan["gap"]]),
        json!([1.0, false, 1.0])
    );
}

#[test]
fn a_bad_graph_gets_its_cause() {
    let (folder, classes) = (Repo::folder(), json!([{"name": "A"}, {"name": "B"}]));
    let with = |edges: &[_]| graph(&classes, edges).to_string();
    let cases = [
        ("{\"classes\": []}".into(), "missing field `edges`"),
        (with(&[("A", "C", 1, false)]), "unknown class C"),
        (
            with(&[("A", "B", 1, true), ("B", "A", 1, true)]),
            "A extends B extends A",
        ),
        (with(&[("A", "B", 1, false); 2]), "listed twice"),
        (with(&[("A", "A", 1, false)]), "leads to itself"),
        (with(&[("A", "B", 7, false)]).replace('7', "-7"), "negative"),
        (with(&[]).replace("[0,1,0]", "[1,1,0]"), "add up to 1"),
    ];
    for (text, cause) in cases {
        folder.write("g.json", text);
        folder
            .run(&["order", "classes", "--graph", "g.json"])
            .assert_fails(2, cause);
    }
}

#[test]
fn the_classes_tab_shows_stubs_and_cycles_and_opens_the_editor() {
    let repo = shop().with_variable("EDITOR", "echo >../opened {line} {file}");
    let mut tui = repo.tui();
    tui.shows("Start")
        .press("5")
        .shows("1 stub, OCplx")
        .press("/ord\r")
        .hides("Clock");
    tui.shows("which stubs Customer")
        .shows("╰─ which uses Order")
        .shows("method int discount(), line 3")
        .shows("2 dependents");
    tui.press("e");
    assert!(crate::support::eventually(
        || repo.has("../opened") && repo.read("../opened").starts_with("3 ")
    ));
    tui.shows("Integration order")
        .press("a")
        .shows("This branch changes no class");
}
