//! A real pseudo-terminal, read through a terminal emulator.

use std::io::{Read, Write};
use std::sync::{Arc, Mutex};

use portable_pty::{Child, CommandBuilder, MasterPty, PtySize, native_pty_system};

use super::{FOREWARN, Repo, eventually};

pub struct Terminal {
    master: Box<dyn MasterPty + Send>,
    child: Box<dyn Child + Send + Sync>,
    keyboard: Box<dyn Write + Send>,
    emulator: Arc<Mutex<vt100::Parser>>,
}

impl Repo {
    pub fn tui(&self) -> Terminal {
        self.terminal(FOREWARN, &[])
    }

    pub fn terminal(&self, program: &str, arguments: &[&str]) -> Terminal {
        let (rows, cols) = (32, 140);
        let pair = native_pty_system()
            .openpty(PtySize {
                rows,
                cols,
                ..PtySize::default()
            })
            .unwrap();
        let mut command = CommandBuilder::new(program);
        command.args(arguments);
        command.cwd(&self.path);
        command.env_clear();
        self.environment()
            .into_iter()
            .for_each(|(name, value)| command.env(name, value));
        let child = pair.slave.spawn_command(command).unwrap();
        let emulator = Arc::new(Mutex::new(vt100::Parser::new(
            rows.try_into().unwrap(),
            cols.try_into().unwrap(),
            0,
        )));
        let (mut output, fed) = (pair.master.try_clone_reader().unwrap(), emulator.clone());
        std::thread::spawn(move || {
            let mut bytes = [0; 8192];
            while let Ok(length @ 1..) = output.read(&mut bytes) {
                fed.lock().unwrap().process(&bytes[..length]);
            }
        });
        Terminal {
            keyboard: pair.master.take_writer().unwrap(),
            master: pair.master,
            child,
            emulator,
        }
    }
}

impl Terminal {
    pub fn press(&mut self, keys: &str) -> &mut Self {
        self.keyboard.write_all(keys.as_bytes()).unwrap();
        self
    }

    pub fn screen(&self) -> vt100::Screen {
        self.emulator.lock().unwrap().screen().clone()
    }

    #[track_caller]
    pub fn shows(&mut self, text: &str) -> &mut Self {
        let shown = eventually(|| self.screen().contents().contains(text));
        assert!(
            shown,
            "`{text}` never showed:\n{}",
            self.screen().contents()
        );
        self
    }

    #[track_caller]
    pub fn hides(&mut self, text: &str) -> &mut Self {
        let hidden = eventually(|| !self.screen().contents().contains(text));
        assert!(hidden, "`{text}` never went:\n{}", self.screen().contents());
        self
    }

    /// The emulator keeps its size, so it can take whatever was drawn before the change.
    pub fn resize(&mut self, cols: u16, rows: u16) {
        self.master
            .resize(PtySize {
                rows,
                cols,
                ..PtySize::default()
            })
            .unwrap();
    }

    pub fn process_id(&self) -> String {
        self.child.process_id().unwrap().to_string()
    }

    #[track_caller]
    pub fn assert_handed_back(&self) {
        assert!(eventually(|| {
            let screen = self.screen();
            !screen.alternate_screen()
                && !screen.hide_cursor()
                && screen.mouse_protocol_mode() == vt100::MouseProtocolMode::None
        }));
    }

    pub fn is_raw(&self) -> bool {
        !format!("{:?}", self.master.get_termios().unwrap().local_flags).contains("ICANON")
    }

    #[track_caller]
    pub fn exit_status(&mut self) -> u32 {
        assert!(
            eventually(|| self.child.try_wait().unwrap().is_some()),
            "it never ended:\n{}",
            self.screen().contents()
        );
        self.child.wait().unwrap().exit_code()
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        let _already_gone_is_fine = self.child.kill();
    }
}
