//! What a language says about edits that change how its code reads, and not what it does.

/// Mining asks this of every hunk in a history, so it must work without parsing.
pub trait StyleRules: Sync {
    /// Whether [`Self::blank_out_style`] can start at this line, knowing nothing of those before.
    fn can_start_at(&self, _line: &[u8]) -> bool {
        true
    }

    /// Overwrites with spaces all that has no effect when the code runs, and spells alike what has
    /// two spellings. The code has no comments, and may end in the middle of a statement.
    fn blank_out_style(&self, code: &mut [u8]);
}

/// Overwrites all but the ends of lines, so that each line keeps its place.
pub fn blank_out(code: &mut [u8]) {
    for byte in code {
        if *byte != b'\n' {
            *byte = b' ';
        }
    }
}
