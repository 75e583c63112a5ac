//! The crate's one error type. It has a kind for the exit status, a cause, and a next step.

use std::fmt::Display;

pub type Result<T> = std::result::Result<T, Error>;

/// Whose fault an error is, which decides the exit status.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ErrorKind {
    /// The caller can correct the command or the file.
    Input,
    /// A tool, the build or the machine failed.
    Environment,
    /// Derived data is unreadable; rebuilding it cures this.
    DamagedCache,
    Cancelled,
    /// The terminal of the interactive view has gone.
    ClosedTerminal,
}

/// A failure, worded for the user.
#[derive(Debug, Clone, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    pub kind: ErrorKind,
    pub message: String,
    /// What the user can do about it.
    pub hint: Option<String>,
}

impl Error {
    pub fn new(kind: ErrorKind, message: impl Display) -> Self {
        let message = message.to_string().trim_end().to_owned();
        Self {
            kind,
            message,
            hint: None,
        }
    }

    pub fn input(message: impl Display) -> Self {
        Self::new(ErrorKind::Input, message)
    }

    pub fn environment(message: impl Display) -> Self {
        Self::new(ErrorKind::Environment, message)
    }

    pub fn hint(self, hint: impl Display) -> Self {
        Self {
            hint: Some(hint.to_string()),
            ..self
        }
    }

    /// Joins the cause and the next step, for places that have room for one line only.
    pub fn one_line(&self) -> String {
        let cause = self
            .message
            .lines()
            .map(str::trim)
            .collect::<Vec<_>>()
            .join(" ");
        match &self.hint {
            Some(hint) => format!("{cause} ({hint})"),
            None => cause,
        }
    }

    /// Like [`Self::one_line`], but without the output of a tool that may follow the first line.
    pub fn headline(&self) -> String {
        let first_line = self.message.lines().next().unwrap_or_default();
        let brief = Self {
            message: first_line.into(),
            ..self.clone()
        };
        brief.one_line()
    }
}

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        Self::environment(error)
    }
}

/// Says what was being done when a library failed, and whose fault that is.
pub trait Context<T> {
    fn or_input(self, what: impl Display) -> Result<T>;
    fn or_environment(self, what: impl Display) -> Result<T>;
}

impl<T, E: Display> Context<T> for std::result::Result<T, E> {
    fn or_input(self, what: impl Display) -> Result<T> {
        self.map_err(|cause| Error::input(format!("{what}: {cause}")))
    }

    fn or_environment(self, what: impl Display) -> Result<T> {
        self.map_err(|cause| Error::environment(format!("{what}: {cause}")))
    }
}
