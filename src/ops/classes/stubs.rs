//! Writes the skeleton of an integration test for the steps of a plan that need stubs.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use crate::class_order::Plan;
use crate::domain::{Context, Result};
use crate::language::FileTree;
use crate::language::classes::stubs::StubbedStep;
use crate::languages;
use crate::syntax::licence_header;

/// Where skeletons go.
#[derive(Clone, Copy)]
pub enum Destination<'a> {
    Folder(&'a Path),
    /// Among the other tests of the repository with this root.
    AmongTests(&'a Path),
}

#[derive(Default)]
pub struct WrittenStubs {
    pub written: Vec<PathBuf>,
    /// These were there already, and may hold the user's work.
    pub kept: Vec<PathBuf>,
    missing_libraries: BTreeSet<&'static str>,
}

impl WrittenStubs {
    pub fn notes(&self) -> Vec<String> {
        let kept = self.kept.iter().map(|path| path.display());
        let libraries = self.missing_libraries.iter();
        kept.map(|path| format!("{path} exists, and was left as it is"))
            .chain(libraries.map(|it| format!("add {it} to the test dependencies")))
            .collect()
    }
}

/// `steps` are indices into the plan's. No file is ever overwritten.
pub fn write(
    plan: &Plan,
    steps: impl Iterator<Item = usize>,
    files: &dyn FileTree,
    destination: Destination,
) -> Result<WrittenStubs> {
    let graph = &plan.system.graph;
    let mut outcome = WrittenStubs::default();
    for step in steps.map(|index| &plan.steps[index]) {
        let dependencies = step.stubs.iter().map(|edge| &graph.dependencies[*edge]);
        let members = dependencies.flat_map(|dependency| dependency.needed_members());
        let faked: Vec<_> = members.map(|member| member.faked).collect();
        let Some(location) = &graph.classes[step.class].location else {
            continue;
        };
        let subject = &location.address;
        let model = languages::of_path(&subject.path).and_then(|language| language.classes());
        let Some(model) = model else {
            continue;
        };
        if faked.is_empty() {
            continue;
        }
        let writer = model.stub_writer();
        let skeleton = writer.skeleton(&StubbedStep { subject, faked }, files);
        let path = match destination {
            Destination::Folder(folder) => folder.join(skeleton.path),
            Destination::AmongTests(root) => root
                .join(writer.usual_folder(&subject.path))
                .join(skeleton.path),
        };
        outcome.missing_libraries.extend(skeleton.missing_library);
        if path.symlink_metadata().is_ok() {
            outcome.kept.push(path);
            continue;
        }
        let header = files
            .read(&subject.path)
            .and_then(|source| licence_header(&source));
        fs::create_dir_all(path.parent().unwrap_or(&path))
            .and_then(|()| fs::write(&path, header.unwrap_or_default() + &skeleton.text))
            .or_input(format_args!("cannot write {}", path.display()))?;
        outcome.written.push(path);
    }
    Ok(outcome)
}
