//! The skeletons of integration tests, which must run as they are written.

use indoc::indoc;
use serde_json::json;

use crate::support::{Repo, Tool, assert_has};

const SKELETON: &str = "tests/test_shop_cart_cart_with_stubs.py";

/// Makes a repository in which `Cart` makes and asks a `Till`, which needs much more of `Cart`.
fn python_shop() -> Repo {
    let cart = indoc! {"
        class Cart:
            def total(self):
                from shop.till import Till
                return Till(self).tax()

            def size(self): ...
            def weight(self): ...
            def owner(self): ...
    "};
    let till = indoc! {"
        from shop.cart import Cart
        class Till:
            def __init__(self, cart: Cart):
                self.facts = cart.size(), cart.weight(), cart.owner(), cart.total()

            def tax(self): ...
            def unused(self): ...
    "};
    let repo = Repo::python();
    repo.commit(
        "Add carts",
        &[("src/shop/cart.py", cart), ("src/shop/till.py", till)],
    );
    repo
}

#[test]
fn a_pytest_skeleton_fakes_the_listed_members_and_is_never_overwritten() {
    let repo = python_shop();
    let plan = repo.json("order classes --write-stubs tests");
    assert_eq!(plan["written"], json!([SKELETON]));
    assert_has(&repo.read(SKELETON), "stub.tax.return_value = None");
    assert!(!repo.read(SKELETON).contains("unused"));

    repo.replace(SKELETON, "tax.return_value = None", "tax.return_value = 7");
    repo.replace(SKELETON, "subject is not None", "subject().total() == 7");
    let passed = format!("{SKELETON}::test_with_stubs pass");
    assert_eq!(repo.test(SKELETON).outcomes(), [passed]);

    let again = repo.run("order classes --write-stubs tests").succeeded();
    assert_has(&again.stderr, "exists, and was left as it is");
    assert_has(&repo.read(SKELETON), "total() == 7");
}

#[test]
fn a_key_writes_the_skeleton_of_the_selected_class() {
    let repo = python_shop();
    let mut terminal = repo.tui();
    terminal.press("5").shows("1 needs stubs");
    terminal
        .press("/shop.cart\r")
        .press("m")
        .shows(&format!("Wrote {SKELETON}"));
    assert_has(&repo.read(SKELETON), "create_autospec");
}

#[test]
#[ignore = "needs Maven"]
fn a_mockito_skeleton_with_overloads_statics_and_constructors_passes() {
    let cart = indoc! {r#"
        package shop;
        public class Cart {
            public long total() throws java.io.IOException {
                Till till = new Till(this);
                till.open = true;
                till.ring("a", 1);
                return till.tax(java.util.Arrays.asList(1)) + Till.fee("x", "y");
            }
        }
    "#};
    let till = indoc! {"
        package shop;
        import java.util.List;
        public final class Till extends Cart {
            boolean open;
            Till(Cart cart) {}
            void ring(String item, int count) throws java.io.IOException {}
            void ring(Object item, int count) {}
            <T> long tax(List<T> items) { return 1; }
            static int fee(String... kinds) { return 2; }
        }
    "};
    let mockito = "<dependencies><dependency><groupId>org.mockito</groupId>\
        <artifactId>mockito-core</artifactId><version>5.24.0</version></dependency>";
    let repo = Repo::java_project("java-usage").with_tool(Tool::Maven);
    repo.replace("pom.xml", "<dependencies>", mockito);
    repo.write("src/main/java/shop/Cart.java", cart);
    repo.write("src/main/java/shop/Till.java", till);
    repo.ok("order classes --write-stubs src/test/java");

    let skeleton = "src/test/java/shop/CartWithStubsTest.java";
    repo.replace(
        skeleton,
        "doReturn(0L).when(created)",
        "doReturn(7L).when(created)",
    );
    repo.replace(
        skeleton,
        "// Call Cart",
        "assertEquals(7, new Cart().total()); //",
    );
    repo.exec("mvn", "-q test -Dtest=CartWithStubsTest")
        .succeeded();
}
