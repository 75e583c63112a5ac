use indoc::indoc;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::change::{OutlineDetail, find_methods};
use crate::domain::Job;

fn pieces_between(path: &str, old: &str, new: &str) -> Pieces {
    let mut diff = FileDiff::between(path, old.into(), new.into());
    find_methods(&mut [&mut diff], OutlineDetail::AllUnits, &Job::default()).unwrap();
    Pieces::of([&diff])
}

/// Undoes the pieces of one method with all that they need. Blank lines are left out.
fn undone(path: &str, old: &str, new: &str, method: Option<&str>) -> String {
    let pieces = pieces_between(path, old, new);
    let indices = 0..pieces.all.len();
    let own = indices.filter(|&index| method.is_none_or(|it| pieces.all[index].method == it));
    let mut contents = pieces.undo(&pieces.with_all_needed(own));
    let text = contents.remove(path).flatten().unwrap_or(new.into());
    let lines = text.lines().filter(|line| !line.is_empty());
    lines.map(|line| format!("{}\n", line.as_bstr())).collect()
}

/// Its last line has no line break.
const OLD: &str = indoc! {"
    import a
    N = 1
    def f():
        return g()
    def g():
        return a.b
    def h():
        return 1"};

const NEW: &str = indoc! {"
    N = 2
    def f():
        return 2
    def h():
        return k()
    def k(): pass
"};

#[test]
fn a_new_helper_stays_when_its_caller_goes_back() {
    let expected = NEW.replace("return k()", "return 1");
    assert_eq!(undone("a.py", OLD, NEW, Some("h")), expected);
}

#[test]
fn a_new_helper_takes_its_callers_with_it() {
    let expected = NEW.replace("return k()\ndef k(): pass", "return 1");
    assert_eq!(undone("a.py", OLD, NEW, Some("k")), expected);
}

#[test]
fn the_removed_methods_and_imports_that_old_code_needs_come_back() {
    let old_code = "return g()\ndef g():\n    return a.b";
    let expected = format!("import a\n{}", NEW.replace("return 2", old_code));
    assert_eq!(undone("a.py", OLD, NEW, Some("f")), expected);
}

#[test]
fn a_java_method_whose_parameters_changed_comes_back_beside_the_new_one() {
    let old = indoc! {"
        class A {
            private int size;
            int total() {
                return add(1);
            }
            int add(int a) { return a + size; }
        }
    "};
    let new = indoc! {"
        class A {
            int total() {
                return add(1, 2);
            }
            /** Adds. */
            int add(int a, int b) { return a + b; }
        }
    "};
    let kept = "    /** Adds. */\n    int add(int a, int b) { return a + b; }\n}\n";
    let expected = format!("{}{kept}", old.strip_suffix("}\n").unwrap());
    assert_eq!(undone("A.java", old, new, Some("A.total()")), expected);
}

/// A module with some of four members, in one order, each with a body of its own.
fn module() -> impl Strategy<Value = String> {
    let body = || "(        [a-c] = [12]\n){1,4}";
    let members = (
        proptest::option::of("import [xy]\nN = [12]\n"),
        proptest::option::of((body(), proptest::option::of(body()))),
        proptest::option::of(body()),
    );
    members.prop_map(|(head, class, function)| {
        let mut text = head.unwrap_or_default();
        if let Some((first, second)) = class {
            text += &format!("class C:\n    def m(self):\n{first}");
            if let Some(second) = second {
                text += &format!("    def n(self):\n{second}");
            }
        }
        if let Some(function) = function {
            text += &format!("def f():\n{function}");
        }
        text
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        ..ProptestConfig::default()
    })]

    #[test]
    fn undoing_every_piece_gives_the_old_code(old in module(), new in module()) {
        prop_assert_eq!(undone("a.py", &old, &new, None), old);
    }
}
