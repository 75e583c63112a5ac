//! Writes the difference between two versions of a file as a patch.

use std::path::Path;

use bstr::ByteSlice;

use crate::domain::{Context, Result};

/// A version that is `None` stands for a file that does not exist.
pub fn unified_diff(path: &str, old: Option<&[u8]>, new: Option<&[u8]>) -> Result<Vec<u8>> {
    let name = Some(Path::new(path));
    let old_text = old.unwrap_or_default();
    let new_text = new.unwrap_or_default();
    let patch = git2::Patch::from_buffers(old_text, name, new_text, name, None)
        .and_then(|mut patch| patch.to_buf())
        .or_environment("cannot write a patch")?;

    // libgit2 takes an empty text for an empty file, so its header must be corrected.
    let mut mode_line: &[u8] = b"";
    if old.is_none() {
        mode_line = b"new file mode 100644\n";
    } else if new.is_none() {
        mode_line = b"deleted file mode 100644\n";
    }
    if patch.is_empty() && !mode_line.is_empty() {
        let heading = format!("diff --git a/{path} b/{path}\n");
        return Ok([heading.as_bytes(), mode_line].concat());
    }
    let mut corrected = Vec::new();
    let mut is_in_header = true;
    for mut line in patch.lines_with_terminator() {
        is_in_header &= !line.starts_with(b"@@");
        if is_in_header && line.starts_with(b"index ") {
            line = mode_line;
        } else if is_in_header && line.starts_with(b"--- ") && old.is_none() {
            line = b"--- /dev/null\n";
        } else if is_in_header && line.starts_with(b"+++ ") && new.is_none() {
            line = b"+++ /dev/null\n";
        }
        corrected.extend_from_slice(line);
    }
    Ok(corrected)
}
