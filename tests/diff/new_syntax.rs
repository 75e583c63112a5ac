//! Syntax that the grammars lack costs a file none of its methods.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;

use crate::support::{JsonExt, Repo};

/// Gives the name and line of each method that `diff` lists once `111` has become `112`.
fn edited_methods(path: &str, source: &str) -> Vec<String> {
    let repo = Repo::new();
    repo.commit("Start", &[(path, source)]);
    repo.write(path, source.replace("111", "112"));
    let file = repo.diff_of(path, "");
    assert_eq!(file["other_methods"], json!([]), "{source}");
    let methods = file["methods"].items().iter();
    methods
        .map(|it| format!("{}:{}", it["name"].text(), it["line"]))
        .collect()
}

#[test]
fn modern_java_names_the_edited_method() {
    let cases = [
        (
            "int f(String @Nullable ... words) { return 111; }",
            "f(String...)",
        ),
        (
            "int f(Object o) { return o instanceof Offer.Percent(int n) ? n : 111; }",
            "f(Object)",
        ),
        (
            "int f(Object o) { return switch (o) { case A _, B _ -> 111; }; }",
            "f(Object)",
        ),
        (
            "Cart(int a) { if (a < 111) throw new Error(); super(); }",
            "Cart(int)",
        ),
    ];
    for (member, name) in cases {
        let source =
            format!("import module java.base;\nclass Cart {{\n  {member}\n  void g() {{}}\n}}\n");
        assert_eq!(
            edited_methods("Cart.java", &source),
            [format!("Cart.{name}:3")]
        );
    }
}

#[test]
fn modern_python_names_the_edited_method() {
    let source = "class Box[T = int]:\n    def get[U = str](self):\n        return 111\n";
    assert_eq!(edited_methods("box.py", source), ["Box.get:2"]);
}

#[test]
fn kotlin_names_the_edited_function() {
    let source = "class Cart {\n    companion object { fun limit(size: Int) = 111 }\n}\n";
    assert_eq!(edited_methods("Cart.kt", source), ["Cart.limit(Int):2"]);
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 12,
        rng_seed: RngSeed::Fixed(1),
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_statement_of_any_future_syntax_belongs_to_its_method(
        signs in "[?!%^&|~<>=]{1,4}",
        edited in 0..3_usize,
    ) {
        let templates = [
            ("a.py", "", "def fN():\n    x = 1\n    BODY\n", "", "fN", 1),
            ("A.java", "class A {\n", "void fN() {\n  int x;\n  BODY; }\n", "}\n", "A.fN()", 2),
            ("A.kt", "class A {\n", "fun fN() {\n  val x = 1\n  BODY }\n", "}\n", "A.fN()", 2),
        ];
        for (path, opening, function, closing, name, first_line) in templates {
            let mut source = opening.to_owned();
            for number in 0..3 {
                let value = if number == edited { 111 } else { 0 };
                let body = format!("yield from x {signs} when [{value}] y");
                source += &function.replace("BODY", &body).replace('N', &number.to_string());
            }
            let name = name.replace('N', &edited.to_string());
            let expected = format!("{name}:{}", first_line + 3 * edited);
            prop_assert_eq!(edited_methods(path, &(source + closing)), [expected]);
        }
    }
}
