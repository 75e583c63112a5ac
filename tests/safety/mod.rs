//! What must hold whatever the repository, the input or the machine does.

mod hostile;
mod limits;
mod nothing_lost;
