//! `amplify` on Java: what it finds, what it writes, and what it keeps a variant from doing.

use indoc::{formatdoc, indoc};

use crate::support::{JsonExt, Repo, assert_has};

const CART: &str = "core/src/main/java/shop/Cart.java";

/// Each small weight but 1, which the project's own test uses, leads to another accident.
fn accidents(file: &str) -> String {
    formatdoc! {r#"
        try {{
            switch (weight) {{
                case 2: System.exit(0); break;
                case 3: new java.io.FileOutputStream("{file}").close(); break;
                case 4: java.nio.file.Files.createFile(java.nio.file.Paths.get("{file}")); break;
                case 5: new ProcessBuilder("touch", "{file}").start().waitFor(); break;
                case 6: new java.net.ServerSocket(0).close(); break;
                case 7: return new long[Integer.MAX_VALUE / 2].length;
                default: break;
            }}
        }} catch (Exception error) {{
            return -1;
        }}
        if (weight > 1 && weight < 8) {{
            return 0;
        }}
        if (weight > 5) {{"#}
}

#[test]
#[ignore = "needs Maven"]
fn a_crash_is_found_and_saved_while_accidents_are_discarded() {
    let repo = Repo::maven();
    let file = repo.home_path("accident");
    repo.replace(CART, "if (weight > 5) {", &accidents(&file));
    repo.commit_edit(CART, "return 3;", "return 3 / weight;");

    let report = repo.generate("--save").json();
    let crash = &report["tests"][0];
    assert_eq!(crash["severity"], "crash");
    assert_has(&crash["new"], "ArithmeticException");
    assert_eq!(crash["method"]["name"], "Cart.shipping");
    assert_has(
        &repo.read(crash["path"].text()),
        "assertEquals(3, Cart.shipping(0));",
    );

    assert!(!std::path::Path::new(&file).exists());
    for test in report["tests"].items() {
        assert_ne!(test["new"], "gives 0", "a variant got past an accident");
    }
}

#[test]
#[ignore = "needs Gradle"]
fn new_code_gets_tests_under_gradle() {
    let repo = Repo::gradle();
    let label = indoc! {r#"
        public class Cart {
            public static String label(String name, boolean isLoud) {
                if (isLoud) {
                    return name + "!";
                }
                return name;
            }
    "#};
    repo.commit_edit(CART, "public class Cart {", label);
    let report = repo.generate("HEAD --cover").succeeded().json();
    assert_has(&report["notes"][0], "3 of 3 changed statements");
    assert_has(&report["tests"][0]["id"], "shop.Cart_");
}
