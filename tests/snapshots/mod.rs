//! Pins the text and JSON of every command, and each tab of the TUI.
