//! The TUI as a whole, in a real pseudo-terminal. A tab that mirrors a command is tested beside
//! that command.

mod commits;
mod insights;
mod terminal;
