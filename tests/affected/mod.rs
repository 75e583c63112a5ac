//! Which tests `--affected` runs, and what it says of its choice.

mod choice;
mod java;
mod python;

use serde_json::Value;

use crate::support::Repo;

/// Makes an edit, returns the tests that it affects, and undoes it.
fn affected_by(repo: &Repo, path: &str, old: &str, new: &str) -> Value {
    let original = repo.read(path);
    repo.replace(path, old, new);
    let affected = repo.json("order tests --affected");
    repo.write(path, original);
    affected
}
