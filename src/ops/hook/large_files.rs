//! Git LFS uploads from a pre-push hook, which it installs only where there is none. So where our
//! hook came first, ours must upload. A new hook does that in `large_files.sh`. This serves the
//! hooks that were written without those lines.

use std::ffi::OsString;
use std::fs;
use std::path::Path;

use super::script::keeps_large_files_from_uploading;
use crate::domain::Result;
use crate::git::Repository;

/// Does the work of Git LFS's own hook, if ours is in its way. `arguments` and `input` are what git
/// gave the hook. An error means that the remote would lack the content of some files.
pub fn upload_large_files(arguments: &[OsString], input: &[u8]) -> Result<()> {
    let Ok(repository) = Repository::discover(Path::new(".")) else {
        return Ok(());
    };
    let is_in_the_way = ["pre-push", "pre-push.legacy"].iter().any(|name| {
        let script = fs::read(repository.hooks_dir.join(name)).unwrap_or_default();
        keeps_large_files_from_uploading(&script)
    });
    if is_in_the_way && repository.uses_large_files() {
        repository.upload_large_files(arguments, input)?;
    }
    Ok(())
}
