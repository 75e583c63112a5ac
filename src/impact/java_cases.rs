//! Tests which Java tests each kind of edit affects.

use indoc::indoc;

use super::annotated_project::AnnotatedProject;

const LIMITS: &str = "src/main/java/shop/Limits.java";
const PRICES: &str = "src/main/java/shop/Prices.java";
const CART: &str = "src/main/java/shop/Cart.java";
const TESTS: &str = "src/test/java/shop/ShopTest.java";

const LIMITS_TEXT: &str = indoc! {"
    package shop;
    class Limits {
        static final int LARGE = 50;
    }
"};

const PRICES_TEXT: &str = indoc! {"
    package shop;
    import java.util.List;
    class Prices {
        private static final int FLAT = 3;
        static int discount(int total) { // ran: large
            return total > Limits.LARGE ? total - 10 : total;
        }
        static int shipping() { // ran: light
            return FLAT;
        }
    }
"};

const CART_TEXT: &str = indoc! {"
    package shop;
    class Cart { // ran: empty
        int size() { // ran: empty
            return 0;
        }
    }
"};

const TESTS_TEXT: &str = indoc! {"
    package shop;
    class ShopTest {
        @Test void large() { // ran: large
            assertEquals(50, Prices.discount(60));
        }
        @Test void light() { // ran: light
            assertEquals(3, Prices.shipping());
        }
        @Test void empty() { // ran: empty
            assertEquals(0, new Cart().size());
        }
    }
"};

fn shop() -> AnnotatedProject<'static> {
    AnnotatedProject::new(&[
        (LIMITS, LIMITS_TEXT),
        (PRICES, PRICES_TEXT),
        (CART, CART_TEXT),
        (TESTS, TESTS_TEXT),
    ])
}

#[test]
fn an_edit_in_a_method_affects_those_who_entered_it() {
    shop().check(&[
        (PRICES, "total - 10", "total", "large"),
        (CART, "return 0", "return 1", "empty"),
        (CART, "return 0", "/* none */ return  0", ""),
        (TESTS, "(3,", "(4,", "light"),
    ]);
}

#[test]
fn a_constant_is_followed_into_the_methods_that_the_compiler_copies_it_to() {
    shop().check(&[
        (LIMITS, "50", "70", "large"),
        (PRICES, "FLAT = 3", "FLAT = 4", "light"),
    ]);
}

#[test]
fn a_new_member_affects_only_those_who_use_its_class() {
    let with_override = "public String toString() { return null; } int size";
    shop().check(&[
        (CART, "int size", with_override, "empty"),
        (CART, "int size", "private void idle() {} int size", ""),
        (CART, "class Cart", "final class Cart", "empty"),
        (PRICES, "import java.util.List;", "", ""),
        (
            TESTS,
            "@Test void light",
            "@Test void later() {} @Test void light",
            "later",
        ),
    ]);
}

#[test]
fn whoever_examined_a_class_notices_a_new_member_but_no_edited_body() {
    let mut project = shop();
    project.usage_of("light").inspected.insert(CART.into());
    project.check(&[
        (CART, "int size", "private void idle() {} int size", "light"),
        (CART, "return 0", "return 1", "empty"),
    ]);
}
