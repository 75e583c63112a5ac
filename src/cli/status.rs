//! The exit statuses, which scripts rely on.

use crate::domain::ErrorKind;

pub const DONE: u8 = 0;
/// The command found something that the caller asked it to fail on, such as a failing test.
pub const FINDING: u8 = 1;
pub const BAD_INPUT: u8 = 2;
/// A tool, the build or the machine failed.
pub const ENVIRONMENT: u8 = 3;
pub const INTERRUPTED: u8 = 130;

pub fn of_error(kind: ErrorKind) -> u8 {
    match kind {
        ErrorKind::ClosedTerminal => DONE,
        ErrorKind::Input => BAD_INPUT,
        ErrorKind::Environment | ErrorKind::DamagedCache => ENVIRONMENT,
        ErrorKind::Cancelled => INTERRUPTED,
    }
}
