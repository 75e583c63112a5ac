//! Puts tests in the integration order of the classes that they test, so that the first failure
//! lies in the lowest broken class.

use std::collections::HashMap;

use super::ordered::TestOrder;
use crate::class_order::Plan;
use crate::domain::text::{common_prefix_depth, file_name, folder, identifiers, words};
use crate::domain::{Job, Result};
use crate::git::Sources;
use crate::ops::classes::plan_repository;
use crate::workspace::{ChangeRange, Workspace};

/// A suite's name is its subject's, with some of these words around it.
const SUITE_WORDS: [&str; 7] = ["test", "tests", "it", "spec", "case", "with", "stubs"];

/// One way in which tests can name the class of a step.
struct NamedStep<'a> {
    position: usize,
    path: &'a str,
}

impl TestOrder {
    /// The tests of one suite stay together, as they are written.
    pub fn follow_integration_order(
        &mut self,
        workspace: &Workspace,
        range: &ChangeRange,
        job: &Job,
    ) -> Result<()> {
        let plan = plan_repository(workspace, false, job)?;
        let steps = StepsByName::of(&plan);
        let sources = Sources::of(&range.objects, range.new_tree, workspace.repository.root())?;
        let mut positions = HashMap::new();
        self.tests.sort_by_cached_key(|test| {
            let suite = test.id.suite().to_owned();
            let location = test.location.as_ref();
            let position = location.and_then(|location| {
                let known = positions.entry(location.path.clone());
                *known.or_insert_with(|| steps.position_of(&location.path, &sources))
            });
            let line = location.map(|location| location.line);
            (position.unwrap_or(usize::MAX), suite, line)
        });
        Ok(())
    }
}

struct StepsByName<'a> {
    /// The words of a file's name lead to every class in it.
    by_file_words: HashMap<Vec<String>, Vec<NamedStep<'a>>>,
    /// The last position of a class or a module of each simple name.
    by_simple_name: HashMap<&'a str, usize>,
}

impl<'a> StepsByName<'a> {
    fn of(plan: &'a Plan) -> Self {
        let mut by_file_words = HashMap::<_, Vec<_>>::new();
        let mut by_simple_name = HashMap::new();
        for (position, step) in plan.steps.iter().enumerate() {
            let class = &plan.system.graph.classes[step.class];
            let Some(location) = &class.location else {
                continue;
            };
            let path = &location.address.path;
            let named = by_file_words.entry(subject_words(path)).or_default();
            named.push(NamedStep { position, path });
            by_simple_name.extend(class.name.rsplit('.').next().zip(Some(position)));
        }
        Self {
            by_file_words,
            by_simple_name,
        }
    }

    /// A file of tests belongs to the source file that it is named after. Otherwise it belongs to
    /// the last class that it names, since it needs all of those.
    fn position_of(&self, test_path: &str, sources: &Sources) -> Option<usize> {
        if let Some(namesakes) = self.by_file_words.get(&subject_words(test_path)) {
            let backward = |path: &str| Vec::from_iter(folder(path).rsplit('/')).join("/");
            let nearest = namesakes.iter().max_by_key(|step| {
                let shared_folders =
                    common_prefix_depth(&backward(step.path), &backward(test_path));
                (shared_folders, step.position)
            });
            return nearest.map(|step| step.position);
        }
        let names = identifiers(&sources.read(test_path)?);
        let positions = names
            .iter()
            .filter_map(|it| self.by_simple_name.get(it.as_str()));
        positions.max().copied()
    }
}

fn subject_words(path: &str) -> Vec<String> {
    let stem = file_name(path).split('.').next().unwrap_or_default();
    words(stem)
        .filter(|word| !SUITE_WORDS.contains(&word.as_str()))
        .collect()
}
