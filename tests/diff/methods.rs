//! Which files and methods a change touched.

use indoc::{formatdoc, indoc};
use serde_json::{Value, json};

use crate::support::{JsonExt, Repo, assert_has};

/// Lists the touched methods of a file in a diff as `CHANGE NAME`, the edited ones first.
fn method_changes(file: &Value) -> Vec<String> {
    let edited = file["methods"].items().iter();
    edited
        .chain(file["other_methods"].items())
        .map(|method| format!("{} {}", method["change"].text(), method["name"].text()))
        .collect()
}

fn changes_between(path: &str, old: &str, new: &str) -> Vec<String> {
    let repo = Repo::new();
    repo.commit("Start", &[(path, old)]);
    repo.write(path, new);
    method_changes(&repo.diff_of(path, ""))
}

#[test]
fn python_lines_belong_to_the_innermost_function() {
    let old = indoc! {"
        LIMIT = 1
        class A:
            size = 1
            @cached(1)
            def decorated(self): pass
            async def fetch(self):
                return map(lambda x: x + 1, self)
            def same(self): pass
        def outer():
            def inner():
                return 1
            return inner
    "};
    let new = old.replace('1', "2");
    let expected = [
        "edited <module>",
        "edited A",
        "edited A.decorated",
        "edited A.fetch",
        "edited outer.inner",
    ];
    assert_eq!(changes_between("a.py", old, &new), expected);
}

#[test]
fn java_lines_belong_to_overloads_constructors_records_and_anonymous_classes() {
    let old = indoc! {"
        class A {
            static int limit = 1;
            A(int size) { use(1); }
            void add(int a) { use(0); }
            void add(java.util.List<String> a, int... b) { use(1); }
            void later() {
                run(() -> use(1));
            }
            void start() {
                run(new Runnable() {
                    public void run() { use(1); }
                });
            }
            record Point(int x) {
                Point { use(1); }
            }
        }
    "};
    let new = old.replace('1', "2");
    let expected = [
        "edited A.<clinit>",
        "edited A.A(int)",
        "edited A.add(List, int...)",
        "edited A.later()",
        "edited A.start.<Runnable>.run()",
        "edited A.Point.Point(int)",
    ];
    assert_eq!(changes_between("A.java", old, &new), expected);
}

/// Returns a Python function whose body depends only on the number.
fn function(name: &str, number: u32) -> String {
    formatdoc! {"
        def {name}(items):
            total = sum(item.price * {number} for item in items)
            return round(total, {number}) + len(items)


    "}
}

#[test]
fn layout_renames_and_moves_are_told_from_edits() {
    let old = [
        function("tidy", 1),
        function("old_name", 2),
        function("travels", 3),
        function("goes", 4),
        function("stays", 5),
    ];
    let tidied = indoc! {"
        def tidy(items):
            total = sum(item.price * 1 for item in items)
            return round(
                total,  # to cents
                1,
            ) + len(items)


    "};
    let new = [
        tidied.to_owned(),
        function("new_name", 2),
        function("stays", 5),
    ];
    let repo = Repo::new();
    repo.commit("Start", &[("a.py", &old.concat()), ("b.py", "import a\n")]);
    repo.write("a.py", new.concat());
    repo.append("b.py", &function("travels", 3));

    assert_eq!(
        method_changes(&repo.diff_of("a.py", "")),
        ["reformatted tidy", "renamed new_name", "removed goes"]
    );
    let moved = &repo.diff_of("b.py", "")["other_methods"][0];
    assert_eq!(moved["from"], json!({"path": "a.py", "name": "travels"}));
    assert_has(&repo.ok("diff"), "renamed from old_name");
}

#[test]
fn indentation_that_changes_the_meaning_is_an_edit_and_line_endings_are_not() {
    let old = indoc! {"
        def f(a):
            if a:
                g()
                h()
    "};
    let dedented = old.replace("        h()", "    h()");
    assert_eq!(changes_between("a.py", old, &dedented), ["edited f"]);
    let with_crlf = old.replace('\n', "\r\n");
    assert_eq!(changes_between("a.py", old, &with_crlf), ["reformatted f"]);
}

#[test]
fn a_file_of_another_language_gets_changed_lines() {
    let repo = Repo::new();
    repo.commit("Start", &[("a.go", "a\nb\n")]);
    repo.replace("a.go", "b", "c");
    assert_eq!(repo.diff_of("a.go", "")["changed"], json!([2]));
}

#[test]
fn a_file_that_does_not_parse_gets_changed_lines_and_a_note() {
    let source = indoc! {"
        def f():
            pass
    "};
    let repo = Repo::new();
    repo.commit("Start", &[("b.py", source)]);
    repo.replace("b.py", "f()", "f(");
    let file = repo.diff_of("b.py", "");
    assert_eq!(file["changed"], json!([1]));
    assert_eq!(file["methods"], json!([]));
    assert_has(&file["note"], "does not parse");
}

#[test]
fn the_default_range_is_the_branch_and_its_uncommitted_work() {
    let repo = Repo::new();
    let base = repo.commit("Start", &[("a.py", "")]);
    repo.commit("Elsewhere", &[("main.py", "x = 1\n")]);
    repo.git(format!("switch --create topic {base}"));
    repo.commit("Work", &[("committed.py", "x = 1\n")]);
    repo.write("untracked.py", "y = 1\n");
    repo.write("__pycache__/a.pyc", "");

    for (command, paths) in [
        ("diff", vec!["committed.py", "untracked.py"]),
        ("diff HEAD", vec!["untracked.py"]),
        ("diff main...topic", vec!["committed.py"]),
        ("diff main^!", vec!["main.py"]),
    ] {
        let diff = repo.json(command);
        assert_eq!(diff["files"].texts_of("path"), paths, "{command}");
    }
    let refused = repo.run("diff nope..HEAD");
    refused.assert_fails(2, "unknown revision");
    // Looking at a diff stores nothing.
    assert!(!repo.has(".git/forewarn"));
}
