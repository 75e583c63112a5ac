//! Takes over the terminal, reads its input, and hands it back on return, panic and Ctrl-Z.

use std::io::{self, BufWriter, Stdout, stdout};
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use crossterm::event::{self, DisableMouseCapture, EnableMouseCapture, Event};
use crossterm::style::Print;
use crossterm::terminal::{self, Clear, ClearType, EnterAlternateScreen, LeaveAlternateScreen};
use crossterm::{cursor, execute};
use ratatui::backend::CrosstermBackend;
use ratatui::{Frame, Terminal};
use rustix::event::{PollFd, PollFlags, poll};
use signal_hook::consts::SIGTSTP;
use signal_hook::low_level::emulate_default_handler;

use crate::domain::{Error, ErrorKind, Result};

const OUTPUT_BUFFER_BYTES: usize = 64 * 1024;

type BufferedTerminal = Terminal<CrosstermBackend<BufWriter<Stdout>>>;

/// The terminal in raw mode and on its alternate screen. Dropping this restores it.
pub struct Screen {
    terminal: BufferedTerminal,
}

impl Screen {
    pub fn enter() -> Result<Self> {
        restore_terminal_on_panic();
        let screen = Self {
            terminal: blank_terminal()?,
        };
        take_over_terminal()?;
        Ok(screen)
    }

    pub fn draw(&mut self, render: impl FnOnce(&mut Frame)) -> Result<()> {
        self.terminal.draw(render)?;
        Ok(())
    }

    /// Stops the process, and returns when the shell continues it.
    pub fn suspend(&mut self) -> Result<()> {
        let stopped = self.lend_to(|| emulate_default_handler(SIGTSTP))?;
        Ok(stopped?)
    }

    /// Restores the terminal for as long as `borrower` runs.
    pub fn lend_to<T>(&mut self, borrower: impl FnOnce() -> T) -> Result<T> {
        restore_terminal();
        let outcome = borrower();
        self.terminal = blank_terminal()?;
        take_over_terminal()?;
        Ok(outcome)
    }
}

/// Uses the sequence OSC 52, which also works over SSH. A terminal may ignore it, and never answers.
pub fn copy_to_clipboard(content: &[u8]) -> Result<()> {
    let sequence = format!("\x1b]52;c;{}\x07", BASE64_STANDARD.encode(content));
    Ok(execute!(stdout(), Print(sequence))?)
}

impl Drop for Screen {
    fn drop(&mut self) {
        // After a panic, the hook has already restored the terminal and printed on it.
        if !std::thread::panicking() {
            restore_terminal();
        }
    }
}

/// Only a panic of this thread is printed. That of a task is shown as the task's error.
fn restore_terminal_on_panic() {
    let print_panic = std::panic::take_hook();
    let drawing_thread = std::thread::current().id();
    std::panic::set_hook(Box::new(move |panic| {
        if std::thread::current().id() == drawing_thread {
            restore_terminal();
            print_panic(panic);
        }
    }));
}

/// A terminal that takes the screen to be empty, so that its first frame is drawn in full.
fn blank_terminal() -> io::Result<BufferedTerminal> {
    let output = BufWriter::with_capacity(OUTPUT_BUFFER_BYTES, stdout());
    Terminal::new(CrosstermBackend::new(output))
}

fn take_over_terminal() -> io::Result<()> {
    terminal::enable_raw_mode()?;
    execute!(
        stdout(),
        EnterAlternateScreen,
        Clear(ClearType::All),
        EnableMouseCapture
    )
}

/// Each step is tried even if the other fails, since the terminal may be gone.
fn restore_terminal() {
    let _ = execute!(
        stdout(),
        DisableMouseCapture,
        LeaveAlternateScreen,
        cursor::Show
    );
    let _ = terminal::disable_raw_mode();
}

/// Gives the next key, click or resize, if one comes within `wait`.
pub fn next_event(wait: Duration) -> Result<Option<Event>> {
    // The first round does not wait, because crossterm may hold input that it has already read.
    for wait in [Duration::ZERO, wait] {
        wait_for_input(wait)?;
        if event::poll(Duration::ZERO)? {
            return Ok(Some(event::read()?));
        }
    }
    Ok(None)
}

/// crossterm is not left to wait, since it reads a terminal that has hung up in an endless loop.
fn wait_for_input(wait: Duration) -> Result<()> {
    let input = io::stdin();
    let mut watched = [PollFd::new(&input, PollFlags::IN)];
    let timeout = wait.try_into().ok();
    // A signal makes this fail, which only ends the wait early.
    let _ = poll(&mut watched, timeout.as_ref());
    let events = watched[0].revents();
    if events.intersects(PollFlags::HUP | PollFlags::ERR) {
        return Err(Error::new(
            ErrorKind::ClosedTerminal,
            "the terminal has gone",
        ));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::io::Read;

    use portable_pty::{CommandBuilder, PtySize, native_pty_system};

    use super::Screen;

    /// The test runs itself again inside a terminal, and panics there.
    #[test]
    fn a_panic_is_printed_on_the_restored_screen() {
        if std::env::var_os("PANIC_IN_TERMINAL").is_some() {
            let _screen = Screen::enter().unwrap();
            panic!("on purpose");
        }
        let mut command = CommandBuilder::new(std::env::current_exe().unwrap());
        command.args(["--nocapture", "a_panic_is_printed_on_the_restored_screen"]);
        command.env("PANIC_IN_TERMINAL", "1");
        command.env("RUST_BACKTRACE", "0");
        let terminal = native_pty_system().openpty(PtySize::default()).unwrap();
        let mut child = terminal.slave.spawn_command(command).unwrap();
        // The output ends only once the child holds the last handle to this side.
        drop(terminal.slave);

        let mut output = Vec::new();
        let mut reader = terminal.master.try_clone_reader().unwrap();
        reader.read_to_end(&mut output).unwrap();
        let mut emulator = vt100::Parser::default();
        emulator.process(&output);

        assert!(!child.wait().unwrap().success());
        assert!(!emulator.screen().alternate_screen());
        assert!(emulator.screen().contents().contains("on purpose"));
        let modes = terminal.master.get_termios().unwrap().local_flags;
        assert!(format!("{modes:?}").contains("ICANON"));
    }
}
