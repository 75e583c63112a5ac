//! A real pseudo-terminal, read through a terminal emulator.

use std::io::{Read, Write};
use std::sync::{Arc, Mutex};

use portable_pty::{Child, CommandBuilder, MasterPty, PtySize, native_pty_system};

use super::arguments::Arguments;
use super::checks::eventually;
use super::repo::Repo;
use super::tools::FOREWARN;

const ROWS: u16 = 32;
const COLUMNS: u16 = 140;

/// What a terminal sends for the keys that have no letter.
pub mod keys {
    pub const ENTER: &str = "\r";
    pub const TAB: &str = "\t";
    pub const ESCAPE: &str = "\x1b";
    pub const DOWN: &str = "\x1b[B";
    pub const WHEEL_DOWN: &str = "\x1b[<65;10;10M";
    pub const CTRL_C: &str = "\x03";
    pub const CTRL_R: &str = "\x12";
    pub const CTRL_X: &str = "\x18";
    pub const CTRL_Z: &str = "\x1a";
}

/// A program that runs in a terminal. Dropping this ends the program.
pub struct Terminal {
    master: Box<dyn MasterPty + Send>,
    child: Box<dyn Child + Send + Sync>,
    keyboard: Box<dyn Write + Send>,
    emulator: Arc<Mutex<vt100::Parser>>,
}

impl Repo {
    /// Opens forewarn's TUI.
    pub fn tui(&self) -> Terminal {
        self.terminal(FOREWARN, "")
    }

    /// Starts any program in a terminal.
    pub fn terminal(&self, program: &str, arguments: impl Arguments) -> Terminal {
        let mut command = CommandBuilder::new(program);
        command.args(arguments.words());
        command.cwd(&self.path);
        command.env_clear();
        for (name, value) in self.environment() {
            command.env(name, value);
        }
        let pair = native_pty_system().openpty(size(COLUMNS, ROWS)).unwrap();
        Terminal {
            child: pair.slave.spawn_command(command).unwrap(),
            emulator: start_emulator(pair.master.try_clone_reader().unwrap()),
            keyboard: pair.master.take_writer().unwrap(),
            master: pair.master,
        }
    }
}

fn size(columns: u16, rows: u16) -> PtySize {
    PtySize {
        rows,
        cols: columns,
        ..PtySize::default()
    }
}

/// Returns an emulator that a thread keeps feeding with the program's output.
fn start_emulator(mut output: Box<dyn Read + Send>) -> Arc<Mutex<vt100::Parser>> {
    let parser = vt100::Parser::new(ROWS.try_into().unwrap(), COLUMNS.try_into().unwrap(), 0);
    let emulator = Arc::new(Mutex::new(parser));
    let shared = Arc::clone(&emulator);
    std::thread::spawn(move || {
        let mut bytes = [0; 8192];
        while let Ok(length @ 1..) = output.read(&mut bytes) {
            shared.lock().unwrap().process(&bytes[..length]);
        }
    });
    emulator
}

impl Terminal {
    pub fn press(&mut self, keys: &str) -> &mut Self {
        self.keyboard.write_all(keys.as_bytes()).unwrap();
        self
    }

    pub fn screen(&self) -> vt100::Screen {
        self.emulator.lock().unwrap().screen().clone()
    }

    /// Returns the text on the screen.
    pub fn text(&self) -> String {
        self.emulator.lock().unwrap().screen().contents()
    }

    /// Waits until the text is on the screen.
    #[track_caller]
    pub fn shows(&mut self, text: &str) -> &mut Self {
        let is_shown = eventually(|| self.text().contains(text));
        assert!(is_shown, "`{text}` never showed:\n{}", self.text());
        self
    }

    /// Waits until the text is not on the screen.
    #[track_caller]
    pub fn hides(&mut self, text: &str) -> &mut Self {
        let is_hidden = eventually(|| !self.text().contains(text));
        assert!(is_hidden, "`{text}` never went:\n{}", self.text());
        self
    }

    /// Changes the size that the program sees. The emulator keeps its own size, so that it can
    /// take whatever was drawn before the change.
    pub fn resize(&mut self, columns: u16, rows: u16) {
        self.master.resize(size(columns, rows)).unwrap();
    }

    pub fn process_id(&self) -> u32 {
        self.child.process_id().unwrap()
    }

    /// Waits until the screen, the cursor and the mouse are as a shell expects them.
    #[track_caller]
    pub fn assert_handed_back(&self) {
        assert!(eventually(|| {
            let screen = self.screen();
            !screen.alternate_screen()
                && !screen.hide_cursor()
                && screen.mouse_protocol_mode() == vt100::MouseProtocolMode::None
        }));
    }

    /// Says whether keys reach the program one by one, and not line by line.
    pub fn is_raw(&self) -> bool {
        let flags = self.master.get_termios().unwrap().local_flags;
        !format!("{flags:?}").contains("ICANON")
    }

    /// Waits until the program ends.
    #[track_caller]
    pub fn exit_status(&mut self) -> u32 {
        let has_ended = eventually(|| self.child.try_wait().unwrap().is_some());
        assert!(has_ended, "it never ended:\n{}", self.text());
        self.child.wait().unwrap().exit_code()
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        // This fails only if the program has already ended.
        let _ = self.child.kill();
    }
}
