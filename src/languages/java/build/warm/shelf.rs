//! Keeps the classes of warm runs while a scratch checkout is cleaned for another tree.
//!
//! They cannot stay in place, since Maven goes by the times of files and might take them for fresh.
//! A warm run knows exactly what they were compiled from.

use std::fs;
use std::path::{Path, PathBuf};

use crate::store::digest;

/// Cleaning leaves the git folder alone.
const SHELF: &str = ".git/forewarn-shelf";
const LIST: &str = ".git/forewarn-output";

/// Says which folders and files are worth keeping. Trouble here only costs a compilation.
pub fn note_output(checkout: &Path, paths: &[String]) {
    let _ = fs::write(checkout.join(LIST), paths.join("\0"));
}

pub fn set_aside(checkout: &Path) {
    for (place, on_shelf) in places(checkout) {
        if place.exists() {
            let _ = fs::remove_dir_all(&on_shelf);
            move_to(&place, &on_shelf);
        }
    }
}

pub fn take_back(checkout: &Path) {
    for (place, on_shelf) in places(checkout) {
        if on_shelf.exists() && !place.exists() {
            move_to(&on_shelf, &place);
        }
    }
}

/// Each noted path, with its place on the shelf.
fn places(checkout: &Path) -> Vec<(PathBuf, PathBuf)> {
    let list = fs::read_to_string(checkout.join(LIST)).unwrap_or_default();
    let on_shelf = |path: &str| checkout.join(SHELF).join(digest(&path).to_string());
    let paths = list.split_terminator('\0');
    paths.map(|path| (path.into(), on_shelf(path))).collect()
}

fn move_to(from: &Path, to: &Path) {
    if let Some(folder) = to.parent() {
        let _ = fs::create_dir_all(folder).and_then(|()| fs::rename(from, to));
    }
}
