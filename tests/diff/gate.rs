//! Changes that `--fail-under` must not pass, though a first look finds no untested line in them.

use indoc::indoc;
use serde_json::json;

use crate::support::projects::{PRICE_TESTS, PRICES};
use crate::support::{JsonExt, Repo, assert_has};

const UNTESTED_FUNCTION: &str = indoc! {"
    def variant(user):
        return user % 2
"};

#[test]
fn an_edit_in_the_middle_of_a_statement_is_as_untested_as_the_statement() {
    let refund = indoc! {"
        def refund(total):
            fee = (total //
        100)
            try:
                return max(
                    total - 5,
                    0,
                )
            except KeyError:
                unreachable()
    "};
    let settings = "[report]\nexclude_also =\n    except KeyError:(?=\\n\\s*unreachable)\n";
    let repo = Repo::python();
    repo.commit(
        "Refund",
        &[("src/shop/refunds.py", refund), (".coveragerc", settings)],
    );
    repo.replace("src/shop/refunds.py", "- 5", "- 7");
    repo.replace("src/shop/refunds.py", "100)", "50)");
    repo.replace("src/shop/refunds.py", "unreachable()", "unreachable(1)");
    repo.test("").succeeded();
    let file = repo.diff_of("src/shop/refunds.py", "");
    assert_eq!(file["uncovered"], json!([3, 6]));
}

#[test]
fn production_code_counts_whatever_its_name_and_the_helpers_of_tests_do_not() {
    let production = [
        "src/shop/ab_test.py",
        "src/shop/spec/rules.py",
        "src/shop/vendor/pay.py",
    ];
    let other = [
        "tests/helpers.py",
        "src/shop/tests/helpers.py",
        "src/shop/legacy.py",
    ];
    let repo = Repo::python();
    repo.write("src/shop/__init__.py", "");
    repo.write("src/shop/tests/test_inner.py", "def test_inner(): pass\n");
    repo.write(".coveragerc", "[run]\nomit = */legacy.py\n");
    for path in production.iter().chain(&other) {
        repo.write(path, UNTESTED_FUNCTION);
    }
    repo.append(
        PRICE_TESTS,
        "import shop.ab_test, shop.spec.rules, shop.tests.helpers\n",
    );
    let unmeasured = repo.json("diff")["unmeasured"].take();
    for path in production {
        assert_has(&unmeasured, path);
    }

    repo.test("").succeeded();
    let diff = repo.json("diff");
    assert_eq!(diff["unmeasured"], json!([]));
    assert_eq!(diff.file(production[0])["uncovered"], json!([2]));
    assert_eq!(diff.file(production[1])["uncovered"], json!([2]));
    assert_eq!(diff.file(production[2])["uncovered"], json!([1, 2]));
    for path in other {
        assert_eq!(diff.file(path)["uncovered"], json!([]), "{path}");
    }
}

#[test]
fn a_file_that_cannot_be_parsed_does_not_pass() {
    let repo = Repo::python();
    repo.replace(PRICES, "return 3", "return 1 + 2");
    repo.write("src/shop/draft.py", "def draft(:\n");
    repo.test("").succeeded();
    repo.run("diff --fail-under 50")
        .assert_fails(1, "src/shop/draft.py");
}

#[test]
fn a_shallow_clone_without_the_base_does_not_pass() {
    let repo = Repo::python();
    repo.git("switch --create topic");
    repo.add_free_shipping();
    repo.commit("Ship for free", &[]);
    let shallow = repo.cloned("shallow", "--no-local --depth 1");
    shallow.git("switch --detach");
    for range in ["", "HEAD^!"] {
        let gate = shallow.run(format!("diff {range} --fail-under 80"));
        gate.assert_fails(1, "this shallow clone lacks the commit");
    }
}

#[test]
fn reports_that_each_take_one_way_add_up_to_both() {
    let report = |hits: [u32; 2]| {
        let [first, second] = hits;
        format!("SF:a.c\nDA:1,1\nBRDA:1,0,0,{first}\nBRDA:1,0,1,{second}\nend_of_record\n")
    };
    let repo = Repo::new();
    repo.commit("Start", &[("README.md", "")]);
    repo.write("a.c", "if (a) b();\n");
    repo.import("first.info", report([1, 0]));
    repo.import("again.info", report([2, 0]));
    assert_eq!(repo.diff_of("a.c", "")["branches"][0]["taken"], 1);
    repo.import("second.info", report([0, 1]));
    assert_eq!(repo.diff_of("a.c", "")["branches"], json!([]));
}
