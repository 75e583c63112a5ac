//! Runs `hook install` and `hook uninstall`, and says what they changed.

use std::borrow::Cow;
use std::path::Path;
use std::time::Duration;

use serde::Serialize;

use crate::cli::console::Console;
use crate::domain::Result;
use crate::domain::text::{pluralize, printable};
use crate::git::Repository;
use crate::ops::hook::{self, InstalledHook};
use crate::ops::{self, Workspace};

const LEFTHOOK_ADVICE: &str = "\
Lefthook rewrites that file when its config changes. To keep forewarn, add this to \
lefthook-local.yml:
  pre-push:
    commands:
      forewarn:
        use_stdin: true
        run: forewarn";
const SHARED_HOOK_NOTE: &str =
    "core.hooksPath leads out of this repository, so others that share it run forewarn too.";

#[derive(Serialize)]
struct InstallJson<'a> {
    /// How many commits were indexed.
    commits: usize,
    path: Cow<'a, str>,
}

#[derive(Serialize)]
struct UninstallJson<'a> {
    paths: Vec<Cow<'a, str>>,
}

/// This also fills the caches, so that the first push does not have to.
pub fn install(check_budget: Option<Duration>, console: &mut Console) -> Result<()> {
    let workspace = Workspace::open(Path::new("."))?;
    let installed = hook::install(&workspace.repository, check_budget)?;
    let mut commits = 0;
    if workspace.repository.head.is_some() {
        commits = console
            .with_progress(|job| ops::index::update(&workspace, false, job))?
            .commits;
        console.with_progress(|job| ops::order::warm_source_cache(&workspace, job))?;
    }
    let json = InstallJson {
        commits,
        path: installed.path.to_string_lossy(),
    };
    console.result(&json, || install_lines(&installed, commits, check_budget))
}

fn install_lines(
    installed: &InstalledHook,
    commits: usize,
    check_budget: Option<Duration>,
) -> Vec<String> {
    let mut lines = vec![format!(
        "Installed the pre-push hook at {}, and indexed {}.",
        shown_path(&installed.path),
        pluralize(commits, "commit")
    )];
    if let Some(budget) = check_budget {
        lines.push(format!(
            "Each push is checked for up to {budget:?}, and a new failure or a crash stops it."
        ));
    }
    if let Some(moved) = &installed.moved_hook {
        lines.push(format!(
            "The hook that was there still runs, from {}.",
            shown_path(moved)
        ));
    }
    if installed.is_shared {
        lines.push(SHARED_HOOK_NOTE.into());
    }
    if installed.is_under_lefthook {
        let command = hook::hook_command(check_budget);
        lines.push(format!("{LEFTHOOK_ADVICE} {command} {{1}} {{2}}"));
    }
    lines
}

/// This reads no config, so that a broken one cannot trap the user.
pub fn uninstall(console: &mut Console) -> Result<()> {
    let changed = hook::uninstall(&Repository::discover(Path::new("."))?)?;
    let json = UninstallJson {
        paths: changed.iter().map(|path| path.to_string_lossy()).collect(),
    };
    console.result(&json, || {
        if changed.is_empty() {
            return vec!["forewarn is not in this repository's pre-push hook.".into()];
        }
        changed
            .iter()
            .map(|path| format!("Took forewarn out of {}.", shown_path(path)))
            .collect()
    })
}

/// A path below the current folder is shown from there.
fn shown_path(path: &Path) -> String {
    let here = std::env::current_dir().unwrap_or_default();
    printable(&path.strip_prefix(here).unwrap_or(path).to_string_lossy())
}
