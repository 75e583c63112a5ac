//! How the TUI treats its terminal, and the user's themes and keys.

use std::time::Duration;

use indoc::indoc;

use crate::support::{FOREWARN, Repo, assert_has, eventually, keys};

#[test]
fn without_a_terminal_it_does_not_start() {
    let refused = Repo::with_history(3).run("");
    refused.assert_fails(2, "needs a terminal");
}

#[test]
fn quitting_hands_the_terminal_back() {
    let repo = Repo::with_history(5);
    let mut tui = repo.tui();
    tui.shows("1 of 5");
    assert!(tui.is_raw());
    assert_eq!(tui.press("q").exit_status(), 0);
    tui.assert_handed_back();
    assert!(!tui.is_raw());
}

#[test]
fn ctrl_z_hands_the_terminal_back_until_fg() {
    let repo = Repo::with_history(5);
    let mut shell = repo.terminal("bash", "--norc -i");
    shell.press(&format!("'{FOREWARN}'")).press(keys::ENTER);
    shell.shows("1 of 5");
    shell.press(keys::CTRL_Z).shows("Stopped");
    shell.assert_handed_back();

    shell.press("fg").press(keys::ENTER).shows("1 of 5");
    shell.press("j").shows("2 of 5");
    shell.press("q").assert_handed_back();
}

#[test]
fn a_signal_hands_the_terminal_back() {
    let repo = Repo::with_history(5);
    let mut tui = repo.tui();
    tui.shows("1 of 5");
    let kill = format!("kill {}", tui.process_id());
    repo.shell(&kill).succeeded();
    tui.assert_handed_back();
    assert!(eventually(|| !tui.is_raw()));
}

#[test]
fn it_ends_when_its_terminal_is_closed() {
    // The terminal is not forewarn's controlling one, so closing it sends no signal.
    let close_terminal_and_wait = indoc! {"
        import os, pty, subprocess, sys, termios, time
        master, slave = pty.openpty()
        termios.tcsetwinsize(slave, (24, 80))
        child = subprocess.Popen(sys.argv[1], stdin=slave, stdout=slave, stderr=slave)
        while b'Commits' not in os.read(master, 65536):
            pass
        time.sleep(1)
        os.close(master)
        try:
            child.wait(60)
        finally:
            child.kill()
    "};
    Repo::with_history(5)
        .exec("python3", ["-c", close_terminal_and_wait, FOREWARN])
        .succeeded();
}

#[test]
fn any_window_size_will_do() {
    let sizes = [
        (1, 1),
        (2, 30),
        (139, 2),
        (12, 5),
        (59, 19),
        (100, 3),
        (0, 0),
        (80, 24),
    ];
    let repo = Repo::with_history(20);
    let mut tui = repo.tui();
    tui.shows("1 of 20");
    // These lead in turn to the list, the help, a commit's diff, and another pane of it.
    for typed in ["j", "?", "x\r", "\t\t"] {
        tui.press(typed);
        for (columns, rows) in sizes {
            tui.resize(columns, rows);
            std::thread::sleep(Duration::from_millis(25));
        }
    }
    assert_eq!(tui.press("q").exit_status(), 0);
}

#[test]
fn themes_and_keys_are_patches_on_the_defaults() {
    let config = indoc! {"
        [tui]
        theme = 'mine'
        keys.quit = ['ctrl-x']
    "};
    let repo = Repo::with_history(5);
    repo.write_user_file("themes/mine.toml", "border = '#010203'");
    repo.write_user_file("config.toml", config);
    let mut tui = repo.tui();
    tui.shows("Ctrl-x quit").shows("1 of 5");
    let border_colour = tui.screen().cell(1, 0).unwrap().fgcolor();
    assert_eq!(border_colour, vt100::Color::Rgb(1, 2, 3));

    // `q` no longer quits, and `j` still moves.
    tui.press("qj").shows("2 of 5");
    assert_eq!(tui.press(keys::CTRL_X).exit_status(), 0);
}

#[test]
fn a_mistake_in_a_theme_or_a_key_is_named() {
    let repo = Repo::with_history(5);
    for (config, cause) in [
        ("tui.theme = 'nope'", "no theme `nope`"),
        ("tui.colors.high = 'rouge'", "`rouge`"),
        ("tui.keys.fly = ['x']", "`fly`"),
    ] {
        repo.write_user_file("config.toml", config);
        let mut tui = repo.tui();
        assert_eq!(tui.shows("error:").exit_status(), 2);
        assert_has(&tui.text(), cause);
    }
}
