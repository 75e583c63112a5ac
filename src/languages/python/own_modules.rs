//! Puts the Python modules that travel inside the binary where an interpreter can import them.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use etcetera::BaseStrategy;

use crate::domain::Result;
use crate::language::runner::Session;
use crate::store::digest;

/// Takes the path and the text of each file, and gives the folder to import them from.
///
/// That lies in the user's cache, so that Python compiles them only once. Containers often have no
/// home that can be written to, and there it lies in the session's own folder.
pub fn unpack(name: &str, files: &[(&str, &str)], session: &Session) -> Result<PathBuf> {
    if let Some(folder) = unpack_into_cache(name, files) {
        return Ok(folder);
    }
    let folder = session.file(name);
    write_files(&folder, files)?;
    Ok(folder)
}

fn unpack_into_cache(name: &str, files: &[(&str, &str)]) -> Option<PathBuf> {
    let user_folders = etcetera::choose_base_strategy().ok()?;
    let cache = user_folders.cache_dir().join("forewarn/python");
    let folder = cache.join(format!("{name}-{:016x}", digest(&files)));
    if !files.iter().all(|(path, _)| folder.join(path).is_file()) {
        fs::create_dir_all(&cache).ok()?;
        // The folder is moved into place only when whole, so that other runs never see half of it.
        let staging = tempfile::tempdir_in(&cache).ok()?;
        write_files(staging.path(), files).ok()?;
        fs::rename(staging.path(), &folder).ok()?;
    }
    folder.canonicalize().ok()
}

fn write_files(folder: &Path, files: &[(&str, &str)]) -> io::Result<()> {
    for (path, text) in files {
        let file = folder.join(path);
        fs::create_dir_all(file.parent().unwrap_or(folder))?;
        fs::write(file, text)?;
    }
    Ok(())
}
