//! A cloned repository is not trusted: looking at it runs nothing, and its text stays text.

use crate::hook_push::push;
use crate::support::{Repo, assert_has, assert_lacks, csv_rows};

#[test]
fn looking_at_a_repository_runs_nothing_from_it() {
    let origin = Repo::python();
    let mark = origin.path.join("../ran").display().to_string();
    let (shell, python) = (
        format!("#!/bin/sh\necho $0 >> '{mark}'\n"),
        format!("open({mark:?}, 'a').write(__file__)\n"),
    );
    for program in [
        "evil",
        "mvnw",
        "gradlew",
        "git",
        "python3",
        "forewarn-torch",
        ".venv/bin/python",
        ".githooks/post-checkout",
    ] {
        origin.write_script(program, &shell);
    }
    for module in [
        "conftest.py",
        "sitecustomize.py",
        "pytest.py",
        "coverage.py",
        "setup.py",
        "json.py",
        "tests/test_evil.py",
    ] {
        origin.write(module, &python);
    }
    let config = "hook = { tests = '1m', generate = true, wait = '2m' }\ntui.editor = './evil'\ntorch.worker = './evil'\n\
        test = { command = './evil', setup = './evil', python = './evil' }\n\
        generate = { generator = 'command', command = './evil', pynguin = './evil' }\n";
    let attributes = "* filter=evil diff=evil\n";
    origin.commit(
        "Arm",
        &[
            (".forewarn.toml", config),
            (".gitattributes", attributes),
            ("pom.xml", "<project/>"),
            (".venv/pyvenv.cfg", ""),
        ],
    );
    let repo = origin.cloned("remote", &["--bare"]).cloned("clone", &[]);

    repo.ok(&["hook", "install"]);
    repo.commit(
        "Rework",
        &[(
            "src/shop/prices.py",
            &crate::support::unique_lines("a", 200),
        )],
    );
    repo.write("src/shop/new.py", "class New: pass\n");
    assert_has(&push(&repo, &[]).succeeded().stderr, "forewarn: 1 commit");
    for command in [
        "risk",
        "risk --worktree",
        "diff HEAD~",
        "order tests HEAD~",
        "order classes",
        "eval risk",
        "export risk",
        "doctor",
    ] {
        repo.ok(&command.split(' ').collect::<Vec<_>>());
    }
    let mut tui = repo.tui();
    tui.shows("Rework")
        .press("2")
        .shows("new.py")
        .press("3")
        .press("4")
        .shows("test_small")
        .press("5")
        .shows("shop.new.New");
    assert_eq!(
        tui.press("6")
            .shows("Fixed most often")
            .press("q")
            .exit_status(),
        0
    );
    assert!(!origin.has("../ran"), "{}", origin.read("../ran"));
}

#[test]
fn names_and_messages_stay_text_in_every_format() {
    let (repo, odd) = (Repo::new(), "=\u{1b}[2J\u{202e}`|<b>\"$(touch ran)\\");
    repo.commit("Start", &[]);
    repo.commit(
        odd,
        &[(
            &format!("{odd}.py"),
            "class A:\n    def f(self, b: 'B'): pass\nclass B: pass\n",
        )],
    );
    let name = odd
        .replace('"', "&quot;")
        .replace('<', "&lt;")
        .replace('\u{1b}', "&#27;");
    repo.write(
        "../run.xml",
        format!("<testsuite><testcase classname=\"{name}\" name=\"{name}\"><failure message=\"{name}\"/></testcase></testsuite>"),
    );
    repo.ok(&["import", "../run.xml"]);

    for command in [
        "risk",
        "diff HEAD^!",
        "diff HEAD^! --format markdown",
        "order classes",
        "order tests",
        "order tests --for pytest",
    ] {
        let said = repo.ok(&command.split(' ').collect::<Vec<_>>());
        assert_has(&said, "$(touch ran)");
        ["\u{1b}", "\u{202e}"]
            .iter()
            .for_each(|control| assert_lacks(&said, control));
    }
    let markdown = repo.ok(&["diff", "HEAD^!", "--format", "markdown"]);
    assert_has(&markdown, "`\\|<b>\"$(touch ran)\\.py ``");
    assert!(csv_rows(&repo.ok(&["order", "tests", "--format", "csv"]))[0]["id"].starts_with("'="));
    repo.ok(&["order", "classes", "--export-graph", "../graph.dot"]);
    assert_has(
        &repo.read("../graph.dot"),
        "<b>\\\"$(touch ran)\\\\.A\" -> ",
    );

    let mut tui = repo.with_variable("EDITOR", "printf %s >../edited").tui();
    tui.shows("$(touch ran)")
        .press("5")
        .shows("Integration order")
        .shows("No stub")
        .press("e");
    assert!(crate::support::eventually(
        || repo.has("../edited") && repo.read("../edited").contains(odd)
    ));
    assert!(!repo.has("ran"));
}

#[test]
fn tabs_and_decomposed_letters_are_drawn_whole() {
    let (repo, korean) = (Repo::new(), "\u{1112}\u{1161}\u{11ab} cafe\u{301}");
    repo.commit("Start", &[]);
    repo.commit(
        &format!("{korean} end"),
        &[("a.py", "if a:\n\tindented = 1\n")],
    );
    repo.tui()
        .shows(&format!("{korean} end"))
        .press("\r")
        .shows("    indented = 1");
}
