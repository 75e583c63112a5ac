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
    let mut corrected = Vec::new();
    let mut is_in_header = true;
    for line in patch.lines_with_terminator() {
        is_in_header &= !line.starts_with(b"@@");
        corrected.extend_from_slice(match line {
            _ if !is_in_header => line,
            [b'i', ..] if old.is_none() => b"new file mode 100644\n",
            [b'i', ..] if new.is_none() => b"deleted file mode 100644\n",
            // This is the `index` line, whose file mode is made up.
            [b'i', ..] => b"",
            [b'-', ..] if old.is_none() => b"--- /dev/null\n",
            [b'+', ..] if new.is_none() => b"+++ /dev/null\n",
            _ => line,
        });
    }
    Ok(corrected)
}
