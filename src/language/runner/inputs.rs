//! What a runner reads before our plugin or agent starts to watch. Since that cannot be observed,
//! it is known by rule, and a change to it affects every test.

use crate::language::FileTree;

pub trait RunnerInputs: Sync {
    /// The first of the `changed` paths whose change may alter how tests are built or run.
    /// What a change to a file that `is_compiled_source` does is followed through its source.
    fn first_setting_among<'a>(
        &self,
        changed: &[&'a str],
        old: &dyn FileTree,
        new: &dyn FileTree,
        is_compiled_source: fn(&str) -> bool,
    ) -> Option<&'a str>;

    /// How the names of the environment variables that configure it start.
    fn variable_prefixes(&self) -> &'static [&'static str];

    /// The user's arguments, without those that only pick tests or shape the report.
    fn arguments_that_matter<'a>(&self, arguments: &'a [String]) -> Vec<&'a str>;
}
