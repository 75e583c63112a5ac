//! Kotlin, whose tests are built, run and measured as Java's are.

use serde_json::json;

use crate::support::{Repo, Tool, name_set};

const PRICES: &str = "src/main/kotlin/Prices.kt";

#[test]
fn kotlin_tests_are_found_in_source() {
    let repo = Repo::java_project("kotlin-shop");
    let names = Vec::from_iter(name_set(&repo.json("order tests")));
    assert_eq!(
        names,
        ["a large order is cheaper", "constant", "inlined", "taxes"]
    );
}

#[test]
#[ignore = "needs Maven"]
fn a_kotlin_edit_selects_its_tests_and_is_the_first_suspect() {
    let repo = Repo::java_project("kotlin-shop").with_tool(Tool::Maven);
    assert_eq!(repo.test("").succeeded().outcomes().len(), 4);

    let affected_by = |old: &str, new: &str| {
        repo.git(["checkout", "--", PRICES]);
        repo.replace(PRICES, old, new);
        name_set(&repo.json("order tests --affected"))
    };
    assert!(affected_by("FEE = 3", "FEE = 4").contains("constant"));
    assert!(affected_by("* 2", "* 3").contains("inlined"));
    let large_order = "a large order is cheaper";
    assert_eq!(Vec::from_iter(affected_by("- 10", "- 11")), [large_order]);

    let outcomes = repo.test("--affected").outcomes();
    assert_eq!(outcomes, [format!("shop.PricesTest#{large_order} fail")]);
    assert_eq!(repo.diff_of(PRICES, "")["covered"], json!([9]));
    assert_eq!(repo.json("triage")["suspects"][0]["name"], "discount(Int)");
}
