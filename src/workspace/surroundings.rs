//! Measures what tests depend on outside the tested tree: ignored files, environment variables and
//! the runner's settings. This is done as a run is stored, and again to see whether it still holds.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::fs;
use std::path::Path;

use super::environment_hash::affects_tests;
use crate::domain::{RunUsage, Surroundings};
use crate::git::Sources;
use crate::language::runner::DetectedRunner;
use crate::languages;
use crate::store::digest;

/// The C library and the dynamic linker read the variables that start like this, unseen.
const SYSTEM_VARIABLES: [&str; 5] = ["TZ", "LANG", "LC_", "LD_", "DYLD_"];

/// A larger file is judged by its size and time, since reading it would cost more than a test.
const MAX_DIGESTED_BYTES: u64 = 16 << 20;

/// Digests what `usage` names and `tree` does not hold, as it is now in the checkout at `root`.
pub fn measure_surroundings(usage: &RunUsage, tree: &Sources, root: &Path) -> Surroundings {
    let mut opened = BTreeSet::new();
    let mut probed = BTreeSet::new();
    let mut listed = BTreeSet::new();
    let mut variables = BTreeSet::new();
    for part in usage.all() {
        opened.extend(&part.opened);
        probed.extend(&part.probed);
        listed.extend(&part.listed);
        variables.extend(&part.variables);
    }

    let mut surroundings = Surroundings::default();
    for &path in opened.union(&probed).filter(|path| !tree.has(path)) {
        let state = digest_of_file(&root.join(path), opened.contains(path));
        surroundings.files.insert(path.clone(), state);
    }
    for path in listed {
        let entries = digest_of_listing(&root.join(path));
        surroundings.listings.insert(path.clone(), entries);
    }
    for name in variables {
        let value = match name.as_str() {
            "*" => digest(&variables_named(affects_tests)),
            name => digest(&std::env::var_os(name)),
        };
        surroundings.variables.insert(name.clone(), value);
    }
    surroundings
}

/// Digests how the runner is started, with the `arguments` that the user gives it.
pub fn runner_settings(detected: &DetectedRunner, arguments: &[String]) -> BTreeMap<String, u64> {
    let DetectedRunner { runner, setup } = detected;
    let Some(inputs) = runner.inputs() else {
        return BTreeMap::new();
    };
    let search_path = runner.configured_search_path(setup);
    let place = (setup.name, &setup.directory, search_path);
    let all_arguments = [&setup.settings.arguments[..], arguments].concat();
    let mut settings = BTreeMap::new();
    settings.insert("the runner".into(), digest(&place));
    settings.insert(
        "the runner's arguments".into(),
        digest(&inputs.arguments_that_matter(&all_arguments)),
    );
    let prefixes = [inputs.variable_prefixes(), &SYSTEM_VARIABLES].concat();
    let is_read = |name: &str| prefixes.iter().any(|prefix| name.starts_with(prefix));
    for (name, value) in variables_named(is_read) {
        let label = format!("the variable {}", name.display());
        settings.insert(label, digest(&value));
    }
    settings
}

fn variables_named(is_wanted: impl Fn(&str) -> bool) -> BTreeMap<OsString, OsString> {
    let variables = std::env::vars_os();
    variables
        .filter(|(name, _)| is_wanted(&name.to_string_lossy()))
        .collect()
}

fn digest_of_file(path: &Path, with_content: bool) -> u64 {
    let Ok(metadata) = fs::metadata(path) else {
        return digest(&"absent");
    };
    if !metadata.is_file() || !with_content {
        return digest(&metadata.is_dir());
    }
    if metadata.len() > MAX_DIGESTED_BYTES {
        return digest(&(metadata.len(), metadata.modified().ok()));
    }
    digest(&fs::read(path).ok())
}

/// What tools leave behind comes and goes with each run, and so does not count.
fn digest_of_listing(folder: &Path) -> u64 {
    let mut names = BTreeSet::new();
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let name = entry.file_name().to_string_lossy().into_owned();
        let is_leftover = languages::ALL.iter().any(|language| {
            let files = language.files();
            files.is_leftover_file(&name) || files.is_leftover_folder(&entry.path(), &name)
        });
        if !is_leftover {
            names.insert(name);
        }
    }
    digest(&names)
}
