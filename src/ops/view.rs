//! Loads what the TUI shows and no command prints.
