//! Which methods a change touched.

use serde_json::{Value, json};

use crate::support::{Repo, assert_has};

/// `change name` for every method of the file, edits first.
fn methods(file: &Value) -> Vec<String> {
    let all = ["methods", "other_methods"]
        .iter()
        .flat_map(|list| file[list].as_array().unwrap());
    all.map(|method| {
        format!(
            "{} {}",
            method["change"].as_str().unwrap(),
            method["name"].as_str().unwrap()
        )
    })
    .collect()
}

fn changed(path: &str, old: &str, new: &str) -> Vec<String> {
    let repo = Repo::new();
    repo.commit("Start", &[(path, old)]);
    repo.write(path, new);
    methods(&repo.diff_of(path, &[]))
}

#[test]
fn python_lines_belong_to_the_innermost_function() {
    let old = "\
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
";
    let expected = [
        "edited <module>",
        "edited A",
        "edited A.decorated",
        "edited A.fetch",
        "edited outer.inner",
    ];
    assert_eq!(changed("a.py", old, &old.replace('1', "2")), expected);
}

#[test]
fn java_lines_belong_to_overloads_constructors_records_and_anonymous_classes() {
    let old = "\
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
";
    let found = changed("A.java", old, &old.replace('1', "2"));
    let names = [
        "<clinit>",
        "A(int)",
        "add(List, int...)",
        "later()",
        "start.<Runnable>.run()",
        "Point.Point(int)",
    ];
    assert_eq!(found, names.map(|name| format!("edited A.{name}")));
}

#[test]
fn layout_renames_and_moves_are_told_from_edits() {
    let function = |name: &str, n: u32| {
        format!(
            "def {name}(items):\n    total = sum(item.price * {n} for item in items)\n    return round(total, {n}) + len(items)\n\n\n"
        )
    };
    let repo = Repo::new();
    let old = [
        function("tidy", 1),
        function("old_name", 2),
        function("travels", 3),
        function("goes", 4),
        function("stays", 5),
    ];
    repo.commit("Start", &[("a.py", &old.concat()), ("b.py", "import a\n")]);
    let tidied = old[0].replace(
        "round(total, 1)",
        "round(\n        total,  # to cents\n        1,\n    )",
    );
    repo.write(
        "a.py",
        [tidied, function("new_name", 2), function("stays", 5)].concat(),
    );
    repo.write("b.py", format!("import a\n{}", old[2]));
    assert_eq!(
        methods(&repo.diff_of("a.py", &[])),
        ["reformatted tidy", "renamed new_name", "removed goes"]
    );
    assert_eq!(
        repo.diff_of("b.py", &[])["other_methods"][0]["from"],
        json!({"path": "a.py", "name": "travels"})
    );
    assert_has(&repo.ok(&["diff"]), "renamed from old_name");
}

#[test]
fn indentation_that_changes_the_meaning_is_an_edit() {
    let old = "def f(a):\n    if a:\n        g()\n        h()\n";
    assert_eq!(
        changed("a.py", old, &old.replace("        h()", "    h()")),
        ["edited f"]
    );
    assert_eq!(
        changed("a.py", old, &old.replace('\n', "\r\n")),
        ["reformatted f"]
    );
}

#[test]
fn other_languages_and_broken_files_get_lines() {
    let repo = Repo::new();
    repo.commit(
        "Start",
        &[("a.go", "a\nb\n"), ("b.py", "def f():\n    pass\n")],
    );
    repo.write("a.go", "a\nc\n");
    repo.write("b.py", "def f(:\n    pass\n");
    assert_eq!(repo.diff_of("a.go", &[])["changed"], json!([2]));
    let broken = repo.diff_of("b.py", &[]);
    assert_eq!(
        (&broken["changed"], &broken["methods"]),
        (&json!([1]), &json!([]))
    );
    assert_has(&broken["note"], "does not parse");
}

#[test]
fn the_default_range_is_the_branch_and_its_uncommitted_work() {
    let repo = Repo::new();
    let base = repo.commit("Start", &[("a.py", "")]);
    repo.commit("Elsewhere", &[("main.py", "x = 1\n")]);
    repo.git(&["switch", "--create", "topic", &base]);
    repo.commit("Work", &[("committed.py", "x = 1\n")]);
    repo.write("untracked.py", "y = 1\n");
    repo.write("__pycache__/a.pyc", "");
    let paths = |arguments: &[&str]| {
        let diff = repo.json(&[&["diff"], arguments].concat());
        diff["files"]
            .as_array()
            .unwrap()
            .iter()
            .map(|file| file["path"].as_str().unwrap().to_owned())
            .collect::<Vec<_>>()
    };
    assert_eq!(paths(&[]), ["committed.py", "untracked.py"]);
    assert_eq!(paths(&["HEAD"]), ["untracked.py"]);
    assert_eq!(paths(&["main...topic"]), ["committed.py"]);
    assert_eq!(paths(&["main^!"]), ["main.py"]);
    repo.run(&["diff", "nope..HEAD"])
        .assert_fails(2, "unknown revision");
    assert!(!repo.has(".git/forewarn"));
}
