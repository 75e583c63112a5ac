//! Gives the work of one JVM to those who may have used its results.
//!
//! Each way in which a result can outlive its test becomes a piece of shared work: the set-up of a
//! class, a static initializer, a static field or a bean, a Spring context, a file, a system
//! property, and whatever a library has read.

use std::collections::{BTreeSet, HashSet};

use super::build_output::BuildOutput;
use super::classes::JvmClasses;
use super::events::{Activity, JvmLog, Period, Read, ReadKind};
use crate::domain::{TestId, Usage};
use crate::language::runner::{RunRequest, UsageGraph, Work};

/// The agent gives these in place of a library: one that keeps what it read for the whole JVM, and
/// the JDK's cache of resource bundles.
const EVERYONE: &str = "*";
const BUNDLES: &str = "java.util.ResourceBundle";
const GENERATED: &str = "what the build generated";
/// The agent tells libraries apart by this many parts of their packages' names.
const PACKAGE_PARTS: usize = 3;

/// `number` tells this JVM from the others of the run.
pub(super) fn add_jvm(
    number: usize,
    log: &JvmLog,
    output: &BuildOutput,
    request: &RunRequest,
    graph: &mut UsageGraph,
) {
    let reads = || activities(log).flat_map(|activity| &activity.reads);
    let written = reads().filter(|read| read.kind == ReadKind::Written);
    let mut jvm = Jvm {
        number,
        classes: JvmClasses::new(&log.classes, request),
        output,
        request,
        graph,
        initialized_classes: log.initializers.iter().map(|run| &*run.class).collect(),
        changed_values: (log.periods.iter())
            .flat_map(|period| &period.changed_values)
            .collect(),
        reading_libraries: reads()
            .flat_map(|read| &read.libraries)
            .map(String::as_str)
            .collect(),
        written_files: written.map(|read| &read.subject).collect(),
    };
    jvm.add_what_all_tests_use(log);
    jvm.add_inputs_of_generators();
    for initializer in &log.initializers {
        let work = jvm.work_of(&initializer.activity, false);
        jvm.shared(initializer_of(&initializer.class)).add(&work);
    }
    for period in &log.periods {
        jvm.add_period(period);
    }
}

fn activities(log: &JvmLog) -> impl Iterator<Item = &Activity> {
    let of_periods = log.periods.iter().map(|period| &period.activity);
    of_periods.chain(log.initializers.iter().map(|run| &run.activity))
}

struct Jvm<'a> {
    number: usize,
    classes: JvmClasses<'a>,
    output: &'a BuildOutput<'a>,
    request: &'a RunRequest<'a>,
    graph: &'a mut UsageGraph,
    initialized_classes: HashSet<&'a str>,
    changed_values: HashSet<&'a String>,
    /// The packages of the libraries that read something.
    reading_libraries: HashSet<&'a str>,
    written_files: HashSet<&'a String>,
}

