//! Tests which Python tests each kind of edit affects.

use indoc::indoc;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::annotated_project::{ALL, AnnotatedProject};
use crate::domain::{Outcome, SharedWork, TestId, Usage};

const INIT: &str = "shop/__init__.py";
const PRICES: &str = "shop/prices.py";
const CART: &str = "shop/cart.py";
const ROUTES: &str = "shop/routes.py";
const TESTS: &str = "tests/test_shop.py";

const PRICES_TEXT: &str = indoc! {r#"
    import math

    RATE = 10
    LIMIT = RATE * 5
    UNUSED = 1

    def discount(total):
        """Takes off the rate."""
        if total > LIMIT:  # ran: large small
            return total - RATE  # ran: large
        return math.floor(total)  # ran: small

    def make_table():
        return {"a": 1}  # ran: shop/routes.py
"#};

const CART_TEXT: &str = indoc! {"
    class Cart:
        capacity = 3

        def __init__(self):
            self.items = []  # ran: empty

        def size(self):
            return len(self.items)  # ran: empty
"};

const ROUTES_TEXT: &str = indoc! {"
    from web import app
    from shop.prices import make_table

    TABLE = make_table()

    @app.route('/home')
    def home():
        return 'welcome'
"};

const TESTS_TEXT: &str = indoc! {"
    import shop
    from shop import prices
    from shop.cart import Cart

    def test_large():
        assert prices.discount(60) == 50  # ran: large

    def test_small():
        assert prices.discount(6) == 6  # ran: small

    def test_empty():
        assert Cart().size() == 0  # ran: empty

    def test_version():
        assert shop.__version__  # ran: version
"};

fn shop() -> AnnotatedProject<'static> {
    AnnotatedProject::new(&[
        (INIT, "__version__ = '1.0'\n"),
        (PRICES, PRICES_TEXT),
        (CART, CART_TEXT),
        (ROUTES, ROUTES_TEXT),
        ("shop/plain.py", "# never loaded\nSIZE = 1\n"),
        ("shop/noisy.py", "# never loaded\nprint('hello')\n"),
        ("rates.json", "[1]"),
        (TESTS, TESTS_TEXT),
    ])
}

#[test]
fn an_edit_in_a_function_affects_those_who_got_that_far() {
    shop().check(&[
        (PRICES, "total - RATE", "total", "large"),
        (PRICES, "math.floor", "math.ceil", "small"),
        (PRICES, "total > LIMIT", "total < LIMIT", "large small"),
        (
            PRICES,
            "    return math",
            "    print(total)\n    return math",
            "small",
        ),
        // A statement that does not run still makes the name local, or the function a generator.
        (PRICES, "return total - RATE", "math = None", "large small"),
        (PRICES, "return total - RATE", "yield total", "large small"),
        (
            PRICES,
            "discount(total)",
            "discount(total, *, cap)",
            "large small",
        ),
        (PRICES, "Takes off", "Subtracts", "large small"),
        (TESTS, "== 50", "== 51", "large"),
    ]);
}

#[test]
fn a_change_outside_functions_is_followed_by_name() {
    shop().check(&[
        (PRICES, "LIMIT = RATE * 5", "LIMIT = 0", "large small"),
        (PRICES, "RATE = 10", "RATE = 20", "large small"),
        (PRICES, "UNUSED = 1", "UNUSED = 2", ""),
        (PRICES, "import math\n", "", "small"),
        (PRICES, "import math", "import cmath as math", "small"),
        (INIT, "1.0", "1.1", "version"),
        (CART, "capacity = 3", "capacity = 4", "empty"),
        (CART, "class Cart:", "len = max\nclass Cart:", "empty"),
    ]);
}

#[test]
fn additions_affect_only_those_who_could_see_them() {
    let with_method = "    def __bool__(self):\n        return True\n\n    def size";
    shop().check(&[
        (
            PRICES,
            "def discount",
            "def tax():\n    return 1\n\ndef discount",
            "",
        ),
        (CART, "    def size", with_method, "empty"),
        (CART, "class Cart", "import json\nclass Cart", ""),
        (
            CART,
            "class Cart",
            "from shop.plain import SIZE\nclass Cart",
            "",
        ),
        (
            TESTS,
            "def test_empty",
            "def test_new():\n    assert 1\ndef test_empty",
            "new",
        ),
        ("shop/new.py", "", "print('hello')\n", ""),
        ("shop/noisy.py", "hello", "bye", ""),
        ("stray.json", "", "{}", ""),
    ]);
}

#[test]
fn what_acts_on_import_affects_every_test() {
    shop().check(&[
        (PRICES, "\"a\": 1", "\"a\": 2", ALL),
        (ROUTES, "/home", "/start", ALL),
        (CART, "class Cart", "import shop.noisy\nclass Cart", ALL),
        (CART, "class Cart", "configure()\nclass Cart", ALL),
        (CART, "class Cart:", "class Cart", ALL),
        ("conftest.py", "", "collect_ignore = []\n", ALL),
        ("math.py", "", "floor = None\n", ALL),
    ]);
}

#[test]
fn a_file_matters_to_those_who_read_it_looked_for_it_or_listed_its_folder() {
    let mut project = shop();
    project.usage_of("large").opened.insert("rates.json".into());
    project
        .usage_of("small")
        .probed
        .insert("etc/local.ini".into());
    project.usage_of("empty").listed.insert("etc".into());
    project.usage_of("version").opened.insert(CART.into());
    project.check(&[
        ("rates.json", "1", "2", "large"),
        ("etc/local.ini", "", "a = 1", "empty small"),
        ("etc/other.ini", "", "a = 1", "empty"),
        (CART, "class Cart", "# A comment.\nclass Cart", "version"),
    ]);
}

#[test]
fn shared_work_counts_for_all_its_users() {
    let mut project = shop();
    let mut usage = Usage::default();
    usage.opened.insert("rates.json".into());
    let user = |name| TestId(format!("{TESTS}::test_{name}"));
    project.usage.shared_work.push(SharedWork {
        name: "the fixture `rates`".into(),
        usage,
        users: [user("small"), user("empty")].into(),
    });
    project.check(&[("rates.json", "1", "2", "empty small")]);
}

#[test]
fn a_test_that_failed_or_was_not_wholly_seen_is_never_left_out() {
    let mut project = shop();
    project.observations.results[0].outcome = Outcome::Fail;
    project.usage_of("small").blind_spot = Some("ran another process".into());
    project.usage.tests.retain(|id, _| !id.0.ends_with("empty"));
    project.check(&[("stray.json", "", "{}", "empty large small")]);
}

proptest! {
    #![proptest_config(Config { cases: 32, rng_seed: RngSeed::Fixed(1), ..Config::default() })]

    #[test]
    fn comments_and_blank_lines_affect_no_test(
        line in 0..PRICES_TEXT.lines().count(),
        filler in "( {0,8}#[a-z ]{0,12})?",
    ) {
        let mut lines: Vec<_> = PRICES_TEXT.lines().collect();
        lines.insert(line, &filler);
        let edited = lines.join("\n");
        prop_assert_eq!(shop().affected_by(PRICES, PRICES_TEXT, &edited), "");
    }
}
