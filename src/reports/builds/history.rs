//! A history of builds, whatever format it was read from.

use crate::domain::{Build, CommitId};

/// The builds in one file.
#[derive(Default)]
pub struct BuildsInFile {
    pub builds: Vec<Build>,
    /// How many were left out, because they have not ended or because no push started them.
    pub left_out: usize,
    /// How many were given the usual duration, since the file's own could not be true.
    pub guessed_durations: usize,
}

/// Finds a commit by the start of its id.
pub type ResolveCommit<'a> = dyn Fn(&str) -> Option<CommitId> + 'a;
