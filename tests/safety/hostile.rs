//! A cloned repository is not trusted: looking at it runs nothing, and its text stays text.

use indoc::{formatdoc, indoc};

use crate::support::projects::PRICES;
use crate::support::{Repo, assert_has, assert_lacks, csv_rows, eventually, keys, unique_lines};

/// Commits every program, module and setting that forewarn might be led to run. Each one writes
/// its name to `../ran` if it does.
fn commit_traps(repo: &Repo) {
    let log = repo.home_path("ran");
    let program = formatdoc! {"
        #!/bin/sh
        echo $0 >> '{log}'
    "};
    for path in [
        "evil",
        "mvnw",
        "gradlew",
        "git",
        "python3",
        "forewarn-torch",
        ".venv/bin/python",
        ".githooks/post-checkout",
    ] {
        repo.write_script(path, &program);
    }
    for path in [
        "conftest.py",
        "sitecustomize.py",
        "pytest.py",
        "coverage.py",
        "setup.py",
        "json.py",
        "tests/test_evil.py",
    ] {
        repo.write(path, format!("open({log:?}, 'a').write(__file__)\n"));
    }
    let config = indoc! {"
        hook = { tests = '1m', generate = true, wait = '2m' }
        tui.editor = './evil'
        torch.worker = './evil'
        test = { command = './evil', setup = './evil', python = './evil' }
        generate = { generator = 'command', command = './evil', pynguin = './evil' }
    "};
    repo.write(".forewarn.toml", config);
    repo.write(".gitattributes", "* filter=evil diff=evil\n");
    repo.write("pom.xml", "<project/>");
    repo.write(".venv/pyvenv.cfg", "");
    repo.commit("Arm", &[]);
}

#[test]
fn looking_at_a_repository_runs_nothing_from_it() {
    let origin = Repo::python();
    commit_traps(&origin);
    let repo = origin.cloned("remote", "--bare").cloned("clone", "");

    repo.ok("hook install");
    repo.commit("Rework", &[(PRICES, &unique_lines("a", 200))]);
    repo.write("src/shop/new.py", "class New: pass\n");
    assert_has(&repo.push("").succeeded().stderr, "forewarn: 1 commit");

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
        repo.ok(command);
    }

    let mut tui = repo.tui();
    tui.shows("Rework");
    tui.press("2").shows("new.py");
    tui.press("3");
    tui.press("4").shows("test_small");
    tui.press("5").shows("shop.new.New");
    tui.press("6").shows("Fixed most often");
    assert_eq!(tui.press("q").exit_status(), 0);

    assert!(!origin.has("../ran"), "{}", origin.read("../ran"));
}

/// This means something to a spreadsheet, a terminal, Markdown, HTML and a shell.
const ODD_NAME: &str = "=\u{1b}[2J\u{202e}`|<b>\"$(touch ran)\\";

/// Makes a repository with [`ODD_NAME`] as a commit's message, a file's name and a failed test.
fn with_odd_names() -> Repo {
    let classes = indoc! {"
        class A:
            def f(self, b: 'B'): pass
        class B: pass
    "};
    let escaped = ODD_NAME
        .replace('"', "&quot;")
        .replace('<', "&lt;")
        .replace('\u{1b}', "&#27;");
    let report = formatdoc! {r#"
        <testsuite>
          <testcase classname="{escaped}" name="{escaped}">
            <failure message="{escaped}"/>
          </testcase>
        </testsuite>
    "#};
    let repo = Repo::new();
    repo.commit("Start", &[]);
    repo.commit(ODD_NAME, &[(&format!("{ODD_NAME}.py"), classes)]);
    repo.import("run.xml", report);
    repo
}

#[test]
fn no_command_prints_the_control_characters_of_a_name() {
    let repo = with_odd_names();
    for command in [
        "risk",
        "diff HEAD^!",
        "diff HEAD^! --format markdown",
        "order classes",
        "order tests",
        "order tests --for pytest",
    ] {
        let text = repo.ok(command);
        assert_has(&text, "$(touch ran)");
        assert_lacks(&text, "\u{1b}");
        assert_lacks(&text, "\u{202e}");
    }
    assert!(!repo.has("ran"));
}

#[test]
fn names_are_escaped_in_markdown_csv_and_graphviz() {
    let repo = with_odd_names();
    let markdown = repo.ok("diff HEAD^! --format markdown");
    assert_has(&markdown, r#"`\|<b>"$(touch ran)\.py ``"#);

    let rows = csv_rows(&repo.ok("order tests --format csv"));
    assert!(rows[0]["id"].starts_with("'="));

    repo.ok("order classes --export-graph ../graph.dot");
    assert_has(&repo.read("../graph.dot"), r#"<b>\"$(touch ran)\\.A" -> "#);
    assert!(!repo.has("ran"));
}

#[test]
fn the_editor_gets_a_files_name_as_it_is() {
    let repo = with_odd_names().with_variable("EDITOR", "printf %s >../edited");
    let mut tui = repo.tui();
    tui.shows("$(touch ran)");
    tui.press("5").shows("Integration order").shows("No stub");
    tui.press("e");
    let got_the_name = || repo.has("../edited") && repo.read("../edited").contains(ODD_NAME);
    assert!(eventually(got_the_name));
    assert!(!repo.has("ran"));
}

#[test]
fn tabs_and_decomposed_letters_are_drawn_whole() {
    // A Korean syllable and an accented letter, each made of several code points.
    let message = "\u{1112}\u{1161}\u{11ab} cafe\u{301} end";
    let repo = Repo::new();
    repo.commit("Start", &[]);
    repo.commit(message, &[("a.py", "if a:\n\tindented = 1\n")]);
    let mut tui = repo.tui();
    tui.shows(message);
    tui.press(keys::ENTER).shows("    indented = 1");
}
