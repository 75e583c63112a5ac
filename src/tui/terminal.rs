//! Takes the terminal, and hands it back on return, panic, signal and Ctrl-Z.

use std::io::{BufWriter, Stdout, stdout};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use crossterm::terminal::{self, EnterAlternateScreen, LeaveAlternateScreen};
use crossterm::{cursor, event, execute};
use ratatui::backend::CrosstermBackend;
use ratatui::{Frame, Terminal};
use rustix::event::{PollFd, PollFlags, poll};
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM, SIGTSTP};

use crate::domain::{Error, ErrorKind, Result};

pub struct Screen(Terminal<CrosstermBackend<BufWriter<Stdout>>>);

impl Screen {
    pub fn enter() -> Result<Self> {
        let (report, ours) = (std::panic::take_hook(), std::thread::current().id());
        std::panic::set_hook(Box::new(move |panic| {
            // A background task's panic is shown as its error, and the view lives on.
            if std::thread::current().id() == ours {
                release();
                report(panic);
            }
        }));
        let screen = Self(blank_terminal()?);
        take()?;
        Ok(screen)
    }

    pub fn draw(&mut self, render: impl FnOnce(&mut Frame)) -> Result<()> {
        self.0.draw(render)?;
        Ok(())
    }

    /// Returns when the shell continues us.
    pub fn suspend(&mut self) -> Result<()> {
        Ok(self.lend(|| signal_hook::low_level::emulate_default_handler(SIGTSTP))??)
    }

    pub fn lend<T>(&mut self, borrower: impl FnOnce() -> T) -> Result<T> {
        release();
        let outcome = borrower();
        self.0 = blank_terminal()?;
        take()?;
        Ok(outcome)
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            release();
        }
    }
}

fn blank_terminal() -> std::io::Result<Terminal<CrosstermBackend<BufWriter<Stdout>>>> {
    Terminal::new(CrosstermBackend::new(BufWriter::with_capacity(
        1 << 16,
        stdout(),
    )))
}

fn take() -> std::io::Result<()> {
    terminal::enable_raw_mode()?;
    execute!(
        stdout(),
        EnterAlternateScreen,
        terminal::Clear(terminal::ClearType::All),
        event::EnableMouseCapture
    )
}

/// Each step is tried whatever became of the other: the terminal may be gone.
fn release() {
    let _ = execute!(
        stdout(),
        event::DisableMouseCapture,
        LeaveAlternateScreen,
        cursor::Show
    );
    let _ = terminal::disable_raw_mode();
}

/// The next key, click or resize, if one comes in time.
pub fn next_event(wait: Duration) -> Result<Option<event::Event>> {
    // crossterm reads a terminal that has hung up in an endless loop, so the waiting is done here.
    for wait in [Duration::ZERO, wait] {
        let input = std::io::stdin();
        let mut watched = [PollFd::new(&input, PollFlags::IN)];
        let _a_signal_only_ends_the_wait = poll(&mut watched, wait.try_into().ok().as_ref());
        if watched[0]
            .revents()
            .intersects(PollFlags::HUP | PollFlags::ERR)
        {
            return Err(Error::new(ErrorKind::ClosedPipe, "the terminal has gone"));
        }
        if event::poll(Duration::ZERO)? {
            return Ok(Some(event::read()?));
        }
    }
    Ok(None)
}

pub struct Signals {
    end: Arc<AtomicBool>,
    interrupt: Arc<AtomicBool>,
    suspend: Arc<AtomicBool>,
}

impl Signals {
    pub fn listen() -> Result<Self> {
        let signals = Self {
            end: Arc::default(),
            interrupt: Arc::default(),
            suspend: Arc::default(),
        };
        for (signal, flag) in [
            (SIGTERM, &signals.end),
            (SIGHUP, &signals.end),
            (SIGINT, &signals.interrupt),
            (SIGTSTP, &signals.suspend),
        ] {
            signal_hook::flag::register(signal, flag.clone())?;
        }
        Ok(signals)
    }

    pub fn asked_to_end(&self) -> bool {
        self.end.load(Ordering::Relaxed) || self.interrupt.load(Ordering::Relaxed)
    }

    pub fn forget_interrupt(&self) {
        self.interrupt.store(false, Ordering::Relaxed);
    }

    pub fn asked_to_suspend(&self) -> bool {
        self.suspend.swap(false, Ordering::Relaxed)
    }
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
        let pair = native_pty_system().openpty(PtySize::default()).unwrap();
        let mut command = CommandBuilder::new(std::env::current_exe().unwrap());
        command.args(["--nocapture", "a_panic_is_printed_on_the_restored_screen"]);
        command.env("PANIC_IN_TERMINAL", "1");
        command.env("RUST_BACKTRACE", "0");
        let mut child = pair.slave.spawn_command(command).unwrap();
        drop(pair.slave);
        let (mut bytes, mut emulator) = (Vec::new(), vt100::Parser::default());
        pair.master
            .try_clone_reader()
            .unwrap()
            .read_to_end(&mut bytes)
            .unwrap();
        emulator.process(&bytes);
        assert!(!child.wait().unwrap().success());
        assert!(!emulator.screen().alternate_screen());
        assert!(emulator.screen().contents().contains("on purpose"));
        assert!(format!("{:?}", pair.master.get_termios().unwrap().local_flags).contains("ICANON"));
    }
}
