//! All that is known of each language, in a folder of its own, and the questions that shared code
//! puts to all of them.

mod by_file;
mod by_test;
mod java;
mod kotlin;
mod list;
mod python;
mod runners;

pub use by_file::{
    documentation_words, file_unit_name, highlights, host_of_source_file, indentation_matters,
    is_compiled_source, names, of_path, of_source_file, role_of, roles,
};
pub use by_test::{
    file_defines, is_cause_in_trace, of_test, outcome_of, short_test_name, test_is_named,
};
pub use list::ALL;
pub use runners::{of_runner, own_runners, runner_named, runners};
