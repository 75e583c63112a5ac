//! The Commits tab and the terminal, in a real pseudo-terminal.

use crate::support::{FOREWARN, Repo, assert_has, eventually};

const ESCAPE: &str = "\x1b";

#[test]
fn it_opens_on_the_newest_commit_with_its_risk_and_its_diff_a_key_away() {
    let repo = Repo::with_history(60).cloned("clone", &[]);
    repo.commit_risky("engine");
    let mut tui = repo.tui();
    tui.shows("1 Commits")
        .shows("high risk")
        .shows("adds 150 lines")
        .shows("generate tests")
        .shows("↑ unpushed");
    tui.press("\r")
        .shows("+engine_0 = compute(0)")
        .press(ESCAPE)
        .shows("1 of 61");
    assert!(tui.is_raw());
    assert_eq!(tui.press("q").exit_status(), 0);
    tui.assert_handed_back();
    assert!(!tui.is_raw());
}

#[test]
fn arrows_vi_keys_and_the_wheel_move() {
    let repo = Repo::with_history(60);
    let mut tui = repo.tui();
    tui.shows("1 of 60")
        .press("j\x1b[B")
        .shows("3 of 60")
        .press("k")
        .shows("2 of 60");
    tui.press("\x1b[<65;10;10M")
        .shows("5 of 60")
        .press("G")
        .shows("60 of 60")
        .press("g")
        .shows(" 1 of 60");
    tui.press("?")
        .shows("any key closes")
        .press("x")
        .hides("any key closes");
}

#[test]
fn search_filter_and_label() {
    let repo = Repo::with_history(60);
    let risky = repo.commit_risky("engine");
    repo.commit_docs("engine");
    let mut tui = repo.tui();
    tui.shows("low risk")
        .press("/ENGINE\r")
        .shows("1 of 2")
        .press("f")
        .shows("1 of 1")
        .hides("Describe engine");
    tui.press("Ld").shows("[defective]");
    assert_eq!(repo.score(&risky)["label"], "defective");
    tui.press(ESCAPE)
        .hides("matching")
        .press(ESCAPE)
        .shows("of 62");
}

#[test]
fn a_new_commit_appears_by_itself_with_its_control_characters_as_text() {
    let repo = Repo::with_history(10);
    let mut tui = repo.tui();
    tui.shows("1 of 10");
    repo.commit("Wipe\x1b[2J 日本語", &[("a.py", "\tx = '\x07'\n")]);
    tui.shows(r"Wipe\u{1b}[2J 日本語")
        .shows("1 of 11")
        .shows("a.py")
        .press("\r")
        .shows(r"+    x = '\u{7}'");
}

#[test]
fn any_window_size_will_do() {
    let repo = Repo::with_history(20);
    let mut tui = repo.tui();
    tui.shows("1 of 20");
    for keys in ["j", "?", "x\r", "\t\t"] {
        tui.press(keys);
        for (cols, rows) in [
            (1, 1),
            (2, 30),
            (139, 2),
            (12, 5),
            (59, 19),
            (100, 3),
            (0, 0),
            (80, 24),
        ] {
            tui.resize(cols, rows);
            std::thread::sleep(std::time::Duration::from_millis(25));
        }
    }
    assert_eq!(tui.press("q").exit_status(), 0);
}

#[test]
fn ctrl_z_and_signals_hand_the_terminal_back() {
    let repo = Repo::with_history(5);
    let mut shell = repo.terminal("bash", &["--norc", "-i"]);
    shell
        .press(&format!("'{FOREWARN}'\r"))
        .shows("1 of 5")
        .press("\x1a")
        .shows("Stopped")
        .assert_handed_back();
    shell
        .press("fg\r")
        .shows("1 of 5")
        .press("j")
        .shows("2 of 5")
        .press("q")
        .assert_handed_back();

    let mut tui = repo.tui();
    tui.shows("1 of 5");
    repo.exec("sh", &["-c", &format!("kill {}", tui.process_id())])
        .succeeded();
    tui.assert_handed_back();
    assert!(eventually(|| !tui.is_raw()));
}

#[test]
fn it_ends_when_its_terminal_is_closed() {
    let script = "import os, pty, subprocess, sys, termios, time
master, slave = pty.openpty()
termios.tcsetwinsize(slave, (24, 80))
child = subprocess.Popen(sys.argv[1], stdin=slave, stdout=slave, stderr=slave)
while b'Commits' not in os.read(master, 65536): pass
time.sleep(1)
os.close(master)
try: child.wait(60)
finally: child.kill()";
    Repo::with_history(5)
        .exec("python3", &["-c", script, FOREWARN])
        .succeeded();
}

#[test]
fn themes_and_keys_are_patches_and_mistakes_are_named() {
    let repo = Repo::with_history(5);
    repo.write_user_file("themes/mine.toml", "border = '#010203'\n");
    repo.write_user_file(
        "config.toml",
        "[tui]\ntheme = 'mine'\nkeys.quit = ['ctrl-x']\n",
    );
    let mut tui = repo.tui();
    tui.shows("Ctrl-x quit").shows("1 of 5");
    assert_eq!(
        tui.screen().cell(1, 0).unwrap().fgcolor(),
        vt100::Color::Rgb(1, 2, 3)
    );
    assert_eq!(
        tui.press("qj").shows("2 of 5").press("\x18").exit_status(),
        0
    );

    for (config, cause) in [
        ("theme = 'nope'", "no theme `nope`"),
        ("colors.high = 'rouge'", "`rouge`"),
        ("keys.fly = ['x']", "`fly`"),
    ] {
        repo.write_user_file("config.toml", &format!("[tui]\n{config}\n"));
        let mut tui = repo.tui();
        assert_eq!(tui.shows("error:").exit_status(), 2);
        assert_has(&tui.screen().contents(), cause);
    }
}
