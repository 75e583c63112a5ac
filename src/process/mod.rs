//! Starts child processes, and makes sure that they end. Knows nothing of what they are for.

mod command;
mod group;
mod marking;
mod work_folder;

pub use command::{KEY_VARIABLE, command, detach};
pub use group::{POLL_INTERVAL, ProcessGroup};
pub use work_folder::WorkFolder;
