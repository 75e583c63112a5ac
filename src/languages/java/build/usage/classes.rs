//! Says which source files and lines the probes of one JVM stand for.

use std::collections::{BTreeSet, HashMap};

use super::events::{LoadedClass, Method};
use crate::domain::{Role, Usage};
use crate::language::runner::RunRequest;
use crate::languages::java::build::source_files::find_source;

/// The project's classes that one JVM loaded.
pub(super) struct JvmClasses<'a> {
    request: &'a RunRequest<'a>,
    classes: Vec<PlacedClass<'a>>,
    /// A name has several classes if several loaders defined it.
    indices_by_name: HashMap<&'a str, Vec<usize>>,
    probes: HashMap<u32, Probe<'a>>,
}

struct PlacedClass<'a> {
    loaded: &'a LoadedClass,
    /// A class that the build generated has none.
    source: Option<&'a str>,
}

struct Probe<'a> {
    class: usize,
    /// Without a method, the probe stands for reflection on the class.
    method: Option<&'a Method>,
}

/// What the probes of some activity show.
#[derive(Default)]
pub(super) struct Execution<'a> {
    pub usage: Usage,
    /// The names of the classes that it entered, examined or named, those of libraries included.
    pub types: BTreeSet<&'a str>,
    /// Whether any of the project's among those has no source, since the build generated it.
    pub uses_generated_code: bool,
}

impl<'a> JvmClasses<'a> {
    pub fn new(loaded_classes: &'a [LoadedClass], request: &'a RunRequest<'a>) -> Self {
        let mut all = Self {
            request,
            classes: Vec::new(),
            indices_by_name: HashMap::new(),
            probes: HashMap::new(),
        };
        for (class, loaded) in loaded_classes.iter().enumerate() {
            let source = source_of(loaded, request);
            all.classes.push(PlacedClass { loaded, source });
            let namesakes = all.indices_by_name.entry(&loaded.name).or_default();
            namesakes.push(class);
            let reflection = Probe {
                class,
                method: None,
            };
            all.probes.insert(loaded.reflection_probe, reflection);
            for method in &loaded.methods {
                let entry = Probe {
                    class,
                    method: Some(method),
                };
                all.probes.insert(method.probe, entry);
            }
        }
        all
    }

    /// The sources of the classes in which no test can be seen to run anything.
    pub fn unprobed_sources(&self) -> impl Iterator<Item = &'a str> {
        let unprobed = self.classes.iter().filter(|class| !class.loaded.has_probes);
        unprobed.filter_map(|class| class.source)
    }

    /// While a framework `is_searching_for_tests`, it examines every test class for nobody's sake.
    pub fn execution_of(&self, probes: &[u32], is_searching_for_tests: bool) -> Execution<'a> {
        let mut execution = Execution::default();
        let mut lines: HashMap<&str, Vec<u32>> = HashMap::new();
        for number in probes {
            let Some(probe) = self.probes.get(number) else {
                execution.usage.blind_spot = Some("ran a class that was not described".into());
                continue;
            };
            let PlacedClass { loaded, source } = self.classes[probe.class];
            let is_test_class =
                source.is_some_and(|path| self.request.roles.role_of(path) == Role::Test);
            let named_types = match probe.method {
                Some(method) => &method.types,
                None if is_searching_for_tests && is_test_class => continue,
                None => &loaded.types,
            };
            execution.types.insert(&loaded.name);
            execution
                .types
                .extend(named_types.iter().map(String::as_str));
            if let Some((method, path)) = probe.method.zip(source) {
                if loaded.has_lines && (self.request.readers.is_compiled_source)(path) {
                    lines.entry(path).or_default().extend(&method.lines);
                } else {
                    execution.usage.opened.insert(path.into());
                }
            }
        }
        for (path, lines) in lines {
            let lines = lines.into_iter().collect();
            execution.usage.lines.insert(path.into(), lines);
        }
        self.add_declarations(&mut execution);
        execution
    }

    /// What a name means in compiled code depends on all that the named types declare or inherit.
    fn add_declarations(&self, execution: &mut Execution<'a>) {
        let mut pending = Vec::from_iter(execution.types.iter().copied());
        while let Some(name) = pending.pop() {
            for &index in self.indices_by_name.get(name).into_iter().flatten() {
                let PlacedClass { loaded, source } = self.classes[index];
                execution.usage.inspected.extend(source.map(String::from));
                execution.uses_generated_code |= source.is_none();
                for supertype in &loaded.supertypes {
                    if execution.types.insert(supertype) {
                        pending.push(supertype);
                    }
                }
            }
        }
    }
}

fn source_of<'a>(class: &LoadedClass, request: &RunRequest<'a>) -> Option<&'a str> {
    let binary_path = class.name.replace('.', "/");
    let path_by_package = match &class.source_file {
        Some(file) => match binary_path.rsplit_once('/') {
            Some((package, _)) => format!("{package}/{file}"),
            None => file.clone(),
        },
        None => format!("{}.java", binary_path.split('$').next()?),
    };
    find_source(&class.location, &path_by_package, request)
}