impl Jvm<'_> {
    fn add_what_all_tests_use(&mut self, log: &JvmLog) {
        let mut usage = Usage {
            opened: self.classes.unprobed_sources().map(String::from).collect(),
            ..Usage::default()
        };
        // Nobody is seen to run the classes of a library that is kept in the checkout.
        for entry in &log.class_path {
            if let Ok(path) = entry.strip_prefix(self.request.root)
                && let Some(path) = path.to_str()
                && path.ends_with(".jar")
                && !self.output.has(path)
            {
                usage.opened.insert(path.into());
            }
        }
        if let Some(error) = &log.loss {
            usage.blind_spot = Some(format!("was not wholly watched ({error})"));
        }
        self.shared(self.whole_jvm()).usage.add(&usage);
    }

    /// A generator may be given a whole folder, such as one of schemas among the resources.
    fn add_inputs_of_generators(&mut self) {
        let sources = self.request.sources;
        let is_compiled_source = self.request.readers.is_compiled_source;
        let is_input = |path: &&str| !is_compiled_source(path) && !path.ends_with(".md");
        let inputs = sources.paths().filter(is_input).map(String::from);
        self.shared(GENERATED.into()).usage.opened.extend(inputs);
    }

    fn add_period(&mut self, period: &Period) {
        let activity = &period.activity;
        let is_outside_classes = period.tests.is_empty() && period.classes.is_empty();
        let work = self.work_of(activity, is_outside_classes);
        for name in &period.changed_values {
            self.shared(name.clone()).add(&work);
        }
        if activity.fills_context {
            for context in &activity.contexts {
                self.shared(self.context(*context)).add(&work);
            }
        }
        for read in &activity.reads {
            match read.kind {
                ReadKind::Written => self.shared(written_file(&read.subject)).add(&work),
                ReadKind::PropertySet => self.shared(setting_of(&read.subject)).add(&work),
                _ => {}
            }
        }

        if is_outside_classes {
            self.shared(self.whole_jvm()).add(&work);
        } else if period.tests.is_empty() {
            let owner_count = if period.is_parallel { usize::MAX } else { 1 };
            for class in period.classes.iter().rev().take(owner_count) {
                self.shared(set_up_of(class)).add(&work);
            }
        }
        for test in &period.tests {
            self.add_to_test(test, &work, &period.classes);
        }
    }

    fn add_to_test(&mut self, test: &TestId, work: &Work, open_classes: &[String]) {
        // A class that is disabled never opens, but its conditions have been checked.
        let suite = test.suite();
        let outer_classes = suite.match_indices('$').map(|(end, _)| &suite[..end]);
        let classes = (open_classes.iter().map(String::as_str))
            .chain(outer_classes)
            .chain([suite]);
        let mut uses = BTreeSet::from([self.whole_jvm()]);
        for class in classes {
            self.declare_shared(set_up_of(class));
            uses.insert(set_up_of(class));
        }
        let own_work = self.graph.tests.entry(test.clone()).or_default();
        own_work.add(work);
        own_work.uses.append(&mut uses);
    }

    fn work_of(&mut self, activity: &Activity, is_outside_classes: bool) -> Work {
        let execution = self
            .classes
            .execution_of(&activity.probes, is_outside_classes);
        let mut work = Work {
            usage: execution.usage,
            uses: BTreeSet::new(),
        };
        if activity.blind_spot.is_some() {
            work.usage.blind_spot.clone_from(&activity.blind_spot);
        }
        if execution.uses_generated_code {
            work.uses.insert(GENERATED.into());
        }
        for name in execution.types {
            if self.initialized_classes.contains(name) {
                work.uses.insert(initializer_of(name));
            }
            if self.reading_libraries.contains(outer_package_of(name)) {
                work.uses.insert(self.reads_of(outer_package_of(name)));
            }
        }
        if activity.uses_bundles && self.reading_libraries.contains(BUNDLES) {
            work.uses.insert(self.reads_of(BUNDLES));
        }
        let values = activity.used_values.iter();
        let changed_values = values.filter(|name| self.changed_values.contains(name));
        work.uses.extend(changed_values.cloned());
        for context in &activity.contexts {
            work.uses.insert(self.context(*context));
        }
        for name in &work.uses {
            self.declare_shared(name.clone());
        }
        for read in &activity.reads {
            self.add_read(read, activity, &mut work);
        }
        work
    }

    fn add_read(&mut self, read: &Read, activity: &Activity, work: &mut Work) {
        let dependency = self.dependency_of(read);
        for name in &dependency.uses {
            self.declare_shared(name.clone());
        }
        work.add(&dependency);

        for library in &read.libraries {
            let keeper = match library.as_str() {
                EVERYONE => self.whole_jvm(),
                library => self.reads_of(library),
            };
            self.shared(keeper).add(&dependency);
        }
        // Any bean of a library may keep what it read, such as a template.
        if !read.libraries.is_empty() {
            for context in &activity.contexts {
                self.shared(self.context(*context)).add(&dependency);
            }
        }
    }

    fn dependency_of(&self, read: &Read) -> Work {
        let subject = &read.subject;
        let mut work = Work::default();
        match read.kind {
            ReadKind::Written | ReadKind::PropertySet => {}
            ReadKind::Variable => {
                work.usage.variables.insert(subject.clone());
            }
            ReadKind::PropertyRead => {
                work.uses.insert(setting_of(subject));
            }
            _ if self.written_files.contains(subject) => {
                work.uses.insert(written_file(subject));
                // A file that only the tests make is new in each run, and has nothing to compare.
                if self.request.sources.has(subject) || self.output.has(subject) {
                    self.output.add_read(read.kind, subject, &mut work.usage);
                }
            }
            kind => {
                self.output.add_read(kind, subject, &mut work.usage);
                if kind == ReadKind::Opened && self.output.is_generated_resource(subject) {
                    work.uses.insert(GENERATED.into());
                }
            }
        }
        work
    }

    fn shared(&mut self, name: String) -> &mut Work {
        self.graph.shared.entry(name).or_default()
    }

    /// Shared work that is used and never declared would count as a blind spot.
    fn declare_shared(&mut self, name: String) {
        self.shared(name);
    }

    fn whole_jvm(&self) -> String {
        format!("what ran outside the test classes of JVM {}", self.number)
    }

    fn context(&self, identity: i64) -> String {
        format!("the Spring context {identity:x} of JVM {}", self.number)
    }

    fn reads_of(&self, library: &str) -> String {
        format!("what {library} read in JVM {}", self.number)
    }
}

fn set_up_of(class: &str) -> String {
    format!("the set-up of {class}")
}

fn initializer_of(class: &str) -> String {
    format!("the initializer of {class}")
}

fn written_file(path: &str) -> String {
    format!("the writing of {path}")
}

fn setting_of(property: &str) -> String {
    format!("the setting of the system property {property}")
}

fn outer_package_of(class: &str) -> &str {
    let last_dot = class.match_indices('.').take(PACKAGE_PARTS).last();
    last_dot.map_or(class, |(end, _)| &class[..end])
}
