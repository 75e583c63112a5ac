//! The plugin's traced jumps, gathered into footprints and totals.

use std::collections::{BTreeMap, BTreeSet};

use regex::RegexSet;

use crate::coverage::{PythonTraces, Sources};
use crate::domain::{Footprint, Observations, Role, TestId};
use crate::languages::role_of;
use crate::runner::events::Event;

pub struct Measurement<'a> {
    sources: &'a Sources,
    traces: PythonTraces<'a>,
    omitted: RegexSet,
    footprints: BTreeMap<TestId, Footprint>,
    ambient: Footprint,
}

impl<'a> Measurement<'a> {
    pub fn new(sources: &'a Sources) -> Self {
        let (footprints, ambient) = Default::default();
        Self {
            sources,
            traces: PythonTraces::new(sources),
            omitted: RegexSet::empty(),
            footprints,
            ambient,
        }
    }

    pub fn take(&mut self, event: Event) {
        match event {
            Event::Settings { exclude, omit } => {
                self.traces.exclude(&exclude);
                let pattern = |glob: &String| {
                    let glob =
                        regex::escape(glob.trim_start_matches("./")).replace(r"\*\*/", "(.*/)?");
                    format!("^/?{}$", glob.replace(r"\*", ".*").replace(r"\?", "."))
                };
                self.omitted = RegexSet::new(omit.iter().map(pattern)).unwrap_or_default();
            }
            Event::Arcs {
                id,
                files,
                incomplete,
            } => {
                let files = files
                    .into_iter()
                    .filter_map(|(path, arcs)| Some((self.traces.add(&path, &arcs)?, path)));
                let ran = Footprint {
                    files: files.map(|(touched, path)| (path, touched)).collect(),
                    incomplete,
                };
                id.map_or(&mut self.ambient, |id| {
                    self.footprints.entry(id).or_default()
                })
                .add(&ran);
            }
            _ => {}
        }
    }

    /// In a `whole` run, a module that nothing imported counts as not run if code in its top folder did run.
    pub fn finish(mut self, whole: bool, into: &mut Observations) {
        let top = |path: &str| path.split_once('/').map_or("", |(top, _)| top).to_owned();
        let ran = self
            .footprints
            .values()
            .chain([&self.ambient])
            .flat_map(|footprint| footprint.files.keys());
        let measured: BTreeSet<_> = ran
            .filter(|path| whole && role_of(path) == Role::Code)
            .map(|path| top(path))
            .collect();
        for path in self
            .sources
            .paths()
            .filter(|path| path.ends_with(".py") && measured.contains(&top(path)))
        {
            if role_of(path) == Role::Code {
                self.traces.add(path, &[]);
            }
        }
        into.coverage = self.traces.totals();
        into.coverage.retain(|path, _| {
            role_of(path) != Role::Test && !self.omitted.is_match(&format!("/{path}"))
        });
        (into.footprints, into.outside_tests) = (self.footprints, self.ambient);
    }
}
