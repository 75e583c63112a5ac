//! Input past the stated limits is refused by name, and takes nothing else down.

use crate::support::{Repo, assert_has};

#[test]
fn source_that_is_too_deep_or_too_large_is_compared_by_lines_alone() {
    let repo = Repo::python();
    let nested: String = (0..20_000)
        .map(|level| format!("class C{level} {{"))
        .collect::<String>()
        + &"}".repeat(20_000);
    let indented: String = (0..1500)
        .map(|level| format!("{}class TestC{level}:\n", " ".repeat(level)))
        .collect();
    let (chain, large) = (
        format!("def f(a):\n    return a{}\n", ".g()".repeat(20_000)),
        "x = 1\n".repeat(400_000),
    );
    let files = [
        ("Deep.java", &*nested),
        ("DeepTest.java", &nested),
        ("test_deep.py", &indented),
        ("chain.py", &chain),
        ("large.py", &large),
    ];
    repo.commit("Add generated code", &files);

    assert_has(
        &repo.diff_of("Deep.java", &["HEAD^!"])["note"],
        "nests too deep",
    );
    assert_has(&repo.diff_of("large.py", &["HEAD^!"])["note"], "too large");
    assert_eq!(
        repo.diff_of("chain.py", &["HEAD^!"])["methods"][0]["name"],
        "f"
    );
    assert_has(&repo.ok(&["order", "tests", "HEAD^!"]), "test_small");
    assert_eq!(
        repo.json(&["order", "classes"])["unparsed"],
        serde_json::json!(["Deep.java", "large.py"])
    );
}

#[test]
fn files_past_a_limit_are_refused() {
    let repo = Repo::python();
    let sparse = |name: &str, bytes| {
        std::fs::File::create(repo.path.join(name))
            .unwrap()
            .set_len(bytes)
            .unwrap()
    };
    sparse("../huge.csv", 600 << 20);
    sparse("../huge.xml", 5 << 30);
    repo.write("../deep.xml", "<testsuite>".repeat(100_000));
    repo.write("../deep.json", "[".repeat(100_000));
    repo.write("../wide.info", format!("SF:{}\n", "a".repeat(2 << 20)));
    let far = "import openpyxl\nbook = openpyxl.Workbook()\nbook.active['A1'] = book.active['XFD1048576'] = 'id'\nbook.save('../far.xlsx')";
    repo.exec("python3", &["-c", far]).succeeded();
    for (file, cause) in [
        ("../huge.csv", "over the limit of 512 MB"),
        ("../huge.xml", "over the limit of 4 GB"),
        ("../deep.xml", "deeper than the limit of 256"),
        ("../deep.json", "recursion limit"),
        ("../wide.info", "line 1 is over the limit of 1 MB"),
        ("/dev/zero", "line 1 is over the limit of 1 MB"),
        ("../far.xlsx", "far.xlsx, sheet Sheet"),
    ] {
        repo.run(&["import", file]).assert_fails(2, cause);
    }
}
