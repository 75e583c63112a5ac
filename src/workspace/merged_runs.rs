//! Joins the runs of several projects into one.

use crate::domain::{Installation, RunUsage, SharedWork};
use crate::language::runner::FinishedRun;

/// Takes each run with the label of its project, in the order in which they ran.
pub fn merge_runs(runs: Vec<(String, FinishedRun)>) -> FinishedRun {
    let mut merged = FinishedRun {
        own_order: Some(Vec::new()),
        was_warm: runs.iter().all(|(_, run)| run.was_warm),
        ..FinishedRun::default()
    };
    for (label, run) in runs {
        if run.planned.is_empty() {
            let results = run.observations.results.iter();
            merged.planned.extend(results.map(|test| test.id.clone()));
        }
        merged.planned.extend(run.planned);
        merged.own_order = match (merged.own_order, run.own_order) {
            (Some(earlier), Some(later)) => Some([earlier, later].concat()),
            _ => None,
        };
        merged.observations.add(run.observations);
        add_usage(&mut merged.usage, run.usage, &label);
        merged.cut_short |= run.cut_short;
        merged.used_terminal |= run.used_terminal;
        merged.unconditional_skips.extend(run.unconditional_skips);
        merged.expected_failures.extend(run.expected_failures);
        merged.disagreements.extend(run.disagreements);
        merged.notes.extend(run.notes);
        merged.output += &run.output;
        if let Some(mut error) = run.broken {
            error.message = format!("{label}: {}", error.message);
            match merged.broken {
                Some(_) => merged.notes.push(error.one_line()),
                None => merged.broken = Some(error),
            }
        }
    }
    merged
}

fn add_usage(merged: &mut RunUsage, usage: RunUsage, label: &str) {
    // What one runner reads as it starts matters only to its own tests.
    merged.shared_work.push(SharedWork {
        name: format!("the start of {label}"),
        usage: usage.outside_tests,
        users: usage.tests.keys().cloned().collect(),
    });
    merged.tests.extend(usage.tests);
    merged.shared_work.extend(usage.shared_work);
    for (path, import) in usage.imports {
        merged.imports.entry(path).or_default().add(&import);
    }
    merged
        .installation
        .extend(qualified(label, usage.installation));
}

/// Names each part for its project, since each may have its own version of one library.
pub fn qualified(label: &str, installation: Installation) -> Installation {
    let parts = installation.into_iter();
    parts
        .map(|(name, version)| (format!("{name} for {label}"), version))
        .collect()
}

/// Takes back what [`qualified`] did, and leaves out the other projects.
pub fn installation_of(label: &str, merged: &Installation) -> Installation {
    let ending = format!(" for {label}");
    let parts = merged.iter();
    parts
        .filter_map(|(name, version)| Some((name.strip_suffix(&ending)?.into(), version.clone())))
        .collect()
}
