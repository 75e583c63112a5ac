//! All that is known of a red run. Methods are named by their place in [`Case::methods`].

use std::collections::BTreeMap;

use crate::domain::{ExecutedLines, LineSet};

pub type Ran = BTreeMap<usize, ExecutedLines>;

#[derive(Default)]
pub struct Case {
    pub methods: Vec<Method>,
    pub failing: Vec<Trial>,
    pub passing: Vec<Ran>,
}

#[derive(Default, Clone)]
pub struct Method {
    /// Without its class or parameters.
    pub name: String,
    /// Its class, or else its file.
    pub owner: String,
    pub is_test: bool,
    /// Lines added or rewritten since the good commit. A deletion is marked by the line after it.
    pub changed: LineSet,
    /// Lines that ran on import, and so on behalf of every test.
    pub ambient: LineSet,
}

/// A failing test.
#[derive(Default, Clone)]
pub struct Trial {
    /// Its class and name, without package, folder or parameters.
    pub name: String,
    pub ran: Ran,
    /// On the good commit, by today's line numbers and without the lines that changed.
    pub before: Option<Ran>,
    /// Methods, with the line where it is known. Innermost first.
    pub trace: Vec<(usize, Option<u32>)>,
}
