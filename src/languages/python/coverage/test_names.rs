//! Turns the names that reports give to tests into pytest's node ids.

use crate::domain::TestId;
use crate::git::Sources;
use crate::reports::CaseName;

/// pytest-cov puts one of these after the node id in the name of a context.
const PHASE_ENDINGS: [&str; 3] = ["|run", "|setup", "|teardown"];

/// How the node ids of a class in a JUnit XML report start, if its name leads to a module.
pub(super) fn start_of_ids(class: &str, file: &str, sources: &Sources) -> Option<String> {
    let name = DottedName::resolve(class, file, sources)?;
    let mut parts = vec![name.module_path.as_str()];
    parts.extend(&name.names_in_module);
    Some(parts.join("::") + "::")
}

/// Pytest reports a module that it could not collect as a case with no class, which then takes the
/// name of the suite.
pub(super) fn uncollected_module(case: &CaseName, sources: &Sources) -> Option<TestId> {
    if case.class != "pytest" {
        return None;
    }
    let name = DottedName::resolve(case.name, case.file, sources)?;
    Some(TestId(name.module_path))
}

/// The test that was running during a context of coverage.py.
///
/// pytest-cov names a context `node id|phase`, and the `dynamic_context` setting gives it a dotted
/// name. Either may follow a static context and a `|`.
pub(super) fn test_of_context(context: &str, sources: &Sources) -> Option<TestId> {
    let name = PHASE_ENDINGS
        .iter()
        .find_map(|phase| context.strip_suffix(phase))
        .unwrap_or(context);
    if let Some((file, names_in_module)) = name.split_once("::") {
        let file = without_static_context(file);
        let path = match sources.files_matching(file)[..] {
            [only] => only,
            _ => file,
        };
        return Some(TestId(format!("{path}::{names_in_module}")));
    }
    let name = DottedName::resolve(without_static_context(name), "", sources)?;
    if name.names_in_module.is_empty() {
        return None;
    }
    Some(name.node_id())
}

fn without_static_context(context: &str) -> &str {
    context.rsplit('|').next().unwrap_or(context)
}

/// A name such as `tests.test_cart.TestTotal`, split where the name of its module ends.
struct DottedName<'a> {
    module_path: String,
    /// The classes and the function, outermost first.
    names_in_module: Vec<&'a str>,
}

impl<'a> DottedName<'a> {
    /// Finds the longest start of `dotted` that is a module. `reported_file` is the file that the
    /// report gives for it, and may be empty.
    fn resolve(dotted: &'a str, reported_file: &str, sources: &Sources) -> Option<Self> {
        let names: Vec<_> = dotted.split('.').collect();
        for length in (1..=names.len()).rev() {
            let (module, names_in_module) = names.split_at(length);
            if let Some(module_path) = path_of_module(module, reported_file, sources) {
                return Some(Self {
                    module_path,
                    names_in_module: names_in_module.to_vec(),
                });
            }
        }
        None
    }

    fn node_id(&self) -> TestId {
        TestId([&self.module_path, "::", &self.names_in_module.join("::")].concat())
    }
}

fn path_of_module(module: &[&str], reported_file: &str, sources: &Sources) -> Option<String> {
    let ending = format!("{}.py", module.join("/"));
    if sources.has(&ending) {
        return Some(ending);
    }
    if let [only] = sources.files_matching(&ending)[..]
        && only.ends_with(&ending)
    {
        return Some(only.to_owned());
    }
    let reported_file = reported_file.replace('\\', "/");
    if reported_file.ends_with(&ending) {
        return Some(reported_file);
    }
    None
}
