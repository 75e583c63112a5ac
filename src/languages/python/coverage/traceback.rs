//! Finds the repository's own frames in a traceback.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use crate::domain::Frame;
use crate::git::Sources;

/// Matches the interpreter's `File "app/cart.py", line 12` and pytest's `app/cart.py:12`.
static FRAME: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?m)^(?:\s*File ")?(?<path>\S.*?\.py)(?:", line |:)(?<line>\d+)"#)
        .expect("the pattern is valid")
});

/// Returns the frames innermost first, which is the reverse of the order that they are printed in.
pub(super) fn frames(traceback: &str, sources: &Sources) -> Vec<Frame> {
    let mut frames: Vec<_> = FRAME
        .captures_iter(traceback)
        .filter_map(|captures| frame_in_repository(&captures, sources))
        .collect();
    frames.reverse();
    frames
}

fn frame_in_repository(captures: &Captures, sources: &Sources) -> Option<Frame> {
    Some(Frame {
        path: sources
            .files_matching(&captures["path"])
            .first()?
            .to_string(),
        line: captures["line"].parse().ok()?,
    })
}
